package balance

import (
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// Log is the record of one fight, or of one run.
type Log []Entry

// Entry is one round of a [Log], with the HP left after it.
type Entry struct {
	combat.Round
	PlayerHP, EnemyHP int
	Fight             int // its place in a run, from 0
}

// Replay plays the fight of one seed, such as those in [Odds.Notable]. It is the
// fight that combat.Engine.Start, or StartDuel, begins with that seed. After 10,000 rounds it
// returns the log so far, with [ErrEndless]. It also does so with the error of a
// policy or script that panics or makes an illegal move.
func Replay(m Matchup, seed uint64) (Log, error) {
	b, err := m.prepare()
	if err != nil {
		return nil, err
	}
	f := new(combat.Fight)
	*inner(f) = b.start
	f.Reseed(seed)
	var log Log
	err = panics.Catch(func() error {
		for index, fight := range b.fights() {
			for step := fight.live(f, seed); f.Outcome() == combat.Ongoing; {
				if f.Round() > defaultMaxRounds {
					return endless(seed, defaultMaxRounds)
				}
				round, err := step()
				if err != nil {
					return err
				}
				log = append(log, Entry{round, f.Player().HP, f.Enemy().HP, index})
			}
			if !fight.advance(inner(f)) {
				break
			}
		}
		return nil
	})
	return log, err
}

// live returns a function that plays the next round of f, a fight that has just begun with a seed.
func (b *preparedMatchup) live(f *combat.Fight, seed uint64) func() (combat.Round, error) {
	if b.duel == nil {
		return func() (combat.Round, error) {
			round, err := f.Step(b.players[0].policy(f))
			if err != nil {
				return round, policyError(f, err)
			}
			return round, f.ScriptError()
		}
	}
	duel := b.duel.Clone()
	duel.Reseed(seed)
	return func() (combat.Round, error) {
		var moves [2]combat.Move
		for i := range moves {
			side := duel.Side(i)
			moves[i] = b.players[i].policy(side)
			if err := side.Check(moves[i]); err != nil {
				return combat.Round{}, policyError(side, err)
			}
		}
		round, err := duel.Step(moves[0], moves[1])
		*f = *duel.Side(0)
		return round, err
	}
}

// String describes the fight, one line to a round.
func (l Log) String() string {
	var b strings.Builder
	for _, e := range l {
		if e.Fight > 0 && e.Number == 1 {
			fmt.Fprintf(&b, "Fight %d:\n", e.Fight+1)
		}
		fmt.Fprintf(&b, "%2d. %v v %v: %s [%d HP v %d]\n",
			e.Number, e.Player.Stance, e.Enemy.Stance, e.Resolution("").Narrative, e.PlayerHP, e.EnemyHP)
	}
	return b.String()
}
