package zappytools

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
)

// A player is one that has joined through the tools.
type player struct {
	id            zappy.PlayerID
	handle, owner string

	turn    chan struct{} // a cancellable mutex, held by whoever sends it commands
	waiting atomic.Int32  // calls that want the turn
	changed chan struct{} // wakes the holder of the turn

	mu sync.Mutex
	playerState
}

type playerState struct {
	outstanding int         // commands sent and not yet answered
	answer      zappy.Reply // the latest
	hearing
	starved  bool
	gone     bool
	lastCall time.Time // only in an arena
}

func newPlayer(id zappy.PlayerID, handle string) *player {
	return &player{id: id, handle: handle, turn: make(chan struct{}, 1), changed: make(chan struct{}, 1)}
}

func (p *player) update(change func(*playerState)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.playerState)
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// state returns a copy.
func (p *player) state() playerState {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.playerState
	s.heard = slices.Clone(s.heard)
	return s
}

func (p *player) hasGone() bool { return p.state().gone }

func (p *player) receive(r zappy.Reply) {
	p.update(func(s *playerState) {
		switch {
		case r.Kind == zappy.Dead:
			s.starved, s.gone = true, true
		case r.Done:
			s.outstanding, s.answer = s.outstanding-1, r
		case r.Kind == zappy.Message:
			s.hearBroadcast(directions[r.From], r.Text)
		case r.Kind == zappy.Ejected:
			s.hear("you were pushed one tile, from " + directions[r.From])
		case r.Kind == zappy.CurrentLevel:
			s.hear(fmt.Sprintf("a ritual raised you to level %d", r.N))
		case r.Kind == zappy.KO:
			s.hear("a ritual that you were in failed")
		}
	})
}

var directions = [...]string{"this tile", "ahead", "ahead left", "left", "behind left", "behind", "behind right", "right", "ahead right"}

// acquire waits until no one else sends p commands.
func (p *player) acquire(ctx context.Context) error {
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	select {
	case p.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *player) release() { <-p.turn }

// forever is longer than any command takes.
const forever zappy.Tick = 1 << 31

// do runs one command to its end. Its reply has no kind if the player or the game ended first.
func do(ctx context.Context, d driver, p *player, c zappy.Command) (zappy.Reply, error) {
	if err := ctx.Err(); err != nil {
		return zappy.Reply{}, err
	}
	p.update(func(s *playerState) { s.outstanding++ })
	if err := d.send(ctx, p, c); err != nil {
		p.update(func(s *playerState) { s.outstanding-- })
		return zappy.Reply{}, ctx.Err() // any other error means that the player has gone
	}
	// A cancelled call may have left a command ahead of this one.
	err := d.pass(ctx, p, forever, func() bool { return p.state().outstanding == 0 })
	if s := p.state(); err == nil && s.outstanding == 0 {
		return s.answer, nil
	}
	return zappy.Reply{}, err
}
