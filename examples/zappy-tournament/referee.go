package main

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// hatchDelay is how long an AI has to use an egg itself, before the referee runs
// its command for it. Some start a process only a few commands after their Fork.
const hatchDelay zappy.Tick = 100

// absent is the fault of a team that never joined.
const absent arena.Fault = "absent"

// A referee passes a game's time one tick at a time. Between ticks the game stands
// still, so nothing that the referee does depends on how long it takes.
type referee struct {
	game     *arena.Arena
	teams    []*team
	maxTicks zappy.Tick

	lastFull [2]zappy.Tick // when each team last had no egg
}

// A position is what the referee sees between two ticks.
type position struct {
	now     zappy.Tick
	winner  string
	teams   []zappy.Team
	conduct []arena.Conduct
}

func (r *referee) run(ctx context.Context) (result, error) {
	tick := time.Second / time.Duration(r.game.Frequency())
	for {
		p := r.look()
		if p.winner == "" {
			if filled, err := r.fillSlots(ctx, p); err != nil {
				return result{}, err
			} else if filled {
				p = r.look()
			}
		}
		if outcome, over := judge(p, r.maxTicks); over {
			return outcome, nil
		}
		if err := r.game.Advance(ctx, tick); err != nil {
			return result{}, err
		}
	}
}

func (r *referee) look() (p position) {
	r.game.View(func(w *zappy.World) {
		p.now, p.teams = w.Now(), w.Teams()
		p.winner, _ = w.Winner()
	})
	p.conduct = r.game.Conduct()
	return p
}

// fillSlots starts players for a team that has none, or has left an egg unused.
func (r *referee) fillSlots(ctx context.Context, p position) (filled bool, err error) {
	var group errgroup.Group
	for i, t := range r.teams {
		if p.teams[i].Eggs == 0 {
			r.lastFull[i] = p.now
		} else if t.canRun() && (p.teams[i].Players == 0 || p.now-r.lastFull[i] > hatchDelay) {
			filled = true
			group.Go(func() error { return t.fill(ctx) })
		}
	}
	return filled, group.Wait()
}

// judge returns the result of a game, if it is over. A team forfeits if it never
// joined, or if it lost its last player through a fault of its client.
func judge(p position, maxTicks zappy.Tick) (r result, over bool) {
	r.Ticks = p.now
	anyLeft := false
	for i, c := range p.conduct {
		r.Teams[i] = side{Name: c.Team, Overruns: c.Overruns}
		switch {
		case p.teams[i].Players+c.Waiting > 0:
			anyLeft = true
		case c.Joins == 0:
			r.Teams[i].Forfeit = absent
		default:
			r.Teams[i].Forfeit = c.LastFault
		}
	}
	first, second := r.Teams[0], r.Teams[1]
	switch {
	case p.winner != "":
		r.End, r.Winner = byVictory, p.winner
	case first.Forfeit != "" && second.Forfeit != "":
		r.End = byForfeit
	case first.Forfeit != "":
		r.End, r.Winner = byForfeit, second.Name
	case second.Forfeit != "":
		r.End, r.Winner = byForfeit, first.Name
	case !anyLeft:
		r.End = byStarvation
	case p.now >= maxTicks:
		r.End = byTimeLimit
	}
	return r, r.End != ""
}
