package hollows

import (
	"maps"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// checkAnswers tries each mob's answer on an agent with every consumable and
// ability. It may name an ability that no agent can learn, so that a host can take
// one out of play without editing the mobs.
func (v *validator) checkAnswers() {
	player := combat.Fighter{HP: 1}
	for i := range v.Items {
		if it := &v.Items[i]; it.usableInCombat() {
			player.Items = append(player.Items, combat.Stock{Item: it.Code, Charges: 1})
		}
	}
	for i := range v.Mobs {
		m := &v.Mobs[i]
		if len(m.Answer) == 0 {
			continue
		}
		player.Abilities = v.learnableAbilities()
		for _, when := range m.Answer {
			if v.abilities.byID[when.Use] != nil && !slices.Contains(player.Abilities, when.Use) {
				player.Abilities = append(player.Abilities, when.Use)
			}
		}
		fight, err := v.engine.Start(player, m.fighter(&v.Rules), 0)
		if err != nil {
			continue // the agent is over a limit, which another check reports
		}
		if err := (combat.Tactic{When: m.Answer}).Check(fight); err != nil {
			faults := strings.TrimPrefix(err.Error(), combat.ErrInvalidTactic.Error()+": ")
			v.failf(v.mobs.place(m.ID)+".answer", "%s", faults)
		}
	}
}

// A statusUse holds the statuses that a fighter could put on itself and on its opponent.
type statusUse struct{ own, inflicted map[string]bool }

func newStatusUse() statusUse { return statusUse{map[string]bool{}, map[string]bool{}} }

// add takes nil for an action that is no ability.
func (u statusUse) add(ability *combat.Ability) {
	if ability == nil {
		return
	}
	for _, applied := range ability.Applies {
		if applied.On == combat.Self {
			u.own[applied.Status] = true
		} else {
			u.inflicted[applied.Status] = true
		}
	}
}

// against returns the statuses that the fighter could bear in a fight with an opponent.
func (u statusUse) against(opponent statusUse) map[string]bool {
	borne := maps.Clone(u.own)
	maps.Copy(borne, opponent.inflicted)
	return borne
}

// checkStatusCounts makes sure that no skills and gear keep a fight from starting,
// by taking a fighter over package combat's limit on statuses.
func (v *validator) checkStatusCounts() {
	if len(v.Combat.Statuses) <= combat.MaxStatuses {
		return
	}
	agent := v.agentStatusUse()
	check := func(place, who string, n int) {
		if n > combat.MaxStatuses {
			v.failf(place, "%s could bear %d statuses in one fight; the limit is %d", who, n, combat.MaxStatuses)
		}
	}
	const strongest = "an agent with every skill and the gear with most statuses"
	alone := v.countWithGear(agent.own)
	if check("combat.statuses", strongest, alone); alone > combat.MaxStatuses {
		return
	}
	if slices.ContainsFunc(v.Zones, func(z Zone) bool { return z.PvP }) {
		check("combat.statuses", "in a duel, "+strongest, v.countWithGear(agent.against(agent)))
	}
	for _, archetype := range v.Combat.Archetypes {
		enemy := newStatusUse()
		for _, phase := range archetype.Phases {
			for _, try := range phase.Tries {
				enemy.add(v.abilities.byID[try.Action.Ability])
			}
		}
		check(v.archetypes.place(archetype.ID), strongest, v.countWithGear(agent.against(enemy)))
		check(v.archetypes.place(archetype.ID), "the enemy", len(enemy.against(agent)))
	}
}

// agentStatusUse is that of an agent with every skill and consumable, and no gear.
func (v *validator) agentStatusUse() statusUse {
	use := newStatusUse()
	for _, s := range v.Skills {
		for _, id := range s.Statuses {
			use.own[id] = true
		}
	}
	for _, id := range v.learnableAbilities() {
		use.add(v.abilities.byID[id])
	}
	for i := range v.Items {
		use.add(v.Items[i].Combat)
	}
	return use
}

// countWithGear counts some statuses, and the most that each slot of gear could add to them.
func (v *validator) countWithGear(borne map[string]bool) int {
	count, most := len(borne), map[Category]int{}
	for i := range v.Items {
		it := &v.Items[i]
		added := slices.DeleteFunc(slices.Clone(it.Statuses), func(id string) bool { return borne[id] })
		most[it.Category] = max(most[it.Category], len(added))
	}
	for _, n := range most {
		count += n
	}
	return count
}
