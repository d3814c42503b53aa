package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestActionsOnTheInventory(t *testing.T) {
	tests := []struct {
		command       string
		before, after bag
		gold, hp      int // from 100 and 50
		says          string
	}{
		{"buy potion", nil, bag{"potion": 1}, 90, 50, "You buy 1 Potion for 10 gold."},
		{`buy {"itemCode":"potion","quantity":10}`, bag{"potion": 1}, bag{"potion": 11}, 0, 50, "You buy 10 Potion for 100 gold."},
		{"sell sword", bag{"sword": 2}, bag{"sword": 1}, 110, 50, "You sell 1 Sword for 10 gold."},
		{`sell {"itemCode":"pelt","quantity":3}`, bag{"pelt": 3}, bag{}, 106, 50, "You sell 3 Pelt for 6 gold."},
		{"gather ore", bag{"pick": 1}, bag{"pick": 1, "ore": 1}, 100, 50, "You gather 1 Ore."},
		{"gather", bag{"pick": 1}, bag{"pick": 1, "ore": 1}, 100, 50, "You gather 1 Ore."},
		{"gather", nil, bag{"herb": 1}, 100, 50, "You gather 1 Herb."},
		{"craft potion", bag{"herb": 3}, bag{"herb": 1, "potion": 1}, 100, 50, "You craft 1 Potion."},
		{"craft dart", bag{"herb": 1, "ore": 1, "pick": 1}, bag{"dart": 1, "pick": 1}, 100, 50, "You craft 1 Dart."},
		{"use_item potion", bag{"potion": 2}, bag{"potion": 1}, 100, 80, "You use Potion, and recover 30 HP."},
		{"rest", nil, bag{}, 100, 75, "You rest, and recover 25 HP."},
	}
	for _, tt := range tests {
		t.Run(tt.command, func(t *testing.T) {
			g := newGame(t)
			g.set(ann, `{"gold":100,"hp":50}`)
			g.stock(ann, tt.before)
			assert.Equal(t, tt.says, g.do(ann, tt.command).Report().Message)
			assert.Equal(t, tt.after, g.bag(ann))
			assert.Equal(t, tt.gold, g.agent(ann).Gold)
			assert.Equal(t, tt.hp, g.agent(ann).HP)
		})
	}
}

func TestHealingStopsAtMaxHP(t *testing.T) {
	for _, text := range []string{"rest", "use_item potion"} {
		g := newGame(t)
		g.set(ann, `{"hp":99,"items":["potion"]}`)
		assert.Contains(t, g.do(ann, text).Report().Message, "recover 1 HP")
		assert.Equal(t, 100, g.agent(ann).HP)
	}
}

func TestCraftableListsWhatCanBeMadeHereAndNow(t *testing.T) {
	g := newGame(t)
	g.stock(ann, bag{"herb": 2, "ore": 1, "sword": 1})
	g.set(ann, `{"level":2}`)
	assert.Equal(t, []string{"potion"}, g.see(ann).Craftable)
	g.do(ann, "move cave")
	assert.Equal(t, []string{"potion", "torch"}, g.see(ann).Craftable)
	g.do(ann, "equip_item sword", "craft potion")
	assert.Empty(t, g.see(ann).Craftable)
}

func TestOneItemOfEachCategoryIsWorn(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"level":2,"items":["coat","sword","torch"]}`)
	g.do(ann, "equip_item sword", "equip_item coat")
	assert.Equal(t, hollows.EquipBonuses{ATK: 5, DEF: 2, HP: 20}, g.agent(ann).EquipBonuses)
	assert.Equal(t, 12, g.agent(ann).ATK, "base ATK leaves gear out")

	g.do(ann, "equip_item torch")
	assert.Equal(t, hollows.EquipBonuses{DEF: 2, HP: 20}, g.agent(ann).EquipBonuses)
	held := g.see(ann).Inventory
	assert.Equal(t, []bool{true, false, true}, []bool{held[0].Equipped, held[1].Equipped, held[2].Equipped})
}

func TestADoubledWeaponIsWornOnce(t *testing.T) {
	g := newGame(t)
	g.stock(ann, bag{"sword": 2})
	g.do(ann, "equip_item sword", "unequip_item sword")
	assert.Zero(t, g.agent(ann).EquipBonuses)
	g.do(ann, "equip_item sword", "sell sword")
	assert.Equal(t, 5, g.agent(ann).EquipBonuses.ATK)
}

func TestGearRaisesMaxHPButNeverHeals(t *testing.T) {
	g := newGame(t)
	g.stock(ann, bag{"coat": 1})
	g.do(ann, "equip_item coat", "unequip_item coat", "equip_item coat", "move cave")
	for range 3 {
		g.fight(ann, "attack bat") // dies before it can bite
	}
	assert.Equal(t, 100, g.agent(ann).HP)
	g.do(ann, "rest")
	assert.Equal(t, 120, g.agent(ann).HP)
	g.do(ann, "unequip_item coat")
	assert.Equal(t, 100, g.agent(ann).HP)
}
