package hollows

import (
	"fmt"
	"slices"
)

func (w *World) gather(a *agent, code string) (effect, error) {
	resources := a.zone.Resources
	i := slices.IndexFunc(resources, func(r Resource) bool { return r.Item == code })
	if i < 0 {
		return nil, fail(notFoundCode(code == "" || w.items[code] != nil), "That cannot be gathered here. Resources here: %s.",
			joinNames(resources, Resource.item))
	}
	resource := resources[i]
	if !a.canGather(resource) {
		return nil, fail(ErrNotHeld, "To gather %s you must carry one of: %s.", resource.Item, joinNames(resource.Tools, asString))
	}
	if left := w.until(a.GatherAt); left > 0 {
		return nil, waitError(ErrNotReady, ActionGather, left)
	}
	if err := a.checkRoom(resource.Item, 1); err != nil {
		return nil, err
	}
	return func() (Result, error) {
		w.change(a, CauseGather, "", Delta{Items: units(resource.Item, 1)})
		a.GatherAt = w.after(resource.Seconds)
		a.countTowardsQuest(a.zone, ObjectiveGather, resource.Item)
		return resultf("You gather 1 %s.", w.items[resource.Item].Name), nil
	}, nil
}

// defaultResource returns the zone's first resource that the agent has a tool
// for, or else its first. It returns "" if the zone has none.
func (*World) defaultResource(a *agent) string {
	resources := a.zone.Resources
	if len(resources) == 0 {
		return ""
	}
	return resources[max(0, slices.IndexFunc(resources, a.canGather))].Item
}

func (r Resource) item() string { return r.Item }

func (a *agent) canGather(r Resource) bool {
	return len(r.Tools) == 0 || slices.ContainsFunc(r.Tools, func(tool string) bool { return a.Items.count(tool) > 0 })
}

func (w *World) craft(a *agent, code string) (effect, error) {
	item, err := w.item(code)
	if err != nil {
		return nil, err
	}
	recipe := w.recipes[code]
	if recipe == nil {
		return nil, fail(ErrNotAllowed, "No recipe makes %s. Choose from the observation's craftable.", code)
	}
	if obstacle := a.craftObstacle(recipe); obstacle == ErrFull {
		return nil, a.checkRoom(code, 1)
	} else if obstacle != "" {
		return nil, fail(obstacle, "You cannot craft %s now. It takes %s.", code, recipe.needs())
	}
	return func() (Result, error) {
		spent := Delta{Items: recipe.Materials}.negated().Items
		w.change(a, CauseCraft, "", Delta{Items: append(spent, units(code, 1)...)})
		a.countTowardsQuest(a.zone, ObjectiveCraft, code)
		return resultf("You craft 1 %s.", item.Name), nil
	}, nil
}

// craftObstacle returns why the agent cannot follow the recipe, or "" if it can.
func (a *agent) craftObstacle(r *Recipe) Code {
	switch {
	case a.Level < r.Level:
		return ErrLowLevel
	case r.Zone != "" && r.Zone != a.Zone:
		return ErrNotHere
	case slices.ContainsFunc(r.Materials, func(m Stack) bool { return a.spare(m.ItemCode) < m.Quantity }),
		r.Plan != "" && a.Items.count(r.Plan) == 0:
		return ErrNotHeld
	case a.Items.room(r.Item) == 0:
		return ErrFull
	}
	return ""
}

func (r *Recipe) needs() string {
	needs := joinNames(r.Materials, func(m Stack) string { return fmt.Sprintf("%d %s", m.Quantity, m.ItemCode) })
	if r.Plan != "" {
		needs += ", a " + r.Plan + " to read"
	}
	if r.Level > 1 {
		needs += fmt.Sprintf(", level %d", r.Level)
	}
	if r.Zone != "" {
		needs += ", and is made at " + r.Zone
	}
	return needs
}

func (w *World) craftable(a *agent) []string {
	codes := []string{}
	for i := range w.content.Recipes {
		if r := &w.content.Recipes[i]; a.craftObstacle(r) == "" {
			codes = append(codes, r.Item)
		}
	}
	return codes
}
