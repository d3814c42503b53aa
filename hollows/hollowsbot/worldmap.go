package hollowsbot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A worldMap is the content with its references resolved, and what one bot has
// found out about each entry.
type worldMap struct {
	content *hollows.Content
	zones   map[string]*zone
	mobs    map[string]*mob
	items   map[string]*item
	skills  map[string]*hollows.Skill

	combatRules

	gear, potions, cleansers []*item
	reachable                []*zone // through open gates, nearest first
}

type zone struct {
	*hollows.Zone
	links     []*zone
	mobs      []*mob
	gateBoss  *mob
	resources []*source
	quests    []*hollows.Quest

	open   bool           // entering is known to take no fight
	via    *zone          // the first move towards it; nil if it is out of reach
	quest  *hollows.Quest // the one in progress, if any
	target *item          // of that quest, if it is about an item
}

type mob struct {
	*hollows.Mob
	drops     []drop
	fighter   combat.Fighter
	archetype *archetype
	forecast  forecast
}

type drop struct {
	item    *item
	percent int
}

type item struct {
	*hollows.Item
	index   int
	slot    int // for gear
	shops   []*zone
	sources []*source
	recipes []*recipe
	keep    int // the most that any recipe or resource needs

	held   int  // less the one that is worn
	sought int  // the decision at which the bot last wanted it as a drop
	gain   gain // from wearing it
}

// A source is a place to gather an item.
type source struct {
	zone  *zone
	item  *item
	tools []*item
}

type recipe struct {
	product   *item
	level     int
	zone      *zone // nil for anywhere
	materials []material
}

// A material is something that a recipe needs held: its plan counts as one.
type material struct {
	item     *item
	quantity int
}

func newWorldMap(content *hollows.Content) worldMap {
	a := worldMap{
		content: content,
		zones:   make(map[string]*zone, len(content.Zones)),
		mobs:    make(map[string]*mob, len(content.Mobs)),
		items:   make(map[string]*item, len(content.Items)),
		skills:  make(map[string]*hollows.Skill, len(content.Skills)),
	}
	a.combatRules = newCombatRules(content)
	for i := range content.Skills {
		a.skills[content.Skills[i].ID] = &content.Skills[i]
	}
	for i := range content.Zones {
		a.zones[content.Zones[i].ID] = &zone{Zone: &content.Zones[i]}
	}
	for i := range content.Items {
		a.addItem(&item{Item: &content.Items[i], index: i})
	}
	for i := range content.Mobs {
		a.addMob(&mob{Mob: &content.Mobs[i]})
	}
	for i := range content.Quests {
		z := a.zones[content.Quests[i].Zone]
		z.quests = append(z.quests, &content.Quests[i])
	}
	for i := range content.Zones {
		a.linkZone(a.zones[content.Zones[i].ID])
	}
	for i := range content.Recipes {
		a.addRecipe(&content.Recipes[i])
	}
	slices.SortStableFunc(a.cleansers, func(x, y *item) int { return y.Cleanse - x.Cleanse })
	return a
}

func (a *worldMap) addItem(it *item) {
	a.items[it.Code] = it
	if it.slot = slices.Index(slots[:], it.Category); it.slot >= 0 {
		a.gear = append(a.gear, it)
	}
	if it.Heal > 0 {
		a.potions = append(a.potions, it)
	}
	if it.Cleanse > 0 {
		a.cleansers = append(a.cleansers, it)
	}
}

func (a *worldMap) addMob(m *mob) {
	a.mobs[m.ID] = m
	m.archetype = a.archetypes[strings.ToLower(m.Archetype)]
	m.fighter = combat.Fighter{
		HP: m.HP, ATK: m.ATK, DEF: m.DEF, SPD: m.SPD, Luck: *cmp.Or(m.Luck, &a.content.Rules.EnemyLuck),
		Element: m.Element, Archetype: m.Archetype,
	}
	for _, d := range m.Drops {
		m.drops = append(m.drops, drop{a.items[d.Item], d.Percent})
	}
	if z := a.zones[m.Zone]; z != nil {
		z.mobs = append(z.mobs, m)
	}
}

func (a *worldMap) linkZone(z *zone) {
	z.gateBoss = a.mobs[z.GateBoss]
	for _, id := range z.Links {
		z.links = append(z.links, a.zones[id])
	}
	for _, code := range z.Shop {
		a.items[code].shops = append(a.items[code].shops, z)
	}
	for _, resource := range z.Resources {
		s := &source{zone: z, item: a.items[resource.Item]}
		for _, code := range resource.Tools {
			tool := a.items[code]
			tool.keep = max(tool.keep, 1)
			s.tools = append(s.tools, tool)
		}
		z.resources = append(z.resources, s)
		s.item.sources = append(s.item.sources, s)
	}
	if len(z.quests) > 0 {
		a.setQuest(z, z.quests[0])
	}
}

func (a *worldMap) addRecipe(from *hollows.Recipe) {
	r := &recipe{product: a.items[from.Item], level: from.Level, zone: a.zones[from.Zone]}
	if plan := a.items[from.Plan]; plan != nil {
		r.materials = append(r.materials, material{plan, 1})
	}
	for _, stack := range from.Materials {
		r.materials = append(r.materials, material{a.items[stack.ItemCode], stack.Quantity})
	}
	for _, m := range r.materials {
		m.item.keep = max(m.item.keep, m.quantity)
	}
	r.product.recipes = append(r.product.recipes, r)
}

func (a *worldMap) setQuest(z *zone, quest *hollows.Quest) {
	if z.quest == quest {
		return
	}
	z.quest, z.target = quest, nil
	if quest != nil && quest.Objective.Type != hollows.ObjectiveKill {
		z.target = a.items[quest.Objective.Target]
	}
}

// updateMap brings the map up to date with what can be seen from here.
func (b *Bot) updateMap() {
	b.here.open = true
	for _, z := range b.here.links {
		z.open = !slices.ContainsFunc(b.obs.Zone.Gates, func(g hollows.GateView) bool { return g.Zone == z.ID })
	}
	b.setQuest(b.here, b.currentQuest())
	b.findRoutes()
}

func (b *Bot) currentQuest() *hollows.Quest {
	for i := range b.obs.Quests {
		for _, quest := range b.here.quests {
			if view := &b.obs.Quests[i]; view.ID == quest.ID && !view.Completed {
				return quest
			}
		}
	}
	return nil
}

// findRoutes searches outwards from here, through the zones that take no fight to enter.
func (b *Bot) findRoutes() {
	for _, z := range b.reachable {
		z.via = nil
	}
	b.here.via = b.here
	b.reachable = append(b.reachable[:0], b.here)
	for i := 0; i < len(b.reachable); i++ {
		from := b.reachable[i]
		for _, z := range from.links {
			if z.via != nil || !b.canWalkInto(z) {
				continue
			}
			if z.via = from.via; from == b.here {
				z.via = z
			}
			b.reachable = append(b.reachable, z)
		}
	}
}

func (b *Bot) canWalkInto(z *zone) bool {
	free := z.open || z.gateBoss == nil && z.Level <= b.obs.Agent.Level
	return free && !b.refusals.blocks(intent{hollows.ActionMove, z.ID})
}
