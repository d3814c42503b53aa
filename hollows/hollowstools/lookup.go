package hollowstools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// entriesPerKind is how many entries of a kind are given in full.
const entriesPerKind = 5

var lookupKinds = []string{
	"zone", "mob", "item", "weapon", "armor", "shield", "accessory", "consumable", "material", "tool", "recipe", "skill", "ability", "quest", "rules",
}

type lookupInput struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

type lookupReply struct {
	OK      bool     `json:"ok"`
	Message string   `json:"message,omitempty"`
	Entries []entry  `json:"entries,omitempty"`
	Others  []string `json:"others,omitempty"` // the ids of the rest of a kind
	Rules   *rules   `json:"rules,omitempty"`
}

// An entry is one thing in the catalog. One of its first six fields is set.
type entry struct {
	Zone    *hollows.Zone  `json:"zone,omitempty"`
	Mob     *hollows.Mob   `json:"mob,omitempty"`
	Item    *hollows.Item  `json:"item,omitempty"`
	Skill   *hollows.Skill `json:"skill,omitempty"`
	Quest   *hollows.Quest `json:"quest,omitempty"`
	Ability *ability       `json:"ability,omitempty"`

	Mobs       []string        `json:"mobs,omitempty"`
	Recipe     *hollows.Recipe `json:"recipe,omitempty"`
	SoldAt     []string        `json:"soldAt,omitempty"`
	GatheredAt []string        `json:"gatheredAt,omitempty"`
	DroppedBy  []string        `json:"droppedBy,omitempty"`

	label names.Entry
	kinds []string
}

type ability struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Stamina     int    `json:"stamina"`
	Cooldown    int    `json:"cooldownRounds"`
}

type rules struct {
	Stances      combat.Stances       `json:"stances"`
	Interactions []combat.Interaction `json:"stanceInteractions"`
	Elements     []combat.Affinity    `json:"elements"`
	Notes        []string             `json:"notes"`
}

func (h *handlers) lookup(_ context.Context, in lookupInput) (lookupReply, error) {
	var content hollows.Content
	if err := h.game.View(func(w *hollows.World) { content = w.Content() }); err != nil {
		return lookupReply{}, err
	}
	if in.Kind == "rules" {
		return lookupReply{OK: true, Rules: rulesOf(&content)}, nil
	}
	entries := slices.DeleteFunc(catalogOf(&content), func(e entry) bool { return in.Kind != "" && !slices.Contains(e.kinds, in.Kind) })
	switch {
	case in.Name != "":
		return lookUpName(in.Name, entries), nil
	case in.Kind != "":
		n := min(len(entries), entriesPerKind)
		return lookupReply{OK: true, Entries: entries[:n], Others: mapSlice(entries[n:], func(e entry) string { return e.label.ID })}, nil
	}
	return lookupReply{}, fmt.Errorf(`%w: give a "name" or a "kind"`, tool.ErrInvalidInput)
}

// lookUpName returns every entry that the name fits, such as a skill and its ability.
func lookUpName(name string, entries []entry) lookupReply {
	id, err := names.Match(name, mapSlice(entries, func(e entry) names.Entry { return e.label }))
	ids := []string{id}
	if failure, ok := errors.AsType[*names.Error](err); ok {
		if !failure.Ambiguous {
			return lookupReply{Message: failure.Error() + "."}
		}
		ids = failure.Choices
	}
	return lookupReply{OK: true, Entries: slices.DeleteFunc(entries, func(e entry) bool { return !slices.Contains(ids, e.label.ID) })}
}

func catalogOf(c *hollows.Content) []entry {
	var all []entry
	add := func(e entry, kind, id, name string) {
		e.label, e.kinds = names.Entry{ID: id, Name: name}, append(e.kinds, kind)
		all = append(all, e)
	}
	for _, z := range c.Zones {
		add(entry{Zone: &z, Mobs: idsWhere(c.Mobs, func(m hollows.Mob) (string, bool) { return m.ID, m.Zone == z.ID })}, "zone", z.ID, z.Name)
	}
	for _, m := range c.Mobs {
		add(entry{Mob: &m}, "mob", m.ID, m.Name)
	}
	for _, item := range c.Items {
		add(itemEntry(c, item), "item", item.Code, item.Name)
	}
	for _, s := range c.Skills {
		add(entry{Skill: &s}, "skill", s.ID, s.Name)
	}
	for _, a := range c.Combat.Abilities {
		add(entry{Ability: &ability{ID: a.ID, Name: a.Name, Description: a.Description, Stamina: a.Stamina, Cooldown: a.Cooldown}}, "ability", a.ID, a.Name)
	}
	for _, q := range c.Quests {
		add(entry{Quest: &q}, "quest", q.ID, q.Name)
	}
	return all
}

// itemEntry returns an item with every way to get it.
func itemEntry(c *hollows.Content, item hollows.Item) entry {
	item.Combat = nil // the description says the same in fewer words
	e := entry{
		Item: &item, kinds: []string{string(item.Category)},
		SoldAt: idsWhere(c.Zones, func(z hollows.Zone) (string, bool) { return z.ID, slices.Contains(z.Shop, item.Code) }),
		GatheredAt: idsWhere(c.Zones, func(z hollows.Zone) (string, bool) {
			return z.ID, slices.ContainsFunc(z.Resources, func(r hollows.Resource) bool { return r.Item == item.Code })
		}),
		DroppedBy: idsWhere(c.Mobs, func(m hollows.Mob) (string, bool) {
			return m.ID, slices.ContainsFunc(m.Drops, func(d hollows.Drop) bool { return d.Item == item.Code })
		}),
	}
	if i := slices.IndexFunc(c.Recipes, func(r hollows.Recipe) bool { return r.Item == item.Code }); i >= 0 {
		e.Recipe, e.kinds = &c.Recipes[i], append(e.kinds, "recipe")
	}
	return e
}

func rulesOf(c *hollows.Content) *rules {
	r := &c.Rules
	return &rules{Stances: c.Combat.Stances, Interactions: c.Combat.Interactions, Elements: c.Combat.Chart, Notes: []string{
		fmt.Sprintf("A hit deals about ATK less %g x DEF, after the stances' multipliers.", c.Combat.Damage.Mitigation),
		fmt.Sprintf("Level L needs (L-1) x (%d + %d x L) XP in all, up to level %d.", r.XPBase, r.XPGrowth, r.MaxLevel),
		fmt.Sprintf("A mob pays %d%% less for each level that you are more than %d above it.", r.OutlevelPercent, r.OutlevelGrace),
		fmt.Sprintf("A rest heals %d%% of max HP, once in %d s. Selling pays %d%% of the price.", r.RestPercent, r.RestSeconds, r.SellPercent),
		fmt.Sprintf("A fight at danger %d or more adds %d corruption. From %d on, ATK and DEF lose %d%%.",
			r.CorruptionDanger, r.CorruptionPerFight, r.CorruptionThreshold, r.CorruptionPercent),
	}}
}
