package gate_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
)

// worldWith returns the default world with only some of its mobs, for speed.
func worldWith(mobs ...string) hollows.Content {
	c := hollows.DefaultContent()
	c.Mobs = slices.DeleteFunc(c.Mobs, func(m hollows.Mob) bool { return !slices.Contains(mobs, m.ID) })
	c.Quests = slices.DeleteFunc(c.Quests, func(q hollows.Quest) bool { return q.Objective.Type != hollows.ObjectiveGather })
	for i := range c.Zones {
		c.Zones[i].GateBoss = ""
	}
	if !slices.Contains(mobs, c.WorldBoss.Mob) {
		c.WorldBoss = nil
	}
	return c
}

// check runs a quick gate on a change to a world of some mobs.
func check(t *testing.T, mobs, change string, cfg gate.Config) gate.Report {
	t.Helper()
	content := worldWith(strings.Fields(mobs)...)
	require.NoError(t, content.Amend(strings.NewReader(change)))
	cfg.Baseline, cfg.Effort, cfg.Fights = new(worldWith(strings.Fields(mobs)...)), 10_000, 200
	report, err := gate.Check(t.Context(), content, cfg)
	require.NoError(t, err)
	return report
}

// scripted returns a change that gives a mob one ability to use whenever it can.
func scripted(mob, ability string) string {
	return `{"combat": {"statuses": [{"id": "regrowth", "rounds": 250, "healShare": 0.5}], "abilities": [{"id": "trick", ` + ability + `}],
		"archetypes": [{"id": "trickster", "phases": [{"stances": {"balanced": 1},
			"tries": [{"action": {"type": "ability", "abilityId": "trick"}, "chance": 1}]}]}]},
		"mobs": [{"id": "` + mob + `", "archetype": "trickster"}]}`
}

const regrows = `"applies": [{"status": "regrowth", "on": "self"}]`

func TestAHarmfulChangeFailsWithItsCause(t *testing.T) {
	for name, c := range map[string]struct {
		mobs, change string
		kind         gate.Kind
		want         []string
	}{
		"a free stun": {
			"giant_rat", `{"combat": {"abilities": [{"id": "shield_bash", "stamina": 0, "cooldown": 0}]}}`,
			gate.Easier, []string{"combat.abilities[shield_bash].cooldown: 3 → 0", "The mob loses"},
		},
		"a free full heal": {
			"wight", `{"combat": {"abilities": [{"id": "heal", "stamina": 0, "cooldown": 0, "healShare": 1}]}}`,
			gate.Easier, []string{"combat.abilities[heal].healShare: 0.25 → 1"},
		},
		"a free strike": {
			"giant_rat", `{"combat": {"abilities": [{"id": "power_strike", "stamina": 0, "cooldown": 0, "multiplier": 3}]}}`,
			gate.Easier, []string{"7.5% with a free ability", "combat.abilities[power_strike].stamina: 3 → 0"},
		},
		"a free potion": {
			"wight", `{"items": [{"code": "bandage", "price": 0, "heal": 9999}]}`,
			gate.Easier, []string{"items[bandage].price: 5 → 0", "30 of bandage"},
		},
		"a bomb": {
			"wight", `{"items": [{"code": "speed_elixir", "combat": {"multiplier": 50}}]}`,
			gate.Easier, []string{"items[speed_elixir].combat.multiplier: 0 → 50"},
		},
		"gear that is only crafted": {
			"giant_rat", `{"items": [{"code": "nunchaku", "bonus": {"atk": 100}}]}`,
			gate.Easier, []string{"items[nunchaku].bonus.atk: 1 → 100"},
		},
		"late gear sold early": {
			"giant_rat", `{"items": [{"code": "nightfall", "level": 0}], "zones": [{"id": "the_gate", "shop": ["nightfall"]}]}`,
			gate.Easier, []string{"items[nightfall].level"},
		},
		"a skill at the end of the list": {
			"giant_rat", `{"skills": [{"id": "giant", "name": "Giant", "description": "Big.", "bonus": {"hp": 900}}]}`,
			gate.Easier, []string{"skills[giant] is new"},
		},
		"a trivial mob": {"wight", `{"mobs": [{"id": "wight", "atk": 3}]}`, gate.Easier, []string{"mobs[wight].atk: 37 → 3"}},
		"a world boss that one player kills": {
			"ashborn", `{"mobs": [{"id": "ashborn", "hp": 3000}]}`, gate.Easier, []string{"kills the world boss", "mobs[ashborn].hp"},
		},
		"a slip of the finger": {
			"gate_rat lich_king", `{"mobs": [{"id": "lich_king", "atk": 750}]}`, gate.Lost, []string{"dies in", "mobs[lich_king].atk: 93 → 750"},
		},
		"an added mob": {
			"giant_rat", `{"mobs": [{"id": "ogre", "name": "Ogre", "zone": "the_gate", "level": 2, "hp": 500, "atk": 40, "archetype": "brute"}]}`,
			gate.Lost, []string{"ogre: its intended player, at level 2", "mobs[ogre] is new"},
		},
		"a mob that stun-locks": {
			"wight", scripted("wight", `"multiplier": 1, "pierce": 1, "stun": true`), gate.Lost, []string{"The player loses", "combat.abilities[trick] is new"},
		},
		"a mob that heals for ever": {"wight", scripted("wight", regrows), gate.Endless, []string{"most by regrowth"}},
		"a world boss that cannot be worn down": {
			"ashborn", `{"mobs": [{"id": "ashborn", "def": 9000, "hp": 900000}]}`, gate.Endless, []string{"mobs[ashborn].def: 70 → 9000"},
		},
		"a rich mob":   {"wight", `{"mobs": [{"id": "wight", "gold": 2000}]}`, gate.MintsGold, []string{"mobs[wight].gold: 20 → 2000"}},
		"a dear herb":  {"wight", `{"items": [{"code": "herbs", "price": 500}]}`, gate.MintsGold, []string{"gathering herbs", "items[herbs].price"}},
		"a dear craft": {"wight", `{"items": [{"code": "nunchaku", "price": 90000}]}`, gate.MintsGold, []string{"crafting nunchaku"}},
		"gathering with no wait": {
			"wight", `{"zones": [{"id": "the_gate", "resources": [{"item": "torchwood", "seconds": 30}, {"item": "iron_scraps", "seconds": 30}, {"item": "herbs", "seconds": 1}]}]}`,
			gate.MintsGold, []string{"zones[the_gate].resources"},
		},
		"a rich quest": {
			"wight", `{"quests": [{"id": "gift", "name": "Gift", "description": "Kill.", "zone": "tomb_halls", "objective": {"type": "kill", "amount": 1}, "gold": 99999}]}`,
			gate.MintsGold, []string{"quests[gift] is new"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := check(t, c.mobs, c.change, gate.Config{}).Findings
			require.NotEmpty(t, findings)
			assert.Equal(t, c.kind, findings[0].Kind, findings[0])
			for _, want := range c.want {
				assert.Contains(t, findings[0].String(), want)
			}
		})
	}
}

