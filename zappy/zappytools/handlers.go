package zappytools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
)

type joinInput struct {
	Team string `json:"team"`
}

func (t *Tools) join(ctx context.Context, in joinInput) (Reply, error) {
	if in.Team == "" && len(t.config.Teams) == 1 {
		in.Team = t.config.Teams[0]
	}
	team, err := names.MatchID(in.Team, t.config.Teams)
	if err != nil {
		return Reply{}, fmt.Errorf("%w: team: %w", tool.ErrInvalidInput, err)
	}
	t.joining.Lock()
	defer t.joining.Unlock()
	if limit := t.config.MaxPlayers; limit > 0 && t.Playing() >= limit {
		return Reply{Refused: fmt.Sprintf("This game allows only %s at once, so no more can join.", count(limit, "player"))}, nil
	}
	p, err := t.driver.join(team)
	switch {
	case errors.Is(err, zappy.ErrTeamFull):
		return Reply{Refused: "Team " + team + " has no egg left. One of its players must send Fork first."}, nil
	case errors.Is(err, zappy.ErrGameOver):
		return Reply{Refused: "The game is over. Try again once the host has started a new game."}, nil
	case err != nil:
		return Reply{}, err
	}
	p.owner = tool.CallerOf(ctx)
	t.add(p)
	return t.report(p), nil
}

// withPlayer runs play while no one else commands the caller's player.
func (t *Tools) withPlayer(ctx context.Context, handle string, play func(*player) (Reply, error)) (Reply, error) {
	p, err := t.find(ctx, handle)
	if err != nil {
		return Reply{}, err
	}
	if err := p.acquire(ctx); err != nil {
		return Reply{}, err
	}
	defer p.release()
	if t.live {
		defer p.update(func(s *playerState) { s.lastCall = time.Now() })
	}
	return play(p)
}

// reportOnce is report, after which what it says was heard is forgotten.
func (t *Tools) reportOnce(p *player) Reply {
	r := t.report(p)
	p.update(func(s *playerState) {
		r.Heard, r.Unheard, r.Coded, s.hearing = s.heard, s.unheard, s.coded, hearing{}
	})
	return r
}

// callTime is how long a call in an arena goes on starting commands, or waiting. It leaves
// time for a last long command within the minute that MCP and KADI clients allow a call.
const callTime = 25 * time.Second

// callTimer returns a function that reports whether a call that begins now has used up its time.
func (t *Tools) callTimer() func() bool {
	if !t.live {
		return func() bool { return false }
	}
	start := time.Now()
	return func() bool { return time.Since(start) >= callTime }
}

type actInput struct {
	Player   string   `json:"player"`
	Commands []string `json:"commands"`
}

func (t *Tools) act(ctx context.Context, in actInput) (Reply, error) {
	commands, err := parseCommands(in.Commands)
	if err != nil {
		return Reply{}, err
	}
	timeUp := t.callTimer()
	return t.withPlayer(ctx, in.Player, func(p *player) (Reply, error) {
		var (
			results    []Result
			unfinished string
		)
		for i, c := range commands {
			if i > 0 && timeUp() {
				unfinished = fmt.Sprintf("This call ran out of time after %d of %d commands. Send the rest again, from %s.", i, len(commands), line(c))
				break
			}
			answer, err := do(ctx, t.driver, p, c)
			if err != nil {
				return Reply{}, fmt.Errorf("after %d of %d commands: %w", len(results), len(commands), err)
			}
			if answer.Kind == 0 {
				break
			}
			results = append(results, t.decode(p, c, answer))
		}
		r := t.reportOnce(p)
		r.Results, r.Unfinished = results, unfinished
		return r, nil
	})
}

type waitInput struct {
	Player     string     `json:"player"`
	Ticks      zappy.Tick `json:"ticks"`
	UntilHeard bool       `json:"until_heard"`
}

func (t *Tools) wait(ctx context.Context, in waitInput) (Reply, error) {
	timeUp := t.callTimer()
	return t.withPlayer(ctx, in.Player, func(p *player) (Reply, error) {
		before := t.report(p)
		if before.FedFor != nil && in.Ticks > *before.FedFor {
			before.Refused = fmt.Sprintf("You could starve. Wait at most %d ticks, or Take food first.", *before.FedFor)
			return before, nil
		}
		err := t.driver.pass(ctx, p, in.Ticks, func() bool { return timeUp() || in.UntilHeard && len(p.state().heard) > 0 })
		if err != nil {
			return Reply{}, err
		}
		r := t.reportOnce(p)
		if left := before.Tick + in.Ticks - r.Tick; left > 0 && r.Ended == "" && timeUp() {
			r.Unfinished = fmt.Sprintf("This call ran out of time, with %d ticks still to wait.", left)
		}
		return r, nil
	})
}

type observeInput struct {
	Player string `json:"player"`
}

func (t *Tools) observe(ctx context.Context, in observeInput) (Reply, error) {
	return t.withPlayer(ctx, in.Player, func(p *player) (Reply, error) { return t.report(p), nil })
}
