package hollows

import (
	"cmp"
	"encoding"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Check returns the error, if any, that the action gets in every world: an
// impossible name, or a built-in action's argument that is missing or out of range.
// It accepts any action that an [Extension] could define.
func (a Action) Check() error {
	if a.Name.isCustom() {
		return nil
	}
	return builtinActions.find(a.Name).validate(&a)
}

func (def *actionDef) validate(action *Action) error {
	// Even an unused move must fit in JSON, or the input could not be recorded.
	if err := cmp.Or(checkNamed(action.Move.Stance), checkNamed(action.Move.Action.Type)); err != nil {
		return fail(ErrIllegalMove, "Illegal move: %v.", err)
	}
	switch target := def.target(action); {
	case def.prepare == nil:
		return def.missingFrom.errUnknownAction(def.name)
	case len(action.Params.Custom) > 0 && !def.name.isCustom():
		return fail(ErrBadRequest, "%s is built in, so it takes no Params.Custom.", def.name)
	case target == "" && def.needs != "":
		return fail(ErrBadRequest, "%s needs %s.", def.name, def.needs)
	case target != "" && def.idParam != nil && parseID(target) < 1:
		return fail(ErrBadRequest, "%s takes an id, which is a whole number from 1, not %.40q.", def.name, target)
	case def.check != nil:
		return def.check(target, action)
	default:
		return nil
	}
}

// checkNamed refuses a value of an enum that is neither zero nor one with a name.
func checkNamed[E interface {
	comparable
	encoding.TextMarshaler
}](value E) (err error) {
	if value != *new(E) {
		_, err = value.MarshalText()
	}
	return err
}

func checkCombatMove(_ string, action *Action) error {
	switch {
	case action.CombatID == "":
		return fail(ErrBadRequest, "combat_action needs combatId, from the observation's combat.")
	case action.Round < 0:
		return fail(ErrBadRequest, "round is a whole number from 1. Copy it from the observation's combat.")
	}
	return nil
}

func checkShopQuantity(_ string, action *Action) error {
	return checkQuantity(cmp.Or(action.Params.Quantity, 1))
}

func checkQuantity(n int) error {
	if n < 1 || n > MaxQuantity {
		return errQuantity()
	}
	return nil
}

func errQuantity() error {
	return fail(ErrBadRequest, "A quantity is a whole number from 1 to %d.", MaxQuantity)
}

func checkTrade(_ string, action *Action) error {
	p := &action.Params
	switch {
	case p.TargetAgentID < 1:
		return fail(ErrBadRequest, "trade needs params.targetAgentId, an id from nearbyPlayers.")
	case min(p.OfferGold, p.RequestGold) < 0 || max(p.OfferGold, p.RequestGold) > MaxGold:
		return fail(ErrBadRequest, "offerGold and requestGold are whole numbers from 0 to %d.", MaxGold)
	case p.OfferGold == 0 && p.RequestGold == 0 && len(p.OfferItems) == 0 && len(p.RequestItems) == 0:
		return fail(ErrBadRequest, "trade needs one of offerItems, offerGold, requestItems and requestGold.")
	}
	return cmp.Or(checkStacks(p.OfferItems), checkStacks(p.RequestItems))
}

func checkStacks(stacks []Stack) error {
	if len(stacks) > MaxQuantity {
		return fail(ErrBadRequest, "A list of items has at most %d entries.", MaxQuantity)
	}
	for _, s := range stacks {
		if err := checkQuantity(s.Quantity); err != nil {
			return err
		}
	}
	return nil
}

func checkChat(_ string, action *Action) error {
	text := action.Params.Message
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' }
	switch {
	case strings.TrimSpace(text) == "":
		return fail(ErrBadRequest, "chat needs params.message.")
	case !utf8.ValidString(text) || strings.ContainsFunc(text, control):
		return fail(ErrBadRequest, "A chat message is UTF-8 text with no control characters.")
	}
	return nil
}
