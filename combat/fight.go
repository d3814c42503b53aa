package combat

import (
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Fight is a fight between a player and an enemy. Get one from [Engine.Start]
// or [Engine.Restore]; the zero value is not usable. It is not safe for
// concurrent use.
type Fight engine.Sealed

func (f *Fight) inner() *engine.Fight { return (*engine.Sealed)(f).Open() }

// Start begins a fight, with every ability ready. The enemy must have an
// archetype, and the player none. An error wraps [ErrInvalidFighter].
func (e *Engine) Start(player, enemy Fighter, seed uint64) (*Fight, error) {
	c := newChecker()
	f := e.start(c, player, enemy)
	if f == nil {
		return nil, c.err(ErrInvalidFighter)
	}
	f.Reseed(seed)
	return f, nil
}

// start returns nil if c has any problem.
func (e *Engine) start(c checker, player, enemy Fighter) *Fight {
	if player.Archetype != "" {
		c.fail("player.archetype", "only an enemy has one")
	}
	if enemy.Archetype == "" {
		e.archetypes.find(c, "enemy.archetype", "")
	}
	playerStats, enemyStats := e.stats(c.in("player"), player), e.stats(c.in("enemy"), enemy)
	if len(*c.problems) > 0 {
		return nil
	}
	f := new(Fight)
	in := f.inner()
	in.Match = engine.NewMatch(&e.rules, playerStats, enemyStats)
	in.HP = engine.Pair{Player: player.HP, Enemy: enemy.HP}
	in.Round = 1
	in.State.Stamina = playerStats.MaxStamina
	for i, stock := range player.Items {
		in.State.Charges[i] = uint16(stock.Charges)
	}
	return f
}

// Step plays one round with the player's move. If the error wraps
// [ErrIllegalMove] or is [ErrFightOver], nothing has changed. A stunned player
// must still make a legal move, of which only the stance counts.
func (f *Fight) Step(m Move) (r Round, err error) {
	in := f.inner()
	if in.Outcome != Ongoing {
		return r, ErrFightOver
	}
	slot := in.Match.Fighters[engine.Player].Slot(m.Action.Type, m.Action.Ability, m.Action.Item)
	if !in.Match.Legal(&in.State, slot) || !engine.ValidStance(m.Stance) {
		return r, f.illegalMoveError(m)
	}
	r.Number = in.Round
	var log engine.Log
	in.Play(engine.Choice{Stance: m.Stance, Slot: slot}, &log)
	r.record(in, &log)
	return r, nil
}

// Clone returns an independent copy, random generator included. For a search
// that must not see the future, follow it with [Fight.Reseed].
func (f *Fight) Clone() *Fight { return new(*f) }

// Reseed resets the random generator.
func (f *Fight) Reseed(seed uint64) { f.inner().Dice = engine.NewDice(seed) }

// Outcome returns how the fight stands.
func (f *Fight) Outcome() Outcome { return f.inner().Outcome }

// Round returns the number of the round that awaits a move, from 1. Once the
// fight is over, it is the round in which it ended.
func (f *Fight) Round() int { return f.inner().Round }

// Revealed returns the stance that the enemy will take this round, if the
// player has learnt it with an ability such as Feint.
func (f *Fight) Revealed() (Stance, bool) {
	stance := f.inner().State.Revealed
	return stance, stance != 0
}

// SetEnemyHP sets the enemy's HP, held between 0 and its maximum, for an enemy
// that several fights share. At 0 the fight ends in [Victory]. It does nothing
// to a fight that is over.
func (f *Fight) SetEnemyHP(hp int) {
	in := f.inner()
	if in.Outcome != Ongoing {
		return
	}
	in.HP.Enemy = min(max(hp, 0), in.Match.Fighters[engine.Enemy].MaxHP)
	in.Outcome = in.State.Outcome(in.HP)
}

// SetEnemyMaxHP sets the enemy's maximum HP, held between 1 and [MaxStat], and
// lowers its HP to that if need be. Its phases follow the new maximum.
func (f *Fight) SetEnemyMaxHP(hp int) {
	in := f.inner()
	enemy := in.Match.Fighters[engine.Enemy].Stats
	enemy.MaxHP = min(max(hp, 1), MaxStat)
	in.Match = engine.NewMatch(in.Match.Rules, in.Match.Fighters[engine.Player].Stats, enemy)
	in.HP.Enemy = min(in.HP.Enemy, enemy.MaxHP)
}

// Outcome is how a fight stands, from the player's side.
type Outcome = engine.Outcome

// The outcomes.
const (
	Ongoing = engine.Ongoing
	Victory = engine.Victory // the enemy fell, and the player did not
	Defeat  = engine.Defeat  // the player fell, even if the enemy did too
	Fled    = engine.Fled    // either side escaped
)
