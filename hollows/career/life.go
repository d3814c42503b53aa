package career

import (
	"context"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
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

// A biographer follows one agent through its world.
type biographer struct {
	Life
	cfg   *Config
	world *hollows.World
	agent hollows.AgentID
	born  time.Time
	gold  int
}

func live(ctx context.Context, cfg *Config, seed uint64) (Life, error) {
	world, err := hollows.New(hollows.Config{Content: cfg.Content, Seed: seed, RoundTimeout: -1})
	if err != nil {
		return Life{}, err
	}
	entered, err := world.Enter("Wanderer")
	if err != nil {
		return Life{}, err
	}
	b := biographer{
		Life: Life{Seed: seed, Zones: map[string]time.Duration{}, Gold: map[string]int{}},
		cfg:  cfg, world: world, agent: entered.Agent.ID, born: world.Now(),
	}
	bot := hollowsbot.New(*cfg.Content, cfg.Bot)
	var last hollowsbot.Decision
	for ctx.Err() == nil {
		obs, err := world.Observe(b.agent)
		if err != nil {
			return Life{}, err
		}
		if b.note(&obs.Agent, &last.Action); b.over() {
			return b.Life, nil
		}
		last = bot.Decide(obs)
		b.carryOut(&last)
	}
	return Life{}, fmt.Errorf("career: %w", ctx.Err())
}

// note records what an action did to the agent.
func (b *biographer) note(agent *hollows.AgentView, action *hollows.Action) {
	b.Age = b.world.Now().Sub(b.born)
	for len(b.Levels) < agent.Level {
		b.Levels = append(b.Levels, b.Age)
	}
	if _, seen := b.Zones[agent.Zone]; !seen {
		b.Zones[agent.Zone] = b.Age
	}
	if agent.Gold != b.gold {
		b.Gold[b.account(action)] += agent.Gold - b.gold
		b.gold = agent.Gold
	}
	content := b.cfg.Content
	b.Complete = !agent.IsDead && agent.Level >= content.Rules.MaxLevel && len(b.Zones) == len(content.Zones) &&
		(b.SlewBoss || content.WorldBoss == nil)
}

func (b *biographer) over() bool {
	return b.Complete || b.KilledBy != "" || b.cfg.MaxAge > 0 && b.Age >= b.cfg.MaxAge
}

// account names the source of the gold that an action moved.
func (b *biographer) account(action *hollows.Action) string {
	switch action.Name {
	case hollows.ActionClaimQuest:
		return "quests"
	case hollows.ActionSell:
		return "sales"
	case hollows.ActionBuy:
		for i := range b.cfg.Content.Items {
			if item := &b.cfg.Content.Items[i]; item.Code == action.Params.ItemCode {
				return string(item.Category)
			}
		}
	default:
	}
	return "kills"
}

func (b *biographer) carryOut(decision *hollowsbot.Decision) {
	took := decision.Wait
	if took <= 0 {
		if took = b.cfg.ActionTime; decision.Action.Name == hollows.ActionCombat {
			took = b.cfg.RoundTime
		}
		// A refusal costs the time and nothing else, as on a server.
		result, _ := b.world.Act(b.agent, decision.Action)
		for _, event := range result.Events {
			switch event := event.(type) {
			case hollows.Died:
				b.KilledBy = event.Mob
			case hollows.BossSlain:
				b.SlewBoss = true
			}
		}
	}
	b.world.Advance(b.world.Now().Add(took))
}
