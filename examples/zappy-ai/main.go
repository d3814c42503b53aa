// Zappy-ai plays a whole team on a Zappy server, with a connection for each player.
//
//	go run ./examples/zappy-ai -p 4242 -n red
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/examples/internal/zappyflag"
	"github.com/agentworlds/agentworlds/examples/internal/zappyteam"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

const usage = `zappy-ai -p port -n team [-h host] [flags]

Joins a team with six players, or as many as it has slots for, and forks for the
rest. It plays until the game ends or all its players are dead.
Servers from other projects need -dialect classic.

The variables ZAPPY_DIALECT and ZAPPY_AI_SEED, which zappy-tournament sets, give
the defaults of -dialect and -seed.`

func main() { program.Run(zappyflag.Failure, run) }

func run(ctx context.Context) error {
	var (
		port    int
		dialect zappy.Dialect
		score   = scoreboard{level: 1}
		team    = zappyteam.Team{Hear: score.hear}
	)
	flags := zappyflag.New(usage)
	flags.Range(&port, "p", 1, 65535, "the server's `port`")
	flags.StringVar(&team.Name, "n", "", "the `team` to join")
	host := flags.String("h", "localhost", "the server's `host`")
	flags.TextVar(&dialect, "dialect", zappy.Square, "the server's dialect: `square|classic`")
	flags.Range(&team.Players, "players", 1, 1000, "the `number` of players to start with (default 6)")
	flags.StringVar(&team.Secret, "secret", "", "a `word` that signs the team's broadcasts, so that rivals cannot forge them")
	flags.Uint64Var(&team.Seed, "seed", 0, "seed for the players' choices; 0 picks one at random")
	if err := flags.Read("p", "n"); err != nil {
		return err
	}
	if err := errors.Join(flags.FromEnv("dialect", zappyflag.DialectVariable), flags.FromEnv("seed", zappyflag.SeedVariable)); err != nil {
		return err
	}

	addr := net.JoinHostPort(*host, strconv.Itoa(port))
	fmt.Printf("Playing for %s at %s in the %s dialect\n", team.Name, addr, dialect)
	err := team.PlayAt(ctx, addr, dialect)
	if errors.Is(err, wire.ErrDialect) {
		return fmt.Errorf("%w; give that to -dialect", err)
	}
	if err == nil {
		fmt.Printf("Finished at level %d; %d starved\n", score.level, score.starved)
	}
	return err
}

// A scoreboard prints the team's progress.
type scoreboard struct {
	mu             sync.Mutex
	level, starved int
}

func (s *scoreboard) hear(reply zappy.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case reply.Kind == zappy.Dead:
		s.starved++
		fmt.Println("A player starved")
	case reply.Kind == zappy.CurrentLevel && reply.N > s.level:
		s.level = reply.N
		fmt.Println("Reached level", s.level)
	}
}
