package zappytools

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// ForArena returns tools that play in a live game, beside any other players. Each
// player has goroutines, which end when it dies or its game does. A lockstep
// game is refused, since it would starve a player between two calls.
func ForArena(a *arena.Arena, config Config) (*Tools, error) {
	if a.Conduct() != nil {
		return nil, fmt.Errorf("%w: the tools cannot play in a lockstep game", zappy.ErrBadConfig)
	}
	config.ForageFor = cmp.Or(config.ForageFor, 10*time.Minute)
	t := &Tools{live: true}
	var err error
	a.View(func(w *zappy.World) { err = t.read(w, config) })
	if err != nil {
		return nil, err
	}
	t.driver = &arenaDriver{arena: a, forageFor: config.ForageFor, rules: t.rules, seats: map[*player]seat{}}
	return t, nil
}

type arenaDriver struct {
	arena     *arena.Arena
	forageFor time.Duration
	rules     zappy.Rules

	mu    sync.Mutex
	seats map[*player]seat // of the players in the game
}

type seat struct {
	*arena.Seat
	game uint64 // its number, since the next game uses the same player ids
}

func (d *arenaDriver) join(team string) (*player, error) {
	joined, err := d.arena.Join(team)
	if err != nil {
		return nil, err
	}
	id := joined.Welcome().Player
	p := newPlayer(id, fmt.Sprintf("p%d-%s", id, strings.ToLower(rand.Text()[:12])))
	p.lastCall = time.Now()
	d.mu.Lock()
	d.seats[p] = seat{joined, d.arena.Stats().Games}
	d.mu.Unlock()

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		d.listen(ctx, p, joined)
	}()
	if d.forageFor > 0 && d.rules.MealInterval > 0 {
		go d.keepFed(ctx, p)
	}
	return p, nil
}

// listen passes on p's replies until its seat ends.
func (d *arenaDriver) listen(ctx context.Context, p *player, s *arena.Seat) {
	for replies, err := s.Next(ctx); err == nil; replies, err = s.Next(ctx) {
		for _, r := range replies {
			p.receive(r)
		}
	}
	d.mu.Lock()
	delete(d.seats, p)
	d.mu.Unlock()
	p.update(func(s *playerState) { s.gone = true })
}

func (d *arenaDriver) seat(p *player) (seat, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s, seated := d.seats[p]
	return s, seated
}

func (d *arenaDriver) send(ctx context.Context, p *player, c zappy.Command) error {
	if s, seated := d.seat(p); seated {
		return s.Act(ctx, c)
	}
	return io.EOF
}

func (d *arenaDriver) now() (tick zappy.Tick) {
	d.arena.View(func(w *zappy.World) { tick = w.Now() })
	return tick
}

// duration returns how long ticks take, but at most a second, since the frequency can change.
func (d *arenaDriver) duration(ticks zappy.Tick) time.Duration {
	return min(time.Duration(ticks)*time.Second/time.Duration(d.arena.Frequency()), time.Second)
}

func (d *arenaDriver) pass(ctx context.Context, p *player, ticks zappy.Tick, done func() bool) error {
	for end := d.now() + ticks; ticks > 0 && !done() && !p.hasGone(); ticks = end - d.now() {
		select {
		case <-p.changed:
		case <-time.After(d.duration(ticks)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (d *arenaDriver) perceive(p *player) (seen perception) {
	d.arena.View(func(w *zappy.World) { seen = perceive(w, p.id) })
	if s, seated := d.seat(p); !seated || s.game != d.arena.Stats().Games {
		return perception{tick: seen.tick, winner: seen.winner}
	}
	return seen
}
