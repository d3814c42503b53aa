package realm_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// everyCall returns the error from each method that can fail, by name.
func everyCall(ctx context.Context, r *realm.Realm, id hollows.AgentID) map[string]error {
	errs := make(map[string]error)
	_, errs["Enrol"] = r.Enrol(ctx, realm.Enrolment{Name: "Newcomer"})
	_, errs["Authenticate"] = r.Authenticate(ctx, "hol_none")
	_, errs["Owner"] = r.Owner(ctx, id)
	_, errs["Act"] = r.Act(ctx, id, goDown)
	_, errs["Observe"] = r.Observe(ctx, id)
	errs["CheckName"] = r.CheckName(ctx, "Newcomer")
	errs["Health"] = r.Health(ctx)
	_, errs["Watch"] = r.Watch(ctx, id)
	_, errs["Leaderboard"] = r.Leaderboard(ctx, 0)
	_, errs["Guilds"] = r.Guilds(ctx)
	return errs
}

func TestACallWhoseContextHasEndedDoesNothing(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		ended, end := context.WithCancel(g.ctx)
		end()
		for name, err := range everyCall(ended, g.Realm, ada) {
			assert.ErrorIs(t, err, context.Canceled, name)
		}
		assert.Equal(t, realm.Stats{Agents: 1}, g.Stats())
	})
}

func TestCallsForAnUnknownAgent(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		errs := everyCall(g.ctx, g.Realm, 99)
		for _, name := range []string{"Owner", "Act", "Observe", "Watch"} {
			assert.ErrorIs(t, errs[name], hollows.ErrUnknownAgent, name)
		}
	})
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	_, err := realm.New(realm.Config{EventBuffer: -1})
	assert.ErrorContains(t, err, "EventBuffer")

	content := testContent()
	content.Rules.StartZone = "atlantis"
	_, err = realm.New(realm.Config{Content: content})
	assert.ErrorContains(t, err, "atlantis")
}

func TestOnlyASeedMakesTheDiceRepeat(t *testing.T) {
	rolls := func(seed uint64) (enemyHP []int) {
		r, err := realm.New(realm.Config{Content: testContent(), Seed: seed, RoundTimeout: off})
		require.NoError(t, err)
		g := &game{r, t, t.Context()}
		ada := g.enrol("Ada")
		fight := g.do(ada, attack("post")).Combat
		for range 20 {
			enemyHP = append(enemyHP, g.do(ada, strike(fight.CombatID)).Combat.Enemy.HP)
		}
		return enemyHP
	}
	first, again := rolls(7), rolls(7)
	assert.Equal(t, first, again)
	first, again = rolls(0), rolls(0)
	assert.NotEqual(t, first, again)
}

func TestSubscribersAndStatsFollowTheGame(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		events := g.Subscribe(g.ctx)
		ada := g.enrolRich("Ada")
		assert.Error(t, g.try(ada, unaffordable))
		assert.Error(t, g.try(ada, attack("teapot")))
		g.do(ada, attack("reaper"))
		pass(time.Minute)

		all := unread(events)
		assert.IsType(t, hollows.Entered{}, all[0])
		assert.Equal(t, "pinata", only[hollows.Killed](all)[0].Mob)
		assert.Equal(t, "reaper", all[len(all)-1].(hollows.Died).Mob)

		stats := g.Stats()
		assert.Len(t, only[hollows.RoundPlayed](all), int(stats.Actions-2+stats.RoundTimeouts))
		stats.Actions, stats.RoundTimeouts = 0, 0 // up to the dice
		assert.Equal(t, realm.Stats{Agents: 1, Subscribers: 1, Refusals: 1, Errors: 1, Kills: 1, Deaths: 1}, stats)
	})
}

func TestASubscriberThatFallsBehindIsDropped(t *testing.T) {
	play(t, realm.Config{EventBuffer: 2}, func(t *testing.T, g *game) {
		events := g.Subscribe(g.ctx)
		for _, name := range []string{"Ada", "Bo", "Cy"} {
			g.enrol(name)
		}
		assert.Len(t, unread(events), 2)
		assertClosed(t, events)
		assert.Equal(t, realm.Stats{Agents: 3, DroppedSubscribers: 1}, g.Stats())
	})
}

func TestGuildsAndContent(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		g.do(g.enrol("Ada"), hollows.Action{Name: hollows.ActionCreateGuild, Params: hollows.Params{Name: "Reds"}})
		guilds, err := g.Guilds(g.ctx)
		require.NoError(t, err)
		assert.Equal(t, []hollows.Guild{{ID: 1, Name: "Reds", Members: 1}}, guilds)

		g.Content().Mobs[0].HP = -1
		assert.Equal(t, testContent().Mobs, g.Content().Mobs)
	})
}

// Two connections for each agent play at random, all at once. The events must
// then add up to the state that the agents see.
func TestEventsAddUpUnderConcurrentPlay(t *testing.T) {
	const agents, turns = 6, 150
	config := realm.Config{
		Cooldown: time.Second, RoundTimeout: 2 * time.Second, EventBuffer: 1 << 14,
		Veto: func(context.Context, hollows.AgentID, hollows.Action) error { return nil },
	}
	play(t, config, func(t *testing.T, g *game) {
		events := g.Subscribe(g.ctx)
		var players sync.WaitGroup
		for n := range agents {
			id := g.enrol(fmt.Sprint("Agent ", n))
			for connection := range uint64(2) {
				dice := rand.New(rand.NewPCG(uint64(id), connection))
				players.Go(func() { playAtRandom(g, id, dice, agents, turns) })
			}
		}
		players.Wait()
		pass(time.Hour)

		gold := make(map[hollows.AgentID]int)
		var last time.Time
		for _, event := range unread(events) {
			require.False(t, event.When().Before(last))
			last = event.When()
			switch e := event.(type) {
			case hollows.Killed:
				gold[e.Agent.ID] += e.Gold
			case hollows.TradeClosed:
				if e.Outcome == hollows.TradeAccepted {
					gold[e.Trade.From.ID] -= e.Trade.OfferGold
					gold[e.Trade.To.ID] += e.Trade.OfferGold
				}
			}
		}
		require.Len(t, gold, agents)
		for id, want := range gold {
			assert.Equal(t, want, g.observe(id).Agent.Gold)
		}
		assert.Zero(t, g.Stats().Watchers)
	})
}

func playAtRandom(g *game, id hollows.AgentID, dice *rand.Rand, agents, turns int) {
	ctx, hangUp := context.WithCancel(g.ctx)
	defer hangUp()
	notices, err := g.Watch(ctx, id)
	assert.NoError(g.tb, err)
	for range turns {
		seen, err := g.Observe(ctx, id)
		assert.NoError(g.tb, err)
		other := hollows.AgentID(1 + dice.IntN(agents))
		choices := []hollows.Action{attack("pinata"), gift(other), accept, cancel, goDown, goUp, say("hello")}
		if seen.Combat.Active {
			choices = []hollows.Action{strike(seen.Combat.CombatID)}
		}
		if err := g.try(id, choices[dice.IntN(len(choices))]); err != nil {
			assert.ErrorAs(g.tb, err, new(*hollows.Error))
		}
		unread(notices)
		time.Sleep(time.Duration(dice.IntN(4)) * time.Second)
	}
}
