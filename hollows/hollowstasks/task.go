// Package hollowstasks has tasks in The Hollows, for package episode. [Tasks] returns the
// three that are built in, and [New] makes one from your own content.
//
// An agent plays through the tools of package hollowstools. Its score is the best that
// it has reached, so nothing is gained by losing progress and making it again.
package hollowstasks

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Config describes a task. Only ID and Goal are needed.
type Config struct {
	ID   string
	Goal Goal
	// Briefing is added to the prompt, to tell the agent where it starts.
	Briefing string
	// World has the content and extensions. Each episode has its own Seed, and no RoundTimeout.
	World hollows.Config
	// Setup, if set, prepares the world after the agent has entered it. It runs once,
	// and every episode starts from a copy of its result, with dice of its own.
	Setup func(w *hollows.World, agent hollows.AgentID) error
	// Others, if set, plays any other agents, as in [hollowstools.WorldConfig]. It is shared
	// by all episodes and their clones, so it must keep no state outside the world.
	Others func(*hollows.World)
	// MaxCalls is the budget of calls. Zero means 500.
	MaxCalls int
	// MaxTime is the budget of game time. Zero means 6 hours, and a negative value means for ever.
	MaxTime time.Duration
	// Stock, if set, becomes the task's stock agent.
	Stock episode.Agent
}

// A template is what every episode of a task starts from.
type template struct {
	Config
	world *hollows.World
	agent hollows.AgentID
	start hollows.Observation
	tools *tool.Set
}

// New makes a task.
func New(config Config) (*episode.Task, error) {
	if config.Goal.Score == nil {
		return nil, fmt.Errorf("hollowstasks: the task %q has no Goal", config.ID)
	}
	config.MaxCalls, config.MaxTime = cmp.Or(config.MaxCalls, 500), cmp.Or(config.MaxTime, 6*time.Hour)
	t := &template{Config: config}
	if err := t.build(); err != nil {
		return nil, fmt.Errorf("hollowstasks: the task %q: %w", config.ID, err)
	}
	task := &episode.Task{
		ID: config.ID, Summary: config.Goal.Summary, Prompt: t.prompt(), Tools: t.tools.Specs(),
		MaxCalls: config.MaxCalls, NewGame: t.newGame, Stock: config.Stock, Random: playAtRandom,
	}
	if err := task.Validate(); err != nil {
		return nil, err
	}
	return task, nil
}

func (t *template) build() (err error) {
	t.World.RoundTimeout = -1
	if t.world, err = hollows.New(t.World); err != nil {
		return err
	}
	entered, err := t.world.Enter("Player")
	if err != nil {
		return err
	}
	t.agent = entered.Agent.ID
	if t.tools, err = hollowstools.ForWorld(t.world, hollowstools.WorldConfig{Agent: t.agent}); err != nil {
		return err
	}
	if t.Setup != nil {
		if err := t.Setup(t.world, t.agent); err != nil {
			return err
		}
	}
	if t.start, err = t.world.Observe(t.agent); err != nil {
		return err
	}
	if t.Goal.check != nil {
		if err := t.Goal.check(t.world.Content()); err != nil {
			return err
		}
	}
	if t.Goal.Score(Progress{Start: &t.start, Now: &t.start}) != (episode.Status{}) {
		return errors.New("its goal is partly met at the start")
	}
	return nil
}

func (t *template) prompt() string {
	prompt := fmt.Sprintf("Your goal: %s. %s", t.Goal.Summary, t.Goal.Scoring)
	if t.Briefing != "" {
		prompt += "\n" + t.Briefing
	}
	prompt += fmt.Sprintf("\nYou have %d tool calls", t.MaxCalls)
	if t.MaxTime > 0 {
		prompt += fmt.Sprintf(" and %.0f seconds of game time", t.MaxTime.Seconds())
	}
	return prompt + `. Time passes only through calls. Play until a reply has "episode", which gives your score.` + "\n\n" + hollowstools.Instructions
}
