package hollows

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

func TestDefaultContentKeepsToTheProtocol(t *testing.T) {
	c := DefaultContent()
	require.NoError(t, c.Validate())
	assert.Equal(t, Stats{HP: 50, ATK: 8, DEF: 5, SPD: 5, Luck: 3}, c.Rules.Start)

	rat := c.Mobs[0]
	rat.Drops = nil
	assert.Equal(t, Mob{
		ID: "gate_rat", Name: "Gate Rat", Zone: "the_gate", Level: 1,
		HP: 20, ATK: 4, DEF: 1, SPD: 3, Archetype: "brute", XP: 10, Gold: 3,
	}, rat)

	var zones []string
	for _, z := range c.Zones {
		zones = append(zones, fmt.Sprint(z.Name, " ", z.Danger))
	}
	assert.Equal(t, []string{
		"The Gate 1", "Tomb Halls 3", "The Mines 4", "The Web 5",
		"Forge of Ruin 6", "Bone Throne 8", "Abyss Bridge 9", "The Black Pit 10",
	}, zones)

	unlocks := map[string]string{}
	for _, s := range c.Skills {
		if len(s.Abilities) > 0 {
			unlocks[s.ID] = strings.Join(s.Abilities, " ")
			assert.Empty(t, s.Requires, s.ID)
		}
	}
	assert.Subset(t, unlocks, map[string]string{
		"poison_blade": "venom_slash", "berserker_rage": "battle_cry", "healing_light": "heal", "shadow_meld": "riposte",
		"arcane_knowledge": "arcane_bolt elemental_burst", "iron_skin": "fortify", "silent_step": "feint",
	})

	seed := combat.DefaultRules()
	assert.Equal(t, seed.Abilities, c.Combat.Abilities[:len(seed.Abilities)])
	assert.Equal(t, seed.Archetypes, c.Combat.Archetypes[:len(seed.Archetypes)])
	for _, a := range c.Combat.Archetypes[len(seed.Archetypes):] {
		assert.Contains(t, []string{"brute", "guardian", "assassin", "caster", "boss"}, a.Kind, a.ID)
		assert.NotEmpty(t, a.Description, a.ID)
	}
	for _, a := range c.Combat.Abilities {
		if a.Multiplier > 0 {
			assert.Contains(t, a.Description, fmt.Sprintf("%.1fx ATK", a.Multiplier))
		}
	}
}

// reachable holds the ids of the zones, mobs and items that an agent can get to.
type reachable struct{ zones, mobs, items map[string]bool }

func reachableIn(c *Content) reachable {
	r := reachable{map[string]bool{c.Rules.StartZone: true}, map[string]bool{}, map[string]bool{}}
	for before := 0; before < len(r.zones)+len(r.mobs)+len(r.items); {
		before = len(r.zones) + len(r.mobs) + len(r.items)
		for i := range c.Zones {
			r.visit(c, &c.Zones[i])
		}
		for _, recipe := range c.Recipes {
			if r.canCraft(recipe) {
				r.items[recipe.Item] = true
			}
		}
	}
	return r
}

func (r reachable) visit(c *Content, z *Zone) {
	if !r.zones[z.ID] {
		return
	}
	for _, id := range z.Links {
		r.zones[id] = true
	}
	for _, code := range z.Shop {
		r.items[code] = true
	}
	for _, resource := range z.Resources {
		if r.canGather(resource) {
			r.items[resource.Item] = true
		}
	}
	for _, m := range c.Mobs {
		if m.Zone == z.ID || m.ID == z.GateBoss || m.ID == c.WorldBoss.Mob && z.ID == c.WorldBoss.Zone {
			r.mobs[m.ID] = true
			for _, drop := range m.Drops {
				r.items[drop.Item] = r.items[drop.Item] || drop.Percent > 0
			}
		}
	}
}

func (r reachable) canGather(resource Resource) bool {
	return len(resource.Tools) == 0 || slices.ContainsFunc(resource.Tools, func(tool string) bool { return r.items[tool] })
}

func (r reachable) canCraft(recipe Recipe) bool {
	return (recipe.Zone == "" || r.zones[recipe.Zone]) && (recipe.Plan == "" || r.items[recipe.Plan]) &&
		!slices.ContainsFunc(recipe.Materials, func(m Stack) bool { return !r.items[m.ItemCode] })
}

// Validate has already shown that each quest can be done in its zone, and that
// no level is out of reach.
func TestAllDefaultContentCanBeReached(t *testing.T) {
	c := DefaultContent()
	r := reachableIn(&c)
	for _, z := range c.Zones {
		assert.True(t, r.zones[z.ID], z.ID)
		assert.True(t, slices.ContainsFunc(c.Quests, func(q Quest) bool { return q.Zone == z.ID }), "%s has quests", z.ID)
		for _, resource := range z.Resources {
			assert.True(t, r.canGather(resource), resource.Item)
		}
	}
	for _, m := range c.Mobs {
		assert.True(t, r.mobs[m.ID], m.ID)
	}
	for _, it := range c.Items {
		assert.True(t, r.items[it.Code], it.Code)
	}
	for _, recipe := range c.Recipes {
		assert.True(t, r.canCraft(recipe), recipe.Item)
	}
	assert.GreaterOrEqual(t, (c.Rules.MaxLevel-1)*c.Rules.SkillPointsPerLevel, len(c.Skills))
}

func TestWorldBossLootNeedsTheWorldBoss(t *testing.T) {
	c := DefaultContent()
	boss := &c.Mobs[slices.IndexFunc(c.Mobs, func(m Mob) bool { return m.ID == c.WorldBoss.Mob })]
	loot := boss.Drops
	require.NotEmpty(t, loot)
	boss.Drops = nil
	r := reachableIn(&c)
	for _, drop := range loot {
		assert.False(t, r.items[drop.Item], drop.Item)
	}
}

func TestDefaultItems(t *testing.T) {
	c := DefaultContent()
	rarities := map[Rarity]bool{}
	for _, it := range c.Items {
		rarities[it.Rarity] = true
		assert.Positive(t, it.Price, it.Code)
		assert.NotEmpty(t, it.Description, it.Code)
		if it.Heal > 0 {
			assert.Contains(t, it.Description, fmt.Sprint(it.Heal, " HP"))
		}
		if it.Cleanse > 0 {
			assert.Contains(t, it.Description, fmt.Sprint(it.Cleanse, " corruption"))
		}
	}
	assert.Len(t, rarities, 5)
	for _, e := range []combat.Element{combat.Fire, combat.Ice, combat.Shadow, combat.Holy} {
		assert.True(t, slices.ContainsFunc(c.Items, func(it Item) bool { return it.Element == e }), "a weapon of %v", e)
		assert.True(t, slices.ContainsFunc(c.Mobs, func(m Mob) bool { return m.Element == e }), "a mob of %v", e)
	}
}
