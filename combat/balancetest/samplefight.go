package balancetest

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// fightKind is a kind of notable fight.
type fightKind string

const (
	quickestLoss fightKind = "quickest loss"
	closestWin   fightKind = "closest win"
	easiestWin   fightKind = "easiest win"
	shortest     fightKind = "shortest fight"
	longest      fightKind = "longest fight"
)

// find returns a fight of a kind, or the nearest thing to one. Every sample has
// a longest fight.
func find(n balance.Notable, want fightKind) (fightKind, uint64) {
	seeds := map[fightKind]*uint64{
		quickestLoss: n.QuickestLoss, closestWin: n.ClosestWin, easiestWin: n.EasiestWin, shortest: n.Shortest,
	}
	for _, k := range []fightKind{want, closestWin} {
		if seeds[k] != nil && want != longest {
			return k, *seeds[k]
		}
	}
	return longest, *n.Longest
}

// sampleFight describes a fight of some kind, and how to play it again. The odds
// are zero if the fight was only bounded.
func (c Checker) sampleFight(ctx context.Context, m balance.Matchup, odds balance.Odds, want fightKind) string {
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

// searchSize is the number of fights in which to look for one of a kind. It is
// larger for a rare death, if a few seconds of sampling are likely to find one.
func searchSize(exact balance.Odds, want fightKind) int {
	const usual, mostRounds, deathsExpected = 10_000, 30e6, 7
	affordable := mostRounds / max(exact.Rounds, 1)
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
