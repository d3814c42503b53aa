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

// A journal tells an agent's story, a line at a time.
type journal struct {
	out    *log.Logger
	rounds bool // tell every round of a fight
}

// note logs one line. The server's text cannot break it or steer the terminal.
func (j journal) note(format string, args ...any) {
	j.out.Print(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

func (j journal) entered(obs hollows.Observation) {
	j.note("%s enters %s with %d HP.", obs.Agent.Name, obs.Zone.Name, obs.Agent.HP)
}

func (j journal) acted(action hollows.Action, reply hollowsws.Reply) {
	agent := reply.Observation.Agent
	switch {
	case action.Name != hollows.ActionCombat:
		j.note("%s", reply.Message)
	case !reply.Observation.Combat.Active:
		j.note("  %s [HP %d/%d, XP %d, gold %d]", reply.Message, agent.HP, agent.MaxHP, agent.XP, agent.Gold)
	case j.rounds:
		j.note("  %s", reply.Message)
	}
}

func (j journal) failed(action hollows.Action, err error) {
	j.note("%s failed: %v", action.Name, err)
}

func (j journal) waiting(d time.Duration) {
	j.note("Waiting %v to recover.", d.Round(time.Second))
}

func (j journal) progress(before, after hollows.Observation) {
	if agent := after.Agent; agent.Level > before.Agent.Level {
		j.note("%s reached level %d: %d HP, ATK %d, DEF %d.", agent.Name, agent.Level, agent.MaxHP,
			agent.ATK+agent.EquipBonuses.ATK, agent.DEF+agent.EquipBonuses.DEF)
	}
}
