package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// A selection says where a replay stops, and which rows it shows.
type selection struct {
	agent    string // empty for all
	from, to int64
	lastLine int // 0 for no limit
	hideAll  bool
}

func newSelection(g game, agent, from, to string, lastLine int) (s selection, err error) {
	s = selection{agent: agent, from: math.MinInt64, to: math.MaxInt64, lastLine: lastLine}
	if from != "" {
		if s.from, err = g.parseTime(from); err != nil {
			return s, fmt.Errorf("-from: %w", err)
		}
	}
	if to != "" {
		if s.to, err = g.parseTime(to); err != nil {
			return s, fmt.Errorf("-to: %w", err)
		}
	}
	if s.from > s.to {
		return s, errors.New("-from is later than -to")
	}
	return s, nil
}

func (s selection) concerns(r row) bool {
	return s.agent == "" || slices.ContainsFunc(r.agents, func(name string) bool { return strings.EqualFold(name, s.agent) })
}

// writeTranscript replays g as far as the selection goes, and prints its rows.
// It returns how many of the inputs no matching hash has followed.
func writeTranscript(ctx context.Context, to io.Writer, g game, s selection) (unverified int, err error) {
	agentFound := s.agent == ""
	matches, sinceMatch := 0, 0
	for line := 1; s.lastLine == 0 || line < s.lastLine; {
		next, err := g.next(s.to)
		if checked, _ := g.Hashes(); checked > matches {
			matches, sinceMatch = checked, 0
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return 0, err
		}
		if line = next.line; next.newSegment {
			unverified, sinceMatch = unverified+sinceMatch, 0
		} else {
			sinceMatch++
		}
		for _, r := range next.rows {
			if !s.concerns(r) {
				continue
			}
			if agentFound = true; r.at >= s.from && !s.hideAll {
				if _, err := fmt.Fprintf(to, "%6d  %s  %s\n", line, g.formatTime(r.at), r.text); err != nil {
					return 0, err
				}
			}
		}
	}
	if !agentFound {
		return 0, fmt.Errorf("nothing in it concerns the agent %q", s.agent)
	}
	return unverified + sinceMatch, nil
}
