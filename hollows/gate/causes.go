package gate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// causes returns the edits to whatever took part in a fight, before or after. If
// the player's gear, items or skills differ, the edits that decide them count too.
func (c *checker) causes(mob string, before, after *Play) []Edit {
	if before != nil && before.Odds.Fights > 0 && reflect.DeepEqual(before.Breakdown, after.Breakdown) {
		return nil
	}
	in := c.after.inputsUsed(mob, after)
	if before != nil {
		for entry := range c.before.inputsUsed(mob, before) {
			in[entry] = true
		}
	}
	causes := in.editsIn(c.edits)
	if before == nil {
		return causes
	}
	had, has := belongings(before), belongings(after)
	for _, e := range c.edits {
		decides := func(id string) bool {
			mentioned := strings.Contains(e.Before, `"`+id+`"`) != strings.Contains(e.After, `"`+id+`"`)
			return had[id] != has[id] && (mentioned || e.Entry == entry("items", id) && e.Field == "price" || e.Entry == entry("recipes", id))
		}
		if !slices.Contains(causes, e) && (anyKey(had, decides) || anyKey(has, decides)) {
			causes = append(causes, e)
		}
	}
	if len(causes) == 0 { // an edit far away, such as to the gold that pays for gear
		return slices.DeleteFunc(slices.Clone(c.edits), func(e Edit) bool { return e.Field == "name" || e.Field == "description" })
	}
	return causes
}

func anyKey(m map[string]int, test func(string) bool) bool {
	for key := range m {
		if test(key) {
			return true
		}
	}
	return false
}

// inputsUsed returns the inputs of a fight, less the abilities and items that the player never used.
func (w *world) inputsUsed(mob string, p *Play) inputs {
	unused := func(id string) bool {
		return slices.ContainsFunc(p.Player.Actions, func(a balance.ActionBreakdown) bool { return a.ID == id && a.Uses == 0 })
	}
	player := p.Matchup.Player
	player.Abilities = slices.DeleteFunc(slices.Clone(player.Abilities), unused)
	player.Items = nil
	for _, stock := range p.Matchup.Player.Items {
		if !unused(stock.Item) {
			player.Items = append(player.Items, stock)
		}
	}
	return w.inputsOf(mob, p.Loadout, player)
}

// belongings counts a player's skills, gear and consumables, by id.
func belongings(p *Play) map[string]int {
	counts := map[string]int{}
	for _, id := range slices.Concat(p.Loadout.Skills, p.Loadout.Gear) {
		counts[id] = 1
	}
	for _, stock := range p.Matchup.Player.Items {
		counts[stock.Item] = stock.Charges
	}
	return counts
}

// gains says what a player has that it did not have in the baseline.
func gains(before, after *Play) []string {
	if before == nil {
		return nil
	}
	var gained []string
	had := belongings(before)
	for id, count := range belongings(after) {
		if count > had[id] && count > 1 {
			gained = append(gained, fmt.Sprintf("%d of %s", count, id))
		} else if count > had[id] {
			gained = append(gained, id)
		}
	}
	if len(gained) == 0 {
		return nil
	}
	slices.Sort(gained)
	return []string{"The player now has " + someOf(gained, 6, ", ") + "."}
}
