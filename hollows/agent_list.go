package hollows

// An agentList holds the living agents in a zone, the latest to arrive first. It
// is an intrusive doubly linked list, so adding and removing take constant time.
type agentList struct {
	newest *agent
	size   int
}

func (l *agentList) add(a *agent) {
	a.older, a.newer = l.newest, nil
	if l.newest != nil {
		l.newest.newer = a
	}
	l.newest = a
	l.size++
}

func (l *agentList) remove(a *agent) {
	if a.older != nil {
		a.older.newer = a.newer
	}
	if a.newer != nil {
		a.newer.older = a.older
	} else {
		l.newest = a.older
	}
	a.older, a.newer = nil, nil
	l.size--
}

// newestExcept returns up to limit agents other than a.
func (l *agentList) newestExcept(a *agent, limit int) []NearbyPlayer {
	players := make([]NearbyPlayer, 0, min(limit, l.size))
	for other := l.newest; other != nil && len(players) < limit; other = other.older {
		if other != a {
			players = append(players, NearbyPlayer{ID: other.ID, Name: other.Name, Level: other.Level})
		}
	}
	return players
}
