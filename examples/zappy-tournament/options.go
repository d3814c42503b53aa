package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/zappyflag"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

const usage = `zappy-tournament [-games N] [-seed N] [-json] [flags] NAME=COMMAND...

Plays every pair of AIs on the same seeds from both sides, and prints standings.
The shell runs each COMMAND with "-p PORT -n NAME -h 127.0.0.1" added, as often as
its team needs. Time waits for the AIs, so deterministic ones that keep within the
allowance get the same results on any machine. For example:

  zappy-tournament mine="python3 ai.py" stock=./zappy-ai`

type options struct {
	entrants  []entrant
	games     int // for each pair
	seed      uint64
	json      bool
	dir       string
	world     zappy.Config
	maxTicks  int
	allowance time.Duration
	startup   time.Duration
}

type entrant struct{ name, command string }

func readOptions() (options, error) {
	o := options{games: 10, maxTicks: 100_000, allowance: time.Second, startup: 10 * time.Second}
	flags := zappyflag.New(usage)
	flags.Operands = true
	flags.Range(&o.games, "games", 1, 100_000, "the `number` of games for each pair, rounded up to two for each seed (default 10)")
	flags.Uint64Var(&o.seed, "seed", 1, "the first seed; the rest count up")
	flags.BoolVar(&o.json, "json", false, "print the standings and every game as JSON")
	flags.StringVar(&o.dir, "record", "", "a new or empty `folder` for recordings and logs (default a new zappy-tournament-N)")
	flags.TextVar(&o.world.Dialect, "dialect", zappy.Classic, "what the AIs speak: `square|classic`")
	flags.Range(&o.world.Width, "x", 1, zappy.MaxSide, "the map's `width` (default 10)")
	flags.Range(&o.world.Height, "y", 1, zappy.MaxSide, "the map's `height` (default 10)")
	flags.Range(&o.world.Slots, "c", 1, maxRuns, "the `slots` that each team starts with (default 6)")
	flags.Range(&o.maxTicks, "max-ticks", 1, 1_000_000_000, "the `ticks` after which a game is a draw (default 100000)")
	flags.PositiveDuration(&o.allowance, "allowance", "the `time` that a player may think before each command (default 1s)")
	flags.PositiveDuration(&o.startup, "startup", "the `time` that a command may take to join (default 10s)")
	err := flags.Read()
	if err == nil {
		o.entrants, err = parseEntrants(flags.Args())
	}
	return o, err
}

// A name is also a team's name, part of a file's name, and an argument of a command.
var validName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]{0,39}$`)

func parseEntrants(args []string) (entrants []entrant, err error) {
	for _, arg := range args {
		name, command, _ := strings.Cut(arg, "=")
		e := entrant{strings.TrimSpace(name), strings.TrimSpace(command)}
		switch {
		case strings.HasPrefix(arg, "-"):
			return nil, fmt.Errorf("%q is not NAME=COMMAND: put the tournament's flags first, and quote a command that has its own", arg)
		case e.command == "":
			return nil, fmt.Errorf("%q is not NAME=COMMAND: quote a command that has several words", arg)
		case !validName.MatchString(e.name):
			return nil, fmt.Errorf("the name %q must be 1 to 40 letters, digits, '_', '.' or '-', and start with neither of the last two", e.name)
		case e.name == wire.Graphic:
			return nil, fmt.Errorf("the name %q is kept for spectators", e.name)
		case slices.ContainsFunc(entrants, func(other entrant) bool { return strings.EqualFold(other.name, e.name) }):
			return nil, fmt.Errorf("the name %q is given twice", e.name)
		}
		entrants = append(entrants, e)
	}
	if len(entrants) < 2 {
		return nil, errors.New("give at least two NAME=COMMAND; -help lists the flags")
	}
	return entrants, nil
}
