package hollowscluster

import (
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

// A placement decides where realms should run. Every node works it out from the
// same roster, so they seldom compete. If they do, the lease decides.
type placement struct {
	sqlstore.Roster
	load    map[string]int      // how many realms each server has, by ID
	offered map[string][]string // the servers that offer each realm, in order of ID
}

func newPlacement(roster sqlstore.Roster) placement {
	p := placement{Roster: roster, load: make(map[string]int), offered: make(map[string][]string)}
	for _, server := range roster.Servers {
		p.load[server.ID] = 0
		for _, name := range server.Offers {
			p.offered[name] = append(p.offered[name], server.ID)
		}
	}
	for _, owner := range roster.Owners {
		if _, isServer := p.load[owner]; isServer {
			p.load[owner]++
		}
	}
	return p
}

// assignments returns the server that should take each offered realm that has no owner.
func (p placement) assignments() map[string]string {
	assigned, load := make(map[string]string), maps.Clone(p.load)
	for _, name := range slices.Sorted(maps.Keys(p.offered)) {
		if p.Owners[name] == "" {
			assigned[name] = leastLoaded(p.offered[name], load)
			load[assigned[name]]++
		}
	}
	return assigned
}

// nextMove returns a realm that its owner should hand over to even out the load,
// or "". There is none while a realm has no owner, so realms move one at a time.
func (p placement) nextMove(isSettled func(serverID string) bool) (move string) {
	widestGap := 1 // a move across a gap of one would gain nothing
	for _, name := range slices.Sorted(maps.Keys(p.offered)) {
		owner, taker := p.Owners[name], leastLoaded(p.offered[name], p.load)
		if owner == "" {
			return ""
		}
		if gap := p.load[owner] - p.load[taker]; gap > widestGap && isSettled(taker) {
			move, widestGap = name, gap
		}
	}
	return move
}

// leastLoaded returns the first of the servers with the fewest realms.
func leastLoaded(servers []string, load map[string]int) string {
	return slices.MinFunc(servers, func(a, b string) int { return load[a] - load[b] })
}
