package combat

// Move is what a fighter does in a round.
type Move struct {
	Stance Stance `json:"stance,omitzero"`
	Action Action `json:"action,omitzero"`
}

// Action is the active half of a move. Ability counts only with [UseAbility],
// and Item only with [UseConsumable].
type Action struct {
	Type    ActionType `json:"type,omitzero"`
	Ability string     `json:"abilityId,omitempty"`
	Item    string     `json:"itemCode,omitempty"`
}

// Stance is how a fighter stands for a round. The zero value is invalid.
type Stance uint8

// The stances. [Rules.Stances] says what each does.
const (
	Aggressive Stance = iota + 1
	Balanced
	Defensive
	Evasive
)

var stanceNames = names[Stance]{"stance", []string{"", "aggressive", "balanced", "defensive", "evasive"}}

func (s Stance) valid() bool { return s >= Aggressive && s <= Evasive }

// String returns the stance as it is written in JSON.
func (s Stance) String() string { return stanceNames.format(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Stance) MarshalText() ([]byte, error) { return stanceNames.marshal(s) }

// UnmarshalText accepts any letter case.
func (s *Stance) UnmarshalText(text []byte) error { return stanceNames.unmarshal(s, text) }

// ActionType is the kind of an [Action]. The zero value is invalid.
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
