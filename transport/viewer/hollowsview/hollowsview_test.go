package hollowsview

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
)

type game struct {
	*realm.Realm
	t    testing.TB
	page http.Handler
}

func newGame(t testing.TB, content *hollows.Content) game {
	r, err := realm.New(realm.Config{Content: content, Seed: 1, Cooldown: -1, RoundTimeout: -1})
	require.NoError(t, err)
	return game{r, t, NewHandler(r, viewer.Config{})}
}

func (g game) enrol(name string) realm.Account {
	account, err := g.Enrol(g.t.Context(), realm.Enrolment{Name: name, Owner: "0xSecretOwner"})
	require.NoError(g.t, err)
	return account
}

func (g game) act(id hollows.AgentID, action hollows.Action) hollows.CombatView {
	reply, err := g.Act(g.t.Context(), id, action)
	if err != nil {
		g.t.Fatal(err)
	}
	return reply.Observation.Combat
}

func (g game) attack(id hollows.AgentID, mob string) hollows.CombatView {
	return g.act(id, hollows.Action{Name: hollows.ActionAttack, Target: mob})
}

func (g game) play(id hollows.AgentID, fight hollows.CombatView, action combat.ActionType) hollows.CombatView {
	move := combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: action}}
	return g.act(id, hollows.Action{Name: hollows.ActionCombat, CombatID: fight.CombatID, Move: move})
}

func (g game) die(id hollows.AgentID) {
	g.act(id, hollows.Action{Name: hollows.ActionMove, Target: "tomb_halls"})
	for fight := g.attack(id, "crypt_lord"); fight.Active; {
		fight = g.play(id, fight, combat.Guard)
	}
}

// look waits out the shared frame, so it needs a fake clock.
func (g game) look(focus string) (frame, string) {
	time.Sleep(time.Second)
	return viewtest.Frame[frame](g.t, g.page, focus)
}

func TestAFrameFollowsTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		ada, bo := g.enrol("Ada"), g.enrol("Bo")
		assert.Zero(t, g.Stats().Subscribers, "no one is watching yet")
		g.look("")

		fight := g.play(ada.Agent.ID, g.attack(ada.Agent.ID, "gate_rat"), combat.Guard)
		g.die(bo.Agent.ID)
		got, sent := g.look("agent=BO")

		assert.Equal(t, []int{1, 1, 1}, []int{got.Living, got.Dead, got.Zones[0].Living})
		assert.True(t, got.Agent.IsDead)
		require.Len(t, got.Fights, 2)
		assert.Equal(t, "defeat", got.Fights[0].Outcome, "the followed agent comes first")
		assert.Equal(t, side{"Ada", fight.Player.HP, 50, combat.Aggressive}, got.Fights[1].Agent)
		assert.Contains(t, got.Fights[1].Rounds[0].Narrative, "Gate Rat")
		require.Len(t, got.Deaths, 1)
		assert.Equal(t, "Bo", got.Deaths[0].Agent)
		for _, secret := range []string{ada.Key, bo.Key, "Secret"} {
			assert.NotContains(t, sent, secret)
		}

		got, _ = g.look("zone=the_gate&agent=nobody")
		assert.Nil(t, got.Agent)
		assert.Len(t, got.Fights, 1)

		time.Sleep(time.Minute)
		assert.Zero(t, g.Stats().Subscribers, "no one is watching any more")
		got, _ = g.look("")
		assert.Empty(t, got.Fights)
	})
}

func TestAFightWhoseEndWasMissedIsShownAsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		ada := g.enrol("Ada").Agent.ID
		g.look("")
		fight := g.play(ada, g.attack(ada, "gate_rat"), combat.Guard)
		got, _ := g.look("")
		assert.Empty(t, got.Fights[0].Outcome)

		time.Sleep(15 * time.Second) // the view unsubscribes
		for fight.Active {
			fight = g.play(ada, fight, combat.BasicAttack)
		}
		got, _ = g.look("")
		assert.Equal(t, "over", got.Fights[0].Outcome)
		time.Sleep(time.Minute)
	})
}

