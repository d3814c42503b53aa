package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/agentworlds/agentworlds/zappy"
)

// zappyGame counts time in ticks.
type zappyGame struct {
	*zappy.Replay
	teams map[zappy.PlayerID]string
}

func openZappy(from io.Reader) (game, error) {
	replay, err := zappy.NewReplay(from)
	if err != nil {
		return nil, err
	}
	g := zappyGame{replay, map[zappy.PlayerID]string{}}
	g.readTeams()
	return g, nil
}

func (g zappyGame) readTeams() {
	clear(g.teams)
	for _, p := range g.World().Players() {
		g.teams[p.ID] = p.Team
	}
}

func (g zappyGame) world() world { return g.World() }

func (g zappyGame) now() int64 { return int64(g.World().Now()) }

func (zappyGame) parseTime(text string) (int64, error) {
	tick, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a tick, such as 1260", text)
	}
	return tick, nil
}

func (zappyGame) formatTime(at int64) string { return fmt.Sprintf("tick %6d", at) }

func (g zappyGame) next(limit int64) (step, error) {
	played, err := g.NextBy(zappy.Tick(limit))
	s, now, actor := step{line: played.Line, newSegment: played.NewSegment}, g.now(), played.Input.Player
	if joined := played.Report.Welcome.Player; joined != 0 {
		actor, g.teams[joined] = joined, played.Input.Team
	}
	switch {
	case err != nil:
		return s, err
	case played.NewSegment:
		g.readTeams()
		s.rows = append(s.rows, row{at: now, text: newSegmentText})
	case played.Input.Kind != zappy.InputAdvance:
		s.rows = append(s.rows, row{now, inputText(played.Input), g.namesOf(actor)})
	}
	for _, event := range played.Report.Events {
		names := append(g.namesOf(event.Player), event.Team)
		for _, id := range event.Players {
			names = append(names, g.namesOf(id)...)
		}
		s.rows = append(s.rows, row{int64(event.Tick), event.String(), names})
	}
	return s, nil
}

func (g zappyGame) namesOf(id zappy.PlayerID) []string { return []string{g.teams[id], fmt.Sprint(id)} }
