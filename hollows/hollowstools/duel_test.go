package hollowstools_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

const (
	challengeBo = `{"action":"challenge","target":"bo","params":{"wager":"5"}}`
	longWait    = `{"seconds":25}`
)

func duelsEverywhere() *hollows.Content {
	content := hollows.DefaultContent()
	for i := range content.Zones {
		content.Zones[i].PvP = true
	}
	return &content
}

func withDuel(t *testing.T, test func(*testing.T, liveFixture)) {
	withRealm(t, realm.Config{Content: duelsEverywhere()}, hollowstools.Config{}, func(t *testing.T, f liveFixture) {
		wagers := []hollows.Op{{Op: hollows.OpGrant, Agent: 1, Gold: 5}, {Op: hollows.OpGrant, Agent: 2, Gold: 5}}
		_, err := f.realm.Operate(t.Context(), hollows.Batch{ID: "wagers", Ops: wagers})
		require.NoError(t, err)
		assert.True(t, f.ada.must("observe", "").Zone.Duels)
		time.Sleep(time.Minute) // past the cooldown between actions
		offers := make(chan []hollowstools.Challenge)
		go func() { offers <- f.bo.call("wait", longWait).Challenges }()
		synctest.Wait()
		start := time.Now()
		f.ada.must("act", challengeBo)
		assert.Equal(t, []hollowstools.Challenge{{ID: 1, From: "Ada", To: "Bo", Wager: 5, Incoming: true}}, <-offers)
		assert.Equal(t, &hollowstools.Duel{Wager: 5}, f.bo.must("act", `{"action":"accept_challenge","target":1}`).Fight.Duel)
		assert.Contains(t, f.ada.must("wait", longWait).Message, "needs your move")
		assert.Zero(t, time.Since(start))
		test(t, f)
	})
}

func TestADuelIsPlayedToItsEnd(t *testing.T) {
	withDuel(t, func(t *testing.T, f liveFixture) {
		gold := f.ada.must("observe", "").You.Gold
		var hers, his hollowstools.Reply
		for hers.Outcome == "" {
			replies := make(chan hollowstools.Reply)
			go func() { replies <- f.ada.call("combat", basicAttack) }()
			synctest.Wait()
			his = f.bo.must("combat", `{"stance":"defensive","action":{"type":"basic_attack"}}`)
			hers = <-replies
			require.True(t, hers.OK, hers.Message)
			assert.Empty(t, hers.Missed)
			assert.LessOrEqual(t, len(jsonOf(t, hers)), 1000)
		}
		if hers.Outcome != "victory" {
			hers, his = his, hers
		}
		assert.Equal(t, []string{"victory", "defeat"}, []string{hers.Outcome, his.Outcome})
		assert.Equal(t, []int{gold + 10, gold}, []int{hers.You.Gold, his.You.Gold})
	})
}

func TestASlowOpponentsRoundIsToldByWait(t *testing.T) {
	withDuel(t, func(t *testing.T, f liveFixture) {
		before := f.bo.text("observe", "")
		go func() { assert.True(t, f.ada.call("combat", basicAttack).Fight.Duel.Moved) }()
		synctest.Wait()
		assert.Equal(t, before, f.bo.text("observe", ""), "her move is hidden")
		time.Sleep(26 * time.Second)
		assert.Contains(t, f.ada.must("wait", longWait).Message, "has not moved yet")

		f.bo.must("combat", basicAttack)
		told := f.ada.must("wait", `{"seconds":0}`)
		assert.Contains(t, told.Message, "Bo")
		assert.Equal(t, 2, told.Fight.Round)
		assert.False(t, told.Fight.Duel.Moved)
		assert.Contains(t, f.ada.must("wait", longWait).Message, "needs your move", "a round is told once")
	})
}

func TestADuelInABareWorld(t *testing.T) {
	_, world := barePlayer(t, hollows.Config{Content: duelsEverywhere()})
	_, err := world.Operate(hollows.Batch{ID: "wagers", Ops: []hollows.Op{{Op: hollows.OpGrant, Agent: 1, Gold: 5}, {Op: hollows.OpEnrol, Name: "Bo", Gold: 5}}})
	require.NoError(t, err)
	tools, err := hollowstools.ForWorld(world, hollowstools.WorldConfig{Agent: 1, Others: func(w *hollows.World) {
		seen, err := w.Observe(2)
		require.NoError(t, err)
		if len(seen.Challenges) > 0 {
			_, err = w.Act(2, hollows.Action{Name: hollows.ActionAcceptChallenge, Target: "1"})
		} else if seen.Combat.Active && !seen.Combat.Duel.Moved {
			move := combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.Guard}}
			_, err = w.Act(2, hollows.Action{Name: hollows.ActionCombat, CombatID: seen.Combat.CombatID, Move: move})
		}
		require.NoError(t, err)
	}})
	require.NoError(t, err)
	p := player{t, t.Context(), tools}
	reply := p.must("act", `{"action":"challenge","target":"bo"}`)
	for round := 1; reply.Fight != nil; round++ {
		require.Equal(t, round, reply.Fight.Round)
		reply = p.must("combat", basicAttack)
	}
	assert.Equal(t, "victory", reply.Outcome)
}
