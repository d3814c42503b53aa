package hollowstools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// handlers holds the tools' code, which is the same for every game.
type handlers struct {
	game      game
	agentOf   func(ctx context.Context, key string) (hollows.AgentID, error)
	enrol     func(ctx context.Context, name string) (realm.Account, error) // nil if no one may enter
	onOutcome func(outcome string)                                          // if set, is called when a move ends a fight
	takesKey  bool
	maxWait   time.Duration
}

// look returns the state of the agent that a call is for.
func (h *handlers) look(ctx context.Context, key string) (*snapshot, error) {
	id, err := h.agentOf(ctx, key)
	if err != nil {
		return nil, err
	}
	return h.game.snapshot(id)
}

type enterInput struct {
	Name string `json:"name"`
}

func (h *handlers) enter(ctx context.Context, in enterInput) (Reply, error) {
	account, err := h.enrol(ctx, strings.TrimSpace(in.Name))
	if err != nil {
		return refusalOf(err)
	}
	reply := Reply{OK: true, Key: account.Key, Message: `You enter The Hollows. Send this "key" with every call. It is not shown again.`}
	if seen, err := h.game.snapshot(account.Agent.ID); err == nil { // the key matters more than the view
		reply.View = ViewOf(&seen.Observation, seen.now)
	}
	return reply, nil
}

type observeInput struct {
	Key   string `json:"key"`
	Parts []Part `json:"parts"`
}

func (h *handlers) observe(ctx context.Context, in observeInput) (Reply, error) {
	seen, err := h.look(ctx, in.Key)
	if err != nil {
		return Reply{}, err
	}
	return Reply{OK: true, View: ViewOf(&seen.Observation, seen.now, in.Parts...)}, nil
}

