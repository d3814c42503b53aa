package combat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Situation is a fight between rounds as a player is shown it, for [Fight.Assume].
type Situation struct {
	Round         int // 0 means 1
	Player, Enemy Seen
}

// Seen is one side of a [Situation]. What it leaves out is absent: no effect, no
// stamina, and no cooldown.
type Seen struct {
	HP, Stamina    int
	Abilities      []AbilityState // of which only ID and Cooldown count
	Buffs, Debuffs []Effect
	// Items replace the charges of the items that they name. The others keep theirs.
	Items []Stock
	// Bound is the stance that a feint holds it to, if any.
	Bound Stance
}

// Assume puts the fight into a situation, so that an agent can rebuild a fight
// from an observation and try moves on copies of it. It keeps the fighters and
// the random generator, and allocates nothing.
//
// Numbers are held within their limits. An ability, item, effect or stance that
// these fighters could not have is left out, and the error, which wraps
// [ErrInvalidFighter], names the first. The rest still applies.
func (f *Fight) Assume(s Situation) error {
	in := f.inner()
	charges := [...][MaxItems]uint16{in.State.Sides[0].Charges, in.State.Sides[1].Charges}
	in.State = engine.State{}
	in.State.Sides[0].Charges, in.State.Sides[1].Charges = charges[0], charges[1]
	in.SetRound(max(s.Round, 1))
	unknown := cmp.Or(f.Player().assume(&s.Player), f.Enemy().assume(&s.Enemy))
	in.Outcome = in.Match.Outcome(&in.State, in.HP)
	if unknown != "" {
		return fmt.Errorf("%w: %.40q cannot be in this fight", ErrInvalidFighter, unknown)
	}
	return nil
}

// assume returns the first ID that it could not place, or "".
func (v View) assume(s *Seen) (unknown string) {
	f, own := v.fighter(), v.state()
	check := func(known bool, id string) bool {
		if !known {
			unknown = cmp.Or(unknown, id)
		}
		return known
	}
	*v.fight.HP.At(v.side) = min(max(s.HP, 0), f.MaxHP)
	own.Stamina = int32(min(max(s.Stamina, 0), int(f.MaxStamina)))
	own.Bound = v.fight.Match.Rules.Stance(string(s.Bound))
	check(own.Bound != 0, string(s.Bound))
	for _, a := range s.Abilities {
		if slot := f.Slot(UseAbility, a.ID, ""); check(slot != engine.Idle, a.ID) && a.Cooldown > 0 {
			own.Cooldowns.Set(slot, uint8(min(a.Cooldown, MaxDuration)))
		}
	}
	for _, stock := range s.Items {
		if slot := f.Slot(UseConsumable, "", stock.Item); check(slot != engine.Idle, stock.Item) {
			own.Charges[slot-f.FirstItem] = uint16(min(max(stock.Charges, 0), MaxCharges))
		}
	}
	for _, e := range s.Buffs {
		check(v.assumeEffect(e, false), e.ID)
	}
	for _, e := range s.Debuffs {
		check(v.assumeEffect(e, true), e.ID)
	}
	return unknown
}

// assumeEffect reports whether the fighter could have the effect.
func (v View) assumeEffect(shown Effect, harmful bool) bool {
	f, own := v.fighter(), v.state()
	switch shown.Type {
	case stunType:
		own.Stunned = true
		return true
	case riposteType:
		slot := slices.IndexFunc(f.Actions, func(a engine.Action) bool { return a.ID == shown.ID && a.Riposte > 0 })
		own.Riposte = engine.Slot(max(slot, 0))
		return slot >= 0
	}
	i := v.likeliestEffect(shown, harmful)
	if i < 0 {
		return false
	}
	e := &f.Effects[i]
	active := engine.Active{
		Effect: uint8(i), Rounds: uint8(min(max(shown.Duration, 1), MaxDuration)), Stacks: uint8(min(max(shown.Stacks, 1), int(e.MaxStacks))),
	}
	if shown.Lasting {
		active.Rounds = engine.Lasting
	}
	if old := own.Statuses[e.Place]; old.Rounds > 0 && shown.Type != damageType {
		active.Effect = old.Effect // only its damage tells who cast it
	}
	absorb := e.Absorb
	if shown.Type == absorbType {
		absorb = int32(min(max(shown.Value, 1), float64(e.Absorb)))
	} else if e.Absorb > 0 {
		absorb = cmp.Or(own.Absorb[e.Place], absorb)
	}
	own.Set(e, active, absorb)
	return true
}

// likeliestEffect returns the index in the fighter's Effects of one that is shown, or -1.
func (v View) likeliestEffect(shown Effect, harmful bool) int {
	found := -1
	for i, e := range v.fighter().Effects {
		if e.ID != shown.ID || (e.Form == engine.PoisonForm) != (shown.Type == poisonType) {
			continue
		}
		fits := e.ByOpponent == harmful
		if shown.Type == damageType || shown.Type == poisonType {
			fits = float64(e.DamagePerStack*max(shown.Stacks, 1)) == shown.Value
		}
		if found < 0 || fits {
			found = i
		}
	}
	return found
}

// Preview works out one hit of the player's move against an enemy in some stance,
// with the statuses that are on them now. The action need not be ready. If it is
// not a strike of the player's, or a stance is unknown, the result is false.
// It allocates nothing.
func (f *Fight) Preview(m Move, enemy Stance) (Preview, bool) { return f.Player().preview(m, enemy) }

// PreviewEnemy is [Fight.Preview] for a move of the enemy's.
func (f *Fight) PreviewEnemy(m Move, player Stance) (Preview, bool) {
	return f.Enemy().preview(m, player)
}

func (v View) preview(move Move, target Stance) (Preview, bool) {
	m, s, slot := v.fight.Match, v.fight.State, slotOf(v.fighter(), move.Action)
	s.Plan[v.side].Stance, s.Plan[v.side.Other()].Stance = m.Rules.Stance(string(move.Stance)), m.Rules.Stance(string(target))
	if s.Plan[0].Stance == 0 || s.Plan[1].Stance == 0 || v.fighter().Actions[slot].Multiplier == 0 {
		return Preview{}, false
	}
	return preview(m, &s, v.side, slot), true
}

// FleeChance returns the chance that the player would escape, with the statuses
// that are on the fighters now.
func (f *Fight) FleeChance() float64 {
	in := f.inner()
	return in.Match.FleeOdds(&in.State, in.Viewer).Float()
}

// EnemyMoves yields each move that the enemy's archetype may choose this round,
// with its probability. A move comes more than once if several tries name it.
// It does not consult a [Script], and yields nothing in a duel.
func (f *Fight) EnemyMoves(yield func(Move, float64) bool) {
	in := f.inner()
	if in.Match.Duel {
		return
	}
	in.Match.EnemyChoices(&in.State, in.HP, func(c engine.Choice, p float64) bool { return yield(moveOf(in.Match, engine.Enemy, c), p) })
}
