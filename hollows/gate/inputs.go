package gate

import (
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// inputs is the set of entries of the content that one fight reads.
type inputs map[string]bool

// isEdited reports whether an edit reaches a fight. A script is code, which cannot
// be compared, so it counts as edited.
func (c *checker) isEdited(mob string, loadout hollows.Loadout, player combat.Fighter) bool {
	w := c.after
	return len(w.inputsOf(mob, loadout, player).editsIn(c.edits)) > 0 || w.archetype(w.mobs[mob].Archetype).Script != ""
}

// inputsOf returns those of a fight between a mob and a player.
func (w *world) inputsOf(mob string, loadout hollows.Loadout, player combat.Fighter) inputs {
	in := inputs{
		entry("mobs", mob): true, "rules.start": true, "rules.perLevel": true, "rules.abilities": true,
		"rules.maxLevel": true, "rules.enemyLuck": true,
	}
	in.add("skills", loadout.Skills...)
	in.add("combat.statuses", player.Statuses...)
	for _, code := range loadout.Gear {
		in.add("items", code)
		in.add("combat.statuses", w.items[code].Statuses...)
	}
	for _, stock := range player.Items {
		in.add("items", stock.Item)
		if use := w.items[stock.Item].Combat; use != nil {
			in.addStatusesOf(use)
		}
	}
	archetype := w.archetype(w.mobs[mob].Archetype)
	in.add("combat.archetypes", archetype.ID)
	abilities := slices.Concat(player.Abilities, archetype.Abilities)
	for _, phase := range archetype.Phases {
		for _, try := range phase.Tries {
			abilities = append(abilities, try.Action.Ability)
		}
	}
	in.add("combat.abilities", abilities...)
	for i := range w.Combat.Abilities {
		if a := &w.Combat.Abilities[i]; in.has(entry("combat.abilities", a.ID)) {
			in.addStatusesOf(a)
		}
	}
	return in
}

func (w *world) archetype(id string) combat.Archetype {
	all := w.Combat.Archetypes
	return all[slices.IndexFunc(all, func(a combat.Archetype) bool { return strings.EqualFold(a.ID, id) })]
}

func (in inputs) add(list string, ids ...string) {
	for _, id := range ids {
		in[entry(list, strings.ToLower(id))] = true
	}
}

func (in inputs) addStatusesOf(a *combat.Ability) {
	for _, applied := range a.Applies {
		in.add("combat.statuses", applied.Status)
	}
}

// has counts the general rules of combat as read by every fight.
func (in inputs) has(entry string) bool {
	list, _, isListed := strings.Cut(entry, "[")
	return in[entry] || in[strings.ToLower(entry)] || list == "combat.interactions" || !isListed && strings.HasPrefix(entry, "combat.")
}

// fieldsOutsideFights are the fields of entries that no round of combat reads.
var fieldsOutsideFights = []string{
	"name", "description", "kind", "rarity", "price", "zone", "xp", "gold", "drops", "cleanse", "cursed", "corruption",
	"restCutPercent", "corruptionCutPercent", "victoryHealPercent",
}

// editsIn returns the edits that reach the fight.
func (in inputs) editsIn(edits []Edit) []Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return !in.has(e.Entry) || slices.Contains(fieldsOutsideFights, e.Field) })
}
