package hollows

import "slices"

// refreshQuests finds the first unclaimed quest of each zone's chain.
func (x *contentIndex) refreshQuests(a *agent) {
	a.quests = make([]*questInfo, len(x.zoneList))
	for n, z := range x.zoneList {
		if i := slices.IndexFunc(z.chain, func(q *questInfo) bool { return !slices.Contains(a.Claimed, q.ID) }); i >= 0 {
			a.quests[n] = z.chain[i]
		}
	}
}

// countTowardsQuest counts one kill, drop, gather or craft in a zone, if its current quest asks for it.
func (a *agent) countTowardsQuest(z *zoneInfo, kind ObjectiveType, target string) {
	q := a.quests[z.number]
	if q == nil || q.Objective.Type != kind || q.Objective.Target != "" && q.Objective.Target != target {
		return
	}
	if a.Progress == nil {
		a.Progress = map[string]int{}
	}
	a.Progress[q.ID] = min(a.Progress[q.ID]+1, q.Objective.Amount)
}

func (w *World) progress(a *agent, q *questInfo) int {
	if q.Objective.Type != ObjectiveGateBoss {
		return min(a.Progress[q.ID], q.Objective.Amount)
	}
	// A gate boss is fought once, perhaps before its quest comes up.
	if slices.ContainsFunc(a.Gates, func(zone string) bool { return w.zones[zone].GateBoss == q.Objective.Target }) {
		return q.Objective.Amount
	}
	return 0
}

func (w *World) claimQuest(a *agent, id string) (effect, error) {
	q := w.quests[id]
	switch {
	case q == nil:
		return nil, fail(ErrUnknownID, "There is no quest %.40q. Use an id from the observation's quests.", id)
	case slices.Contains(a.Claimed, id):
		return nil, fail(ErrNotAllowed, "You have already claimed %s.", q.Name)
	case a.quests[q.zone.number] != q:
		return nil, fail(ErrNotAllowed, "Claim %s before %s.", a.quests[q.zone.number].ID, id)
	case w.progress(a, q) < q.Objective.Amount:
		return nil, fail(ErrNotAllowed, "%s is not done: %d of %d. %s", q.Name, w.progress(a, q), q.Objective.Amount, q.Description)
	}
	return func() (Result, error) {
		a.Claimed = append(a.Claimed, id)
		delete(a.Progress, id)
		w.refreshQuests(a)
		rewards := w.pay(a, CauseQuest, id, Delta{XP: q.XP, Gold: q.Gold, SkillPoints: q.SkillPoints})
		w.levelUp(a)
		result := resultf("You complete %s, for %d XP and %d gold.", q.Name, rewards.XP, rewards.Gold)
		result.data.Rewards = &rewards
		return result, nil
	}, nil
}

func (w *World) questViews(a *agent) []QuestView {
	views := []QuestView{}
	for _, q := range a.quests {
		if q == nil {
			continue
		}
		progress := w.progress(a, q)
		if completed := progress == q.Objective.Amount; completed || q.zone == a.zone {
			view := q.view
			view.Progress, view.Completed = progress, completed
			views = append(views, view)
		}
	}
	return views
}
