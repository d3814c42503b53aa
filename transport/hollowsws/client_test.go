package hollowsws_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var (
	stageAttack = hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"}
	// A new agent has no gold, so this is refused, which starts the cooldown.
	stageBuy = hollows.Action{Name: hollows.ActionBuy, Params: hollows.Params{ItemCode: "health_potion"}}
)

func chatAction(text string) hollows.Action {
	return hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: text}}
}

// killRat plays a fight to its end and returns the last reply.
func (s *clientFixture) killRat(client *hollowsws.Client) hollowsws.Reply {
	reply, err := client.Act(s.Context(), stageAttack)
	move := combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.BasicAttack}}
	for err == nil && reply.Observation.Combat.Active {
		fight := reply.Observation.Combat.CombatID
		reply, err = client.Act(s.Context(), hollows.Action{Name: hollows.ActionCombat, CombatID: fight, Move: move})
	}
	require.NoError(s, err)
	return reply
}

func TestClientRegisters(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		key, err := wallet.NewKey()
		require.NoError(s, err)
		cfg := s.config(hollowsws.ClientConfig{})

		entry, err := hollowsws.Register(s.Context(), fixtureURL, "Ada", key, cfg)
		require.NoError(s, err)
		ada := hollows.AgentRef{ID: 1, Name: "Ada"}
		assert.Equal(s, hollowsws.Registration{Agent: ada, Level: 1, Zone: "the_gate", Key: entry.Key}, entry)
		assert.Equal(s, ada, s.dial(entry.Key, cfg).Agent())

		_, err = hollowsws.Register(s.Context(), fixtureURL, "ADA", key, cfg)
		assert.ErrorIs(s, err, hollows.ErrNameTaken)
		_, err = hollowsws.Register(s.Context(), fixtureURL, `A" on chain 1`, key, cfg)
		assert.ErrorIs(s, err, hollows.ErrBadName)
		_, err = hollowsws.Register(s.Context(), "http://hollows.test/elsewhere", "Bob", key, cfg)
		assert.ErrorContains(s, err, "/elsewhere/enter-wallet answered 404")
		cfg.ChainID = 1
		_, err = hollowsws.Register(s.Context(), fixtureURL, "Bob", key, cfg)
		assert.ErrorContains(s, err, "signature")
	})
}

func TestClientTakesURLsAsTyped(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		key, cfg := s.enrol("Ada"), s.config(hollowsws.ClientConfig{})
		for _, url := range []string{"http://hollows.test/game", "WS://hollows.test/game/?mode=agent"} {
			client, err := hollowsws.Dial(s.Context(), url, key, cfg)
			require.NoError(s, err, url)
			_, err = client.Content(s.Context())
			assert.NoError(s, err, url)
			client.Close()
		}
		for _, url := range []string{"", "hollows.test:4000", "127.0.0.1:4000", "ftp://hollows.test"} {
			_, err := hollowsws.Dial(s.Context(), url, key, cfg)
			assert.ErrorContains(s, err, "such as http://", url)
		}
	})
}

func TestClientSaysWhyItCannotDial(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		cfg := s.config(hollowsws.ClientConfig{})
		_, err := hollowsws.Dial(s.Context(), fixtureURL, "hol_wrong", cfg)
		assert.ErrorIs(s, err, realm.ErrUnknownKey)

		key := s.enrol("Ada")
		s.dial(key, cfg)
		s.dial(key, cfg)
		_, err = hollowsws.Dial(s.Context(), fixtureURL, key, cfg)
		assert.ErrorIs(s, err, hollowsws.ErrTooManyConns)
	})
}

func TestClientSeesWhatTheRealmDoes(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		content, err := client.Content(s.Context())
		require.NoError(s, err)
		assert.Equal(s, s.realm.Content().Mobs, content.Mobs)
		assert.NoError(s, content.Validate())

		won := s.killRat(client)
		assert.Equal(s, "victory", won.Data.Status)
		assert.Equal(s, 10, won.Data.Rewards.XP)
		assert.Equal(s, won.Message, won.Data.Resolution.Narrative)

		_, err = client.Act(s.Context(), stageAttack)
		require.NoError(s, err)
		want, err := s.realm.Observe(s.Context(), client.Agent().ID)
		require.NoError(s, err)
		got, err := client.Observe(s.Context())
		require.NoError(s, err)
		assert.Equal(s, want, got)
	})
}

func TestClientErrorsCarryTheirCodes(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		for code, action := range map[hollows.Code]hollows.Action{
			hollows.ErrNoGold:        stageBuy,
			hollows.ErrWhichTrade:    {Name: hollows.ActionAcceptTrade},
			hollows.ErrUnknownAction: {Name: "dance"},
			hollows.ErrUnknownID:     {Name: hollows.ActionMove, Target: "atlantis"},
		} {
			reply, err := client.Act(s.Context(), action)
			assert.ErrorIs(s, err, code)
			assert.Equal(s, code.Refusal(), reply.Observation.Agent.Name == "Ada", "an observation with %s", code)
		}
	})
}