func TestAFrameStaysSmallInACrowd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		for i := range 10_000 {
			g.enrol(fmt.Sprint("Agent ", i))
		}
		g.look("")
		for id := hollows.AgentID(1); id < 10_000; id += 10 {
			g.play(id, g.attack(id, "gate_rat"), combat.Guard)
		}
		got, sent := g.look("zone=the_gate&agent=Agent+9990")
		assert.Equal(t, 10_000, got.Living)
		require.Len(t, got.Fights, shownFights)
		assert.Equal(t, "Agent 9990", got.Fights[0].Agent.Name)
		assert.Equal(t, "Agent 40", got.Fights[shownFights-1].Agent.Name)
		assert.Less(t, len(sent), 10_000)
	})
}

func TestEndedFightsGiveWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		v := view{realm: g.Realm, events: page.Subscription[hollows.Event]{Subscribe: g.Subscribe}}
		last := func() string {
			f, err := v.draw(t.Context(), nil)
			require.NoError(t, err)
			return f.Fights[shownFights-1].Agent.Name
		}
		v.events.Drain(v.history.record)
		for i := range shownFights {
			g.die(g.enrol(fmt.Sprint("Elder ", i)).Agent.ID)
		}
		late := g.enrol("Late").Agent.ID
		g.play(late, g.attack(late, "gate_rat"), combat.Guard)
		assert.Equal(t, "Elder 5", last())
		time.Sleep(endedFightPriority + time.Second)
		assert.Equal(t, "Late", last())
		time.Sleep(time.Minute) // for the view to let go
	})
}

func TestThePageInABrowser(t *testing.T) {
	content := hollows.DefaultContent()
	content.Zones[1].Name = viewtest.Markup
	g := newGame(t, &content)
	page := viewtest.Watch(t, g.page)
	page.AwaitText("#zones", viewtest.Markup)
	page.AwaitText("#boss", "Ashborn")

	ada := g.enrol("Ada").Agent.ID
	g.act(ada, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: viewtest.Markup}})
	page.AwaitText("#chat", viewtest.Markup)
	page.AwaitText("#leaders", "Ada")

	fight := g.play(ada, g.attack(ada, "gate_rat"), combat.Guard)
	page.AwaitText("#fights", "Round 1")
	page.AwaitText("#fights", "aggressive")
	for fight.Active {
		fight = g.play(ada, fight, combat.BasicAttack)
	}
	page.AwaitText("#fights", "Victory")

	page.Resize(360, 400)
	page.Click("#leaders a")
	page.AwaitText("#agent", "Ada · The Gate")
	page.AwaitInSight("#agent")
	g.die(ada)
	page.AwaitText("#deaths", "slain by Crypt Lord")
	page.CheckHealthy()

	next := newGame(t, nil)
	next.enrol("Bo")
	page.Restart(next.page)
	page.AwaitText("#leaders", "Bo")
	page.AwaitText("#agent", "No agent is named “Ada”")
}

// BenchmarkSpectators has 10,000 agents fight as fast as they can, while each
// spectator follows a different one.
func BenchmarkSpectators(b *testing.B) {
	content := hollows.DefaultContent()
	content.Rules.Start.HP = 900_000
	g := newGame(b, &content)
	fights := make([]hollows.CombatView, 10_000)
	for i := range fights {
		g.enrol(fmt.Sprint("Agent ", i))
	}
	turn := 0
	viewtest.MeasureOverhead(b, g.page, func(i int) string { return fmt.Sprint("agent=Agent+", i) }, func() {
		turn = (turn + 1) % len(fights)
		if id := hollows.AgentID(turn + 1); fights[turn].Active {
			fights[turn] = g.play(id, fights[turn], combat.BasicAttack)
		} else {
			fights[turn] = g.attack(id, "gate_rat")
		}
	})
}
