package hollowstools

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A Reply is the result of every tool but hollows_lookup.
type Reply struct {
	// OK is false if the game refused. Code is then the reason, and Message says what would work.
	OK           bool         `json:"ok"`
	Code         hollows.Code `json:"code,omitempty"`
	Message      string       `json:"message,omitempty"`
	RetrySeconds int          `json:"retrySeconds,omitempty"`

	Key     string           `json:"key,omitempty"`     // of a new agent
	Outcome string           `json:"outcome,omitempty"` // of a fight that ended: "victory", "defeat", "fled" or "draw"
	Rewards *hollows.Rewards `json:"rewards,omitempty"`
	Result  json.RawMessage  `json:"result,omitempty"` // of an extension's action
	View
}

// refusalOf returns the reply for a refusal by the game. Any other error stays one.
func refusalOf(err error) (Reply, error) {
	failure, ok := errors.AsType[*hollows.Error](err)
	if !ok {
		return Reply{}, err
	}
	switch failure.Code {
	case hollows.ErrBadRequest, hollows.ErrBadName:
		return Reply{}, fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	case hollows.ErrUnknownAgent, realm.ErrUnavailable, realm.ErrResultUnknown:
		return Reply{}, err
	}
	return Reply{Code: failure.Code, Message: inToolTerms(failure), RetrySeconds: wholeSeconds(failure.RetryAfter)}, nil
}

// toolTerms replaces what the rules say of the WebSocket protocol's observation.
var toolTerms = strings.NewReplacer(
	"you hold no consumable", "you hold nothing for use in a fight called",
	"the observation's availableActions", `the list "can"`,
	"the observation's craftable", `the list "can"`,
	"the observation's quests", `the list "quests"`,
	"the observation's challenges", `the list "challenges"`,
	"nearbyPlayers", `the list "players"`,
	"the observation", "this reply",
)

// legalMoves matches the list in the refusal of a move, which the reply's fight repeats.
var legalMoves = regexp.MustCompile(`; you can use basic_attack[^.]*`)

const inCombatMessage = "You are in a fight. Play its next round with hollows_combat, which can also flee or use an item."

func inToolTerms(failure *hollows.Error) string {
	if failure.Code == hollows.ErrInCombat {
		return inCombatMessage
	}
	return toolTerms.Replace(legalMoves.ReplaceAllString(failure.Message, ""))
}

// changesOf returns the view for a reply: the fight alone while there is one, and
// otherwise the agent, what it can do, and the parts that differ from before.
func changesOf(before, after *snapshot) View {
	seen := &after.Observation
	switch {
	case seen.Agent.IsDead:
		return ViewOf(seen, after.now, PartYou)
	case seen.Combat.Active:
		return ViewOf(seen, after.now, PartFight)
	}
	parts := []Part{PartYou}
	addIf := func(changed bool, part Part) {
		if changed {
			parts = append(parts, part)
		}
	}
	addIf(!slices.Equal(before.Quests, seen.Quests), PartQuests)
	if before.Combat.Active {
		return afterFight(ViewOf(seen, after.now, parts...), seen)
	}
	addIf(before.Zone.ID != seen.Zone.ID, PartZone)
	addIf(!slices.Equal(before.Inventory, seen.Inventory), PartInventory)
	addIf(!slices.Equal(before.Chat, seen.Chat), PartChat)
	addIf(!reflect.DeepEqual(before.Extensions, seen.Extensions), PartExtensions)
	view := ViewOf(seen, after.now, append(parts, PartCan)...)
	view.Chat = view.Chat[max(0, len(view.Chat)-defaultChat):]
	view.Trades, view.Challenges = tradesOf(seen), challengesOf(seen)
	return view
}

// afterFight cuts the view for a fight's last round down to the size of the others.
// It names targets only for the actions that a victory can bring.
func afterFight(view View, seen *hollows.Observation) View {
	view.You.Equipped, view.You.Skills = nil, nil
	view.Can = possibleActions(seen, false)
	for i, entry := range view.Can {
		if action, _, _ := strings.Cut(entry, ":"); action != string(hollows.ActionClaimQuest) {
			view.Can[i] = action
		}
	}
	for i := range view.Quests {
		view.Quests[i].Goal = ""
	}
	return view
}