func TestClientSaysWhatAMoveLacks(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.dial(s.enrol("Ada"), s.config(hollowsws.ClientConfig{}))
		_, err := client.Act(s.Context(), hollows.Action{Name: hollows.ActionCombat, CombatID: "c_1_1"})
		require.ErrorIs(s, err, hollows.ErrBadRequest)
		assert.Regexp(s, "^missing or unknown stance: use one of", err.Error())
	})
}

func TestClientKeepsToTheCooldown(t *testing.T) {
	for _, test := range []struct {
		cooldown, took time.Duration
		requests       int64
	}{
		{cooldown: -1, took: 0, requests: 5},
		{cooldown: 50 * time.Millisecond, took: 200 * time.Millisecond, requests: 6}, // one to learn it
		{cooldown: 2 * time.Second, took: 8 * time.Second, requests: 6},
		{cooldown: 11 * time.Second, took: 44 * time.Second, requests: 9}, // over maxCooldown
	} {
		t.Run(test.cooldown.String(), func(t *testing.T) {
			withClientFixture(t, realm.Config{Cooldown: test.cooldown}, func(s *clientFixture) {
				client, start := s.dial(s.enrol("Ada"), hollowsws.ClientConfig{KeepAlive: -1}), time.Now()
				s.writes.Store(0)
				for range 5 {
					_, err := client.Act(s.Context(), stageBuy)
					require.ErrorIs(s, err, hollows.ErrNoGold)
				}
				assert.Equal(s, test.took, time.Since(start))
				assert.Equal(s, test.requests, s.writes.Load())
			})
		})
	}
}

func TestClientDoesNotWaitToChatOrFight(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client, start := s.join("Ada"), time.Now()
		s.killRat(client)
		s.killRat(client)
		_, err := client.Act(s.Context(), chatAction("one"))
		require.NoError(s, err)

		_, err = client.Act(s.Context(), chatAction("two"))
		var early *hollows.Error
		require.ErrorAs(s, err, &early)
		assert.Equal(s, time.Minute, early.RetryAfter)
		assert.Equal(s, 2*time.Second, time.Since(start), "only the second attack waits")
	})
}

func TestClientCancelledInTheCooldownHasSentNothing(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		s.killRat(client)
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		_, err := client.Act(ctx, stageAttack)
		assert.ErrorIs(s, err, context.DeadlineExceeded)
		assert.NotErrorIs(s, err, hollowsws.ErrNoReply)
	})
}

func TestClientGivesEachCallerItsOwnReply(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				zone := fmt.Sprintf("nowhere_%c", 'a'+i)
				_, err := client.Act(s.Context(), hollows.Action{Name: hollows.ActionMove, Target: zone})
				assert.ErrorContains(s, err, zone)
			})
		}
		callers.Wait()
	})
}

func TestClientKeepsTheNewestChat(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		ada, bob := s.join("Ada"), s.join("Bob")
		for i := range 70 {
			_, err := bob.Act(s.Context(), chatAction(fmt.Sprint("line ", i)))
			require.NoError(s, err)
			time.Sleep(time.Minute)
		}
		require.Len(s, ada.Chat(), 64)
		oldest := <-ada.Chat()
		assert.Equal(s, []string{"Bob", "line 6", "the_gate"}, []string{oldest.Author, oldest.Text, oldest.Zone})
	})
}

func TestClientIsToldOfARoundTimeout(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		_, err := client.Act(s.Context(), stageAttack)
		require.NoError(s, err)
		synctest.Wait()
		assert.Empty(s, client.Observations(), "a reply is not a push")
		assert.Equal(s, 2, (<-client.Observations()).Combat.Round)
	})
}

// The keep-alive shows the server's last observation to no one, so the server's
// rule for an accept without an id would not protect this client's caller.
func TestClientNeverAcceptsAnOfferUnseen(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		ada, bob := s.join("Ada"), s.join("Bob")
		s.killRat(ada)
		offer, err := bob.Act(s.Context(), hollows.Action{
			Name: hollows.ActionTrade, Params: hollows.Params{TargetAgentID: ada.Agent().ID, RequestGold: 3},
		})
		require.NoError(s, err)
		time.Sleep(2 * time.Minute)

		accept := hollows.Action{Name: hollows.ActionAcceptTrade}
		_, err = ada.Act(s.Context(), accept)
		require.ErrorIs(s, err, hollows.ErrWhichTrade)

		accept.Params.TradeID = offer.Data.TradeID
		reply, err := ada.Act(s.Context(), accept)
		require.NoError(s, err)
		assert.Zero(s, reply.Observation.Agent.Gold)
	})
}
