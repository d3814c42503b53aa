package zappybot

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/zappy"
)

// unknown is the bearing of a member not heard since the listener moved.
const unknown zappy.Direction = 255

// A member is what a player believes of one of its team, or of itself.
type member struct {
	status
	bearing zappy.Direction
	heardAt zappy.Tick
	// current is set if it has broadcast since the last ritual.
	current bool
	// presumed is set if its level is a guess from another's rise.
	presumed bool
}

// A roster is the team as one player knows it.
type roster struct {
	me      *member
	members []*member // by id
	ranked  party     // reused by the party method
}

func (r *roster) hear(s status, from zappy.Direction, now zappy.Tick) {
	i, found := slices.BinarySearchFunc(r.members, s.id, func(m *member, id uint64) int { return cmp.Compare(m.id, id) })
	if !found {
		r.members = slices.Insert(r.members, i, &member{status: s})
	}
	m := r.members[i]
	r.rise(m, s.level)
	// A ritual can delay one broadcast, which then gives the old level.
	if delayed := m.presumed && s.level < m.level; !delayed {
		m.status, m.current = s, true
	}
	m.bearing, m.heardAt, m.presumed = from, now, false
}

// rise notes a member's new level. If it was at the leader's tile, the others of
// its level there were in the same ritual, and are presumed to have risen too.
// Otherwise the party would seem to have mixed levels until each had broadcast.
func (r *roster) rise(risen *member, level int) {
	if level <= risen.level {
		return
	}
	for _, m := range r.members {
		if risen.atLeader && m.atLeader && m != risen && m != r.me && m.level == risen.level {
			m.level, m.presumed, m.current = level, true, false
		}
	}
	risen.level = level
}

func (r *roster) loseBearings() {
	for _, m := range r.members {
		if m != r.me {
			m.bearing = unknown
		}
	}
}

// forgetSilent drops the members last heard before a time, as presumably dead.
func (r *roster) forgetSilent(since zappy.Tick) {
	r.members = slices.DeleteFunc(r.members, func(m *member) bool { return m != r.me && m.heardAt < since })
}

// A party is the members that mean to win together, highest level first and
// then by id. The rest of the team only keep themselves alive.
type party []*member

// party returns the fewest of the most advanced members that can win. It is
// empty if the whole team cannot.
func (r *roster) party(rules *zappy.Rules) party {
	r.ranked = append(r.ranked[:0], r.members...)
	slices.SortStableFunc(r.ranked, func(a, b *member) int { return b.level - a.level })
	for n := max(1, rules.Winners); n <= len(r.ranked); n++ {
		if c := r.ranked[:n]; c.canRise(rules) {
			return c
		}
	}
	return nil
}

// canRise reports whether every ritual on the way to the top has its players,
// if the lowest go first and pick up the others as they reach them.
func (c party) canRise(rules *zappy.Rules) bool {
	above := len(c)
	for level := c.level(); level < rules.TopLevel(); level++ {
		for above > 0 && c[above-1].level <= level {
			above--
		}
		if len(c)-above < rules.Rituals[level-1].Players {
			return false
		}
	}
	return true
}

// level returns the lowest level in the party, which is that of its next ritual.
func (c party) level() int {
	if len(c) == 0 {
		return 1
	}
	return c[len(c)-1].level
}

// leader returns the member with the lowest id, or nil.
func (c party) leader() *member {
	if len(c) == 0 {
		return nil
	}
	return slices.MinFunc(c, func(a, b *member) int { return cmp.Compare(a.id, b.id) })
}

func (c party) has(m *member) bool { return slices.Contains(c, m) }

func (c party) carried() zappy.Stock {
	var sum zappy.Stock
	for _, m := range c {
		sum = sum.Plus(m.stock)
	}
	return sum
}
