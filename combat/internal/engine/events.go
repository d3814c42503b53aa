package engine

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Events is the set of things that came of one side's action.
type Events uint16

// The events. Package combat describes each.
const (
	Acted Events = 1 << iota
	LostAction
	Hit
	Critical
	Dodged
	Blocked
	Riposted
	Stunned
	Poisoned
	Cured
	Escaped
	Drained
	Feinted
	Held
	ScriptFailed
)

// Has reports whether all the given events are in the set.
func (e Events) Has(events Events) bool { return e&events == events }

// eventNames are the names of the members of Events, from the lowest bit up.
var eventNames = []string{
	"acted", "lost_action", "hit", "critical", "dodged", "blocked", "riposted", "stunned", "poisoned", "cured", "escaped",
	"drained", "feinted", "held", "script_failed",
}

// MarshalJSON writes the set as a list of names, such as ["acted","hit"].
func (e Events) MarshalJSON() ([]byte, error) {
	names := []string{}
	for bit, name := range eventNames {
		if e.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return json.Marshal(names)
}

// UnmarshalJSON reads a list of names.
func (e *Events) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	var set Events
	for _, name := range names {
		bit := slices.Index(eventNames, name)
		if bit < 0 {
			return fmt.Errorf("unknown combat event %.40q", name)
		}
		set |= 1 << bit
	}
	*e = set
	return nil
}
