package balance

import (
	"cmp"
	"fmt"
	"math"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// MaxFights is the most fights in a run.
const MaxFights = 1000

// Encounter is a later fight of a run: see [Matchup.Then].
type Encounter struct {
	Enemy combat.Fighter `json:"enemy"`
	// Tactic, if set, replaces the matchup's Tactic in this fight. A Policy replaces both.
	Tactic *combat.Tactic `json:"policy,omitempty"`
}

// Fights returns the number of fights in the matchup, which is above 1 for a run.
func (m Matchup) Fights() int { return (1 + len(m.Then)) * max(m.Times, 1) }

func (m Matchup) checkRun() error {
	switch {
	case m.Times < 0:
		return fmt.Errorf("%w: times: %d is negative", ErrInvalid, m.Times)
	case m.Times > MaxFights || m.Fights() > MaxFights:
		return fmt.Errorf("%w: then and times: a run can have at most %d fights", ErrInvalid, MaxFights)
	case !(m.VictoryHeal >= 0 && m.VictoryHeal <= 1): // and so NaN too
		return fmt.Errorf("%w: victoryHeal: %v is outside 0 to 1; it is a share of max HP", ErrInvalid, m.VictoryHeal)
	case m.Duel && m.Fights() > 1:
		return fmt.Errorf("%w: a duel is one fight, so it takes neither then nor times", ErrInvalid)
	}
	return nil
}

// prepareRun returns the first of the matchup's fights, linked to any others.
func (m Matchup) prepareRun(rules *combat.Engine) (*preparedMatchup, error) {
	encounters, fights := append([]Encounter{{Enemy: m.Enemy}}, m.Then...), make([]preparedMatchup, m.Fights())
	for i, e := range encounters {
		err := fights[i].prepareFight(rules, &m, e)
		if err != nil && i > 0 {
			err = fmt.Errorf("then[%d]: %w", i-1, err)
		}
		if err != nil {
			return nil, err
		}
	}
	for i := 1; i < len(fights); i++ {
		fights[i] = fights[i%len(encounters)]
		fights[i].next, fights[i-1].next = nil, &fights[i]
	}
	return &fights[0], nil
}

func (b *preparedMatchup) prepareFight(rules *combat.Engine, m *Matchup, e Encounter) error {
	fight, err := rules.Start(m.Player, e.Enemy, 0)
	if err != nil {
		return err
	}
	share := engine.Ratio(math.Round(m.VictoryHeal * float64(engine.Whole)))
	b.start, b.victoryHeal = *inner(fight), engine.Points(fight.Player().MaxHP).Times(share).Floor()
	return b.players[engine.Player].set(fight, "policy", *cmp.Or(e.Tactic, &m.Tactic), m.Policy)
}

// fights lists this fight and those that follow it.
func (b *preparedMatchup) fights() (all []*preparedMatchup) {
	for ; b != nil; b = b.next {
		all = append(all, b)
	}
	return all
}

// advance replaces f, this fight at its end, with the next of the run, and
// reports whether the run goes on. The dice carry over too.
func (b *preparedMatchup) advance(f *engine.Fight) bool {
	if b.next == nil || f.Outcome != engine.Victory && !f.State.EnemyFled {
		return false
	}
	hp, charges, dice := f.HP.Player, f.State.Sides[engine.Player].Charges, f.Dice
	if f.Outcome == engine.Victory {
		hp = b.afterVictory(hp)
	}
	*f = b.next.start
	f.HP.Player, f.State.Sides[engine.Player].Charges, f.Dice = hp, charges, dice
	return true
}

// afterVictory returns the HP with which a victor begins its next fight.
func (b *preparedMatchup) afterVictory(hp int) int {
	return min(hp+b.victoryHeal, b.start.Match.Fighters[engine.Player].MaxHP)
}

// runOutcome returns how a run stands after one more fight. Once an enemy has
// fled, it can no longer be a victory.
func runOutcome(soFar, fight engine.Outcome) engine.Outcome {
	if soFar == engine.Fled && fight == engine.Victory {
		return engine.Fled
	}
	return fight
}
