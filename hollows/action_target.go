package hollows

import (
	"cmp"
	"strconv"
)

// Normalise returns the same action with its main argument both in Target and
// in its named parameter, such as Params.ItemCode. Clients may put it in either,
// or in Params.Target, and [World.Resolve] also fills in what they left out.
func (a Action) Normalise() Action {
	a.Target, a.Params.Target = a.target(), ""
	text, id := a.namedParam()
	if text != nil {
		*text = a.Target
	}
	if id != nil {
		if *id = number(a.Target); *id != 0 {
			a.Target = idText(*id) // "+07" is 7
		}
	}
	return a
}

// target returns the action's main argument, from wherever the client put it.
func (a *Action) target() string {
	var named string
	if text, id := a.namedParam(); text != nil {
		named = *text
	} else if id != nil {
		named = idText(*id)
	}
	return cmp.Or(a.Target, a.Params.Target, named)
}

// namedParam returns the parameter, if any, that can hold the main argument.
func (a *Action) namedParam() (text *string, id *int64) {
	switch p := &a.Params; a.Name {
	case ActionClaimQuest:
		text = &p.QuestID
	case ActionLearnSkill:
		text = &p.SkillID
	case ActionCreateGuild:
		text = &p.Name
	case ActionGather, ActionBuy, ActionSell, ActionCraft, ActionEquip, ActionUnequip, ActionUse:
		text = &p.ItemCode
	case ActionJoinGuild:
		id = (*int64)(&p.GuildID)
	case ActionAcceptTrade, ActionRejectTrade, ActionCancelTrade:
		id = (*int64)(&p.TradeID)
	}
	return text, id
}

func idText(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

// number returns the id that text holds, or 0.
func number(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return id
}
