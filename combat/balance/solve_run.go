package balance

import (
	"context"
	"slices"

	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// standings holds the runs that go on, by [runOutcome] so far.
type standings [engine.Draw + 1][]exact.Carry

// solveRun solves each fight of a run from the HP and charges that the one before leaves.
func (b *preparedMatchup) solveRun(ctx context.Context, cfg Config) (Odds, error) {
	// Up to ten fights share the budget's steps, so that a run which would take
	// minutes is refused at its first fight.
	budget := cfg.budget()
	budget.Steps /= int64(min(len(b.fights()), 10))

	total, rounds := exact.Result{HP: make([]float64, b.start.Match.Fighters[engine.Player].MaxHP+1)}, 0.0
	var from standings
	from[engine.Victory] = []exact.Carry{exact.CarryOf(&b.start)}
	for ; b != nil; b = b.next {
		var next standings
		for soFar, carries := range from {
			if carries == nil {
				continue
			}
			r, err := b.solve(ctx, cfg, budget, carries)
			if err != nil {
				return Odds{}, err
			}
			rounds += Distribution(r.Rounds).Mean()
			total.Outcomes[engine.Ongoing] += r.Outcomes[engine.Ongoing]
			for _, end := range r.Endings {
				outcome := runOutcome(engine.Outcome(soFar), end.Outcome)
				if b.next != nil && (end.Outcome == engine.Victory || end.EnemyFled) {
					next[outcome] = b.carryOn(next[outcome], end)
					continue
				}
				for hp, p := range end.HP {
					total.Outcomes[outcome] += p
					total.HP[hp] += p
				}
			}
		}
		from = next
	}
	odds, err := oddsOf(total, cfg)
	odds.Rounds = rounds
	return odds, err
}

// carryOn adds the runs of an ending to those that begin the next fight.
func (b *preparedMatchup) carryOn(next []exact.Carry, end exact.Ending) []exact.Carry {
	i := slices.IndexFunc(next, func(c exact.Carry) bool { return c.Charges == end.Charges })
	if i < 0 {
		i, next = len(next), append(next, exact.Carry{Charges: end.Charges, HP: make([]float64, len(end.HP))})
	}
	for hp, p := range end.HP {
		if end.Outcome == engine.Victory {
			hp = b.afterVictory(hp)
		}
		next[i].HP[hp] += p
	}
	return next
}
