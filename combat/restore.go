package combat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// Restore returns the fight that [Fight.MarshalJSON] saved. Under the same
// rules it goes on exactly as the original would. The rules may have been
// reordered, extended or rebalanced since: a cooldown or effect is then cut to
// the length that they now give it, and ends if it is that of an ability that
// the enemy's archetype has lost. Any other unknown ID, or an impossible value,
// is an error that wraps [ErrInvalidSave].
func (e *Engine) Restore(data []byte) (*Fight, error) {
	saved, err := decodeSave(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidSave, err)
	}
	c := newChecker()
	// Start refuses a fighter with 0 HP, so the saved HP is checked afterwards.
	player, enemy := saved.Player.Fighter, saved.Enemy.Fighter
	player.HP, enemy.HP = 1, 1
	f := e.start(c, player, enemy)
	if f != nil {
		saved.restore(c, f.inner())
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

func (s *savedFight) restore(c checker, f *engine.Fight) {
	player, enemy := &f.Match.Fighters[engine.Player], &f.Match.Fighters[engine.Enemy]
	f.Round = c.whole("round", s.Round, 1, math.MaxInt32)
	f.HP.Player = c.whole("player.hp", s.Player.Fighter.HP, 0, player.MaxHP)
	f.HP.Enemy = c.whole("enemy.hp", s.Enemy.Fighter.HP, 0, enemy.MaxHP)
	f.State.Stamina = int32(c.whole("stamina", s.Stamina, 0, int(player.MaxStamina)))
	f.State.Revealed = s.Revealed
	f.Dice = engine.Dice(s.Dice)
	s.Player.restore(c.in("player"), &f.State.Sides[engine.Player], player, enemy)
	s.Enemy.restore(c.in("enemy"), &f.State.Sides[engine.Enemy], enemy, player)

	f.Outcome = f.State.Outcome(f.HP)
	if s.Outcome == Fled && f.Outcome == Ongoing {
		f.State.Stage, f.Outcome = engine.AfterEscape, Fled
	}
	if f.Outcome != s.Outcome {
		c.fail("outcome", "%v does not fit HP of %d and %d", s.Outcome, f.HP.Player, f.HP.Enemy)
	}
}

func (s *savedSide) restore(c checker, into *engine.Condition, own, other *engine.Fighter) {
	into.Stunned = s.Stunned
	for i, t := range s.Cooldowns {
		slot, rounds := t.restore(c.entry("cooldowns", i, ""), own)
		if rounds = min(rounds, own.Actions[slot].Cooldown); rounds > 0 {
			into.Cooldowns.Set(slot, rounds)
		}
	}
	for i, t := range s.Modifiers {
		slot, rounds := t.restore(c.entry("modifiers", i, ""), own)
		if rounds = min(rounds, own.Actions[slot].Modifier.Rounds); rounds > 0 {
			into.Modifiers.Set(slot, rounds)
		}
	}
	if s.Poison != (savedTimer{}) {
		slot, rounds := s.Poison.restore(c.in("poison"), other)
		if rounds = min(rounds, other.Actions[slot].PoisonRounds); rounds > 0 {
			into.Poison, into.PoisonRounds = slot, rounds
		}
	}
	if s.Riposte != (Action{}) {
		if slot := restoreSlot(c, "riposte", own, s.Riposte); own.Actions[slot].Riposte > 0 {
			into.Riposte = slot
		}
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
