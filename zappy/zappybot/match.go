package zappybot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/agentworlds/agentworlds/internal/panics"
	"github.com/agentworlds/agentworlds/zappy"
)

// A Team is one side in a [Match].
type Team struct {
	Name string
	// New makes the bot of each player that joins. Nil means this package's
	// [New]. [Simulate] calls it from several goroutines.
	New func(Config) (Bot, error)
	// Players is how many join at the start, as far as the team has slots.
	// Zero means 6. Later ones come by [Decision.Recruits].
	Players int
}

// A Match is a game between bots. The zero value has this package's team alone
// on the default map.
type Match struct {
	// World is the game and its seed. Leave its Teams empty.
	World zappy.Config
	Teams []Team
	// MaxTicks is when a game with no winner is stopped. Zero means 100,000,
	// and a negative value means never.
	MaxTicks zappy.Tick
	// Lag is how long commands take to reach the world, as over a network.
	Lag zappy.Tick
	// Watch, if set, is given each event.
	// [Simulate] calls it from several goroutines.
	Watch func(zappy.Event)
}

// A Result is how one game ended.
type Result struct {
	Seed   uint64
	Winner string // empty if no team won
	Ticks  zappy.Tick
}

// Play runs one game until a team wins, every player is dead, or the time is
// up. With bots that roll only from [Config.Seed], a match always has the same
// result. A match that cannot be set up gives an error that wraps
// [zappy.ErrBadConfig]. A panic in a bot, [Team.New] or [Match.Watch] gives an
// error with the seed, the value and the stack.
//
// As on a server, an invalid command is answered with KO, and one past the
// queue's limit is dropped in Classic and held back in Square. An answer that
// takes no time is acted on a tick later, so no bot can stop the clock.
func Play(ctx context.Context, m Match) (Result, error) {
	var g *game
	err := panics.Catch(func() (err error) {
		if g, err = newGame(m.withDefaults()); err != nil {
			return err
		}
		return g.run(ctx)
	})
	if _, panicked := errors.AsType[*panics.Error](err); panicked {
		err = fmt.Errorf("zappybot: with seed %d: %w", m.World.Seed, err)
	}
	if err != nil {
		return Result{}, err
	}
	winner, _ := g.world.Winner()
	return Result{Seed: m.World.Seed, Winner: winner, Ticks: g.world.Now()}, nil
}

func (m Match) withDefaults() Match {
	m.MaxTicks = cmp.Or(m.MaxTicks, 100_000)
	m.Teams = slices.Clone(m.Teams)
	if len(m.Teams) == 0 {
		m.Teams = []Team{{}}
	}
	for i := range m.Teams {
		t := &m.Teams[i]
		t.Name, t.Players = cmp.Or(t.Name, fmt.Sprint("team", i+1)), cmp.Or(t.Players, 6)
		if t.New == nil {
			t.New = New
		}
	}
	return m
}

type game struct {
	Match
	world    *zappy.World
	seeds    *rand.Rand
	seats    []*seat // by id, from 1
	living   int
	requests []request // delayed by Lag, oldest first
}

type seat struct {
	id   zappy.PlayerID
	team *Team
	bot  Bot
	held []zappy.Command // refused by a full queue
}

// A request is a seat's command or, if seat is nil, a join to a team.
type request struct {
	arrives zappy.Tick
	team    *Team
	seat    *seat
	command zappy.Command
}

const maxLag = 1_000_000