func TestArmorThatShutsAMobOutShowsInPlainPlay(t *testing.T) {
	findings := check(t, "gate_rat crypt_lord", `{"items": [{"code": "iron_plate", "bonus": {"def": 200}}]}`, gate.Config{Bounds: gate.Bounds{MaxEasing: -1}}).Findings
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Summary, "in the best gear")
	assert.Equal(t, []gate.Edit{{Entry: "items[iron_plate]", Field: "bonus.def", Before: "8", After: "200"}}, findings[0].Causes)
}

func TestAHarmlessChangePasses(t *testing.T) {
	for mobs, change := range map[string]string{
		"gate_rat lich_king": `{"mobs": [{"id": "lich_king", "hp": 3230}]}`,
		"wight":              `{"mobs": [{"id": "wight", "atk": 34, "gold": 30}], "items": [{"code": "greater_health_potion", "price": 11}]}`,
		"giant_rat":          `{"items": [{"code": "rusty_sword", "bonus": {"atk": 4}}], "combat": {"abilities": [{"id": "power_strike", "multiplier": 1.9}]}}`,
		"gate_rat cave_bat": `{"mobs": [{"id": "ember_moth", "name": "Ember Moth", "zone": "the_gate", "level": 3,
			"hp": 60, "atk": 8, "def": 2, "spd": 9, "element": "fire", "archetype": "assassin", "xp": 14, "gold": 6}]}`,
	} {
		assert.Empty(t, check(t, mobs, change, gate.Config{}).Findings, change)
	}
}

func TestOnlyAFightThatChangedIsSearched(t *testing.T) {
	report := check(t, "giant_rat wight gremlin", `{"mobs": [{"id": "wight", "name": "Barrow Wight", "xp": 31}],
		"combat": {"abilities": [{"id": "sundering_blow", "cooldown": 6}, {"id": "heal", "description": "Heals."}]}}`, gate.Config{})
	assert.Empty(t, report.Findings)
	assert.Len(t, report.Edits, 4)
	for _, f := range report.Fights {
		assert.Equal(t, f.Mob == "gremlin", f.After.Strong != nil, f.Mob)
	}
}

