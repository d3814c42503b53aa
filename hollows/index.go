package hollows

import (
	"cmp"

	"github.com/agentworlds/agentworlds/combat"
)

// A contentIndex is validated content, arranged for look-up. It never changes, so
// clones of a world share it. Its views are copies, so a caller that edits an
// observation cannot change the rules.
type contentIndex struct {
	content  Content
	rules    *Rules
	engine   *combat.Engine
	zoneList []*zoneInfo
	zones    map[string]*zoneInfo
	mobs     map[string]*mobInfo
	items    map[string]*Item
	recipes  map[string]*Recipe
	skills   map[string]*Skill
	quests   map[string]*questInfo
	boss     *mobInfo // nil if the content has none
}

type zoneInfo struct {
	*Zone
	number int // its place in zoneList
	mobs   []*mobInfo
	chain  []*questInfo
	view   ZoneView
	gate   GateView
}

type mobInfo struct {
	*Mob
	fighter combat.Fighter
	view    MobView
}

func (m *mobInfo) id() string { return m.ID }

type questInfo struct {
	*Quest
	zone *zoneInfo
	view QuestView
}

// newContentIndex indexes a copy of content, or the default content if it is nil.
func newContentIndex(content *Content) (*contentIndex, error) {
	x := &contentIndex{}
	if content == nil {
		x.content = DefaultContent()
	} else {
		x.content = content.clone()
	}
	c := &x.content
	if err := c.Validate(); err != nil {
		return nil, err
	}
	engine, err := combat.New(c.CombatRules())
	if err != nil {
		return nil, err
	}
	x.rules, x.engine = &c.Rules, engine
	x.items = byID(c.Items, func(i *Item) string { return i.Code })
	x.recipes = byID(c.Recipes, func(r *Recipe) string { return r.Item })
	x.skills = byID(c.Skills, func(s *Skill) string { return s.ID })
	x.indexZones()
	x.indexMobs()
	x.indexQuests()
	return x, nil
}

func byID[T any](entries []T, id func(*T) string) map[string]*T {
	m := make(map[string]*T, len(entries))
	for i := range entries {
		m[id(&entries[i])] = &entries[i]
	}
	return m
}

// copyNonNil returns a copy of s that is never nil and has no spare capacity.
func copyNonNil[T any](s []T) []T {
	return append(make([]T, 0, len(s)), s...)
}

func (x *contentIndex) indexZones() {
	x.zones = make(map[string]*zoneInfo, len(x.content.Zones))
	for i := range x.content.Zones {
		z := &x.content.Zones[i]
		info := &zoneInfo{Zone: z, number: i, view: x.zoneView(z), gate: GateView{Zone: z.ID, Level: z.Level}}
		x.zones[z.ID] = info
		x.zoneList = append(x.zoneList, info)
	}
}

func (x *contentIndex) zoneView(z *Zone) ZoneView {
	view := ZoneView{
		ID: z.ID, Name: z.Name, DangerLevel: z.Danger, PvP: z.PvP,
		ConnectedZones: copyNonNil(z.Links),
		Resources:      make([]ResourceView, len(z.Resources)),
		Shop:           make([]ShopEntry, len(z.Shop)),
	}
	for i, r := range z.Resources {
		view.Resources[i] = ResourceView{ID: r.Item, Name: x.items[r.Item].Name, GatherTimeSeconds: r.Seconds, Tools: copyNonNil(r.Tools)}
	}
	for i, code := range z.Shop {
		view.Shop[i] = ShopEntry{ItemCode: code, Name: x.items[code].Name, Price: x.items[code].Price}
	}
	return view
}

func (x *contentIndex) indexMobs() {
	archetypes := byID(x.content.Combat.Archetypes, func(a *combat.Archetype) string { return a.ID })
	x.mobs = make(map[string]*mobInfo, len(x.content.Mobs))
	for i := range x.content.Mobs {
		m := &x.content.Mobs[i]
		info := &mobInfo{Mob: m, fighter: m.fighter(x.rules), view: m.view(archetypes[m.Archetype])}
		x.mobs[m.ID] = info
		if z := x.zones[m.Zone]; z != nil {
			z.mobs = append(z.mobs, info)
		}
	}
	for _, z := range x.zoneList {
		z.view.Mobs = make([]MobView, len(z.mobs))
		for i, m := range z.mobs {
			z.view.Mobs[i] = m.view
		}
		if boss := x.mobs[z.GateBoss]; boss != nil {
			z.gate.Boss = new(boss.view)
		}
	}
	if boss := x.content.WorldBoss; boss != nil {
		x.boss = x.mobs[boss.Mob]
	}
}

func (x *contentIndex) indexQuests() {
	x.quests = make(map[string]*questInfo, len(x.content.Quests))
	for i := range x.content.Quests {
		q := &x.content.Quests[i]
		info := &questInfo{Quest: q, zone: x.zones[q.Zone], view: QuestView{
			ID: q.ID, Name: q.Name, Description: q.Description,
			Objective: ObjectiveView{Objective: q.Objective, TargetName: x.targetName(q.Objective)},
		}}
		x.quests[q.ID] = info
		info.zone.chain = append(info.zone.chain, info)
	}
}

func (x *contentIndex) targetName(o Objective) string {
	switch {
	case o.Target == "":
		return "any"
	case o.Type == ObjectiveKill || o.Type == ObjectiveGateBoss:
		return x.mobs[o.Target].Name
	default:
		return x.items[o.Target].Name
	}
}

func (x *contentIndex) item(code string) (*Item, error) {
	if item := x.items[code]; item != nil {
		return item, nil
	}
	return nil, fail(ErrUnknownID, "There is no item %.40q. Use an itemCode from the inventory, the shop or the catalog.", code)
}

func (m *Mob) fighter(rules *Rules) combat.Fighter {
	luck := rules.EnemyLuck
	if m.Luck != nil {
		luck = *m.Luck
	}
	return combat.Fighter{HP: m.HP, ATK: m.ATK, DEF: m.DEF, SPD: m.SPD, Luck: luck, Element: m.Element, Archetype: m.Archetype}
}

func (m *Mob) view(archetype *combat.Archetype) MobView {
	return MobView{
		ID: m.ID, Name: m.Name, Level: m.Level, HP: m.HP, ATK: m.ATK, DEF: m.DEF, SPD: m.SPD,
		Element: m.Element, Archetype: cmp.Or(archetype.Kind, archetype.ID), Description: archetype.Description,
		XPReward: m.XP, GoldReward: m.Gold,
	}
}

// usableInCombat reports whether the item can be a round's consumable.
func (i *Item) usableInCombat() bool {
	return i.Category == Consumable && (i.Heal > 0 || i.Combat != nil)
}

// CombatRules returns a copy of c.Combat with the items that work in a fight as
// its consumables. These are the rules of the world's fights.
func (c *Content) CombatRules() combat.Rules {
	rules := c.Combat.Clone()
	for i := range c.Items {
		item := &c.Items[i]
		if !item.usableInCombat() {
			continue
		}
		var use combat.Ability
		if item.Combat != nil {
			use = *item.Combat
		}
		use.ID, use.Name, use.Description = item.Code, item.Name, item.Description
		use.HealHP += item.Heal
		rules.Consumables = append(rules.Consumables, use)
	}
	return rules
}
