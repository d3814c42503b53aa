package combat

import (
	"fmt"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Duel is a fight between two players, numbered 0 and 1. Its round is a
// [Fight]'s, made even: swapping the two swaps the odds. Rounds and outcomes are
// told from the side of duellist 0.
//
// Get one from [Engine.StartDuel] or [Engine.RestoreDuel]. It is not safe for
// concurrent use.
type Duel struct{ fight Fight }

// StartDuel begins a duel between two fighters with no archetype. An error wraps
// [ErrInvalidFighter], and calls them the player and the enemy.
func (e *Engine) StartDuel(first, second Fighter, seed uint64) (*Duel, error) {
	c := newChecker()
	f := e.start(c, first, second, true)
	if f == nil {
		return nil, c.err(ErrInvalidFighter)
	}
	f.Reseed(seed)
	return &Duel{*f}, nil
}

// Step plays one round with both moves. If the error wraps [ErrIllegalMove] or
// is [ErrFightOver], nothing has changed. A stance other than the one that a
// feint has bound its duellist to is replaced, with the event [Held].
func (d *Duel) Step(first, second Move) (r Round, err error) {
	in := d.fight.inner()
	var plan [2]engine.Choice
	for side, move := range [...]Move{first, second} {
		if plan[side], err = choose(in, engine.Side(side), move); err != nil {
			if in.Outcome == Ongoing {
				err = fmt.Errorf("duellist %d: %w", side, err)
			}
			return r, err
		}
	}
	var log engine.Log
	r.play(in, plan, &log)
	r.Duel = true
	return r, nil
}

// Side returns a copy of the duel as duellist 0 or 1 sees it: that fighter is the
// player, and the other is the enemy. Give it to a [Policy], or use it to check a
// move before both are in. It has none of the duel's random generator, and its
// Step always fails. Side panics for any other number.
func (d *Duel) Side(duellist int) *Fight {
	f := d.fight.Clone()
	f.inner().Viewer = [...]engine.Side{engine.Player, engine.Enemy}[duellist]
	f.Reseed(0)
	return f
}

// Outcome returns how the duel stands for duellist 0.
func (d *Duel) Outcome() Outcome { return d.fight.Outcome() }

// Round is as [Fight.Round].
func (d *Duel) Round() int { return d.fight.Round() }

// Clone returns an independent copy, random generator included.
func (d *Duel) Clone() *Duel { return new(*d) }

// Reseed resets the random generator.
func (d *Duel) Reseed(seed uint64) { d.fight.Reseed(seed) }

// Assume is [Fight.Assume], with duellist 0 as the player.
func (d *Duel) Assume(s Situation) error { return d.fight.Assume(s) }

// MarshalJSON saves the duel for [Engine.RestoreDuel]. The result includes the
// random generator, so keep it from players.
func (d *Duel) MarshalJSON() ([]byte, error) { return d.fight.MarshalJSON() }

// UnmarshalJSON always fails with [ErrInvalidSave], because a saved duel holds no rules.
func (*Duel) UnmarshalJSON([]byte) error {
	return fmt.Errorf("%w: a duel needs its rules, so read it with Engine.RestoreDuel", ErrInvalidSave)
}

// RestoreDuel is [Engine.Restore] for a duel.
func (e *Engine) RestoreDuel(data []byte) (*Duel, error) {
	f, err := e.restore(data, true)
	if err != nil {
		return nil, err
	}
	return &Duel{*f}, nil
}

// Swap returns a round of a duel as the other duellist sees it.
func (r Round) Swap() Round {
	r.Player, r.Enemy = r.Enemy, r.Player
	r.DamageDealt, r.DamageTaken = r.DamageTaken, r.DamageDealt
	r.InteractionID, r.EnemyInteractionID = r.EnemyInteractionID, r.InteractionID
	r.InteractionName, r.EnemyInteractionName = r.EnemyInteractionName, r.InteractionName
	r.Order, r.Outcome = swapped(r.Order, PlayerFirst, EnemyFirst), swapped(r.Outcome, Victory, Defeat)
	return r
}

// swapped returns b for a, a for b, and any other value as it is.
func swapped[T comparable](value, a, b T) T {
	switch value {
	case a:
		return b
	case b:
		return a
	}
	return value
}
