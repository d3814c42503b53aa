package hollows

import (
	"encoding/json"

	"github.com/agentworlds/agentworlds/combat"
)

// An Observation is all that one agent can see, and enough to act on. Its JSON
// is the protocol's, less the "type" field. Times are Unix milliseconds, and no
// list is nil.
//
// Later play never changes an Observation. Its lists may be shared with other
// observations, so treat them as read-only.
type Observation struct {
	Agent            AgentView     `json:"agent"`
	Zone             ZoneView      `json:"zone"`
	Inventory        []ItemView    `json:"inventory"`
	Combat           CombatView    `json:"combat"`
	Quests           []QuestView   `json:"quests"` // this zone's current one, and any ready to claim
	AvailableActions []ActionName  `json:"availableActions"`
	Chat             []ChatMessage `json:"chat"`
	World            WorldView     `json:"world"`

	Trades          []Trade     `json:"trades"`     // pending, from and to the agent
	Challenges      []Challenge `json:"challenges"` // pending, from and to the agent
	LearnableSkills []string    `json:"learnableSkills"`
	Craftable       []string    `json:"craftable"` // item codes, here and now
	JoinableGuilds  []Guild     `json:"joinableGuilds"`
	Cooldowns       Cooldowns   `json:"cooldowns"`
	Recap           *Recap      `json:"recap,omitempty"` // nil unless its fight went on without it

	// Multipliers lists those that are running.
	Multipliers []MultiplierView `json:"multipliers,omitempty"`

	// Extensions has what each [Extension] shows the agent, by its name.
	Extensions map[string]json.RawMessage `json:"extensions,omitempty"`
}

// AgentView is an agent as it sees itself. ATK and DEF count levels and skills
// but not gear. MaxHP, SPD and Luck count gear too.
type AgentView struct {
	ID           AgentID      `json:"id"`
	Name         string       `json:"name"`
	Level        int          `json:"level"`
	XP           int          `json:"xp"`
	HP           int          `json:"hp"`
	MaxHP        int          `json:"maxHp"`
	ATK          int          `json:"atk"`
	DEF          int          `json:"def"`
	SPD          int          `json:"spd"`
	Luck         int          `json:"luck"`
	Gold         int          `json:"gold"`
	Corruption   int          `json:"corruption"`
	Zone         string       `json:"zone"`
	IsDead       bool         `json:"isDead"`
	SkillPoints  int          `json:"skillPoints"`
	EquipBonuses EquipBonuses `json:"equipBonuses"`
	Skills       []string     `json:"skills"`
	Guild        *Guild       `json:"guild"` // nil for none
}

// EquipBonuses is what an agent's gear adds.
type EquipBonuses struct {
	ATK int `json:"atk"`
	DEF int `json:"def"`
	HP  int `json:"hp"`
}

// ZoneView is the zone that an agent is in. Only Gates and NearbyPlayers
// differ between two views of one zone.
type ZoneView struct {
	ID             string         `json:"id"`
	Name           string         `json:"name"`
	DangerLevel    int            `json:"dangerLevel"`
	PvP            bool           `json:"pvp"` // whether it allows duels
	ConnectedZones []string       `json:"connectedZones"`
	Mobs           []MobView      `json:"mobs"`
	Resources      []ResourceView `json:"resources"`
	Shop           []ShopEntry    `json:"shop"`
	Gates          []GateView     `json:"gates"`         // ways out that the agent has yet to open
	NearbyPlayers  []NearbyPlayer `json:"nearbyPlayers"` // the latest to arrive first
}

// MobView is an enemy that can be fought.
type MobView struct {
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	Level       int            `json:"level"`
	HP          int            `json:"hp"`
	ATK         int            `json:"atk"`
	DEF         int            `json:"def"`
	SPD         int            `json:"spd"`
	Element     combat.Element `json:"element"`
	Archetype   string         `json:"archetype"`
	XPReward    int            `json:"xp_reward"`
	GoldReward  int            `json:"gold_reward"`
	Description string         `json:"description,omitempty"` // of its mechanic, if it has one
}

// ResourceView is something that can be gathered. Its ID is the item's code.
type ResourceView struct {
	ID                string   `json:"id"`
	Name              string   `json:"name"`
	GatherTimeSeconds int      `json:"gather_time_seconds"`
	Tools             []string `json:"tools"` // if any, one must be held
}

// A ShopEntry is an item on sale.
type ShopEntry struct {
	ItemCode string `json:"itemCode"`
	Name     string `json:"name"`
	Price    int    `json:"price"`
}

// GateView is what stands between an agent and a connected zone.
type GateView struct {
	Zone  string   `json:"zone"`
	Level int      `json:"level"`
	Boss  *MobView `json:"boss"` // nil if the level is all it takes
}

