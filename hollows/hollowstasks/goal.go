package hollowstasks

import (
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// A Goal says what an agent is to do, and scores it.
type Goal struct {
	// Summary states the goal, as "Reach level 5 alive". Scoring explains the partial scores, in whole sentences.
	Summary, Scoring string
	// Score is called after each call, and must keep no state. The episode keeps the highest score,
	// and a score of 1 or more reaches the goal. The episode also ends if the agent dies or a budget is spent.
	Score func(Progress) episode.Status

	check func(hollows.Content) error // whether the content allows the goal
}

// Progress is what a [Goal] judges. It must not be changed.
type Progress struct {
	// Start and Now are the agent's observations at the start of the episode and after the call.
	Start, Now *hollows.Observation
	// Ended is the fight that the call ended, as it was before the call, or else nil.
	Ended *hollows.CombatView
	// Won is set if the agent won that fight.
	Won bool
}

var reached = episode.Status{Score: 1, End: episode.Goal}

// ReachLevel is the goal of reaching a level. Each level on the way earns an equal share.
func ReachLevel(level int) Goal {
	return Goal{
		Summary: fmt.Sprintf("Reach level %d alive", level),
		Scoring: "Each level that you gain earns an equal share of the score.",
		Score: func(p Progress) episode.Status {
			if p.Now.Agent.Level >= level {
				return reached
			}
			return episode.Status{Score: p.levelsGained(level)}
		},
		check: func(c hollows.Content) error {
			if level > c.Rules.MaxLevel {
				return fmt.Errorf("level %d is past the content's highest, %d", level, c.Rules.MaxLevel)
			}
			return nil
		},
	}
}

// Defeat is the goal of beating a mob, such as a gate boss. Wounding it earns up to half.
func Defeat(mob string) Goal {
	return Goal{
		Summary: "Defeat " + mob,
		Scoring: "Wounding it earns up to half of the score, by the most HP that you take in one fight.",
		Score: func(p Progress) episode.Status {
			switch {
			case p.Won && p.Ended.Enemy.ID == mob:
				return reached
			case p.Now.Combat.Active && p.Now.Combat.Enemy.ID == mob:
				return episode.Status{Score: wounds(&p.Now.Combat) / 2}
			}
			return episode.Status{}
		},
		check: func(c hollows.Content) error {
			if !slices.ContainsFunc(c.Mobs, func(m hollows.Mob) bool { return m.ID == mob }) {
				return fmt.Errorf("the content has no mob with the id %q", mob)
			}
			return nil
		},
	}
}

// levelsGained returns the share of the way from the starting level to a higher one.
func (p Progress) levelsGained(goal int) float64 {
	start := p.Start.Agent.Level
	return float64(min(p.Now.Agent.Level, goal)-start) / float64(goal-start)
}

// wounds returns the share of its HP that the enemy has lost.
func wounds(fight *hollows.CombatView) float64 {
	return 1 - float64(fight.Enemy.HP)/float64(fight.Enemy.MaxHP)
}
