package hollows

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Check returns the error, if any, that every world would give the action: an
// unknown name, or an argument that is missing or out of range.
func (a Action) Check() error {
	switch a.Name {
	case ActionAttack, ActionGather, ActionRest, ActionLeaveGuild, ActionAttackBoss:
		return nil
	case ActionMove:
		return a.needsTarget("target, a zone id")
	case ActionClaimQuest:
		return a.needsTarget("target, a quest id")
	case ActionLearnSkill:
		return a.needsTarget("target, a skill id")
	case ActionCraft, ActionEquip, ActionUnequip, ActionUse:
		return a.needsTarget("params.itemCode")
	case ActionBuy, ActionSell:
		return cmp.Or(a.needsTarget("params.itemCode"), checkQuantity(cmp.Or(a.Params.Quantity, 1)))
	case ActionCreateGuild:
		return cmp.Or(a.needsTarget("params.name"), CheckName(a.target()))
	case ActionJoinGuild:
		return cmp.Or(a.needsTarget("target, a guild id"), a.checkID())
	case ActionAcceptTrade, ActionRejectTrade, ActionCancelTrade:
		return a.checkID()
	case ActionTrade:
		return a.Params.checkTrade()
	case ActionChat:
		return checkChat(a.Params.Message)
	case ActionCombat:
		if a.CombatID == "" {
			return fail(ErrBadRequest, "combat_action needs combatId, from the observation's combat.")
		}
		if a.Round < 0 {
			return fail(ErrBadRequest, "round is a whole number from 1. Copy it from the observation's combat.")
		}
		return nil
	default:
		return errUnknownAction(a.Name)
	}
}

func errUnknownAction(name ActionName) error {
	return fail(ErrUnknownAction, "There is no action %.40q. Choose from the observation's availableActions.", name)
}

func (a *Action) needsTarget(what string) error {
	if a.target() == "" {
		return fail(ErrBadRequest, "%s needs %s.", a.Name, what)
	}
	return nil
}

func (a *Action) checkID() error {
	if text := a.target(); text != "" && number(text) < 1 {
		return fail(ErrBadRequest, "%s takes an id, which is a whole number from 1, not %.40q.", a.Name, text)
	}
	return nil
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

func (p *Params) checkTrade() error {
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

func checkChat(text string) error {
	control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' }
	switch {
	case strings.TrimSpace(text) == "":
		return fail(ErrBadRequest, "chat needs params.message.")
	case !utf8.ValidString(text) || strings.ContainsFunc(text, control):
		return fail(ErrBadRequest, "A chat message is UTF-8 text with no control characters.")
	}
	return nil
}
