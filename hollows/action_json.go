package hollows

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// UnmarshalJSON reads an action as clients send it: any field may be null, an
// id may be a number or a string, and 2.0 and "2" are 2. A field of the wrong type is an
// [*Error] that names it. So is a misspelt or misplaced parameter whose default
// could do harm; other unknown fields are ignored.
func (a *Action) UnmarshalJSON(data []byte) error {
	var wire struct {
		Name     ActionName  `json:"action"`
		Target   looseText   `json:"target"`
		CombatID string      `json:"combatId"`
		Move     combat.Move `json:"move"`
		Round    looseInt    `json:"round"`
		Params   wireParams  `json:"params"`
	}
	err := json.Unmarshal(data, &wire)
	if builtinActions.row(wire.Name) == nil && a.readCustom(data) {
		return nil
	}
	if err != nil {
		return badJSON(err)
	}
	params, err := wire.Params.params()
	if err != nil {
		return err
	}
	*a = Action{Name: wire.Name, Target: string(wire.Target), Params: params, CombatID: wire.CombatID, Move: wire.Move, Round: int(wire.Round)}
	if def := builtinActions.find(a.Name); def.usesRiskyDefault != nil && def.usesRiskyDefault(def.target(a), &a.Params) {
		return checkUnknownFields(data)
	}
	return nil
}

// wireParams shadows the fields of Params that clients spell in several ways.
type wireParams struct {
	Params
	Target        looseText `json:"target"`
	Quantity      *looseInt `json:"quantity"`
	OfferGold     looseInt  `json:"offerGold"`
	RequestGold   looseInt  `json:"requestGold"`
	GuildID       looseText `json:"guildId"`
	TradeID       looseText `json:"tradeId"`
	TargetAgentID looseText `json:"targetAgentId"`
	ChallengeID   looseText `json:"challengeId"`
	Wager         looseInt  `json:"wager"`
}

func (w *wireParams) params() (Params, error) {
	p := w.Params
	p.Target, p.OfferGold, p.RequestGold = string(w.Target), int(w.OfferGold), int(w.RequestGold)
	p.Wager = int(w.Wager)
	if w.Quantity != nil {
		if p.Quantity = int(*w.Quantity); p.Quantity == 0 {
			return Params{}, errQuantity()
		}
	}
	return p, cmp.Or(
		decodeID(&p.GuildID, w.GuildID, "guildId"),
		decodeID(&p.TradeID, w.TradeID, "tradeId"),
		decodeID(&p.TargetAgentID, w.TargetAgentID, "targetAgentId"),
		decodeID(&p.ChallengeID, w.ChallengeID, "challengeId"),
	)
}

func decodeID[ID ~int64](id *ID, text looseText, field string) error {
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

// looseInt is a whole number, which languages with one number type may write as
// 2.0, and a language model as "2".
type looseInt int

func (n *looseInt) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data, `".`) {
		data = wholeNumber.ReplaceAll(data, []byte("$1"))
	}
	return json.Unmarshal(data, (*int)(n))
}

// UnmarshalJSON reads an object or a bare item code. With no quantity it is one.
func (s *Stack) UnmarshalJSON(data []byte) error {
	*s = Stack{Quantity: 1}
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &s.ItemCode)
	}
	return json.Unmarshal(data, &struct {
		ItemCode *string   `json:"itemCode"`
		Quantity *looseInt `json:"quantity"`
	}{&s.ItemCode, (*looseInt)(&s.Quantity)})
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

var textUnmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()

func kindName(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String || reflect.PointerTo(t).Implements(textUnmarshaler) || t.Implements(textUnmarshaler):
		return "a string"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "a whole number of a sensible size"
	case kind == reflect.Float32 || kind == reflect.Float64:
		return "a number"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice || kind == reflect.Array:
		return "a list"
	default:
		return "an object"
	}
}
