package hollows

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

func TestValidateNamesThePlace(t *testing.T) {
	for _, tc := range []struct{ amendment, want string }{
		{`"rules": {"startZone": "attic"}`, `rules.startZone: "attic" is not in zones`},
		{`"rules": {"abilities": ["heal", "heal"]}`, `rules.abilities: "heal" is given twice`},
		{`"rules": {"start": {"hp": 0}}`, `rules.start.hp: is 0; want 1 to`},
		{`"rules": {"tradeSeconds": 0}`, `rules.tradeSeconds: is 0`},
		{`"rules": {"sellPercent": 101}`, `rules.sellPercent: is 101; want 0 to 100`},
		{`"rules": {"xpGrowth": 1000000}`, `rules.maxLevel: level 80 needs 6320003950 XP`},
		{`"rules": {"perLevel": {"atk": 11000}}`, `at level 80, with every skill and the best gear, atk would be`},
		{`"combat": {"stamina": {"base": 999999}}`, `stamina would be 1000015`},
		{`"combat": {"crit": {"luckDivisor": 0}}`, `combat: crit.luckDivisor: 0 is outside`},
		{`"combat": {"consumables": [{"id": "tea"}]}`, `combat.consumables: must be empty`},

		{`"zones": [{"id": "the gate", "name": "X"}]`, `zones[8]: the id is "the gate"`},
		{`"zones": [{"id": "attic"}]`, `zones[attic].name: want 1 to 100`},
		{`"zones": [{"id": "attic", "name": "Attic", "links": ["the_gate"]}]`, `zones[attic].links: the link is one-way; add "attic" to zones[the_gate].links`},
		{`"zones": [{"id": "attic", "name": "Attic", "links": ["attic", "roof"]}]`, "\"roof\" is not in zones\nzones[attic].links: a zone cannot link to itself"},
		{`"zones": [{"id": "the_web", "level": 81}]`, `zones[the_web].level: is 81; want 0 to 80`},
		{`"zones": [{"id": "the_web", "gateBoss": "gate_rat"}]`, `zones[the_web].gateBoss: "gate_rat" is an ordinary mob`},
		{`"zones": [{"id": "the_web", "shop": ["tea"]}]`, `zones[the_web].shop: "tea" is not in items`},
		{`"zones": [{"id": "the_web", "resources": [{"item": "gems", "tools": ["spoon"]}]}]`, `zones[the_web].resources[0].tools: "spoon" is not in items`},

		{`"mobs": [{"id": "wight", "zone": "attic"}]`, `mobs[wight].zone: "attic" is not in zones`},
		{`"mobs": [{"id": "wight", "archetype": "bard"}]`, `mobs[wight].archetype: "bard" is not in combat.archetypes`},
		{`"mobs": [{"id": "wight", "element": "mud"}]`, `mobs[wight].element: "mud" is not in combat.elements`},
		{`"mobs": [{"id": "wight", "name": "a\nb"}]`, `mobs[wight].name: want 1 to 100 characters, with no control`},
		{`"mobs": [{"id": "wight", "luck": -1}]`, `mobs[wight].luck: is -1`},
		{`"mobs": [{"id": "wight", "drops": [{"item": "tea", "percent": 5}]}]`, `mobs[wight].drops[0].item: "tea" is not in items`},
		{`"worldBoss": {"respawnSeconds": 0}`, `worldBoss.respawnSeconds: is 0`},
		{`"worldBoss": {"mob": "wight"}`, `worldBoss.mob: "wight" is an ordinary mob`},

		{`"items": [{"code": "gems", "category": "hat"}]`, `items[gems].category: is "hat"`},
		{`"items": [{"code": "gems", "rarity": "cursed"}]`, `items[gems].rarity: is "cursed"`},
		{`"items": [{"code": "gems", "bonus": {"atk": 1}}]`, `items[gems]: only gear has`},
		{`"items": [{"code": "gems", "heal": 1}]`, `items[gems]: only a consumable has`},
		{`"items": [{"code": "bandage", "heal": 0}]`, `items[bandage]: a consumable must do something`},
		{`"items": [{"code": "bandage", "combat": {"healShare": 2}}]`, `consumables[bandage].healShare: 2 is outside`},
		{`"items": [{"code": "iron_plate", "element": "ice"}]`, `items[iron_plate].element: only a weapon`},
		{`"items": [{"code": "iron_plate", "corruption": 1}]`, `items[iron_plate].corruption: only a cursed item`},
		{`"items": [{"code": "iron_plate", "bonus": {"blockPercent": 90}}]`, `blockPercent would be 111`},

		{`"recipes": [{"item": "gems"}]`, `recipes[gems].materials: has 0`},
		{`"recipes": [{"item": "gems", "materials": [{"itemCode": "gems", "quantity": 1}]}]`, `recipes[gems].materials: an item cannot be made from itself`},
		{`"recipes": [{"item": "bandage", "plan": "tea"}]`, `recipes[bandage].plan: "tea" is not in items`},

		{`"skills": [{"id": "iron_skin", "abilities": ["fly"]}]`, `skills[iron_skin].abilities: "fly" is not in combat.abilities`},
		{`"skills": [{"id": "heavy_strike", "requires": "titans_grip"}]`, `skills[heavy_strike].requires: leads back to "heavy_strike"`},

		{`"quests": [{"id": "gate_1", "objective": {"type": "dance"}}]`, `quests[gate_1].objective.type: is "dance"`},
		{`"quests": [{"id": "gate_1", "zone": "the_web"}]`, `quests[gate_1].objective.target: the_web has no mob "gate_rat"`},
		{`"quests": [{"id": "gate_3", "objective": {"target": "gems"}}]`, `the_gate has no mob that drops "gems"`},
		{`"quests": [{"id": "gate_4", "objective": {"target": "gems"}}]`, `the_gate has no resource "gems"`},
		{`"quests": [{"id": "gate_5", "objective": {"target": "runic_plate"}}]`, `the_gate allows no recipe for "runic_plate"`},
		{`"quests": [{"id": "tomb_6", "objective": {"target": "troll_warden"}}]`, `tomb_halls links to no zone whose gate boss is "troll_warden"`},
		{`"quests": [{"id": "tomb_6", "objective": {"amount": 2}}]`, `quests[tomb_6].objective.amount: is 2`},
	} {
		c := DefaultContent()
		err := c.Amend(strings.NewReader("{" + tc.amendment + "}"))
		require.ErrorIs(t, err, ErrBadContent, tc.amendment)
		require.ErrorContains(t, err, tc.want)
		assert.Equal(t, DefaultContent(), c, "a refused amendment changes nothing")
	}
}

