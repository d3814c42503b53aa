// Package achievements awards agents of The Hollows for what they have done, as a
// [hollows.Extension].
//
// An agent earns each achievement once, and gets no reward. The award is a
// [hollows.ExtensionEvent], and shows in the observation from then on. Counts start
// when the extension is turned on.
package achievements

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

const (
	// Name is the extension's name, and its key in [hollows.Observation.Extensions].
	Name = "achievements"
	// ActionList takes no arguments. Its result is a list of every [Status].
	ActionList hollows.ActionName = "list_achievements"
	// EventEarned names the event of an award. Its data is the [ID].
	EventEarned = "earned"
)

// An ID identifies an achievement.
type ID string

// A Status is an achievement, and how near an agent is to it.
type Status struct {
	ID          ID     `json:"id"`
	Description string `json:"description"`
	Progress    int    `json:"progress"` // at most Target
	Target      int    `json:"target"`
	Earned      bool   `json:"earned"`
}

const (
	earned   hollows.AgentState[[]ID]  = "earned" // in the order earned
	counters hollows.AgentState[tally] = "tally"
)

// New returns the extension.
func New() hollows.Extension {
	return hollows.Extension{
		Name:    Name,
		Version: "1",
		Actions: []hollows.CustomAction{hollows.ActionDef[struct{}]{
			Name: ActionList, Description: "See every achievement, and your progress towards it.", Run: list,
		}},
		OnEvent: onEvent,
		Observe: func(v *hollows.View, agent hollows.AgentID) any {
			return field{Earned: append([]ID{}, earned.Get(v, agent)...)}
		},
	}
}

// field is the extension's field in an observation.
type field struct {
	Earned []ID `json:"earned"`
}

// Earned returns the achievements that an observation shows, in the order earned.
func Earned(seen *hollows.Observation) []ID {
	var f field
	if json.Unmarshal(seen.Extensions[Name], &f) != nil {
		return nil
	}
	return f.Earned
}

// Of returns the status of every achievement for an agent, living or dead.
func Of(w *hollows.World, agent hollows.AgentID) (all []Status, err error) {
	err = w.ViewExtension(Name, func(v *hollows.View) { all = statuses(v, agent) })
	if err == nil && all == nil {
		err = hollows.Errorf(hollows.ErrUnknownAgent, "There is no agent %d.", agent)
	}
	return all, err
}

// statuses returns nil for an agent that is unknown or erased.
func statuses(v *hollows.View, id hollows.AgentID) []Status {
	agent, ok := v.Agent(id)
	if !ok {
		return nil
	}
	all := measure(&agent, v.Inventory(id), counters.Get(v, id), v.Content())
	has := earned.Get(v, id)
	for i := range all {
		s := &all[i]
		if s.Earned = slices.Contains(has, s.ID); s.Earned || s.Progress > s.Target {
			s.Progress = s.Target
		}
	}
	return all
}

func list(tx *hollows.Tx, agent hollows.AgentView, _ struct{}) (string, error) {
	award(tx, agent.ID) // one that met a target before the extension was turned on
	all := statuses(&tx.View, agent.ID)
	tx.Reply(all)
	return fmt.Sprintf("You have earned %d of %d achievements.", len(earned.Get(tx, agent.ID)), len(all)), nil
}

func award(tx *hollows.Tx, agent hollows.AgentID) {
	for _, s := range statuses(&tx.View, agent) {
		if !s.Earned && s.Progress == s.Target {
			earned.Set(tx, agent, append(earned.Get(tx, agent), s.ID))
			tx.Emit(EventEarned, s.ID, agent)
		}
	}
}
