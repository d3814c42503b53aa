package combat

import "strings"

// Element is one of [Rules.Elements], or empty for none, which is written
// "none". Letter case does not matter.
type Element string

// The elements of the default rules.
const (
	Fire   Element = "fire"
	Ice    Element = "ice"
	Shadow Element = "shadow"
	Holy   Element = "holy"
)

const noElement = "none"

// String returns the element's name, or "none".
func (e Element) String() string {
	if e == "" {
		return noElement
	}
	return string(e)
}

// MarshalText implements [encoding.TextMarshaler].
func (e Element) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText lowers the case, and reads "none" as the empty element.
func (e *Element) UnmarshalText(text []byte) error {
	*e = Element(Element(text).key())
	return nil
}

func (e Element) key() string {
	if key := strings.ToLower(string(e)); key != noElement {
		return key
	}
	return ""
}

// Affinity is one entry of the element chart.
type Affinity struct {
	Attacker   Element `json:"attacker"`
	Defender   Element `json:"defender"`
	Multiplier float64 `json:"multiplier"`
}