type actInput struct {
	Key    string          `json:"key,omitempty"`
	Action string          `json:"action"`
	Target string          `json:"target,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
}

func (h *handlers) act(ctx context.Context, in actInput) (Reply, error) {
	before, err := h.look(ctx, in.Key)
	if err != nil {
		return Reply{}, err
	}
	action, err := in.action(&before.Observation)
	if err != nil {
		return Reply{}, fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	if before.cooldown > 0 && before.cooldown <= h.maxWait && !sameName(action.Name, hollows.ActionChat) {
		if _, err := h.game.Wait(ctx, before.Agent.ID, before.cooldown, nil); err != nil {
			return Reply{}, err
		}
	}
	return h.play(ctx, before, action)
}

// protocolAction reads the input as the protocol does.
func (in actInput) protocolAction() (hollows.Action, error) {
	if in.Params == nil {
		return hollows.Action{Name: hollows.ActionName(in.Action), Target: in.Target}, nil
	}
	in.Key = ""
	var action hollows.Action
	text, err := json.Marshal(in)
	if err == nil {
		err = json.Unmarshal(text, &action)
	}
	return action, err
}

// action is protocolAction, but also takes the name of a guild to join or of
// a player to trade with or challenge, where the protocol takes only an id.
func (in actInput) action(seen *hollows.Observation) (hollows.Action, error) {
	action, err := in.protocolAction()
	switch {
	case err != nil:
	case sameName(action.Name, hollows.ActionCombat):
		err = fmt.Errorf("play a round with %s", combatTool)
	case action.Target == "":
	case sameName(action.Name, hollows.ActionChat) && action.Params.Message == "":
		action.Target, action.Params.Message = "", action.Target
	case sameName(action.Name, hollows.ActionJoinGuild):
		action.Target, err = idOf(action.Target, mapSlice(seen.JoinableGuilds, func(g hollows.Guild) names.Entry {
			return names.Entry{ID: fmt.Sprint(g.ID), Name: g.Name}
		}))
	case (sameName(action.Name, hollows.ActionTrade) || sameName(action.Name, hollows.ActionChallenge)) && action.Params.TargetAgentID == 0:
		var id string
		id, err = idOf(action.Target, mapSlice(seen.Zone.NearbyPlayers, func(p hollows.NearbyPlayer) names.Entry {
			return names.Entry{ID: fmt.Sprint(p.ID), Name: p.Name}
		}))
		if action.Target = ""; err == nil {
			_, err = fmt.Sscan(id, &action.Params.TargetAgentID)
		}
	}
	return action, err
}

// idOf returns a number as it is, since the list may be cut short, and looks up anything else.
func idOf(given string, entries []names.Entry) (string, error) {
	if strings.Trim(given, "0123456789") == "" {
		return given, nil
	}
	id, err := names.Match(given, entries)
	if err != nil {
		err = fmt.Errorf("target: %w", err)
	}
	return id, err
}

func sameName(a, b hollows.ActionName) bool { return names.Fold(string(a)) == names.Fold(string(b)) }

type combatInput struct {
	Key   string `json:"key"`
	Round int    `json:"round"`
	combat.Move
}

func (h *handlers) combat(ctx context.Context, in combatInput) (Reply, error) {
	before, err := h.look(ctx, in.Key)
	if err != nil {
		return Reply{}, err
	}
	if !before.Combat.Active {
		reply := Reply{Code: hollows.ErrFightOver, Message: "You are not in a fight. Start one with hollows_act.", View: changesOf(before, before)}
		if before.Agent.IsDead {
			reply.Code, reply.Message = hollows.ErrDead, deadMessage
		}
		return reply, nil
	}
	// The round is named so that, if it times out meanwhile, the move is not spent on the next.
	round := cmp.Or(in.Round, before.Combat.Round)
	return h.play(ctx, before, hollows.Action{Name: hollows.ActionCombat, CombatID: before.Combat.CombatID, Round: round, Move: in.Move})
}

const deadMessage = "You are dead, and death is final."

// play carries out an action, and says what came of it.
func (h *handlers) play(ctx context.Context, before *snapshot, action hollows.Action) (Reply, error) {
	id := before.Agent.ID
	result, err := h.game.Act(ctx, id, action)
	var reply Reply
	if err == nil {
		reply = successOf(result)
	} else if reply, err = refusalOf(err); err != nil {
		return Reply{}, err
	}
	if h.onOutcome != nil && reply.Outcome != "" {
		h.onOutcome(reply.Outcome)
	}
	after, err := h.game.snapshot(id)
	if err != nil {
		reply.Message += " The new state cannot be shown now: call hollows_observe." // an error would invite a second try
		return reply, nil
	}
	reply.showChanges(before, after)
	if reply.Code == hollows.ErrUnknownAction && after.Combat.Active { // such as "flee" or "guard"
		reply.Code, reply.Message = hollows.ErrInCombat, inCombatMessage
	}
	if !reply.OK && len(reply.Missed) > 0 {
		reply.Message = strings.TrimPrefix(reply.Message, strings.Join(reply.Missed, " ")+" ")
	}
	if level := after.Agent.Level; level > before.Agent.Level {
		reply.Message += fmt.Sprintf(" You reach level %d.", level)
	}
	return reply, nil
}

// showChanges sets the view. It leaves out the ending of a duel that the message tells.
func (r *Reply) showChanges(before, after *snapshot) {
	r.View = changesOf(before, after)
	if r.Outcome != "" && after.Recap != nil && after.Recap.Answered {
		r.Missed = nil
	}
}

const waitingMessage = "Your opponent has not moved yet. Call hollows_wait for the round's result."

func successOf(result hollows.Result) Reply {
	report := result.Report()
	if result.Waiting() {
		report.Message = "Your move is chosen. " + waitingMessage
	}
	return Reply{OK: true, Message: report.Message, Outcome: report.Data.Status, Rewards: report.Data.Rewards, Result: report.Data.Result}
}

type waitInput struct {
	Key     string  `json:"key"`
	Seconds float64 `json:"seconds"`
}

func (h *handlers) wait(ctx context.Context, in waitInput) (Reply, error) {
	before, err := h.look(ctx, in.Key)
	if err != nil {
		return Reply{}, err
	}
	d := time.Duration(min(in.Seconds, h.maxWait.Seconds()) * float64(time.Second))
	needsAnswer := func(seen *hollows.Observation) bool {
		return seen.Agent.IsDead || mustMove(seen) || seen.Combat.Active != before.Combat.Active ||
			len(seen.Trades) != len(before.Trades) || !slices.Equal(seen.Challenges, before.Challenges)
	}
	played, err := h.game.Wait(ctx, before.Agent.ID, d, needsAnswer)
	if err != nil {
		return Reply{}, err
	}
	after, err := h.game.snapshot(before.Agent.ID)
	if err != nil {
		return Reply{}, err
	}
	if played != nil {
		reply := successOf(*played)
		reply.showChanges(before, after)
		return reply, nil
	}
	message := fmt.Sprintf("You wait %.0f s.", after.now.Sub(before.now).Seconds())
	switch {
	case after.Agent.IsDead:
		message = deadMessage
	case mustMove(&after.Observation):
		message += " The fight needs your move: call hollows_combat."
	case after.Combat.Active:
		message += " " + waitingMessage
	case in.Seconds > h.maxWait.Seconds() && !needsAnswer(&after.Observation):
		message += " That is the most for one call."
	}
	return Reply{OK: true, Message: message, View: changesOf(before, after)}, nil
}

func mustMove(seen *hollows.Observation) bool {
	return seen.Combat.Active && (seen.Combat.Duel == nil || !seen.Combat.Duel.Moved)
}
