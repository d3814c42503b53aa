package hollowsbot_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

// actionTime is a live server's cooldown. Rounds have none.
const actionTime = 2 * time.Second

// A life is one agent played by a bot on simulated time.
type life struct {
	tb    testing.TB
	world *hollows.World
	id    hollows.AgentID
	bot   *hollowsbot.Bot
	obs   hollows.Observation
	born  time.Time

	veto      func(hollows.Action) bool // drops an action, as a host may
	decisions int
	waits     int
	done      map[hollows.ActionName]int
	moves     map[combat.ActionType]int
	zones     map[string]bool
	slewBoss  bool
}

func newLife(tb testing.TB, content hollows.Content, seed uint64, config hollowsbot.Config) *life {
	tb.Helper()
	world, err := hollows.New(hollows.Config{Content: &content, Seed: seed, RoundTimeout: -1})
	require.NoError(tb, err)
	return enter(tb, world, "Wren", config)
}

func enter(tb testing.TB, world *hollows.World, name string, config hollowsbot.Config) *life {
	tb.Helper()
	entered, err := world.Enter(name)
	require.NoError(tb, err)
	l := &life{
		tb: tb, world: world, id: entered.Agent.ID, bot: hollowsbot.New(world.Content(), config), born: world.Now(),
		done: map[hollows.ActionName]int{}, moves: map[combat.ActionType]int{}, zones: map[string]bool{},
	}
	l.observe()
	return l
}

func (l *life) age() time.Duration { return l.world.Now().Sub(l.born) }

func (l *life) observe() {
	var err error
	if l.obs, err = l.world.Observe(l.id); err != nil {
		l.tb.Fatal(err)
	}
	l.zones[l.obs.Agent.Zone] = true
}

// step carries out one decision. Any error fails the test, even a refusal.
func (l *life) step() {
	decision := l.bot.Decide(l.obs)
	l.decisions++
	action, wait := decision.Action, decision.Wait
	if wait > 0 {
		l.waits++
	}
	if wait == 0 && (l.veto == nil || !l.veto(action)) {
		l.act(action)
	}
	if wait == 0 && action.Name != hollows.ActionCombat {
		wait = actionTime
	}
	l.world.Advance(l.world.Now().Add(wait))
	l.observe()
}

func (l *life) act(action hollows.Action) {
	result, err := l.world.Act(l.id, action)
	if err != nil {
		l.tb.Fatalf("decision %d at level %d, %+v: %v", l.decisions, l.obs.Agent.Level, action, err)
	}
	l.done[action.Name]++
	if action.Name == hollows.ActionCombat {
		l.moves[action.Move.Action.Type]++
	}
	for _, event := range result.Events {
		if _, ok := event.(hollows.BossSlain); ok {
			l.slewBoss = true
		}
	}
}

// playUntil plays until the goal is met or the agent dies, and reports whether it was met.
func (l *life) playUntil(goal func() bool) bool {
	const maxDecisions = 40_000
	for !goal() && !l.obs.Agent.IsDead && l.decisions < maxDecisions {
		l.step()
	}
	return goal()
}

func (l *life) atLevel(level int) func() bool {
	return func() bool { return l.obs.Agent.Level >= level }
}

// complete reports whether the agent has killed the world boss and seen every zone.
func (l *life) complete(content *hollows.Content) func() bool {
	return func() bool { return l.slewBoss && len(l.zones) == len(content.Zones) }
}
