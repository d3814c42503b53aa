// Package zappyteam plays a team of zappybots in a live game, over TCP or in
// the same process.
package zappyteam

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"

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
	join    func(context.Context) (connection, error)
	players *errgroup.Group
}

func (t Team) play(ctx context.Context, config zappybot.Config, join func(context.Context) (connection, error)) error {
	config.Team, config.Secret = t.Name, t.Secret
	players, playing := errgroup.WithContext(ctx)
	s := runner{config: config, hear: t.Hear, join: join, players: players}

	// All join before any acts, or else a Turbo clock would race ahead with the first.
	first, err := join(playing)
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

// recruit joins up to n players. A refusal is no failure: the team is full.
func (s runner) recruit(ctx context.Context, n int) (joined []connection) {
	for range n {
		c, err := s.join(ctx)
		if err != nil {
			break
		}
		joined = append(joined, c)
	}
	return joined
}

func (s runner) startBots(ctx context.Context, joined []connection) {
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
func (s runner) runBot(ctx context.Context, p player) error {
	config := s.config
	config.Map, config.Seed = p.Welcome().Map, rand.Uint64()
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

func (s runner) execute(ctx context.Context, p player, d zappybot.Decision) {
	if len(d.Commands) > 0 {
		_ = p.Act(ctx, d.Commands...) // if the player has gone, Next says so after its last replies
	}
	s.startBots(ctx, s.recruit(ctx, d.Recruits))
}