func newGame(m Match) (*game, error) {
	switch {
	case len(m.World.Teams) > 0:
		return nil, fmt.Errorf("%w: name the teams in Match.Teams, not in Match.World", zappy.ErrBadConfig)
	case m.Lag < 0 || m.Lag > maxLag:
		return nil, fmt.Errorf("%w: Lag must be from 0 to %d, not %d", zappy.ErrBadConfig, maxLag, m.Lag)
	}
	for _, t := range m.Teams {
		if t.Players < 0 {
			return nil, fmt.Errorf("%w: team %.40q has %d Players", zappy.ErrBadConfig, t.Name, t.Players)
		}
		m.World.Teams = append(slices.Clip(m.World.Teams), t.Name)
	}
	world, err := zappy.New(m.World)
	if err != nil {
		return nil, err
	}
	g := &game{Match: m, world: world, seeds: rand.New(rand.NewPCG(m.World.Seed, 1))}
	for i, t := range world.Teams() {
		for range min(t.Eggs, g.Teams[i].Players) {
			if err := g.join(&g.Teams[i]); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func (g *game) run(ctx context.Context) error {
	for {
		if err := cmp.Or(ctx.Err(), g.deliver()); err != nil {
			return err
		}
		next, due := g.nextDue()
		if !due {
			return nil
		}
		g.publish(g.world.Advance(next))
	}
}

// nextDue returns the next tick on which the world or a request needs attention.
func (g *game) nextDue() (zappy.Tick, bool) {
	now := g.world.Now()
	if _, won := g.world.Winner(); won || now == g.MaxTicks || g.living == 0 && len(g.requests) == 0 {
		return 0, false
	}
	next, due := g.world.NextDue()
	if len(g.requests) > 0 {
		if arrives := max(g.requests[0].arrives, now+1); !due || arrives < next {
			next, due = arrives, true
		}
	}
	if g.MaxTicks > 0 && (!due || next > g.MaxTicks) {
		return g.MaxTicks, true
	}
	return next, due
}

// deliver carries out the requests that have arrived, but not those that they cause.
func (g *game) deliver() error {
	n := 0
	for waiting := len(g.requests); n < waiting && g.requests[n].arrives <= g.world.Now(); n++ {
		if o := g.requests[n]; o.seat != nil {
			o.seat.held = append(o.seat.held, o.command)
			g.act(o.seat)
		} else if err := g.join(o.team); err != nil {
			return err
		}
	}
	g.requests = slices.Delete(g.requests, 0, n)
	for _, s := range g.seats {
		g.act(s)
	}
	return nil
}

// act offers the world the commands that a seat holds.
func (g *game) act(s *seat) {
	n := 0
	for ; n < len(s.held); n++ {
		c := s.held[n]
		if c.Validate() != nil {
			c = zappy.Command{Verb: zappy.Unknown}
		}
		report, err := g.world.Act(s.id, c)
		if errors.Is(err, zappy.ErrQueueFull) && g.World.Dialect == zappy.Square {
			break
		}
		g.publish(report)
	}
	s.held = slices.Delete(s.held, 0, n)
}

func (g *game) join(t *Team) error {
	welcome, report, err := g.world.Join(t.Name)
	if errors.Is(err, zappy.ErrTeamFull) || errors.Is(err, zappy.ErrGameOver) {
		return nil
	} else if err != nil {
		return err
	}
	bot, err := t.New(Config{
		Team: t.Name, Dialect: g.World.Dialect, Map: welcome.Map, Rules: new(g.world.Rules()), Seed: g.seeds.Uint64(),
	})
	if err != nil {
		return fmt.Errorf("zappybot: making a bot for team %q: %w", t.Name, err)
	}
	s := &seat{id: welcome.Player, team: t, bot: bot}
	g.seats = append(g.seats, s)
	g.living++
	g.publish(report)
	g.post(s, bot.Start())
	return nil
}

func (g *game) publish(report zappy.Report) {
	if g.Watch != nil {
		for _, e := range report.Events {
			g.Watch(e)
		}
	}
	for _, reply := range report.Replies {
		s := g.seats[reply.To-1]
		if reply.Kind == zappy.Dead {
			g.living--
		}
		reply.To, reply.Done = 0, false
		g.post(s, s.bot.React(reply))
	}
}

func (g *game) post(s *seat, d Decision) {
	arrives := g.world.Now() + g.Lag
	for _, c := range d.Commands {
		g.requests = append(g.requests, request{arrives: arrives, seat: s, command: c})
	}
	for range d.Recruits {
		g.requests = append(g.requests, request{arrives: arrives, team: s.team})
	}
}
