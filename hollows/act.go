package hollows

import (
	"fmt"
	"strings"
)

// Act carries out an agent's action at the current game time, with no cooldown.
// A failure is an [*Error], and changes nothing, not even the dice.
func (w *World) Act(id AgentID, action Action) (Result, error) {
	return w.Apply(Input{Kind: InputAct, Agent: id, Action: action})
}

func (w *World) act(id AgentID, action Action) (Result, error) {
	a, err := w.agent(id)
	if err != nil {
		return Result{}, err
	}
	if err := action.Check(); err != nil {
		return Result{}, err
	}
	result, err := w.dispatch(a, &action)
	if err != nil {
		return Result{}, a.Recap.explain(err)
	}
	result.data.Recap = a.Recap
	a.Recap, a.OfferWithdrawn = nil, false
	w.changed.agent(id)
	w.recapEvents(w.events, id)
	return result, nil
}

// dispatch runs a checked action. Each handler makes all its checks before it
// changes anything.
func (w *World) dispatch(a *agent, action *Action) (Result, error) {
	switch {
	case action.Name == ActionCombat:
		return w.combatAction(a, action)
	case a.Dead:
		return Result{}, errDead()
	case a.Fight != nil:
		return Result{}, fail(ErrInCombat, "You are in a fight. Send a combat_action with combatId %q.", a.Fight.ID)
	}
	target, p := w.targetOf(a, action), &action.Params
	switch action.Name {
	case ActionMove:
		return w.move(a, target)
	case ActionAttack:
		return w.attack(a, target)
	case ActionAttackBoss:
		return w.attackBoss(a)
	case ActionGather:
		return w.gather(a, target)
	case ActionRest:
		return w.rest(a)
	case ActionBuy:
		return w.buy(a, target, max(1, p.Quantity))
	case ActionSell:
		return w.sell(a, target, max(1, p.Quantity))
	case ActionCraft:
		return w.craft(a, target)
	case ActionEquip:
		return w.equip(a, target)
	case ActionUnequip:
		return w.unequip(a, target)
	case ActionUse:
		return w.use(a, target)
	case ActionTrade:
		return w.offer(a, p)
	case ActionAcceptTrade:
		return w.acceptOffer(a, TradeID(number(target)))
	case ActionRejectTrade:
		return w.rejectOffer(a, TradeID(number(target)))
	case ActionCancelTrade:
		return w.cancelOffer(a, TradeID(number(target)))
	case ActionChat:
		return w.say(a, p.Message)
	case ActionClaimQuest:
		return w.claimQuest(a, target)
	case ActionLearnSkill:
		return w.learnSkill(a, target)
	case ActionCreateGuild:
		return w.createGuild(a, target)
	case ActionJoinGuild:
		return w.joinGuild(a, GuildID(number(target)))
	case ActionLeaveGuild:
		return w.leaveGuild(a)
	default:
		return Result{}, errUnknownAction(action.Name)
	}
}

func errDead() error {
	return fail(ErrDead, "You are dead, and death is final. Enter again under a new name.")
}

func done(format string, args ...any) Result {
	return Result{message: fmt.Sprintf(format, args...)}
}

// options lists what a player could have named, for an error's message.
func options[T any](entries []T, name func(T) string) string {
	if len(entries) == 0 {
		return "none"
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = name(e)
	}
	return strings.Join(names, ", ")
}

func itself[S ~string](s S) string { return string(s) }

// misplaced returns the code for an id that cannot be used here.
func misplaced(exists bool) Code {
	if exists {
		return ErrNotHere
	}
	return ErrUnknownID
}