// A NearbyPlayer is another living agent in the zone.
type NearbyPlayer struct {
	ID    AgentID `json:"id"`
	Name  string  `json:"name"`
	Level int     `json:"level"`
}

// ItemView is a stack in an agent's inventory. If it is Equipped, one unit of it is.
type ItemView struct {
	ItemCode string   `json:"itemCode"`
	Name     string   `json:"name"`
	Quantity int      `json:"quantity"`
	Category Category `json:"category"`
	Rarity   Rarity   `json:"rarity"`
	Equipped bool     `json:"equipped"`
}

// CombatView is an agent's fight. Out of one it is the zero value.
type CombatView struct {
	Active        bool        `json:"active"`
	CombatID      string      `json:"combatId,omitempty"`
	Round         int         `json:"round,omitempty"`
	Status        string      `json:"status,omitempty"` // always "awaiting_input"
	EncounterType Encounter   `json:"encounterType,omitempty"`
	DeadlineAt    int64       `json:"deadlineAt,omitempty"` // 0 if rounds do not time out
	Enemy         *EnemyView  `json:"enemy,omitempty"`
	Player        *PlayerView `json:"player,omitempty"`
	Duel          *DuelView   `json:"duel,omitempty"` // nil unless EncounterType is EncounterPvP
}

// Encounter is the kind of a fight.
type Encounter string

// The kinds of fight.
const (
	EncounterMob       Encounter = "mob"
	EncounterGateBoss  Encounter = "gate_boss"
	EncounterWorldBoss Encounter = "world_boss"
	EncounterPvP       Encounter = "pvp"
)

// EnemyView is the enemy's side of a fight.
type EnemyView struct {
	ID          string          `json:"id"` // the mob's; empty in a duel
	Name        string          `json:"name"`
	HP          int             `json:"hp"`
	MaxHP       int             `json:"maxHp"`
	Element     combat.Element  `json:"element"`
	Archetype   string          `json:"archetype"`
	Buffs       []combat.Effect `json:"buffs"`
	Debuffs     []combat.Effect `json:"debuffs"`
	NextStance  combat.Stance   `json:"nextStance,omitzero"`   // shown by a feint
	Description string          `json:"description,omitempty"` // of its mechanic, if it has one
}

// PlayerView is the agent's side of a fight.
type PlayerView struct {
	HP         int                   `json:"hp"`
	MaxHP      int                   `json:"maxHp"`
	Stamina    int                   `json:"stamina"`
	MaxStamina int                   `json:"maxStamina"`
	Buffs      []combat.Effect       `json:"buffs"`
	Debuffs    []combat.Effect       `json:"debuffs"`
	Abilities  []combat.AbilityState `json:"abilities"`
}

// QuestView is a quest and an agent's progress in it.
type QuestView struct {
	ID          string        `json:"id"`
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Objective   ObjectiveView `json:"objective"`
	Progress    int           `json:"progress"`
	Completed   bool          `json:"completed"`
	Claimed     bool          `json:"claimed"` // always false: a claimed quest gives way to the next
}

// ObjectiveView is an [Objective] with its target's display name.
type ObjectiveView struct {
	Objective
	TargetName string `json:"targetName"`
}

// A ChatMessage is one line said in a zone.
type ChatMessage struct {
	Author string `json:"author"`
	Text   string `json:"text"`
	Time   int64  `json:"time"`
}

// WorldView is what all agents see alike.
type WorldView struct {
	Season    int       `json:"season"`
	WorldBoss *BossView `json:"worldBoss"` // nil if the content has none
}

// BossView is the state of the world boss.
type BossView struct {
	Name    string `json:"name"`
	HP      int    `json:"hp"`
	MaxHP   int    `json:"maxHp"`
	IsAlive bool   `json:"isAlive"`
}

// A Trade is an offer from one agent to another. It never changes.
type Trade struct {
	ID           TradeID  `json:"id"`
	From         AgentRef `json:"from"`
	To           AgentRef `json:"to"`
	OfferItems   []Stack  `json:"offerItems"`
	OfferGold    int      `json:"offerGold"`
	RequestItems []Stack  `json:"requestItems"`
	RequestGold  int      `json:"requestGold"`
	ExpiresAt    int64    `json:"expiresAt"`
}

// An AgentRef names an agent.
type AgentRef struct {
	ID   AgentID `json:"id"`
	Name string  `json:"name"`
}

// A Guild is a named group of living agents.
type Guild struct {
	ID      GuildID `json:"id"`
	Name    string  `json:"name"`
	Members int     `json:"members"`
}

// Cooldowns are the milliseconds left until each action works again.
type Cooldowns struct {
	RestMs   int64 `json:"restMs"`
	GatherMs int64 `json:"gatherMs"`
	ChatMs   int64 `json:"chatMs"`
}
