// Zappy-tournament plays Zappy AIs against each other in lockstep, and ranks them.
//
//	go run ./examples/zappy-tournament mine=./my-ai stock=./zappy-ai
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/agentworlds/agentworlds/examples/internal/proctree"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/examples/internal/zappyflag"
)

func main() { program.Run(zappyflag.Failure, run) }

func run(ctx context.Context) error {
	o, err := readOptions()
	if err != nil {
		return err
	}
	orphans, err := proctree.AdoptOrphans()
	if err != nil {
		return err
	}
	if o.dir, err = makeDir(o.dir); err != nil {
		return fmt.Errorf("-record: %w", err)
	}
	fmt.Fprintln(os.Stderr, "Recordings and logs go to", o.dir)

	var games []result
	pairings := schedule(o)
	for _, p := range pairings {
		var game result
		if game, err = play(ctx, o, p, orphans); err != nil {
			err = fmt.Errorf("stopped after %d of %d games: %w", len(games), len(pairings), err)
			break
		}
		games = append(games, game)
		fmt.Fprintf(os.Stderr, "Game %d of %d, %v\n", p.number, len(pairings), game)
	}
	if len(games) == 0 {
		return err
	}
	r := report{Standings: rank(games), Games: games}
	if o.json {
		return errors.Join(err, r.writeJSON(os.Stdout))
	}
	return errors.Join(err, r.writeText(os.Stdout))
}

// A pairing is a game to be played. The first entrant's eggs are laid first, and
// its players are admitted first.
type pairing struct {
	number   int
	seed     uint64
	entrants [2]entrant
}

// schedule takes the seeds in its outer loop, so that a tournament that is cut
// short has treated the pairs alike.
func schedule(o options) (pairings []pairing) {
	for round := range (o.games + 1) / 2 {
		seed := o.seed + uint64(round)
		for i, a := range o.entrants {
			for _, b := range o.entrants[i+1:] {
				n := len(pairings)
				pairings = append(pairings, pairing{n + 1, seed, [2]entrant{a, b}}, pairing{n + 2, seed, [2]entrant{b, a}})
			}
		}
	}
	return pairings
}
