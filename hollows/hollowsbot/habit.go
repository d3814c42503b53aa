package hollowsbot

import (
	"cmp"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// A habit is one phase of an archetype, as long-run frequencies.
type habit struct {
	*combat.Phase
	upTo    float64 // the share of max HP at which it begins
	stances [stanceCount]float64
	blows   []frequentBlow // the basic attack first
	fury    float64        // the most that the enemy can have multiplied its ATK by
}

type frequentBlow struct {
	ability *combat.Ability
	share   float64 // of rounds
}

func (a *atlas) habits(archetype *combat.Archetype) []habit {
	habits, fury := make([]habit, len(archetype.Phases)), 1.0
	for i := range habits {
		phase := &archetype.Phases[i]
		h := habit{Phase: phase, upTo: cmp.Or(phase.Below, phase.AtMost, 1), blows: []frequentBlow{{basicAttack, 1}}}
		w := phase.Stances
		for j, weight := range [...]int{w.Aggressive, w.Balanced, w.Defensive, w.Evasive} {
			h.stances[j] = float64(weight) / float64(w.Aggressive+w.Balanced+w.Defensive+w.Evasive)
		}
		for _, try := range phase.Tries {
			ability := a.abilities[strings.ToLower(try.Action.Ability)]
			if try.Action.Type != combat.UseAbility || ability == nil {
				continue // count a guard or a flight as an attack, to be safe
			}
			share := mul(h.blows[0].share, try.Chance/(1+mul(try.Chance, float64(ability.Cooldown))))
			h.blows[0].share -= share
			if ability.Multiplier > 0 {
				h.blows = append(h.blows, frequentBlow{ability, share})
			}
			if raisesATK(ability) {
				fury = max(fury, ability.Modifier.Multiplier)
			}
		}
		h.fury = fury
		habits[i] = h
	}
	return habits
}

func raisesATK(ability *combat.Ability) bool {
	m := &ability.Modifier
	return m.Stat == combat.ATK && m.Multiplier > 1 && !m.OnOpponent
}

// special returns the enemy's one strike other than its basic attack, or nil.
func (h *habit) special() *combat.Ability {
	if len(h.blows) != 2 {
		return nil
	}
	return h.blows[1].ability
}
