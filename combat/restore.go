package combat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Restore returns the fight that [Fight.MarshalJSON] saved. Under the same
// rules it goes on exactly as the original would. The rules may have been
// reordered, extended or rebalanced since, but an ID that they lack or a value
// that they cannot produce is an error that wraps [ErrInvalidSave].
func (e *Engine) Restore(data []byte) (*Fight, error) {
	saved, err := decodeSave(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidSave, err)
	}
	c := newChecker()
	// A fallen fighter could not start, so HP is checked apart.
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
	if header.Version != saveVersion {
		return nil, fmt.Errorf("version %d: this library reads version %d", header.Version, saveVersion)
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
	f.State.Revealed = engine.Stance(s.Revealed)
	f.Dice = engine.Dice(s.Dice)
	s.Player.restore(c.in("player"), &f.State.Sides[engine.Player], player, enemy)
	s.Enemy.restore(c.in("enemy"), &f.State.Sides[engine.Enemy], enemy, player)

	f.Outcome = f.State.Outcome(f.HP)
	if s.Outcome == Fled && f.Outcome == engine.Ongoing {
		f.State.Stage, f.Outcome = engine.Escaped, engine.Escape
	}
	if Outcome(f.Outcome) != s.Outcome {
		c.fail("outcome", "%v does not fit HP of %d and %d", s.Outcome, f.HP.Player, f.HP.Enemy)
	}
}

func (s *savedSide) restore(c checker, into *engine.Condition, own, other *engine.Fighter) {
	into.Stunned = s.Stunned
	for i, t := range s.Cooldowns {
		into.Cooldowns.Set(t.restore(c.entry("cooldowns", i, ""), own, func(a *engine.Ability) uint8 { return a.Cooldown }))
	}
	for i, t := range s.Modifiers {
		into.Modifiers.Set(t.restore(c.entry("modifiers", i, ""), own, func(a *engine.Ability) uint8 { return a.Modifier.Rounds }))
	}
	if s.Poison != (savedTimer{}) {
		into.Poison, into.PoisonRounds = s.Poison.restore(c.in("poison"), other, func(a *engine.Ability) uint8 { return a.PoisonRounds })
	}
	if s.Riposte != (Action{}) {
		into.Riposte = slotOf(own, &s.Riposte)
		if own.Actions[into.Riposte].Riposte == 0 {
			c.fail("riposte", "the fighter has no %s that arms one", describe(s.Riposte))
		}
	}
}

// restore checks a timer against the longest that its action can set.
func (t savedTimer) restore(c checker, f *engine.Fighter, longest func(*engine.Ability) uint8) (engine.Slot, uint8) {
	slot := slotOf(f, &t.Action)
	limit := int(longest(f.Actions[slot].Ability))
	if limit == 0 {
		c.fail("action", "the fighter has no %s that causes this", describe(t.Action))
		return slot, 1
	}
	return slot, uint8(c.whole("rounds", t.Rounds, 1, limit))
}

func describe(a Action) string { return fmt.Sprintf("%v %.40q", a.Type, a.Ability+a.Item) }