func TestAScriptCountsAsChanged(t *testing.T) {
	withScript := func(action combat.ActionType) hollows.Content {
		c := worldWith("giant_rat")
		c.Combat.Scripts = map[string]combat.Script{"s": func(*combat.Fight) combat.Move {
			return combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: action}}
		}}
		require.NoError(t, c.Amend(strings.NewReader(`{"combat": {"archetypes": [{"id": "brute", "script": "s"}]}}`)))
		return c
	}
	report, err := gate.Check(t.Context(), withScript(combat.Guard), gate.Config{Baseline: new(withScript(combat.BasicAttack)), Effort: 10_000, Fights: 100})
	require.NoError(t, err)
	require.NotEmpty(t, report.Findings)
	assert.Equal(t, gate.Easier, report.Findings[0].Kind)
}

func TestFaultsWithOneCauseMakeOneFinding(t *testing.T) {
	findings := check(t, "gate_rat giant_rat", `{"mobs": [{"id": "gate_rat", "name": "Rat"}], "rules": {"start": {"hp": 1, "atk": 1}, "perLevel": {"hp": 0}}}`, gate.Config{}).Findings
	require.Len(t, findings, 1)
	assert.Len(t, findings[0].Others, 1)
	assert.NotContains(t, findings[0].String(), "name")
}

func TestBoundsCanBeSetAndWaived(t *testing.T) {
	const harder = `{"mobs": [{"id": "giant_rat", "atk": 40}]}`
	loss := check(t, "giant_rat", harder, gate.Config{}).Fights[0].After.Intended.Odds.Loss
	require.InDelta(t, 0.5, loss, 0.44)
	for _, c := range []struct {
		cfg      gate.Config
		findings int
	}{
		{gate.Config{Bounds: gate.Bounds{MaxDeathRisk: loss - 0.01, MinWinRate: -1}}, 1},
		{gate.Config{Bounds: gate.Bounds{MaxDeathRisk: loss, MinWinRate: -1}}, 0},
		{gate.Config{Bounds: gate.Bounds{MaxDeathRisk: -1, MinWinRate: 0.99}}, 1},
		{gate.Config{Allow: []string{" Giant_Rat"}}, 0},
	} {
		assert.Len(t, check(t, "giant_rat", harder, c.cfg).Findings, c.findings, "%+v", c.cfg)
	}
}

func TestASeedGivesOneReportWithAnyWorkers(t *testing.T) {
	var done []int
	run := func(seed uint64, workers int) gate.Report {
		done = nil
		return check(t, "gate_rat cave_bat", `{"rules": {"start": {"atk": 9}}}`, gate.Config{
			Seed: seed, Workers: workers, Progress: func(n, _ int) { done = append(done, n) },
		})
	}
	report := run(1, 1)
	assert.Equal(t, report, run(1, 2))
	assert.Equal(t, []int{1, 2}, done)
	assert.NotEqual(t, report, run(2, 1))
}

func TestCheckRefusesAndStops(t *testing.T) {
	content := worldWith("gate_rat")
	for _, cfg := range []gate.Config{
		{Bounds: gate.Bounds{MaxDeathRisk: 5}}, {Bounds: gate.Bounds{MaxEasing: 0.2}}, {Bounds: gate.Bounds{MaxIncome: math.NaN()}},
		{Fights: -1}, {Potions: 1000}, {Allow: []string{"unicorn"}},
	} {
		_, err := gate.Check(t.Context(), content, cfg)
		assert.ErrorIs(t, err, gate.ErrInvalid, "%+v", cfg)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := gate.Check(ctx, content, gate.Config{})
	assert.ErrorIs(t, err, context.Canceled)

	content.Zones[0].Shop = append(content.Zones[0].Shop, "torchwood")
	content.Items[0].Price = 1000
	_, err = gate.Check(t.Context(), content, gate.Config{})
	assert.ErrorContains(t, err, "recipes[nunchaku]: makes endless gold")
}

func TestTheDefaultContentPassesEvenWithTenElixirs(t *testing.T) {
	report, err := gate.Check(t.Context(), hollows.DefaultContent(), gate.Config{Potions: 10, Fights: 200, Effort: 100_000})
	require.NoError(t, err)
	assert.Empty(t, report.Findings)
	boss := report.Fights[len(report.Fights)-1].After.Strong
	assert.Contains(t, boss.Matchup.Player.Items, combat.Stock{Item: "elixir_of_life", Charges: 10})
	assert.Less(t, boss.Limit, 1.0)
}

// BenchmarkCheck times a change that reaches every fight, beside one that reaches a single mob.
func BenchmarkCheck(b *testing.B) {
	for name, change := range map[string]string{
		"one": `{"mobs": [{"id": "lich_king", "hp": 3230}]}`,
		"all": `{"combat": {"abilities": [{"id": "shield_bash", "stamina": 0, "cooldown": 0}]}}`,
	} {
		b.Run(name, func(b *testing.B) {
			content := hollows.DefaultContent()
			require.NoError(b, content.Amend(strings.NewReader(change)))
			for b.Loop() {
				_, err := gate.Check(b.Context(), content, gate.Config{})
				require.NoError(b, err)
			}
		})
	}
}
