package combat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// Restore returns the fight that [Fight.MarshalJSON] saved. Under the same
// rules it goes on exactly as the original would. The rules may have been
// reordered, extended or rebalanced since: a cooldown or effect is then cut to
// the length that they now give it, and ends if neither fighter could now
// cause it. Any other unknown ID, or an impossible value,
// is an error that wraps [ErrInvalidSave].
func (e *Engine) Restore(data []byte) (*Fight, error) { return e.restore(data, false) }

func (e *Engine) restore(data []byte, duel bool) (*Fight, error) {
	saved, err := decodeSave(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidSave, err)
	}
	if saved.Duel != duel {
		return nil, fmt.Errorf("%w: Restore reads a fight against an archetype, and RestoreDuel a duel", ErrInvalidSave)
	}
	c := newChecker()
	// Start refuses a fighter with 0 HP, so the saved HP is checked afterwards.
	player, enemy := saved.Player.Fighter, saved.Enemy.Fighter
	player.HP, enemy.HP = 1, 1
	f := e.start(c, player, enemy, duel)
	if f != nil {
		saved.restore(c, e, f)
	}
	if err := c.err(ErrInvalidSave); err != nil {
		return nil, err
	}
	return f, nil
}

func decodeSave(data []byte) (*savedFight, error) {
	// The version comes first, since a later one may have other fields.
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, err
	}
	if err := fileformat.CheckVersion(header.Version, saveVersion); err != nil {
		return nil, err
	}
	saved := new(savedFight)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return saved, decoder.Decode(saved)
}

func (s *savedFight) restore(c checker, e *Engine, f *Fight) {
	in, player, enemy := f.inner(), f.Player(), f.Enemy()
	for side, start := range in.State.Sides {
		in.State.Sides[side] = engine.FighterState{Charges: start.Charges} // a starting status may have been spent
	}
	in.SetRound(c.whole("round", s.Round, 1, math.MaxInt32))
	in.Dice = engine.Dice(s.Dice)
	player.state().Stamina = int32(c.whole("stamina", s.Stamina, 0, player.MaxStamina))
	enemy.state().Stamina = int32(c.whole("enemyStamina", s.EnemyStamina, 0, enemy.MaxStamina))
	if s.Revealed != "" {
		enemy.state().Bound = c.stance("revealed", &e.rules, s.Revealed)
	}
	if s.Bound != "" && s.Duel {
		player.state().Bound = c.stance("bound", &e.rules, s.Bound)
	}
	if s.LastMove != (Move{}) && in.Script() != nil {
		in.State.LastChoice = engine.Choice{
			Stance: c.stance("lastMove.stance", &e.rules, s.LastMove.Stance),
			Slot:   restoreSlot(c, "lastMove.action", player.fighter(), s.LastMove.Action),
		}
	}
	s.Player.restore(c.in("player"), e, player)
	s.Enemy.restore(c.in("enemy"), e, enemy)
	s.restoreOutcome(c, in)
}

func (s *savedFight) restoreOutcome(c checker, in *engine.Fight) {
	in.Outcome = in.Match.Outcome(&in.State, in.HP)
	switch {
	case in.Outcome == Ongoing && s.Outcome == Fled:
		in.State.Stage, in.Outcome = engine.AfterEscape, Fled
	case in.Outcome == Ongoing && s.Outcome == Draw && s.Duel:
		in.Outcome = Draw
	case in.Outcome != s.Outcome:
		c.fail("outcome", "%v does not fit HP of %d and %d", s.Outcome, in.HP.Player, in.HP.Enemy)
	}
}

func (s *savedSide) restore(c checker, e *Engine, v View) {
	own, into := v.fighter(), v.state()
	*v.fight.HP.At(v.side) = c.whole("hp", s.Fighter.HP, 0, own.MaxHP)
	into.Stunned = s.Stunned
	for i, t := range s.Cooldowns {
		slot, rounds := t.restore(c.entry("cooldowns", i, ""), own)
		if rounds = min(rounds, own.Actions[slot].Cooldown); rounds > 0 {
			into.Cooldowns.Set(slot, rounds)
		}
	}
	for i, t := range s.Modifiers {
		slot, rounds := t.restore(c.entry("modifiers", i, ""), own)
		v.shortForm(slot, engine.ModifierForm).set(rounds)
	}
	if s.Poison != (savedTimer{}) {
		slot, rounds := s.Poison.restore(c.in("poison"), v.opponent().fighter())
		v.opponent().shortForm(slot, engine.PoisonForm).set(rounds)
	}
	if s.Riposte != (Action{}) {
		if slot := restoreSlot(c, "riposte", own, s.Riposte); own.Actions[slot].Riposte > 0 {
			into.Riposte = slot
		}
	}
	for i, status := range s.Statuses {
		status.restore(c.entry("statuses", i, ""), e, v)
	}
}

func (s savedStatus) restore(c checker, e *Engine, v View) {
	status := e.statuses.find(c, "status", s.Status)
	rounds, stacks, absorb := c.rounds("rounds", s.Rounds, 0), c.whole("stacks", s.Stacks, 1, MaxStacks), c.stat("absorb", s.Absorb)
	i := v.fighter().FindEffect(status, s.ByOpponent)
	switch {
	case rounds == 0 && slices.Contains(v.fighter().Statuses, status):
		if rounds = engine.Lasting; i < 0 { // the opponent can no longer cast it
			i = v.fighter().FindEffect(status, false)
		}
	case rounds == 0:
		c.fail("rounds", "missing, and the fighter did not start with this status")
	case i >= 0:
		rounds = min(rounds, status.Rounds)
	}
	if i >= 0 && rounds > 0 {
		active := engine.Active{Effect: uint8(i), Rounds: rounds, Stacks: min(uint8(stacks), status.MaxStacks)}
		v.state().Set(&v.fighter().Effects[i], active, min(cmp.Or(int32(absorb), status.Absorb), status.Absorb))
	}
}

func (t savedTimer) restore(c checker, f *engine.Fighter) (engine.Slot, uint8) {
	return restoreSlot(c, "action", f, t.Action), c.rounds("rounds", t.Rounds, 1)
}

func restoreSlot(c checker, field string, f *engine.Fighter, a Action) engine.Slot {
	slot := slotOf(f, a)
	// Idle has no cooldown or effect, so whatever an enemy's lost ability left running ends.
	if slot == engine.Idle && (f.Archetype == nil || a.Type != UseAbility) {
		c.fail(field, "the fighter has no %v %.40q", a.Type, a.Ability+a.Item)
	}
	return slot
}
