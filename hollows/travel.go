package hollows

import "slices"

func (w *World) move(a *agent, id string) (effect, error) {
	to := w.zones[id]
	switch {
	case !slices.Contains(a.zone.Links, id):
		return nil, fail(notFoundCode(to != nil), "No way leads from here to %.40q. You can move to: %s.", id, joinNames(a.zone.Links, asString))
	case a.Level < to.Level:
		return nil, fail(ErrLowLevel, "%s needs level %d, and you are level %d.", to.Name, to.Level, a.Level)
	}
	return func() (Result, error) {
		if a.facesGateBoss(to) {
			return w.startFight(a, fight{Mob: to.GateBoss, Encounter: EncounterGateBoss, Gate: id})
		}
		w.arrive(a, to)
		return resultf("You arrive at %s.", to.Name), nil
	}, nil
}

func (a *agent) facesGateBoss(z *zoneInfo) bool {
	return z.GateBoss != "" && !slices.Contains(a.Gates, z.ID)
}

func (w *World) arrive(a *agent, to *zoneInfo) {
	w.emit(Moved{eventHeader: w.eventHeader(EventMoved), Agent: a.ref(), From: a.Zone, To: to.ID})
	w.zoneAgents[a.zone.number].remove(a)
	w.head.Arrivals++
	a.zone, a.Zone, a.Arrival = to, to.ID, w.head.Arrivals
	w.zoneAgents[to.number].add(a)
}

// closedGates returns the ways out of the agent's zone that it has yet to open.
func (w *World) closedGates(a *agent) []GateView {
	gates := []GateView{}
	for _, id := range a.zone.Links {
		switch z := w.zones[id]; {
		case a.facesGateBoss(z):
			gates = append(gates, z.gate)
		case a.Level < z.Level:
			gates = append(gates, GateView{Zone: id, Level: z.Level})
		}
	}
	return gates
}
