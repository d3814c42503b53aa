package minerview

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

const (
	keptSightings = 64
	// defaultAgentTimeout is how long, in game time, the default agent may be gone
	// before another takes its place. It is shown to spectators who have chosen none.
	defaultAgentTimeout = 15 * time.Second
)

// A sighting is where and when an agent was last shown.
type sighting struct {
	agentcmd.Summary
	at time.Duration
}

// A follower chooses the agent to show. It follows a name, since a bot spawns a new
// agent for each job, and stays where that name was last seen while no agent has it.
type follower struct {
	sightings   []sighting
	defaultName string
}

// A target is the agent to show.
type target struct {
	agentcmd.Summary
	gone    bool // the Summary is its last
	unknown bool // the spectator asked for another agent, which was never seen
}

// choose's focus is an "agent", by name or id, and an "id" to tell apart agents that share
// a name. It reports false if there is no agent to show.
func (f *follower) choose(all []agentcmd.Summary, focus url.Values, now time.Duration) (target, bool) {
	wanted := strings.TrimSpace(focus.Get("agent"))
	if s, ok := findAgent(all, wanted, focus.Get("id")); ok {
		return f.see(s, now), true
	}
	if last, ok := f.lastSeen(wanted); ok {
		return target{Summary: last.Summary, gone: true}, true
	}
	t, ok := f.chooseDefault(all, now)
	t.unknown = wanted != ""
	return t, ok
}

func (f *follower) chooseDefault(all []agentcmd.Summary, now time.Duration) (target, bool) {
	last, seen := f.lastSeen(f.defaultName)
	if s, ok := findAgent(all, f.defaultName, formatID(last.ID)); ok {
		return f.see(s, now), true
	}
	if seen && (len(all) == 0 || (now-last.at).Abs() < defaultAgentTimeout) {
		return target{Summary: last.Summary, gone: true}, true
	}
	if len(all) == 0 {
		return target{}, false
	}
	f.defaultName = all[0].Name
	return f.see(all[0], now), true
}

// findAgent prefers the agent with both the name and the id, then the newest with the
// name, and then the one whose id is given as the name.
func findAgent(all []agentcmd.Summary, name, id string) (found agentcmd.Summary, ok bool) {
	wantedID, _ := strconv.ParseUint(id, 10, 64)
	for _, s := range all {
		if strings.EqualFold(s.Name, name) {
			if found, ok = s, true; uint64(s.ID) == wantedID {
				break
			}
		}
	}
	if ok {
		return found, true
	}
	wantedID, _ = strconv.ParseUint(strings.TrimPrefix(name, "#"), 10, 64)
	if i := slices.IndexFunc(all, func(s agentcmd.Summary) bool { return uint64(s.ID) == wantedID }); i >= 0 {
		return all[i], true
	}
	return found, false
}

func (f *follower) see(s agentcmd.Summary, now time.Duration) target {
	f.sightings = slices.DeleteFunc(f.sightings, func(old sighting) bool { return strings.EqualFold(old.Name, s.Name) })
	f.sightings = page.AppendBounded(f.sightings, sighting{s, now}, keptSightings)
	return target{Summary: s}
}

func (f *follower) lastSeen(name string) (sighting, bool) {
	for _, s := range f.sightings {
		if strings.EqualFold(s.Name, name) || formatID(s.ID) == strings.TrimPrefix(name, "#") {
			return s, true
		}
	}
	return sighting{}, false
}

func formatID(id agentcmd.AgentID) string { return strconv.FormatUint(uint64(id), 10) }
