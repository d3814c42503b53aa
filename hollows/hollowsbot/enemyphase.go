package hollowsbot

import (
	"cmp"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// An enemyPhase is one phase of an archetype, as long-run frequencies.
type enemyPhase struct {
	*combat.Phase
	upTo             float64 // the share of max HP at which it begins
	stances          [stanceCount]float64
	strikes          []strikeFrequency // the basic attack first
	maxATKMultiplier float64           // the most that the enemy can have multiplied its ATK by
}

type strikeFrequency struct {
	ability *combat.Ability
	share   float64 // of rounds
}

func (a *worldMap) enemyPhases(archetype *combat.Archetype) []enemyPhase {
	enemyPhases, maxATKMultiplier := make([]enemyPhase, len(archetype.Phases)), 1.0
	for i := range enemyPhases {
		phase := &archetype.Phases[i]
		h := enemyPhase{Phase: phase, upTo: cmp.Or(phase.Below, phase.AtMost, 1), strikes: []strikeFrequency{{basicAttack, 1}}}
		w := phase.Stances
		for j, weight := range [...]int{w.Aggressive, w.Balanced, w.Defensive, w.Evasive} {
			h.stances[j] = float64(weight) / float64(w.Aggressive+w.Balanced+w.Defensive+w.Evasive)
		}
		for _, try := range phase.Tries {
			ability := a.abilities[strings.ToLower(try.Action.Ability)]
			if try.Action.Type != combat.UseAbility || ability == nil {
				continue // count a guard or a flight as an attack, to be safe
			}
			share := mul(h.strikes[0].share, try.Chance/(1+mul(try.Chance, float64(ability.Cooldown))))
			h.strikes[0].share -= share
			if ability.Multiplier > 0 {
				h.strikes = append(h.strikes, strikeFrequency{ability, share})
			}
			if raisesATK(ability) {
				maxATKMultiplier = max(maxATKMultiplier, ability.Modifier.Multiplier)
			}
		}
		h.maxATKMultiplier = maxATKMultiplier
		enemyPhases[i] = h
	}
	return enemyPhases
}

func raisesATK(ability *combat.Ability) bool {
	m := &ability.Modifier
	return m.Stat == combat.ATK && m.Multiplier > 1 && !m.OnOpponent
}

// special returns the enemy's one strike other than its basic attack, or nil.
func (h *enemyPhase) special() *combat.Ability {
	if len(h.strikes) != 2 {
		return nil
	}
	return h.strikes[1].ability
}
