package realm_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// onMove is a config whose veto asks verdict about moves, and allows the rest.
func onMove(verdict func(context.Context) error) realm.Config {
	return realm.Config{Veto: func(ctx context.Context, _ hollows.AgentID, action hollows.Action) error {
		if action.Name != hollows.ActionMove {
			return nil
		}
		return verdict(ctx)
	}}
}

func TestAVetoIsARefusalThatKeepsTheHostsError(t *testing.T) {
	closed := errors.New("the stairs are 100% closed")
	play(t, onMove(func(context.Context) error { return closed }), func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		reply, err := g.Act(g.ctx, ada, goDown)

		assert.ErrorIs(t, err, closed)
		var refusal *hollows.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, &hollows.Error{Code: hollows.ErrNotAllowed, Message: closed.Error()}, refusal)
		assert.EqualError(t, err, closed.Error())
		assert.Equal(t, "the_gate", reply.Observation.Agent.Zone)
		assert.ErrorIs(t, g.try(ada, attack("")), hollows.ErrTooEarly)
		assert.Equal(t, realm.Stats{Agents: 1, Refusals: 1, Errors: 1, Vetoes: 1}, g.Stats())
	})
}

func TestAVetoSeesTheTargetWhereverItWasSent(t *testing.T) {
	config := realm.Config{Veto: func(_ context.Context, _ hollows.AgentID, action hollows.Action) error {
		return errors.New("no " + action.Target)
	}}
	play(t, config, func(t *testing.T, g *game) {
		buy := hollows.Action{Name: hollows.ActionBuy, Params: hollows.Params{ItemCode: "health_potion"}}
		assert.EqualError(t, g.try(g.enrol("Ada"), buy), "no health_potion")
	})
}

func TestAVetoCanChooseItsCode(t *testing.T) {
	quota := &hollows.Error{Code: hollows.ErrTooEarly, Message: "No more today.", RetryAfter: time.Hour}
	play(t, onMove(func(context.Context) error { return quota }), func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		assert.Same(t, quota, g.try(ada, goDown))
		assert.NoError(t, g.try(ada, attack("")), "it was no refusal, so there is no cooldown")
	})
}

func TestAPanickingVetoFailsOnlyItsOwnAction(t *testing.T) {
	var log strings.Builder
	config := onMove(func(context.Context) error { panic("a private matter") })
	config.Logger = slog.New(slog.NewTextHandler(&log, nil))
	play(t, config, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		assert.Equal(t, realm.ErrVetoPanicked, g.try(ada, goDown))
		assert.Contains(t, log.String(), "a private matter")
		assert.Equal(t, "the_gate", g.do(ada, attack("")).Agent.Zone)
	})
}

func TestASlowVetoHoldsUpNoOneElse(t *testing.T) {
	slow := onMove(func(context.Context) error { time.Sleep(time.Minute); return nil })
	play(t, slow, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrol("Bo")
		done := make(chan error, 2)
		for range 2 {
			go func() { done <- g.try(ada, goDown) }()
		}
		synctest.Wait()

		g.do(bo, attack("post"))
		pass(roundTimeout)
		assert.EqualValues(t, 1, g.Stats().RoundTimeouts)
		assert.Empty(t, done)

		first, second := <-done, <-done
		assert.True(t, first == nil || second == nil)
		assert.ErrorIs(t, errors.Join(first, second), hollows.ErrTooEarly, "both were allowed, but there is one cooldown")
	})
}

func TestAnActionIsDroppedIfItsContextEndsDuringTheVeto(t *testing.T) {
	stuck := onMove(func(ctx context.Context) error { <-ctx.Done(); return nil })
	play(t, stuck, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		ctx, stop := context.WithTimeout(g.ctx, time.Second)
		defer stop()
		_, err := g.Act(ctx, ada, goDown)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, "the_gate", g.observe(ada).Agent.Zone)
	})
}

func TestTheVetoSeesOnlyWhatCouldHappenAndCanCallTheRealm(t *testing.T) {
	var r *realm.Realm
	var asked []hollows.Action
	config := realm.Config{Veto: func(ctx context.Context, id hollows.AgentID, action hollows.Action) error {
		asked = append(asked, action)
		_, err := r.Observe(ctx, id)
		return err
	}}
	play(t, config, func(t *testing.T, g *game) {
		r = g.Realm
		ada, bo := g.enrol("Ada"), g.enrolRich("Bo")
		pass(cooldown)
		g.do(bo, gift(ada))
		offer := g.observe(ada).Trades[0]

		asked = nil
		assert.ErrorIs(t, g.try(bo, goDown), hollows.ErrTooEarly)
		assert.ErrorIs(t, g.try(99, goDown), hollows.ErrUnknownAgent)
		assert.ErrorIs(t, g.try(ada, hollows.Action{Name: "dance"}), hollows.ErrUnknownAction)
		g.do(ada, accept)
		require.Len(t, asked, 1)
		assert.Equal(t, offer.ID, asked[0].Params.TradeID)
	})
}

func TestATradeThatTheVetoWasNotShownIsNotAccepted(t *testing.T) {
	config := realm.Config{Cooldown: off, Veto: func(_ context.Context, _ hollows.AgentID, action hollows.Action) error {
		if action.Name == hollows.ActionAcceptTrade {
			time.Sleep(time.Second)
		}
		return nil
	}}
	play(t, config, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrolRich("Bo")
		done := make(chan error)
		go func() { done <- g.try(ada, accept) }()
		synctest.Wait()

		g.do(bo, gift(ada))
		g.observe(ada) // on her other connection
		assert.ErrorIs(t, <-done, hollows.ErrWhichTrade)
	})
}

func TestAVetoSeesWhatWillReallyBeDone(t *testing.T) {
	var asked hollows.Action
	config := realm.Config{Veto: func(_ context.Context, _ hollows.AgentID, action hollows.Action) error {
		if asked = action; action.Move.Action.Ability == "power_strike" {
			return errors.New("too strong")
		}
		return nil
	}}
	play(t, config, func(t *testing.T, g *game) {
		for _, name := range []string{"Ada", "Bo", "Cy", "Di", "Ed"} {
			id := g.enrol(name)
			fight := g.do(id, attack("")).Combat
			assert.Equal(t, fight.Enemy.ID, asked.Target)
			move := strike(fight.CombatID)
			move.Move.Action = combat.Action{Type: combat.UseAbility, Ability: "Power_Strike"}
			assert.EqualError(t, g.try(id, move), "too strong")
		}
	})
}
