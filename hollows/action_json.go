package hollows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// UnmarshalJSON reads an action as clients send it: any field may be null, an
// id may be a number or a string, and unknown fields are ignored. A field of
// the wrong type is an [*Error] that names it.
func (a *Action) UnmarshalJSON(data []byte) error {
	var wire struct {
		Name     ActionName  `json:"action"`
		Target   looseText   `json:"target"`
		CombatID string      `json:"combatId"`
		Move     combat.Move `json:"move"`
		Params   wireParams  `json:"params"`
	}
	if err := json.Unmarshal(data, &wire); err != nil {
		return badJSON(err)
	}
	params, err := wire.Params.params()
	if err != nil {
		return err
	}
	*a = Action{Name: wire.Name, Target: string(wire.Target), Params: params, CombatID: wire.CombatID, Move: wire.Move}
	return nil
}

// wireParams shadows the fields of Params that clients spell in several ways.
type wireParams struct {
	Params
	Target        looseText `json:"target"`
	Quantity      *int      `json:"quantity"`
	GuildID       looseText `json:"guildId"`
	TradeID       looseText `json:"tradeId"`
	TargetAgentID looseText `json:"targetAgentId"`
}

func (w *wireParams) params() (Params, error) {
	p := w.Params
	p.Target = string(w.Target)
	if w.Quantity != nil {
		if p.Quantity = *w.Quantity; p.Quantity == 0 {
			return Params{}, errQuantity()
		}
	}
	return p, cmp.Or(
		parseID(&p.GuildID, w.GuildID, "guildId"),
		parseID(&p.TradeID, w.TradeID, "tradeId"),
		parseID(&p.TargetAgentID, w.TargetAgentID, "targetAgentId"),
	)
}

func parseID[ID ~int64](id *ID, text looseText, field string) error {
	if text == "" {
		return nil
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		return fail(ErrBadRequest, "params.%s must be a whole number.", field)
	}
	*id = ID(n)
	return nil
}

// looseText is a JSON string, or a number as it was written.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if c := data[0]; c == '-' || c >= '0' && c <= '9' {
		*t = looseText(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// UnmarshalJSON reads an object or a bare item code. With no quantity it is one.
func (s *Stack) UnmarshalJSON(data []byte) error {
	*s = Stack{Quantity: 1}
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &s.ItemCode)
	}
	type fields Stack
	return json.Unmarshal(data, (*fields)(s))
}

func badJSON(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fail(ErrBadRequest, "The action cannot be read: %.200s.", err)
	}
	return fail(ErrBadRequest, "%s must be %s, not %.40s.", fieldName(wrong.Field), kindName(wrong.Type), wrong.Value)
}

// fieldName drops the Go name that embedding puts in a field's path.
func fieldName(path string) string {
	return cmp.Or(strings.Replace(path, ".Params.", ".", 1), "An action")
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number of a sensible size"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}
