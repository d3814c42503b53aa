package hollowstools

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A Fight is all that bears on the next move.
type Fight struct {
	Round       int      `json:"round"`
	SecondsLeft int      `json:"secondsLeft,omitempty"` // 0 if the round has no deadline
	HP          int      `json:"hp"`
	MaxHP       int      `json:"maxHp"`
	Stamina     int      `json:"stamina"`
	Effects     []string `json:"effects,omitempty"`
	Enemy       Enemy    `json:"enemy"`
	Duel        *Duel    `json:"duel,omitempty"`
	// Abilities has the stamina cost of each ability that can be used this round.
	Abilities map[string]int `json:"readyAbilityCosts"`
	// Consumables has the number held of each.
	Consumables map[string]int `json:"consumables,omitempty"`
}

// Enemy is the other side of a [Fight].
type Enemy struct {
	Name        string         `json:"name"`
	HP          int            `json:"hp"`
	MaxHP       int            `json:"maxHp"`
	Element     combat.Element `json:"element,omitzero"`
	Effects     []string       `json:"effects,omitempty"`
	NextStance  combat.Stance  `json:"nextStance,omitzero"`   // if a feint has shown it
	Description string         `json:"description,omitempty"` // of its mechanic, in round 1
}

func fightOf(seen *hollows.Observation, now time.Time) *Fight {
	c := &seen.Combat
	if !c.Active || c.Player == nil || c.Enemy == nil {
		return nil
	}
	you, enemy := c.Player, c.Enemy
	f := &Fight{
		Round: c.Round, HP: you.HP, MaxHP: you.MaxHP, Stamina: you.Stamina, Duel: duelOf(c.Duel),
		Effects: mapSlice(slices.Concat(you.Buffs, you.Debuffs), describeEffect),
		Enemy: Enemy{
			Name: enemy.Name, HP: enemy.HP, MaxHP: enemy.MaxHP, Element: enemy.Element, NextStance: enemy.NextStance,
			Effects: mapSlice(slices.Concat(enemy.Buffs, enemy.Debuffs), describeEffect),
		},
		Abilities:   map[string]int{},
		Consumables: inventoryOf(seen, isConsumable),
	}
	if c.Round == 1 {
		f.Enemy.Description = enemy.Description
	}
	if c.DeadlineAt != 0 {
		f.SecondsLeft = max(1, wholeSeconds(time.UnixMilli(c.DeadlineAt).Sub(now)))
	}
	for _, ability := range you.Abilities {
		if ability.Cooldown == 0 && ability.StaminaCost <= you.Stamina {
			f.Abilities[ability.ID] = ability.StaminaCost
		}
	}
	return f
}

func abilityHelp(seen *hollows.Observation) map[string]string {
	if seen.Combat.Player == nil {
		return nil
	}
	help := map[string]string{}
	for _, ability := range seen.Combat.Player.Abilities {
		help[ability.ID] = ability.Description
	}
	return help
}

func isConsumable(item hollows.ItemView) bool { return item.Category == hollows.Consumable }

// describeEffect says what a status does and for how long, as "burn: 6 damage a round, 2 stacks, 3 rounds".
func describeEffect(e combat.Effect) string {
	var text string
	switch e.Type {
	case "stun", "riposte":
		return e.Type
	case "buff", "debuff":
		text = fmt.Sprintf("%s x%g", e.Stat, e.Value)
	case "poison":
		text = fmt.Sprintf("poison %g", e.Value)
	case "damage":
		text = fmt.Sprintf("%s: %g damage a round", e.ID, e.Value)
	case "heal":
		text = fmt.Sprintf("%s: heals %g a round", e.ID, e.Value)
	case "absorb":
		text = fmt.Sprintf("%s: absorbs %g", e.ID, e.Value)
	case "skip":
		text = e.ID + ": cannot act"
	default:
		text = e.ID
	}
	if e.Stacks > 1 {
		text += fmt.Sprintf(", %d stacks", e.Stacks)
	}
	if e.Lasting {
		return text
	}
	return fmt.Sprintf("%s, %d rounds", text, e.Duration)
}
