package combat

import (
	"fmt"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Fight is a fight between a player and an enemy. Get one from [Engine.Start]
// or [Engine.Restore]; the zero value is not usable. It is not safe for
// concurrent use.
type Fight engine.Sealed

func (f *Fight) inner() *engine.Fight { return (*engine.Sealed)(f).Open() }

// fighter returns the player.
func (f *Fight) fighter() *engine.Fighter { return &f.inner().Match.Fighters[f.inner().Viewer] }

// Start begins a fight, with every ability ready. The enemy must have an
// archetype, and the player none. An error wraps [ErrInvalidFighter].
func (e *Engine) Start(player, enemy Fighter, seed uint64) (*Fight, error) {
	c := newChecker()
	f := e.start(c, player, enemy, false)
	if f == nil {
		return nil, c.err(ErrInvalidFighter)
	}
	f.Reseed(seed)
	return f, nil
}

// start returns nil if c has any problem.
func (e *Engine) start(c checker, player, enemy Fighter, duel bool) *Fight {
	if player.Archetype != "" {
		c.fail("player.archetype", "only an enemy has one")
	}
	if duel && enemy.Archetype != "" {
		c.fail("enemy.archetype", "a duel is between two players, and a player has none")
	} else if !duel && enemy.Archetype == "" {
		e.archetypes.find(c, "enemy.archetype", "")
	}
	match := e.match(c, e.stats(c.in("player"), player), e.stats(c.in("enemy"), enemy))
	if match == nil {
		return nil
	}
	f := new(Fight)
	in := f.inner()
	in.Match, in.State, in.Round = match, match.Start(), 1
	in.HP = engine.Pair{Player: player.HP, Enemy: enemy.HP}
	for side, items := range [...][]Stock{player.Items, enemy.Items} {
		for i, stock := range items {
			in.State.Sides[side].Charges[i] = uint16(stock.Charges)
		}
	}
	return f
}

// match returns nil if c has any problem.
func (e *Engine) match(c checker, player, enemy engine.Stats) *engine.Match {
	if len(*c.problems) > 0 {
		return nil
	}
	m, err := engine.NewMatch(&e.rules, player, enemy)
	if err != nil {
		c.fail("statuses", "%v", err)
	}
	return m
}

// Step plays one round with the player's move. If the error wraps
// [ErrIllegalMove] or is [ErrFightOver], nothing has changed. A stunned player
// must still make a legal move, of which only the stance counts.
func (f *Fight) Step(m Move) (r Round, err error) {
	in := f.inner()
	if in.Match.Duel {
		return r, fmt.Errorf("%w: a duel needs both moves, in Duel.Step", ErrIllegalMove)
	}
	var plan [2]engine.Choice
	if plan[engine.Player], err = choose(in, engine.Player, m); err != nil {
		return r, err
	}
	var log engine.Log
	if script := in.Script(); script != nil {
		if plan[engine.Enemy], in.ScriptError = script(in); in.ScriptError != nil {
			log.Turns[engine.Enemy].Events = ScriptFailed
		}
	}
	r.play(in, plan, &log)
	return r, nil
}

// Clone returns an independent copy, random generator included. For a search
// that must not see the future, follow it with [Fight.Reseed].
func (f *Fight) Clone() *Fight { return new(*f) }

// Reseed resets the random generator.
func (f *Fight) Reseed(seed uint64) { f.inner().Dice = engine.NewDice(seed) }

// Outcome returns how the fight stands.
func (f *Fight) Outcome() Outcome {
	in := f.inner()
	if in.Viewer == engine.Enemy {
		return swapped(in.Outcome, Victory, Defeat)
	}
	return in.Outcome
}

// Round returns the number of the round that awaits a move, from 1. Once the
// fight is over, it is the round in which it ended.
func (f *Fight) Round() int { return f.inner().Round }

// Revealed returns the stance that the enemy will take this round, if the
// player has learnt it with an ability such as Feint.
func (f *Fight) Revealed() (Stance, bool) { return f.Enemy().bound() }

// Bound returns the stance that the player of a duel will take this round,
// whatever it chooses, if its opponent has feinted.
func (f *Fight) Bound() (Stance, bool) { return f.Player().bound() }

// SetEnemyHP sets the enemy's HP, held between 0 and its maximum, for an enemy
// that several fights share. At 0 the fight ends in [Victory]. It does nothing
// to a fight that is over.
func (f *Fight) SetEnemyHP(hp int) {
	in := f.inner()
	if in.Outcome != Ongoing {
		return
	}
	*in.HP.At(in.Viewer.Other()) = min(max(hp, 0), f.Enemy().MaxHP)
	in.Outcome = in.Match.Outcome(&in.State, in.HP)
}

// SetEnemyMaxHP sets the enemy's maximum HP, held between 1 and [MaxStat], and
// lowers its HP to that if need be. Its phases follow the new maximum.
func (f *Fight) SetEnemyMaxHP(hp int) {
	in := f.inner()
	stats, enemy := [...]engine.Stats{in.Match.Fighters[0].Stats, in.Match.Fighters[1].Stats}, in.Viewer.Other()
	stats[enemy].MaxHP = min(max(hp, 1), MaxStat)
	in.Match, _ = engine.NewMatch(in.Match.Rules, stats[0], stats[1]) // it has accepted these statuses before
	*in.HP.At(enemy) = min(in.HP.Of(enemy), stats[enemy].MaxHP)
}

// Outcome is how a fight stands, from the player's side.
type Outcome = engine.Outcome

// The outcomes.
const (
	Ongoing = engine.Ongoing
	Victory = engine.Victory // the enemy fell, and the player did not
	Defeat  = engine.Defeat  // the player fell, even if the enemy did too, unless in a duel
	Fled    = engine.Fled    // either side escaped
	Draw    = engine.Draw    // both duellists fell in one round, or their rounds ran out
)
