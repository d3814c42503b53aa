package career

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A Life is what became of one agent. One that is neither complete nor killed was cut short.
type Life struct {
	Seed     uint64 // of its world
	Age      time.Duration
	Complete bool
	SlewBoss bool
	KilledBy string // a mob's id, or empty

	// Levels holds the age at which it reached each level, from level 1 at index 0.
	Levels []time.Duration
	// Zones holds the age at which it first entered each zone.
	Zones map[string]time.Duration
	// Gold is what each source paid it, or if negative cost it: "kills",
	// "quests", "sales", and purchases under the name of their [hollows.Category].
	Gold map[string]int
}

// Level returns the last level that it reached.
func (l Life) Level() int { return len(l.Levels) }

// A lifeRecorder plays one agent and records its Life.
type lifeRecorder struct {
	Life
	cfg   *Config
	world *hollows.World
	agent hollows.AgentID
	start time.Time
}

func playLife(ctx context.Context, cfg *Config, seed uint64) (Life, error) {
	world, err := hollows.New(hollows.Config{Content: cfg.Content, Seed: seed, RoundTimeout: -1, Cooldown: cfg.ActionTime})
	if err != nil {
		return Life{}, err
	}
	entered, err := world.Enter("Wanderer")
	if err != nil {
		return Life{}, err
	}
	r := lifeRecorder{
		Life: Life{Seed: seed, Zones: map[string]time.Duration{}, Gold: map[string]int{}},
		cfg:  cfg, world: world, agent: entered.Agent.ID, start: world.Now(),
	}
	player := cfg.NewPlayer(*cfg.Content, rand.NewPCG(seed, 1).Uint64())
	for ctx.Err() == nil {
		obs, err := world.Observe(r.agent)
		if err != nil {
			return Life{}, err
		}
		if r.update(&obs.Agent); r.over() {
			return r.Life, nil
		}
		r.apply(player.Decide(obs))
	}
	return Life{}, fmt.Errorf("career: %w", ctx.Err())
}

// update records how far the agent has come.
func (r *lifeRecorder) update(agent *hollows.AgentView) {
	r.Age = r.world.Now().Sub(r.start)
	for len(r.Levels) < agent.Level {
		r.Levels = append(r.Levels, r.Age)
	}
	if _, seen := r.Zones[agent.Zone]; !seen {
		r.Zones[agent.Zone] = r.Age
	}
	content := r.cfg.Content
	r.Complete = !agent.IsDead && agent.Level >= content.Rules.MaxLevel && len(r.Zones) == len(content.Zones) &&
		(r.SlewBoss || content.WorldBoss == nil)
}

func (r *lifeRecorder) over() bool {
	return r.Complete || r.KilledBy != "" || r.cfg.MaxAge > 0 && r.Age >= r.cfg.MaxAge
}

// goldSource names the source of the gold in a change.
func (r *lifeRecorder) goldSource(change *hollows.Changed) string {
	switch change.Cause {
	case hollows.CauseKill:
		return "kills"
	case hollows.CauseQuest:
		return "quests"
	case hollows.CauseSell:
		return "sales"
	case hollows.CauseBuy:
		items := r.cfg.Content.Items
		return string(items[slices.IndexFunc(items, func(it hollows.Item) bool { return it.Code == change.Items[0].ItemCode })].Category)
	default:
		return string(change.Cause)
	}
}

func (r *lifeRecorder) apply(decision Decision) {
	took := decision.Wait
	if took <= 0 {
		// An error costs time and nothing else, as on a server.
		result, _ := r.world.Apply(hollows.Input{Kind: hollows.InputRequest, Agent: r.agent, Action: decision.Action})
		took = cmp.Or(r.world.CooldownLeft(r.agent), r.cfg.RoundTime)
		r.record(result.Events)
	}
	r.record(r.world.Advance(r.world.Now().Add(min(took, longestWait))))
}

// longestWait is well within the span that [hollows.World.Advance] lets pass.
const longestWait = 365 * 24 * time.Hour

func (r *lifeRecorder) record(events []hollows.Event) {
	for _, event := range events {
		switch event := event.(type) {
		case hollows.Died:
			r.KilledBy = event.Mob
		case hollows.BossSlain:
			r.SlewBoss = true
		case hollows.Changed:
			if event.Gold != 0 {
				r.Gold[r.goldSource(&event)] += event.Gold
			}
		}
	}
}
