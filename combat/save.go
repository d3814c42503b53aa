package combat

import (
	"encoding/json"
	"fmt"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// saveVersion 2 added statuses, scripts and duels.
const saveVersion = 2

// savedFight is the stored form of a fight. It holds no rules, and names
// abilities, items, statuses and stances by ID.
type savedFight struct {
	Version  int       `json:"version"`
	Round    int       `json:"round"`
	Outcome  Outcome   `json:"outcome"`
	Player   savedSide `json:"player"`
	Enemy    savedSide `json:"enemy"`
	Stamina  int       `json:"stamina"`
	Revealed Stance    `json:"revealed,omitempty"`
	Dice     uint64    `json:"dice,string"`
	LastMove Move      `json:"lastMove,omitzero"` // the player's, against a script

	Duel         bool   `json:"duel,omitempty"`
	EnemyStamina int    `json:"enemyStamina,omitempty"`
	Bound        Stance `json:"bound,omitempty"` // the player's, as Revealed is the enemy's
}

type savedSide struct {
	Fighter   Fighter       `json:"fighter"` // with its present HP and charges
	Cooldowns []savedTimer  `json:"cooldowns,omitempty"`
	Modifiers []savedTimer  `json:"modifiers,omitempty"` // those that it cast
	Poison    savedTimer    `json:"poison,omitzero"`     // names the opponent's action
	Riposte   Action        `json:"riposte,omitzero"`
	Stunned   bool          `json:"stunned,omitempty"`
	Statuses  []savedStatus `json:"statuses,omitempty"` // the named ones that it bears
}

type savedStatus struct {
	Status     string `json:"status"`
	Rounds     int    `json:"rounds,omitempty"` // 0 if it lasts the whole fight
	Stacks     int    `json:"stacks"`
	Absorb     int    `json:"absorb,omitempty"`
	ByOpponent bool   `json:"byOpponent,omitempty"`
}

type savedTimer struct {
	Action Action `json:"action"`
	Rounds int    `json:"rounds"`
}

// MarshalJSON saves the fight for [Engine.Restore]. The result includes the
// random generator, so keep it from players: it predicts the rest of the fight.
func (f *Fight) MarshalJSON() ([]byte, error) {
	in := f.inner()
	saved := savedFight{
		Version: saveVersion, Round: in.Round, Outcome: f.Outcome(), Dice: uint64(in.Dice), Duel: in.Match.Duel,
		Player: f.Player().save(), Enemy: f.Enemy().save(),
		Stamina: f.Player().Stamina, EnemyStamina: f.Enemy().Stamina,
	}
	saved.Revealed, _ = f.Revealed()
	saved.Bound, _ = f.Bound()
	saved.LastMove, _ = f.LastMove()
	return json.Marshal(saved)
}

// UnmarshalJSON always fails with [ErrInvalidSave], because a saved fight holds
// no rules. Decode into a [json.RawMessage], and pass that to [Engine.Restore].
func (*Fight) UnmarshalJSON([]byte) error {
	return fmt.Errorf("%w: a fight needs its rules, so read it with Engine.Restore", ErrInvalidSave)
}

func (v View) save() savedSide {
	own, actions := v.state(), v.fighter().Actions
	// An Idle slot gives the zero Action, which is left out.
	s := savedSide{Fighter: v.saveFighter(), Stunned: own.Stunned, Riposte: actionOf(actions[own.Riposte].Ability)}
	for slot := range engine.Slot(len(actions)) {
		action := actionOf(actions[slot].Ability)
		if left := v.cooldown(slot); left > 0 {
			s.Cooldowns = append(s.Cooldowns, savedTimer{action, left})
		}
		if left := v.shortForm(slot, engine.ModifierForm).left(); left > 0 {
			s.Modifiers = append(s.Modifiers, savedTimer{action, left})
		}
	}
	opponent := v.opponent()
	for slot, a := range opponent.fighter().Actions {
		if left := opponent.shortForm(engine.Slot(slot), engine.PoisonForm).left(); left > 0 {
			s.Poison = savedTimer{actionOf(a.Ability), left}
		}
	}
	for _, a := range v.fight.Match.Places(&v.fight.State, v.side) {
		if e := &v.fighter().Effects[a.Effect]; a.Rounds > 0 && e.Form == engine.Named {
			s.Statuses = append(s.Statuses, savedStatus{e.ID, int(a.Rounds % engine.Lasting), int(a.Stacks), int(own.Absorb[e.Place]), e.ByOpponent})
		}
	}
	return s
}

func (v View) opponent() View { return view(v.fight, v.side.Other()) }

// shortForm is an action's poison or modifier, which a save names by that action.
type shortForm struct {
	bearer View
	effect int // an index into the bearer's Effects, or -1 if the action has none
}

func (v View) shortForm(slot engine.Slot, form engine.Form) shortForm {
	for _, a := range v.fighter().Actions[slot].Applies {
		if bearer := v; a.Status.Form == form {
			if !a.OnSelf {
				bearer = v.opponent()
			}
			return shortForm{bearer, bearer.fighter().FindEffect(a.Status, !a.OnSelf)}
		}
	}
	return shortForm{effect: -1}
}

// left returns its rounds, or 0 if it is not running.
func (s shortForm) left() int {
	if s.effect < 0 {
		return 0
	}
	if a := s.bearer.state().Statuses[s.bearer.fighter().Effects[s.effect].Place]; int(a.Effect) == s.effect {
		return int(a.Rounds)
	}
	return 0
}

// set starts it, for no more rounds than the rules give it.
func (s shortForm) set(rounds uint8) {
	if s.effect >= 0 {
		e := &s.bearer.fighter().Effects[s.effect]
		s.bearer.state().Set(e, engine.Active{Effect: uint8(s.effect), Rounds: min(rounds, e.Rounds), Stacks: 1}, 0)
	}
}

func (v View) saveFighter() Fighter {
	s := &v.fighter().Stats
	f := Fighter{
		HP: v.HP, MaxHP: v.MaxHP, ATK: s.ATK, DEF: s.DEF, SPD: s.SPD, Luck: s.Luck,
		Stamina: v.MaxStamina, Element: Element(s.Element),
		BlockBonus: s.BlockBonus.Float(), DodgeBonus: s.DodgeBonus.Float(),
		ATKScale: s.ATKScale.Float(), DEFScale: s.DEFScale.Float(),
	}
	for _, status := range s.Statuses {
		f.Statuses = append(f.Statuses, status.ID)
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
