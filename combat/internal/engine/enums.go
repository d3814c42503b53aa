package engine

import "strings"

// Package combat exports these types and their constants under the same names.

// ActionType is the kind of an action. The zero value is invalid.
type ActionType uint8

// The types of action.
const (
	BasicAttack ActionType = iota + 1
	UseAbility
	Guard
	Flee
	UseConsumable
)

var actionNames = names[ActionType]{"action type", []string{"", "basic_attack", "ability", "guard", "flee", "consumable"}}

// String returns the type as it is written in JSON.
func (t ActionType) String() string { return actionNames.format(t) }

// MarshalText implements [encoding.TextMarshaler].
func (t ActionType) MarshalText() ([]byte, error) { return actionNames.marshal(t) }

// UnmarshalText accepts any letter case.
func (t *ActionType) UnmarshalText(text []byte) error { return actionNames.unmarshal(t, text) }

// Stat is a stat that a [Modifier] can change. The zero value is invalid.
type Stat uint8

// The stats that a [Modifier] can change.
const (
	ATK Stat = iota + 1
	DEF
	SPD
	Luck
)

var statNames = names[Stat]{"stat", []string{"", "atk", "def", "spd", "luck"}}

// String returns the stat as it is written in JSON.
func (s Stat) String() string { return statNames.format(s) }

// noStat is the text of the zero Stat, which an ability with no modifier has.
const noStat = "none"

// MarshalText implements [encoding.TextMarshaler].
func (s Stat) MarshalText() ([]byte, error) {
	if s == 0 {
		return []byte(noStat), nil
	}
	return statNames.marshal(s)
}

// UnmarshalText accepts any letter case.
func (s *Stat) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), noStat) {
		*s = 0
		return nil
	}
	return statNames.unmarshal(s, text)
}

// TurnOrder says who had the first strike of a round.
type TurnOrder uint8

// The turn orders.
const (
	PlayerFirst TurnOrder = iota + 1
	EnemyFirst
	Simultaneous
)

var orderNames = names[TurnOrder]{"turn order", []string{"", "player_first", "enemy_first", "simultaneous"}}

// String returns the order as it is written in JSON.
func (o TurnOrder) String() string { return orderNames.format(o) }

// MarshalText implements [encoding.TextMarshaler].
func (o TurnOrder) MarshalText() ([]byte, error) { return orderNames.marshal(o) }

// UnmarshalText accepts any letter case.
func (o *TurnOrder) UnmarshalText(text []byte) error { return orderNames.unmarshal(o, text) }

// Outcome is how a fight stands, from the player's side.
type Outcome uint8

// The outcomes.
const (
	Ongoing Outcome = iota
	Victory
	Defeat
	Fled
	Draw
)

var outcomeNames = names[Outcome]{"outcome", []string{"ongoing", "victory", "defeat", "fled", "draw"}}

// String returns the outcome as it is written in JSON.
func (o Outcome) String() string { return outcomeNames.format(o) }

// MarshalText implements [encoding.TextMarshaler].
func (o Outcome) MarshalText() ([]byte, error) { return outcomeNames.marshal(o) }

// UnmarshalText accepts any letter case.
func (o *Outcome) UnmarshalText(text []byte) error { return outcomeNames.unmarshal(o, text) }
