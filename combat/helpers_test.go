package combat_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// vector is a matchup with its exact odds, which were worked out independently
// of this implementation.
type vector struct {
	Name          string
	Player, Enemy combat.Fighter
	Policy        combat.Tactic
	Odds          odds
}

type odds struct{ Win, Loss, Fled, Rounds float64 }

func vectors(t testing.TB) []vector {
	t.Helper()
	data, err := os.ReadFile("testdata/combat-odds.json")
	require.NoError(t, err)
	var all []vector
	require.NoError(t, json.Unmarshal(data, &all))
	require.NotEmpty(t, all)
	return all
}

func vectorNamed(t testing.TB, name string) vector {
	t.Helper()
	for _, v := range vectors(t) {
		if v.Name == name {
			return v
		}
	}
	t.Fatalf("no vector %q", name)
	return vector{}
}

func newEngine(t testing.TB, rules combat.Rules) *combat.Engine {
	t.Helper()
	e, err := combat.New(rules)
	require.NoError(t, err)
	return e
}

func start(t testing.TB, rules combat.Rules, player, enemy combat.Fighter) *combat.Fight {
	t.Helper()
	f, err := newEngine(t, rules).Start(player, enemy, 1)
	require.NoError(t, err)
	return f
}

// step plays a round in the balanced stance.
func step(t testing.TB, f *combat.Fight, action combat.Action) combat.Round {
	t.Helper()
	r, err := f.Step(combat.Move{Stance: combat.Balanced, Action: action})
	require.NoError(t, err)
	return r
}

func save(t testing.TB, f *combat.Fight) string {
	t.Helper()
	data, err := json.Marshal(f)
	require.NoError(t, err)
	return string(data)
}

var (
	attack = combat.Action{Type: combat.BasicAttack}
	guard  = combat.Action{Type: combat.Guard}
	flee   = combat.Action{Type: combat.Flee}
)

func use(id string) combat.Action { return combat.Action{Type: combat.UseAbility, Ability: id} }

func consume(id string) combat.Action { return combat.Action{Type: combat.UseConsumable, Item: id} }

// richRules add to the defaults something for each effect that they leave unused.
func richRules() combat.Rules {
	r := combat.DefaultRules()
	r.Abilities = append(r.Abilities,
		combat.Ability{ID: "wait"},
		combat.Ability{ID: "hamstring", Stamina: 1, Multiplier: 1,
			Modifier: combat.Modifier{Stat: combat.SPD, Multiplier: 0.25, Rounds: 2, OnOpponent: true}},
		combat.Ability{ID: "drain", Stamina: 2, Multiplier: 1, HealHP: 5},
	)
	r.Consumables = []combat.Ability{
		{ID: "potion", Name: "Potion", HealHP: 30},
		{ID: "antidote", CurePoison: true},
		{ID: "tonic", RestoreStamina: 2, Cooldown: 2},
		{ID: "flash", Stun: true},
		{ID: "fumes", Poison: combat.Poison{Damage: 7, Rounds: 2}},
	}
	trickster := combat.Phase{Stances: combat.StanceWeights{Aggressive: 1, Balanced: 1, Defensive: 1, Evasive: 1}}
	for _, id := range []string{"shield_bash", "venom_slash", "riposte", "hamstring", "drain", "heal", "feint"} {
		trickster.Tries = append(trickster.Tries, combat.Try{Action: use(id), Chance: 0.2})
	}
	r.Archetypes = append(r.Archetypes, combat.Archetype{ID: "trickster", Phases: []combat.Phase{trickster}})
	return r
}

// steadyRules have no variance and no crits, and a "dummy" archetype that
// stands balanced and takes the given action whenever it can.
func steadyRules(dummyAction combat.Action) combat.Rules {
	r := richRules()
	r.Damage.Variance, r.Crit.Max = 0, 0
	r.Archetypes = append(r.Archetypes, combat.Archetype{ID: "dummy", Phases: []combat.Phase{{
		Stances: combat.StanceWeights{Balanced: 1},
		Tries:   []combat.Try{{Action: dummyAction, Chance: 1}},
	}}})
	return r
}

// hero has everything in richRules. Under steadyRules, its basic attack deals
// dummy 83 damage, and dummy's deals it 33.
func hero() combat.Fighter {
	return combat.Fighter{
		HP: 1000, ATK: 100, DEF: 20, SPD: 10, Stamina: 10,
		Abilities: []string{
			"power_strike", "shield_bash", "venom_slash", "battle_cry", "heal", "riposte",
			"arcane_bolt", "elemental_burst", "fortify", "feint", "wait", "hamstring", "drain",
		},
		Items: []combat.Stock{
			{Item: "potion", Charges: 2}, {Item: "antidote", Charges: 1}, {Item: "tonic", Charges: 9999},
			{Item: "flash", Charges: 1}, {Item: "fumes", Charges: 1},
		},
	}
}

func dummy() combat.Fighter {
	return combat.Fighter{HP: 1000, ATK: 50, DEF: 20, SPD: 5, Archetype: "dummy"}
}
