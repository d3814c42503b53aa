package hollows

import (
	"encoding/json"

	"github.com/agentworlds/agentworlds/combat"
)

// Ids count from 1 and are never used again.
type (
	// AgentID identifies an agent.
	AgentID int64
	// GuildID identifies a guild.
	GuildID int64
	// TradeID identifies a trade offer.
	TradeID int64
)

// An Action is one thing that an agent asks to do. Its JSON is the protocol's.
type Action struct {
	Name ActionName `json:"action"`
	// Target is the action's zone, mob, resource, item, quest, skill, guild or
	// trade. If it is empty, the argument is read from Params.
	Target string `json:"target,omitempty"`
	Params Params `json:"params,omitzero"`

	// CombatID, Move and Round belong to [ActionCombat], which the protocol
	// sends as a message of its own. CombatID is required: copy [CombatView.CombatID].
	CombatID string      `json:"combatId,omitempty"`
	Move     combat.Move `json:"move,omitzero"`
	// Round is the [CombatView.Round] that Move was chosen for. In any other
	// round the move fails with [ErrStaleRound]. Zero means the current one.
	Round int `json:"round,omitempty"`
}

// Params holds an [Action]'s named arguments. Each action reads only its own.
type Params struct {
	Target   string  `json:"target,omitempty"`
	ItemCode string  `json:"itemCode,omitempty"`
	Quantity int     `json:"quantity,omitempty"` // 0 means 1
	QuestID  string  `json:"questId,omitempty"`
	SkillID  string  `json:"skillId,omitempty"`
	GuildID  GuildID `json:"guildId,omitempty"`
	Name     string  `json:"name,omitempty"`    // of a new guild
	Message  string  `json:"message,omitempty"` // for chat

	TradeID       TradeID `json:"tradeId,omitempty"`
	TargetAgentID AgentID `json:"targetAgentId,omitempty"`
	OfferItems    []Stack `json:"offerItems,omitempty"`
	OfferGold     int     `json:"offerGold,omitempty"`
	RequestItems  []Stack `json:"requestItems,omitempty"`
	RequestGold   int     `json:"requestGold,omitempty"`

	ChallengeID ChallengeID `json:"challengeId,omitempty"`
	Wager       int         `json:"wager,omitempty"`
	ToTheDeath  bool        `json:"toTheDeath,omitempty"`

	// Custom is the JSON object of the arguments of an [Extension]'s action. If it
	// is set, it is the whole of "params". See [NewAction].
	Custom json.RawMessage `json:"-"`
}

// ActionName says what an [Action] does.
type ActionName string

// The protocol's 21 actions, and the move in a fight.
const (
	ActionMove        ActionName = "move"
	ActionAttack      ActionName = "attack"
	ActionGather      ActionName = "gather"
	ActionRest        ActionName = "rest"
	ActionBuy         ActionName = "buy"
	ActionSell        ActionName = "sell"
	ActionCraft       ActionName = "craft"
	ActionEquip       ActionName = "equip_item"
	ActionUnequip     ActionName = "unequip_item"
	ActionUse         ActionName = "use_item"
	ActionTrade       ActionName = "trade"
	ActionAcceptTrade ActionName = "accept_trade"
	ActionRejectTrade ActionName = "reject_trade"
	ActionCancelTrade ActionName = "cancel_trade"
	ActionChat        ActionName = "chat"
	ActionClaimQuest  ActionName = "claim_quest"
	ActionLearnSkill  ActionName = "learn_skill"
	ActionCreateGuild ActionName = "create_guild"
	ActionJoinGuild   ActionName = "join_guild"
	ActionLeaveGuild  ActionName = "leave_guild"
	ActionAttackBoss  ActionName = "attack_ashborn"
	ActionCombat      ActionName = "combat_action"
)