func TestValidateRefusesEndlessGold(t *testing.T) {
	// Herbs at 5 and small potions at 10 make a greater potion for 25.
	const herbShop = `"zones": [{"id": "black_pit", "shop": ["herbs"]}], "rules": {"sellPercent": 100}`
	amend := func(potionPrice int) error {
		c := DefaultContent()
		return c.Amend(strings.NewReader(fmt.Sprintf(`{%s, "items": [
			{"code": "health_potion", "price": 10}, {"code": "greater_health_potion", "price": %d}]}`, herbShop, potionPrice)))
	}
	require.NoError(t, amend(25), "breaking even is allowed")
	assert.ErrorContains(t, amend(26),
		"recipes[greater_health_potion]: makes endless gold: its materials can be bought for 25, and it sells for 26")
}

func TestValidateFollowsChainsOfRecipes(t *testing.T) {
	// Neither gems nor the ring is in a shop, and gems sell for less than they cost to make.
	c := DefaultContent()
	err := c.Amend(strings.NewReader(`{"recipes": [
		{"item": "ring_of_luck", "materials": [{"itemCode": "gems", "quantity": 2}]},
		{"item": "gems", "materials": [{"itemCode": "bandage", "quantity": 3}]}]}`))
	assert.EqualError(t, err,
		"hollows: bad content: recipes[ring_of_luck]: makes endless gold: its materials can be bought for 30, and it sells for 40")
}

func TestValidateKeepsAgentsWithinTheLimitsOfCombat(t *testing.T) {
	c := DefaultContent()
	for i := range combat.MaxAbilities {
		id := fmt.Sprint("trick_", i)
		c.Combat.Abilities = append(c.Combat.Abilities, combat.Ability{ID: id})
		c.Skills[0].Abilities = append(c.Skills[0].Abilities, id)
	}
	require.ErrorContains(t, c.Validate(), "abilities would be 40")

	c = DefaultContent()
	for i := range combat.MaxItems {
		c.Items = append(c.Items, Item{Code: fmt.Sprint("tea_", i), Name: "Tea", Category: Consumable, Rarity: Common, Heal: 1})
	}
	assert.ErrorContains(t, c.Validate(), "can be used in a fight; the limit is 24")
}

func TestValidateListsTheFirstFaults(t *testing.T) {
	c := DefaultContent()
	c.Mobs = append(c.Mobs, c.Mobs[:25]...)
	err := c.Validate()
	require.ErrorContains(t, err, "mobs[gate_rat]: given twice")
	require.ErrorContains(t, err, "\nand 5 more")
	assert.ErrorIs(t, new(Content).Validate(), ErrBadContent)
}

// This walks the type, so that it fails when a new number is given no range.
func TestValidateBoundsEveryNumber(t *testing.T) {
	c := DefaultContent()
	var walk func(path string, v reflect.Value)
	walk = func(path string, v reflect.Value) {
		switch kind := v.Kind(); {
		case kind == reflect.Struct:
			for field, value := range v.Fields() {
				walk(path+"."+field.Name, value)
			}
		case kind == reflect.Pointer && !v.IsNil():
			walk(path, v.Elem())
		case kind == reflect.Slice && v.Len() > 0:
			walk(path, v.Index(0))
		case kind == reflect.Int:
			old := v.Int()
			least := int64(-1)
			if strings.Contains(path, "Items.Bonus") {
				least = -combat.MaxStat - 1 // gear may have a drawback
			}
			for _, bad := range []int64{least, math.MaxInt32} {
				v.SetInt(bad)
				assert.ErrorIs(t, c.Validate(), ErrBadContent, "%s = %d", path, bad)
			}
			v.SetInt(old)
		}
	}
	walk("Content", reflect.ValueOf(&c).Elem())
	assert.NoError(t, c.Validate())
}
