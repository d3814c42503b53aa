package balance

import (
	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// tally counts fights. It holds only integers, so that the order in which
// tallies are merged cannot matter.
type tally struct {
	outcomes   [engine.Draw + 1]int
	rounds, hp histogram

	quickestLoss, closestWin, easiestWin, shortest, longest extreme
}

func (t *tally) add(e fightResult, seed uint64) {
	t.outcomes[e.outcome]++
	t.rounds.add(e.rounds, 1)
	t.hp.add(e.hp, 1)
	t.shortest.keepLower(extreme{true, e.rounds, seed})
	t.longest.keepLower(extreme{true, -e.rounds, seed})
	t.quickestLoss.keepLower(extreme{e.outcome == engine.Defeat, e.rounds, seed})
	t.closestWin.keepLower(extreme{e.outcome == engine.Victory, e.hp, seed})
	t.easiestWin.keepLower(extreme{e.outcome == engine.Victory, -e.hp, seed})
}

func (t *tally) merge(other *tally) {
	for outcome, n := range other.outcomes {
		t.outcomes[outcome] += n
	}
	t.rounds.merge(other.rounds)
	t.hp.merge(other.hp)
	t.shortest.keepLower(other.shortest)
	t.longest.keepLower(other.longest)
	t.quickestLoss.keepLower(other.quickestLoss)
	t.closestWin.keepLower(other.closestWin)
	t.easiestWin.keepLower(other.easiestWin)
}

func (t *tally) odds(player combat.Fighter) Odds {
	wins, losses, escapes := t.outcomes[engine.Victory], t.outcomes[engine.Defeat], t.outcomes[engine.Fled]
	fights := wins + losses + escapes + t.outcomes[engine.Draw]
	n := float64(fights)
	t.hp.add(max(player.HP, player.MaxHP), 0) // as long as the exact distribution
	lengths := t.rounds.shares(n)
	return Odds{
		Win: float64(wins) / n, Loss: float64(losses) / n, Fled: float64(escapes) / n,
		Draw: float64(t.outcomes[engine.Draw]) / n, Rounds: lengths.Mean(), Lengths: lengths, HP: t.hp.shares(n), Fights: fights,
		Notable: Notable{
			QuickestLoss: t.quickestLoss.seedOrNil(), ClosestWin: t.closestWin.seedOrNil(), EasiestWin: t.easiestWin.seedOrNil(),
			Shortest: t.shortest.seedOrNil(), Longest: t.longest.seedOrNil(),
		},
	}
}

type histogram []int

func (h *histogram) add(value, n int) {
	if value >= len(*h) {
		*h = append(*h, make([]int, value+1-len(*h))...)
	}
	(*h)[value] += n
}

func (h *histogram) merge(other histogram) {
	for value, n := range other {
		h.add(value, n)
	}
}

func (h histogram) shares(total float64) Distribution {
	d := make(Distribution, len(h))
	for value, n := range h {
		d[value] = float64(n) / total
	}
	return d
}

// extreme is the fight with the lowest score so far, and of those the lowest seed.
type extreme struct {
	set   bool
	score int
	seed  uint64
}

func (r *extreme) keepLower(other extreme) {
	if (!r.set || other.score < r.score || other.score == r.score && other.seed < r.seed) && other.set {
		*r = other
	}
}

func (r extreme) seedOrNil() *uint64 {
	if !r.set {
		return nil
	}
	return &r.seed
}
