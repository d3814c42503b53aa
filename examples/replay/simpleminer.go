package main

import (
	"fmt"
	"io"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// minerGame counts time in nanoseconds since the world was made.
type minerGame struct {
	*voxel.Replay
	names map[agentcmd.AgentID]string
}

func openSimpleMiner(from io.Reader) (game, error) {
	replay, err := voxel.NewReplay(from, voxel.Config{})
	if err != nil {
		return nil, err
	}
	g := minerGame{replay, map[agentcmd.AgentID]string{}}
	g.readNames()
	return g, nil
}

func (g minerGame) readNames() {
	clear(g.names)
	for _, a := range g.World().Agents() {
		g.names[a.ID] = a.Name
	}
}

func (g minerGame) world() world { return g.World() }

func (g minerGame) now() int64 { return int64(g.World().Now()) }

func (minerGame) parseTime(text string) (int64, error) {
	at, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a duration, such as 90s", text)
	}
	return int64(at), nil
}

func (minerGame) formatTime(at int64) string {
	return fmt.Sprintf("%9.3fs", time.Duration(at).Seconds())
}

func (g minerGame) next(limit int64) (step, error) {
	played, err := g.NextBy(time.Duration(limit))
	s, now, actor := step{line: played.Line, newSegment: played.NewSegment}, g.now(), played.Input.Agent
	if played.Input.Kind == voxel.InputSpawn {
		actor = played.Report.Agent
		g.names[actor] = played.Input.Name
	}
	switch {
	case err != nil:
		return s, err
	case played.NewSegment:
		g.readNames()
		s.rows = append(s.rows, row{at: now, text: newSegmentText})
	case played.Input.Kind != voxel.InputAdvance:
		s.rows = append(s.rows, row{now, inputText(played.Input), g.namesOf(actor)})
	}
	for _, event := range played.Report.Events {
		if event.Kind == voxel.Queued && event.Command == played.Report.Command {
			s.rows[0].text += fmt.Sprintf(" as #%d", event.Command) // the input's row says the rest
			continue
		}
		s.rows = append(s.rows, row{int64(event.At), event.String(), g.namesOf(event.Agent)})
	}
	if played.Input.Kind == voxel.InputDespawn {
		delete(g.names, actor)
	}
	return s, nil
}

func (g minerGame) namesOf(id agentcmd.AgentID) []string {
	return []string{g.names[id], fmt.Sprint(id)}
}
