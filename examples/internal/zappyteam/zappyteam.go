// Package zappyteam plays a team of zappybots in a live game, over TCP or in
// the same process.
package zappyteam

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

// A player is an [arena.Seat] or a [zappytcp.Conn].
type player interface {
	Welcome() zappy.Welcome
	Act(context.Context, ...zappy.Command) error
	Next(context.Context) ([]zappy.Reply, error)
}

type connection interface {
	player
	io.Closer
}

// A Team says who plays.
type Team struct {
	Name string
	// Players is how many join at the start, as far as there are slots. Zero means 6.
	Players int
	// Secret signs the team's broadcasts.
	Secret string
	// Seed fixes the bots' choices. Zero picks one at random.
	Seed uint64
	// Hear, if set, is given every reply, from each player's goroutine.
	Hear func(zappy.Reply)
}

// PlayIn plays in an arena's current game, as [Team.PlayAt] does on a server.
func (t Team) PlayIn(ctx context.Context, a *arena.Arena) error {
	config := zappybot.Config{Dialect: a.Dialect()}
	a.View(func(w *zappy.World) { config.Rules = new(w.Rules()) })
	return t.play(ctx, config, func(context.Context) (connection, error) { return a.Join(t.Name) })
}

// PlayAt plays on the server at host:port. It returns nil once all its players
// have gone or ctx has ended, and an error if not even one could join.
func (t Team) PlayAt(ctx context.Context, addr string, dialect zappy.Dialect) error {
	return t.play(ctx, zappybot.Config{Dialect: dialect}, func(ctx context.Context) (connection, error) {
		return zappytcp.DialConn(ctx, addr, zappytcp.ClientConfig{Team: t.Name, Dialect: dialect})
	})
}

// A runner runs the bots of one team.
type runner struct {
	config  zappybot.Config
	hear    func(zappy.Reply)
	connect func(context.Context) (connection, error)
	players *errgroup.Group

	mu    sync.Mutex // held through each join, so that seeds follow the order of the joins
	seeds *rand.Rand
}

// A recruit is a player that has joined, and the seed of its bot.
type recruit struct {
	connection
	seed uint64
}

func (t Team) play(ctx context.Context, config zappybot.Config, connect func(context.Context) (connection, error)) error {
	config.Team, config.Secret, config.Seed = t.Name, t.Secret, cmp.Or(t.Seed, rand.Uint64())
	players, playing := errgroup.WithContext(ctx)
	s := &runner{config: config, hear: t.Hear, connect: connect, players: players}

	// All join before any acts, or else a Turbo clock would race ahead with the first.
	first, err := s.join(playing)
	if err == nil {
		joined := append(s.recruit(playing, cmp.Or(t.Players, 6)-1), first)
		s.startBots(playing, joined)
		err = players.Wait()
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *runner) join(ctx context.Context) (recruit, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := s.connect(ctx)
	if err != nil {
		return recruit{}, err
	}
	if s.seeds == nil { // the handshake's number tells apart processes that share a team and a seed
		s.seeds = rand.New(rand.NewPCG(s.config.Seed, uint64(c.Welcome().Number)))
	}
	return recruit{c, s.seeds.Uint64()}, nil
}

// recruit joins up to n players. A refusal is no failure: the team is full.
func (s *runner) recruit(ctx context.Context, n int) (joined []recruit) {
	for range n {
		c, err := s.join(ctx)
		if err != nil {
			break
		}
		joined = append(joined, c)
	}
	return joined
}

func (s *runner) startBots(ctx context.Context, joined []recruit) {
	for _, c := range joined {
		s.players.Go(func() error {
			defer c.Close()
			if err := s.runBot(ctx, c); !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		})
	}
}

// runBot plays one player to its end: replies go to its bot, and decisions to the game.
func (s *runner) runBot(ctx context.Context, p recruit) error {
	config := s.config
	config.Map, config.Seed = p.Welcome().Map, p.seed
	bot, err := zappybot.New(config)
	if err != nil {
		return err
	}
	s.execute(ctx, p, bot.Start())
	for {
		replies, err := p.Next(ctx)
		if err != nil {
			return err
		}
		for _, reply := range replies {
			if s.hear != nil {
				s.hear(reply)
			}
			s.execute(ctx, p, bot.React(reply))
		}
	}
}

func (s *runner) execute(ctx context.Context, p player, d zappybot.Decision) {
	if len(d.Commands) > 0 {
		_ = p.Act(ctx, d.Commands...) // if the player has gone, Next says so after its last replies
	}
	s.startBots(ctx, s.recruit(ctx, d.Recruits))
}
