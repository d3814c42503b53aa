package hollows

// An objectiveKey is something that a quest could ask for in a zone.
type objectiveKey struct {
	zone, target string
	kind         ObjectiveType
}

func (v *validator) checkQuests() {
	possible := v.possibleObjectives()
	for _, q := range v.Quests {
		at := "quests[" + q.ID + "]"
		v.checkName(at, q.Name)
		v.within(at+".xp", q.XP, 0, MaxGold)
		v.within(at+".gold", q.Gold, 0, MaxGold)
		v.within(at+".skillPoints", q.SkillPoints, 0, 100)
		v.within(at+".objective.amount", q.Objective.Amount, 1, contentMaxCount)
		if v.zones.need(at+".zone", q.Zone) != nil {
			v.checkObjective(at+".objective", q.Zone, q.Objective, possible)
		}
	}
}

func (v *validator) checkObjective(place, zone string, o Objective, possible map[objectiveKey]bool) {
	var lack string
	switch o.Type {
	case ObjectiveKill:
		lack = "has no mob"
	case ObjectiveCollect:
		lack = "has no mob that drops"
	case ObjectiveGather:
		lack = "has no resource"
	case ObjectiveCraft:
		if r := v.recipes.byID[o.Target]; r != nil && (r.Zone == "" || r.Zone == zone) {
			return
		}
		lack = "allows no recipe for"
	case ObjectiveGateBoss:
		v.within(place+".amount", o.Amount, 1, 1)
		lack = "links to no zone whose gate boss is"
	default:
		v.failf(place+".type", "is %.70q; want kill, collect, gather, craft or gate_boss", o.Type)
		return
	}
	if !possible[objectiveKey{zone, o.Target, o.Type}] {
		v.failf(place+".target", "%s %s %.70q", zone, lack, o.Target)
	}
}

// possibleObjectives returns all that can be killed, looted and gathered in each zone.
func (v *validator) possibleObjectives() map[objectiveKey]bool {
	possible := map[objectiveKey]bool{}
	for _, m := range v.Mobs {
		possible[objectiveKey{m.Zone, "", ObjectiveKill}] = true
		possible[objectiveKey{m.Zone, m.ID, ObjectiveKill}] = true
		for _, drop := range m.Drops {
			if drop.Percent > 0 {
				possible[objectiveKey{m.Zone, drop.Item, ObjectiveCollect}] = true
			}
		}
	}
	for _, z := range v.Zones {
		for _, r := range z.Resources {
			possible[objectiveKey{z.ID, r.Item, ObjectiveGather}] = true
		}
		for _, from := range z.Links {
			if z.GateBoss != "" {
				possible[objectiveKey{from, z.GateBoss, ObjectiveGateBoss}] = true
			}
		}
	}
	return possible
}
