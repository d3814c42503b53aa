package combat

import (
	"encoding/json"
	"fmt"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

const saveVersion = 1

// savedFight is the stored form of a fight. It holds no rules, and names
// abilities and items by ID.
type savedFight struct {
	Version  int       `json:"version"`
	Round    int       `json:"round"`
	Outcome  Outcome   `json:"outcome"`
	Player   savedSide `json:"player"`
	Enemy    savedSide `json:"enemy"`
	Stamina  int       `json:"stamina"`
	Revealed Stance    `json:"revealed,omitempty"`
	Dice     uint64    `json:"dice,string"`
}

type savedSide struct {
	Fighter   Fighter      `json:"fighter"` // with its present HP and charges
	Cooldowns []savedTimer `json:"cooldowns,omitempty"`
	Modifiers []savedTimer `json:"modifiers,omitempty"` // those that it cast
	Poison    savedTimer   `json:"poison,omitzero"`     // names the opponent's action
	Riposte   Action       `json:"riposte,omitzero"`
	Stunned   bool         `json:"stunned,omitempty"`
}

type savedTimer struct {
	Action Action `json:"action"`
	Rounds int    `json:"rounds"`
}

// MarshalJSON saves the fight for [Engine.Restore]. The result includes the
// random generator, so keep it from players: it predicts the rest of the fight.
func (f *Fight) MarshalJSON() ([]byte, error) {
	in := f.inner()
	return json.Marshal(savedFight{
		Version: saveVersion, Round: in.Round, Outcome: f.Outcome(),
		Player: f.Player().save(), Enemy: f.Enemy().save(),
		Stamina: int(in.State.Stamina), Revealed: in.State.Revealed, Dice: uint64(in.Dice),
	})
}

// UnmarshalJSON always fails with [ErrInvalidSave], because a saved fight holds
// no rules. Decode into a [json.RawMessage], and pass that to [Engine.Restore].
func (*Fight) UnmarshalJSON([]byte) error {
	return fmt.Errorf("%w: a fight needs its rules, so read it with Engine.Restore", ErrInvalidSave)
}

func (v View) save() savedSide {
	own, actions := v.condition(), v.fighter().Actions
	s := savedSide{Fighter: v.saveFighter(), Stunned: own.Stunned}
	for slot := range engine.Slot(len(actions)) {
		action := actionOf(actions[slot].Ability)
		if left := v.cooldown(slot); left > 0 {
			s.Cooldowns = append(s.Cooldowns, savedTimer{action, left})
		}
		if left := own.Modifiers.Left(slot); left > 0 {
			s.Modifiers = append(s.Modifiers, savedTimer{action, int(left)})
		}
	}
	// An Idle slot gives the zero Action, which is left out.
	poison := v.fight.Match.Fighters[v.side.Other()].Actions[own.Poison]
	s.Poison = savedTimer{actionOf(poison.Ability), int(own.PoisonRounds)}
	s.Riposte = actionOf(actions[own.Riposte].Ability)
	return s
}

func (v View) saveFighter() Fighter {
	s := &v.fighter().Stats
	f := Fighter{
		HP: v.HP, MaxHP: v.MaxHP, ATK: s.ATK, DEF: s.DEF, SPD: s.SPD, Luck: s.Luck,
		Stamina: v.MaxStamina, Element: Element(s.Element),
		BlockBonus: s.BlockBonus.Float(), DodgeBonus: s.DodgeBonus.Float(),
		ATKScale: s.ATKScale.Float(), DEFScale: s.DEFScale.Float(),
	}
	if s.Archetype != nil {
		f.Archetype = s.Archetype.ID
		return f
	}
	for _, a := range s.Abilities {
		f.Abilities = append(f.Abilities, a.ID)
	}
	for _, item := range s.Items {
		f.Items = append(f.Items, Stock{item.ID, v.Charges(item.ID)})
	}
	return f
}
