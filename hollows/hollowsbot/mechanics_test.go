package hollowsbot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

const hostMechanics = `{"combat": {
	"stances": {"berserk": {"atk": 1.6, "def": 0.5}},
	"statuses": [
		{"id": "burn", "rounds": 3, "damageShare": 0.25, "maxStacks": 3},
		{"id": "ward", "rounds": 3, "absorb": 12},
		{"id": "frail", "rounds": 1, "modifiers": {"atk": 0.2}},
		{"id": "mighty", "rounds": 1, "modifiers": {"atk": 2}}],
	"abilities": [
		{"id": "flurry", "stamina": 3, "cooldown": 2, "multiplier": 0.8, "hits": 3},
		{"id": "leech", "stamina": 2, "cooldown": 1, "multiplier": 1.2, "drain": 0.5},
		{"id": "ignite", "stamina": 1, "multiplier": 1, "applies": [{"status": "burn", "chance": 0.75}]},
		{"id": "barrier", "stamina": 2, "cooldown": 3, "applies": [{"status": "ward", "on": "self"}]}],
	"archetypes": [{"id": "arsonist", "phases": [{"stances": {"balanced": 1, "berserk": 1}, "tries": [
		{"action": {"type": "ability", "abilityId": "flurry"}, "chance": 0.5, "opponentHas": "burn"},
		{"action": {"type": "ability", "abilityId": "leech"}, "chance": 0.3},
		{"action": {"type": "ability", "abilityId": "ignite"}, "chance": 0.5}]}]}]
}}`

func withMechanics(t *testing.T, amendments ...string) hollows.Content {
	t.Helper()
	content := hollows.DefaultContent()
	for _, text := range append([]string{hostMechanics}, amendments...) {
		require.NoError(t, content.Amend(strings.NewReader(text)))
	}
	return content
}

// A record sums up some fights with one mob.
type record struct {
	wins, rounds, hpLost int
	stances              map[combat.Stance]int
}

// fightOgres has new agents with some abilities fight an ogre each.
func fightOgres(t *testing.T, content hollows.Content, ogre hollows.Mob, abilities ...string) record {
	t.Helper()
	ogre.ID, ogre.Name, ogre.Zone, ogre.Level, ogre.Gold = "ogre", "Ogre", content.Rules.StartZone, 1, 1
	content.Mobs, content.Rules.Abilities = append(content.Mobs, ogre), abilities
	r := record{stances: map[combat.Stance]int{}}
	first := newLife(t, content, 1, reckless)
	for i := range 30 {
		l := enter(t, first.world, fmt.Sprint("Bot ", i), reckless)
		l.veto = func(a hollows.Action) bool { r.stances[a.Move.Stance]++; return false }
		l.act(hollows.Action{Name: hollows.ActionAttack, Target: "ogre"})
		l.observe()
		before := l.obs.Agent
		require.True(t, l.playUntil(func() bool { return !l.obs.Combat.Active }))
		r.rounds, r.hpLost = r.rounds+l.decisions, r.hpLost+before.HP-l.obs.Agent.HP
		if l.obs.Agent.Gold > before.Gold {
			r.wins++
		}
	}
	return r
}

func TestGainsFromEachOfAHostsAbilities(t *testing.T) {
	content, ogre := withMechanics(t), hollows.Mob{HP: 90, ATK: 7, DEF: 1, SPD: 4, Archetype: "brute"}
	plain := fightOgres(t, content, ogre)
	for _, ability := range []string{"flurry", "leech", "ignite", "barrier"} {
		with := fightOgres(t, content, ogre, ability)
		assert.GreaterOrEqual(t, with.wins, plain.wins, ability)
		assert.Less(t, float64(with.hpLost), 0.8*float64(plain.hpLost), ability)
	}
}

func TestTakesAHostsStanceOnlyWhereItPays(t *testing.T) {
	harmless := fightOgres(t, withMechanics(t), hollows.Mob{HP: 90, ATK: 1, SPD: 1, Archetype: "brute"})
	assert.Greater(t, harmless.stances["berserk"], harmless.rounds*3/4)

	armoured := withMechanics(t, `{"rules": {"start": {"def": 40}}}`)
	dangerous := fightOgres(t, armoured, hollows.Mob{HP: 60, ATK: 20, SPD: 1, Archetype: "brute"})
	assert.Less(t, dangerous.stances["berserk"], dangerous.rounds/4)
}

func TestJudgesGearByItsStatuses(t *testing.T) {
	for status, worn := range map[string]bool{"mighty": true, "frail": false} {
		content := withMechanics(t)
		content.Items = append(content.Items, hollows.Item{
			Code: "idol", Name: "Idol", Category: hollows.Accessory, Rarity: content.Items[0].Rarity, Price: 1,
			Bonus: hollows.Bonus{Stats: hollows.Stats{HP: 1}}, Statuses: []string{status},
		})
		content.Zones[0].Shop = append(content.Zones[0].Shop, "idol")
		l, equipped := newLife(t, content, 1, careful), false
		l.veto = func(a hollows.Action) bool {
			equipped = equipped || a.Name == hollows.ActionEquip && a.Params.ItemCode == "idol"
			return false
		}
		require.True(t, l.playUntil(l.atLevel(5)))
		assert.Equal(t, worn, equipped, status)
	}
}

func TestSurvivesMobsWithAHostsMechanics(t *testing.T) {
	content := withMechanics(t, `{"rules": {"abilities": ["flurry", "leech", "ignite", "barrier"]}}`)
	for i := range content.Mobs {
		if content.Mobs[i].Archetype == "brute" {
			content.Mobs[i].Archetype = "arsonist"
		}
	}
	for seed := range uint64(4) {
		l := newLife(t, content, seed, careful)
		assert.True(t, l.playUntil(l.atLevel(30)), "seed %d: %+v", seed, l.obs.Agent)
	}
}
