package hollowsws_test

import (
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// withDuel runs test with two clients that have started a duel, under rules with a fifth stance.
func withDuel(t *testing.T, roundTimeout time.Duration, test func(s *clientFixture, ada, bob *hollowsws.Client)) {
	content := hollows.DefaultContent()
	require.NoError(t, content.Amend(strings.NewReader(
		`{"zones": [{"id": "the_gate", "pvp": true}], "combat": {"stances": {"berserk": {"atk": 1.6, "def": 0.5}}}}`)))
	withClientFixture(t, realm.Config{Content: &content, RoundTimeout: roundTimeout}, func(s *clientFixture) {
		ada, bob := s.join("Ada"), s.join("Bob")
		_, err := ada.Act(s.Context(), hollows.Action{Name: hollows.ActionChallenge, Params: hollows.Params{TargetAgentID: bob.Agent().ID}})
		require.NoError(s, err)
		pushed := <-bob.Observations()
		_, err = bob.Act(s.Context(), hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: pushed.Challenges[0].ID}})
		require.NoError(s, err)
		assert.Equal(s, hollows.EncounterPvP, (<-ada.Observations()).Combat.EncounterType)
		test(s, ada, bob)
	})
}

func duelStrike(s *clientFixture, client *hollowsws.Client, stance combat.Stance) (hollowsws.Reply, error) {
	move := combat.Move{Stance: stance, Action: combat.Action{Type: combat.BasicAttack}}
	seen, err := client.Observe(s.Context())
	if err != nil {
		return hollowsws.Reply{}, err
	}
	return client.Act(s.Context(), hollows.Action{Name: hollows.ActionCombat, CombatID: seen.Combat.CombatID, Move: move})
}

func TestClientsThatKnowOnlyFightsCanDuel(t *testing.T) {
	withDuel(t, 0, func(s *clientFixture, ada, bob *hollowsws.Client) {
		_, err := duelStrike(s, ada, "sleepy")
		require.ErrorIs(s, err, hollows.ErrIllegalMove)
		began := time.Now()
		var last [2]hollowsws.Reply
		var players sync.WaitGroup
		for i, client := range []*hollowsws.Client{ada, bob} {
			players.Go(func() {
				stance := []combat.Stance{"berserk", combat.Defensive}[i]
				for round := 1; last[i].Data.Status == ""; round++ {
					reply, err := duelStrike(s, client, stance)
					if !assert.NoError(s, err) {
						return
					}
					assert.Equal(s, round, reply.Data.Resolution.Round)
					assert.Equal(s, stance, reply.Data.Resolution.PlayerStance)
					last[i] = reply
				}
			})
		}
		players.Wait()
		assert.ElementsMatch(s, []string{"victory", "defeat"}, []string{last[0].Data.Status, last[1].Data.Status})
		assert.Less(s, time.Since(began), time.Second)
	})
}

func TestAMoveMayWaitLongerThanTheClientsTimeout(t *testing.T) {
	withDuel(t, 5*time.Minute, func(s *clientFixture, ada, _ *hollowsws.Client) {
		began := time.Now()
		reply, err := duelStrike(s, ada, combat.Balanced)
		require.NoError(s, err)
		assert.Equal(s, 5*time.Minute, time.Since(began))
		assert.Equal(s, combat.Defensive, reply.Data.Resolution.EnemyStance)

		time.AfterFunc(time.Second, func() { s.dropReads.Store(true) })
		_, err = duelStrike(s, ada, combat.Balanced)
		require.ErrorIs(s, err, hollowsws.ErrNoReply)
		assert.LessOrEqual(s, time.Since(began), 6*time.Minute+time.Second)
	})
}

func TestAMoveOutlivesItsSocket(t *testing.T) {
	withDuel(t, 0, func(s *clientFixture, ada, bob *hollowsws.Client) {
		time.AfterFunc(time.Second, s.cut)
		_, err := duelStrike(s, ada, combat.Evasive)
		require.ErrorIs(s, err, hollowsws.ErrNoReply)
		time.Sleep(2 * time.Second)
		synctest.Wait()
		assert.Equal(s, 2, s.handler.Load().Stats().Connections, "the socket that was waiting must be gone")
		assert.True(s, (<-ada.Observations()).Combat.Duel.Moved)
		reply, err := duelStrike(s, bob, combat.Balanced)
		require.NoError(s, err)
		assert.Equal(s, combat.Evasive, reply.Data.Resolution.EnemyStance)
	})
}
