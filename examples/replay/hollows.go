package main

import (
	"fmt"
	"io"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
)

// hollowsGame counts time in Unix milliseconds.
type hollowsGame struct {
	*hollows.Replay
	start time.Time
}

// hollowsCode is the host code that the program has for a recording.
func hollowsCode() hollows.Config {
	return hollows.Config{Extensions: []hollows.Extension{market.New(), achievements.New()}}
}

func openHollows(from io.Reader) (game, error) {
	replay, err := hollows.NewReplay(from, hollowsCode())
	if err != nil {
		return nil, err
	}
	return hollowsGame{replay, replay.World().Now()}, nil
}

func (g hollowsGame) world() world { return g.World() }

func (g hollowsGame) now() int64 { return g.World().Now().UnixMilli() }

func (g hollowsGame) parseTime(text string) (int64, error) {
	if sinceStart, err := time.ParseDuration(text); err == nil {
		return g.start.Add(sinceStart).UnixMilli(), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0, fmt.Errorf("%q is neither a duration, such as 90s, nor a date, such as %s", text, g.start.Format(time.RFC3339))
	}
	return at.UnixMilli(), nil
}

func (hollowsGame) formatTime(at int64) string {
	return time.UnixMilli(at).UTC().Format("2006-01-02T15:04:05.000Z")
}

func (g hollowsGame) next(limit int64) (step, error) {
	played, err := g.NextBy(time.UnixMilli(limit))
	s, now := step{line: played.Line, newSegment: played.NewSegment}, g.now()
	actor := hollowsNames(hollows.AgentRef{ID: played.Input.Agent, Name: played.Input.Name})
	switch {
	case err != nil:
		return s, err
	case played.NewSegment:
		s.rows = append(s.rows, row{at: now, text: newSegmentText})
	case played.Input.Kind != hollows.InputAdvance:
		s.rows = append(s.rows, row{now, inputText(played.Input), actor})
	}
	for _, event := range played.Result.Events {
		s.rows = append(s.rows, row{event.When().UnixMilli(), event.String(), hollowsNames(event.Agents()...)})
	}
	if message := played.Result.Report().Message; len(played.Result.Events) == 0 && message != "" {
		s.rows = append(s.rows, row{now, fmt.Sprintf("%s is told %q", played.Input.Name, message), actor})
	}
	return s, nil
}

func hollowsNames(agents ...hollows.AgentRef) (names []string) {
	for _, a := range agents {
		names = append(names, a.Name, fmt.Sprint(a.ID))
	}
	return names
}
