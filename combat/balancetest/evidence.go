package balancetest

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// kind is a kind of notable fight.
type kind string

const (
	quickestLoss kind = "quickest loss"
	closestWin   kind = "closest win"
	easiestWin   kind = "easiest win"
	shortest     kind = "shortest fight"
	longest      kind = "longest fight"
)

// find returns a fight of a kind, or the nearest thing to one. Every sample has
// a longest fight.
func find(n balance.Notable, want kind) (kind, uint64) {
	seeds := map[kind]*uint64{
		quickestLoss: n.QuickestLoss, closestWin: n.ClosestWin, easiestWin: n.EasiestWin, shortest: n.Shortest,
	}
	for _, k := range []kind{want, closestWin} {
		if seeds[k] != nil && want != longest {
			return k, *seeds[k]
		}
	}
	return longest, *n.Longest
}

// evidence tells a fight of some kind, and how to play it again.
func (c Checker) evidence(ctx context.Context, m balance.Matchup, odds balance.Odds, want kind) string {
	var err error
	if odds.Exact() {
		cfg := c.Config
		cfg.Fights, cfg.Progress = searchSize(odds, want), nil
		if odds, err = balance.Simulate(ctx, m, cfg); err != nil {
			return fmt.Sprintf("There is no fight to replay: %v", err)
		}
	}
	found, seed := find(odds.Notable, want)
	log, err := balance.Replay(m, seed)
	if err != nil {
		return fmt.Sprintf("There is no fight to replay: %v", err)
	}
	return fmt.Sprintf("The %s in %d fights is balance.Replay(m, %d):\n%s", found, odds.Fights, seed, abridged(log))
}

// searchSize is the number of fights in which to look for one of a kind. It goes
// after a rare death if a few seconds are likely to turn one up.
func searchSize(exact balance.Odds, want kind) int {
	const usual, mostRounds, deathsExpected = 10_000, 30e6, 7
	affordable := mostRounds / exact.Rounds
	if want != quickestLoss || exact.Loss*affordable < 1 {
		return int(min(usual, affordable))
	}
	return int(min(max(usual, deathsExpected/exact.Loss), affordable))
}

func abridged(log balance.Log) string {
	const eachEnd = 10
	if len(log) <= 2*eachEnd {
		return log.String()
	}
	return log[:eachEnd].String() + "    ...\n" + log[len(log)-eachEnd:].String()
}
