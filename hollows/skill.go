package hollows

import "slices"

func (w *World) learnSkill(a *agent, id string) (effect, error) {
	skill := w.skills[id]
	switch {
	case skill == nil:
		return nil, fail(ErrUnknownID, "There is no skill %.40q. You can learn: %s.", id, joinNames(w.learnable(a), asString))
	case a.knows(id):
		return nil, fail(ErrNotAllowed, "You already know %s. You can learn: %s.", skill.Name, joinNames(w.learnable(a), asString))
	case a.Level < skill.Level:
		return nil, fail(ErrLowLevel, "%s needs level %d, and you are level %d.", skill.Name, skill.Level, a.Level)
	case !a.qualifiesFor(skill):
		return nil, fail(ErrNotAllowed, "Learn %s before %s.", skill.Requires, id)
	case a.SkillPoints == 0:
		return nil, fail(ErrNotAllowed, "You have no skill point. Levels and some quests give them.")
	}
	return func() (Result, error) {
		w.change(a, CauseSkill, id, Delta{SkillPoints: -1})
		a.Skills = append(a.Skills, id)
		w.refreshStats(a)
		return resultf("You learn %s.", skill.Name), nil
	}, nil
}

func (a *agent) knows(skill string) bool { return slices.Contains(a.Skills, skill) }

func (a *agent) qualifiesFor(s *Skill) bool {
	return a.Level >= s.Level && (s.Requires == "" || a.knows(s.Requires))
}

func (w *World) learnable(a *agent) []string {
	ids := []string{}
	if a.SkillPoints == 0 || len(a.Skills) == len(w.skills) {
		return ids
	}
	for i := range w.content.Skills {
		if s := &w.content.Skills[i]; !a.knows(s.ID) && a.qualifiesFor(s) {
			ids = append(ids, s.ID)
		}
	}
	return ids
}
