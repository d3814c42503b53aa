package hollows

// A roster lists the living agents in a zone, the latest to arrive first. It
// is linked through the agents, so that arriving and leaving cost the same in
// a crowd, and the order can be rebuilt from a save.
type roster struct {
	newest *agent
	size   int
}

func (r *roster) add(a *agent) {
	a.older, a.newer = r.newest, nil
	if r.newest != nil {
		r.newest.newer = a
	}
	r.newest = a
	r.size++
}

func (r *roster) remove(a *agent) {
	if a.older != nil {
		a.older.newer = a.newer
	}
	if a.newer != nil {
		a.newer.older = a.older
	} else {
		r.newest = a.older
	}
	a.older, a.newer = nil, nil
	r.size--
}

// near returns up to limit agents other than a.
func (r *roster) near(a *agent, limit int) []NearbyPlayer {
	players := make([]NearbyPlayer, 0, min(limit, r.size))
	for other := r.newest; other != nil && len(players) < limit; other = other.older {
		if other != a {
			players = append(players, NearbyPlayer{ID: other.ID, Name: other.Name, Level: other.Level})
		}
	}
	return players
}
