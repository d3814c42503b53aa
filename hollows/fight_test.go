package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestAFightFromStartToVictory(t *testing.T) {
	g := newGame(t)
	report := g.do(ann, "attack rat").Report()
	assert.Equal(t, "You engage the Rat in combat!", report.Message)
	fight := g.see(ann).Combat
	assert.Equal(t, report.Data.CombatID, fight.CombatID)
	assert.Equal(t, hollows.EncounterMob, fight.EncounterType)
	assert.Equal(t, g.Now().Add(15*time.Second).UnixMilli(), fight.DeadlineAt)

	report = g.play(ann, swing).Report()
	assert.Equal(t, report.Data.Resolution.Narrative, report.Message)
	assert.Empty(t, report.Data.Status)
	seen := g.see(ann)
	assert.Equal(t, []int{2, 10, 96, 96}, []int{seen.Combat.Round, seen.Combat.Enemy.HP, seen.Combat.Player.HP, seen.Agent.HP})

	result := g.play(ann, swing)
	want := hollows.Rewards{XP: 10, Gold: 30, Loot: []hollows.Stack{{ItemCode: "pelt", Quantity: 1}}}
	assert.Equal(t, want, eventOf[hollows.Killed](t, result.Events).Rewards)
	assert.Equal(t, &want, result.Report().Data.Rewards)
	assert.Equal(t, "victory", result.Report().Data.Status)
	assert.Zero(t, g.see(ann).Combat)
	assert.Equal(t, bag{"pelt": 1}, g.bag(ann))
}

func TestFleeingKeepsTheWoundsAndPaysNothing(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack rat")
	result := g.play(ann, swing, runAway)
	assert.Equal(t, "rat", eventOf[hollows.Fled](t, result.Events).Mob)
	assert.Equal(t, "fled", result.Report().Data.Status)
	assert.Equal(t, 96, g.agent(ann).HP)
	assert.Zero(t, g.agent(ann).XP)
	g.do(ann, "attack rat")
	assert.Equal(t, 20, g.see(ann).Combat.Enemy.HP)
	assert.Equal(t, 96, g.see(ann).Combat.Player.HP)
}

func TestAnAgentCanPlayOnlyItsOwnOpenFight(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack rat")
	g.do(bob, "attack rat")
	first := g.move(ann, swing)
	g.refusesAction(bob, first, hollows.ErrUnknownFight)
	g.refusesAction(cat, first, hollows.ErrUnknownFight)

	g.finish(ann)
	assert.True(t, g.refusesAction(ann, first, hollows.ErrFightOver).Code.Refusal())
	g.do(ann, "attack ogre")
	g.refusesAction(ann, first, hollows.ErrFightOver)
	g.finish(ann)
	g.refusesAction(ann, first, hollows.ErrFightOver)
}

func TestIllegalMovesChangeNothing(t *testing.T) {
	for _, start := range []string{"attack yeti", "attack_ashborn"} {
		g := newGame(t)
		g.stock(ann, bag{"sword": 1, "salt": 1})
		g.do(ann, "create_guild Owls", start)
		powerStrike := combat.Action{Type: combat.UseAbility, Ability: "power_strike"}
		g.play(ann, powerStrike)
		g.do(bob, "join_guild 1", start)
		g.play(bob, swing) // a shared enemy's HP is now out of date in Ann's fight
		for _, action := range []combat.Action{
			{}, {Type: 99}, powerStrike, {Type: combat.UseAbility, Ability: "heal"},
			consume("potion"), consume("sword"), consume("salt"), consume(""),
		} {
			g.refusesAction(ann, g.move(ann, action), hollows.ErrIllegalMove)
		}
		noStance := g.move(ann, swing)
		noStance.Move.Stance = ""
		g.refusesAction(ann, noStance, hollows.ErrIllegalMove)
	}
}

func TestAPotionInAFightLeavesTheInventory(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"hp":10}`)
	g.stock(ann, bag{"potion": 2})
	g.do(ann, "attack yeti")
	g.play(ann, consume("potion"), consume("POTION"))
	assert.Equal(t, 10+2*(30-6), g.agent(ann).HP)
	assert.Empty(t, g.bag(ann))
	g.refusesAction(ann, g.move(ann, consume("potion")), hollows.ErrIllegalMove)
}

func TestWhatAnAgentBringsToAFight(t *testing.T) {
	for name, tt := range map[string]struct {
		state        string
		dealt, taken int
	}{
		"nothing":          {`{}`, 10, 6},
		"levels":           {`{"level":3}`, 14, 4},
		"gear":             {`{"items":["coat","sword"],"equipped":["sword","coat"]}`, 15, 4},
		"gear in the bag":  {`{"items":["coat","sword"]}`, 10, 6},
		"a skill":          {`{"skills":["might"]}`, 12, 6},
		"fire against ice": {`{"items":["torch"],"equipped":["torch"]}`, 20, 3},
		"99 corruption":    {`{"level":4,"taint":9900,"items":["coat"],"equipped":["coat"]}`, 16, 1},
		"100 corruption":   {`{"level":4,"taint":10000,"skills":["might"],"items":["coat"],"equipped":["coat"]}`, 15, 2},
	} {
		g := newGame(t)
		g.set(ann, tt.state)
		g.do(ann, "attack yeti")
		round := eventOf[hollows.RoundPlayed](t, g.play(ann, swing).Events).Round
		assert.Equal(t, []int{tt.dealt, tt.taken}, []int{round.DamageDealt, round.DamageTaken}, name)
	}
}

func TestCorruptionFromTwoFights(t *testing.T) {
	for name, tt := range map[string]struct {
		state string
		want  int
	}{
		"in a safe zone":       {`{}`, 0},
		"in a dangerous zone":  {`{"zone":"cave"}`, 6},
		"with a curse carried": {`{"items":["ring"]}`, 0},
		"with a curse worn":    {`{"items":["ring"],"equipped":["ring"]}`, 10},
		"with both":            {`{"zone":"cave","items":["ring"],"equipped":["ring"]}`, 16},
		"halved by a ward":     {`{"zone":"cave","skills":["ward"]}`, 3},
		"at the most":          {`{"zone":"cave","taint":19900}`, 200},
	} {
		g := newGame(t)
		g.set(ann, tt.state)
		attack := "attack " + g.see(ann).Zone.Mobs[0].ID
		g.fight(ann, attack)
		g.do(ann, attack)
		g.play(ann, runAway)
		assert.Equal(t, tt.want, g.agent(ann).Corruption, name)
	}
}

func TestCleansingLasts(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"zone":"cave","taint":7000}`)
	g.stock(ann, bag{"salt": 2})
	g.do(ann, "use_item salt")
	g.fight(ann, "attack bat")
	assert.Equal(t, 23, g.agent(ann).Corruption)
	g.do(ann, "use_item salt")
	assert.Zero(t, g.agent(ann).Corruption)
}
