package hollows_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func (g *game) amend(amendment string) {
	g.tb.Helper()
	require.NoError(g.tb, g.cfg.Content.Amend(strings.NewReader(amendment)))
}

// restart commits the game's changes to the store, and restores it from there.
func (s recordStore) restart(g *game) {
	s.apply(g)
	g.World = s.load(g).World
}

func TestAnUntouchedBossAndAgentStayAtFullHP(t *testing.T) {
	g := newGame(t)
	g.rebalance(`{"rules": {"start": {"hp": 500}}, "mobs": [{"id": "dragon", "hp": 1000}]}`)
	assert.Equal(t, []int{1000, 500}, []int{g.see(ann).World.WorldBoss.HP, g.agent(ann).HP})
}

func TestAWoundedBossKeepsItsShareOfHP(t *testing.T) {
	g, store := newGame(t), recordStore{}
	g.do(ann, "create_guild Larks", "attack_ashborn")
	g.play(ann, swing, swing, swing, swing, swing, runAway)
	g.do(bob, "create_guild Owls", "attack_ashborn")
	require.Equal(t, 50, g.see(bob).Combat.Enemy.HP)

	g.amend(`{"mobs": [{"id": "dragon", "hp": 200}]}`)
	for range 3 {
		store.restart(g)
		enemy := g.see(bob).Combat.Enemy
		assert.Equal(t, []int{100, 200}, []int{enemy.HP, enemy.MaxHP})
	}
	g.play(bob, swing)
	assert.Equal(t, 90, g.see(bob).World.WorldBoss.HP)
	g.finish(bob)
	assert.Positive(t, g.agent(ann).XP)
	assert.Equal(t, g.agent(ann).XP, g.agent(bob).XP, "each took half of its HP")
}

func TestABossInAVersionOneSaveKeepsItsShareOfHP(t *testing.T) {
	save, err := os.ReadFile("testdata/save-v1.json")
	require.NoError(t, err)
	g := newGame(t)
	g.restore(string(save))
	was := g.see(bob).World.WorldBoss.HP
	g.amend(`{"mobs": [{"id": "dragon", "hp": 1000}]}`)
	g.restore(string(save))
	enemy := g.see(bob).Combat.Enemy
	assert.Equal(t, []int{10 * was, 1000}, []int{enemy.HP, enemy.MaxHP})
}

func TestFightsWithAReplacedBossAreCalledOff(t *testing.T) {
	for amendment, want := range map[string]*hollows.BossView{
		`{"worldBoss": null}`: nil,
		`{"worldBoss": {"mob": "hydra"}, "mobs": [{"id": "hydra", "name": "Hydra", "level": 1, "hp": 70, "archetype": "dummy"}]}`: {
			Name: "Hydra", HP: 70, MaxHP: 70, IsAlive: true,
		},
	} {
		g := busyGame(t)
		before := g.agent(bob)
		g.rebalance(amendment)
		assert.Equal(t, want, g.see(bob).World.WorldBoss)
		assert.False(t, g.see(bob).Combat.Active)
		assert.Equal(t, before, g.agent(bob))
	}
}

func TestAFightEndsUnderTheRulesThatItBeganWith(t *testing.T) {
	g, store := newGame(t), recordStore{}
	g.amend(`{"mobs": [{"id": "rat", "hp": 60, "atk": 2, "archetype": "slammer"}], "combat": {"archetypes": [{"id": "slammer", "phases": [
		{"stances": {"balanced": 1}, "tries": [{"action": {"type": "ability", "abilityId": "heavy_slam"}, "chance": 1}]}]}]}}`)
	g.cfg.Content.Combat.Damage.Mitigation = 0
	g = newGameWith(t, g.cfg)
	g.do(ann, "attack rat")
	g.play(ann, swing)
	original := &game{World: g.Clone(), tb: t}

	for _, amendment := range []string{
		`{"combat": {"archetypes": [{"id": "slammer", "phases": [{"stances": {"aggressive": 1}}]}]}}`,
		`{"mobs": [{"id": "rat", "archetype": "dummy", "element": "fire"}], "combat": {"stances": {"balanced": {"atk": 6}}}}`,
		`{}`,
	} {
		g.amend(amendment)
		store.restart(g)
		store.restart(g)
		saved := &game{tb: t, cfg: g.cfg}
		saved.restore(g.saved())
		assert.Equal(t, original.see(ann).Combat, saved.see(ann).Combat)
		assert.Equal(t, original.see(ann).Combat, g.see(ann).Combat)
		assert.Equal(t, original.play(ann, swing).Events, g.play(ann, swing).Events)
	}

	g.do(bob, "attack rat")
	assert.Equal(t, "dummy", g.see(bob).Combat.Enemy.Archetype)
	assert.Equal(t, "victory", g.play(bob, swing).Report().Data.Status, "a new fight has the new rules")
	g.finish(ann)
	assert.NotContains(t, g.saved(), `"earlier"`)
}

func TestRestoringUnderTheSameContentChangesNoRecord(t *testing.T) {
	g := busyGame(t)
	g.restore(g.saved())
	records, err := g.Changes()
	require.NoError(t, err)
	assert.Empty(t, records)
}

func TestATimeWithoutPlayEndsAtMostOneSeason(t *testing.T) {
	g := newGame(t)
	g.wait(10 * time.Hour)
	g.rebalance(`{"rules": {"seasonSeconds": 60}}`)
	assert.Len(t, g.Resume(g.Now().Add(10*time.Hour+time.Second)), 1)
	assert.Equal(t, 2, g.see(ann).World.Season)
	assert.Empty(t, g.wait(58*time.Second))
	assert.Len(t, g.wait(time.Second), 1)
}

func TestWaitsAreCutToTheirNewLengths(t *testing.T) {
	g := busyGame(t)
	g.finish(bob)
	g.rebalance(`{"rules": {"restSeconds": 1, "chatSeconds": 2}, "worldBoss": {"respawnSeconds": 3}}`)
	assert.Equal(t, hollows.Cooldowns{RestMs: 1000, ChatMs: 2000}, g.see(ann).Cooldowns)
	assert.Len(t, eventsOf[hollows.BossReturned](g.wait(3*time.Second)), 1)
}

func TestAmendingTheChartKeepsItsOtherRows(t *testing.T) {
	content, want := hollows.DefaultContent(), combat.DefaultRules().Chart
	require.NoError(t, content.Amend(strings.NewReader(`{"combat": {"chart": [
		{"attacker": "Fire", "defender": "ice", "multiplier": 3},
		{"attacker": "holy", "defender": "none", "multiplier": 1.5},
		{"attacker": "shadow", "multiplier": 1.1},
		{"attacker": "ice", "defender": "holy", "multiplier": 4}]}}`)))
	for pair, multiplier := range map[[2]combat.Element]float64{{combat.Fire, combat.Ice}: 3, {combat.Holy, ""}: 1.5, {combat.Shadow, ""}: 1.1} {
		want[slices.IndexFunc(want, func(row combat.Affinity) bool { return pair == [2]combat.Element{row.Attacker, row.Defender} })].Multiplier = multiplier
	}
	assert.Equal(t, append(want, combat.Affinity{Attacker: combat.Ice, Defender: combat.Holy, Multiplier: 4}), content.Combat.Chart)

	small := smallWorld(t)
	require.NoError(t, small.Amend(strings.NewReader(`{"mobs": [{"id": "yeti", "element": "none"}], "combat": {"elements": ["fire", "shadow", "holy"]}}`)))
	assert.Len(t, small.Combat.Chart, len(want)-2, "the rows of ice go with it")
}
