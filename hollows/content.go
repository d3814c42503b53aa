package hollows

import "github.com/agentworlds/agentworlds/combat"

// Content is everything about a world that play does not change: its numbers,
// places, creatures and things. Entries refer to each other by id. Start from
// [DefaultContent] and edit the value or [Content.Amend] it, or read a whole
// one with [LoadContent]. Zero means zero throughout.
type Content struct {
	Rules     Rules        `json:"rules"`
	Combat    combat.Rules `json:"combat"` // its Consumables come from Items
	Zones     []Zone       `json:"zones"`
	Mobs      []Mob        `json:"mobs"`
	Items     []Item       `json:"items"`
	Recipes   []Recipe     `json:"recipes"`
	Skills    []Skill      `json:"skills"`
	Quests    []Quest      `json:"quests"`
	WorldBoss *WorldBoss   `json:"worldBoss"` // nil for none
}

// A Zone is a place. Mobs and quests name the zone that they belong to.
type Zone struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Danger    int        `json:"danger"`
	Links     []string   `json:"links"`              // zones one move away; each lists this one too
	Level     int        `json:"level,omitempty"`    // needed to enter
	GateBoss  string     `json:"gateBoss,omitempty"` // the mob that each agent beats once to enter
	PvP       bool       `json:"pvp,omitempty"`      // whether it allows duels
	Resources []Resource `json:"resources,omitempty"`
	Shop      []string   `json:"shop,omitempty"` // item codes, sold at their Price
}

// A Resource is an item that can be gathered, one unit at a time.
type Resource struct {
	Item    string   `json:"item"`
	Seconds int      `json:"seconds"`         // until the agent can gather again
	Tools   []string `json:"tools,omitempty"` // carrying any one will do
}

// A Mob is a kind of enemy. Each fight gets a fresh one.
type Mob struct {
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Zone      string         `json:"zone,omitempty"` // empty for a gate boss or the world boss
	Level     int            `json:"level"`          // the agent level that it is meant for
	HP        int            `json:"hp"`
	ATK       int            `json:"atk"`
	DEF       int            `json:"def"`
	SPD       int            `json:"spd"`
	Luck      *int           `json:"luck,omitempty"` // nil for Rules.EnemyLuck
	Element   combat.Element `json:"element,omitempty"`
	Archetype string         `json:"archetype"`
	XP        int            `json:"xp"`
	Gold      int            `json:"gold"`
	Drops     []Drop         `json:"drops,omitempty"`
	// Answer is how a player is meant to counter the mob's mechanic, as the When of
	// a [combat.Tactic]. It changes no rule: package career measures the mob by it.
	Answer []combat.When `json:"answer,omitempty"`
}

// A Drop is a chance of one item from a kill. Each is rolled on its own.
type Drop struct {
	Item    string `json:"item"`
	Percent int    `json:"percent"`
}

// WorldBoss is the one enemy whose HP all its attackers share. Its XP and gold
// are split by damage dealt, and its drops go to the agent who dealt most.
type WorldBoss struct {
	Mob            string `json:"mob"`
	Zone           string `json:"zone"`
	RespawnSeconds int    `json:"respawnSeconds"`
}

// A Skill costs one skill point and is kept for life.
type Skill struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Level       int      `json:"level,omitempty"`    // needed to learn it
	Requires    string   `json:"requires,omitempty"` // another skill
	Abilities   []string `json:"abilities,omitempty"`
	Statuses    []string `json:"statuses,omitempty"` // on the agent throughout every fight
	Bonus       Bonus    `json:"bonus,omitzero"`

	RestCutPercent       int `json:"restCutPercent,omitempty"`       // off the wait between rests
	CorruptionCutPercent int `json:"corruptionCutPercent,omitempty"` // off corruption gained
	VictoryHealPercent   int `json:"victoryHealPercent,omitempty"`   // of max HP, after a win
}

// A Quest is one step of a zone's quest chain. The chain is the zone's quests in the
// order listed, and only the first one not yet claimed makes progress.
type Quest struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Zone        string    `json:"zone"`
	Objective   Objective `json:"objective"`
	XP          int       `json:"xp"`
	Gold        int       `json:"gold"`
	SkillPoints int       `json:"skillPoints,omitempty"`
}

// An Objective is what a quest asks for, within its zone.
type Objective struct {
	Type   ObjectiveType `json:"type"`
	Target string        `json:"target,omitempty"` // a mob id or an item code
	Amount int           `json:"amount"`
}

// ObjectiveType says what an [Objective] counts.
type ObjectiveType string

// The objective types.
const (
	ObjectiveKill     ObjectiveType = "kill"      // of any mob if there is no target
	ObjectiveCollect  ObjectiveType = "collect"   // drops from kills
	ObjectiveGather   ObjectiveType = "gather"    // units gathered
	ObjectiveCraft    ObjectiveType = "craft"     // items crafted
	ObjectiveGateBoss ObjectiveType = "gate_boss" // met even if the win came first
)
