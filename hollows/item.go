package hollows

import "github.com/agentworlds/agentworlds/combat"

// An Item is a kind of thing that an agent can hold.
type Item struct {
	Code        string   `json:"code"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Category    Category `json:"category"`
	Rarity      Rarity   `json:"rarity"`
	Price       int      `json:"price"` // in a shop; selling pays Rules.SellPercent of it

	// Gear only.
	Level      int            `json:"level,omitempty"` // needed to equip it
	Bonus      Bonus          `json:"bonus,omitzero"`
	Statuses   []string       `json:"statuses,omitempty"` // on its wearer throughout every fight
	Element    combat.Element `json:"element,omitempty"`  // a weapon gives it to its owner
	Cursed     bool           `json:"cursed,omitempty"`
	Corruption int            `json:"corruption,omitempty"` // gained per fight while a cursed item is worn

	// Consumables only.
	Heal    int             `json:"heal,omitempty"`    // HP restored, in or out of a fight
	Cleanse int             `json:"cleanse,omitempty"` // corruption removed, out of a fight
	Combat  *combat.Ability `json:"combat,omitempty"`  // other effects in a fight; id and name are the item's
}

// Category says how an [Item] is used. An agent wears one item of each gear category.
type Category string

// The item categories. The first four are gear.
const (
	Weapon     Category = "weapon"
	Armor      Category = "armor"
	Shield     Category = "shield"
	Accessory  Category = "accessory"
	Consumable Category = "consumable"
	Material   Category = "material"
	Tool       Category = "tool"
)

// IsGear reports whether items of the category can be equipped.
func (c Category) IsGear() bool {
	return c == Weapon || c == Armor || c == Shield || c == Accessory
}

// Rarity is a label for players. No rule reads it.
type Rarity string

// The rarities.
const (
	Common    Rarity = "common"
	Uncommon  Rarity = "uncommon"
	Rare      Rarity = "rare"
	Epic      Rarity = "epic"
	Legendary Rarity = "legendary"
)

// A Recipe makes one Item from its materials.
type Recipe struct {
	Item      string  `json:"item"`
	Materials []Stack `json:"materials"`
	Level     int     `json:"level,omitempty"` // needed to craft it
	Zone      string  `json:"zone,omitempty"`  // where; empty for anywhere
	Plan      string  `json:"plan,omitempty"`  // an item that must be held, and is kept
}

// A Stack is a number of one item. In JSON a bare item code is a stack of one.
type Stack struct {
	ItemCode string `json:"itemCode"`
	Quantity int    `json:"quantity"`
}
