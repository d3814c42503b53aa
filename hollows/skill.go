package hollows

import "slices"

func (w *World) learnSkill(a *agent, id string) (Result, error) {
	skill := w.skills[id]
	switch {
	case skill == nil:
		return Result{}, fail(ErrUnknownID, "There is no skill %.40q. You can learn: %s.", id, options(w.learnable(a), itself))
	case a.knows(id):
		return Result{}, fail(ErrNotAllowed, "You already know %s. You can learn: %s.", skill.Name, options(w.learnable(a), itself))
	case a.Level < skill.Level:
		return Result{}, fail(ErrLowLevel, "%s needs level %d, and you are level %d.", skill.Name, skill.Level, a.Level)
	case !a.qualifiesFor(skill):
		return Result{}, fail(ErrNotAllowed, "Learn %s before %s.", skill.Requires, id)
	case a.SkillPoints == 0:
		return Result{}, fail(ErrNotAllowed, "You have no skill point. Levels and some quests give them.")
	}
	a.SkillPoints--
	a.Skills = append(a.Skills, id)
	w.refreshSheet(a)
	return done("You learn %s.", skill.Name), nil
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
