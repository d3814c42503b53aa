package main

import (
	"fmt"
	"log"
	"strings"
	"time"
	"unicode"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// A reporter logs what an agent does, a line at a time.
type reporter struct {
	out    *log.Logger
	rounds bool // log every round of a fight
}

// logf logs one line. It removes control characters, which the server's text may contain.
func (report reporter) logf(format string, args ...any) {
	report.out.Print(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

func (report reporter) entered(obs hollows.Observation) {
	report.logf("%s enters %s with %d HP.", obs.Agent.Name, obs.Zone.Name, obs.Agent.HP)
}

func (report reporter) acted(action hollows.Action, reply hollowsws.Reply) {
	agent := reply.Observation.Agent
	switch {
	case action.Name != hollows.ActionCombat:
		report.logf("%s", reply.Message)
	case !reply.Observation.Combat.Active:
		report.logf("  %s [HP %d/%d, XP %d, gold %d]", reply.Message, agent.HP, agent.MaxHP, agent.XP, agent.Gold)
	case report.rounds:
		report.logf("  %s", reply.Message)
	}
}

func (report reporter) failed(action hollows.Action, err error) {
	report.logf("%s failed: %v", action.Name, err)
}

// waiting logs a wait, unless it is one of the short ones for the other side of a duel.
func (report reporter) waiting(obs hollows.Observation, d time.Duration) {
	if d > 0 && len(obs.Challenges) == 0 && obs.Combat.Duel == nil {
		report.logf("Waiting %v to recover.", d.Round(time.Second))
	}
}

func (report reporter) progress(before, after hollows.Observation) {
	if duel := after.Combat.Duel; duel != nil && before.Combat.Duel == nil {
		report.logf("%s duels %s for %d gold.", after.Agent.Name, duel.Opponent.Name, duel.Wager)
	}
	if agent := after.Agent; agent.Level > before.Agent.Level {
		report.logf("%s reached level %d: %d HP, ATK %d, DEF %d.", agent.Name, agent.Level, agent.MaxHP,
			agent.ATK+agent.EquipBonuses.ATK, agent.DEF+agent.EquipBonuses.DEF)
	}
}
