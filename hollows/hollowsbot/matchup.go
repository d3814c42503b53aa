package hollowsbot

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// A side is the agent's or the enemy's.
type side int

const (
	ours side = iota
	theirs
)

func (s side) other() side { return 1 - s }

// A matchup is the agent against one enemy. It asks package combat for the odds
// of each strike when they are first needed, and keeps them.
type matchup struct {
	start   combat.Fight
	stances []combat.Stance
	maxHP   [2]int
	actions [2][]*action
	effects [2][]effect // of each side's actions, in their order

	modifiers []modifier // those met so far
	lasting   modifierSet
	initial   [2]condition
	tables    []*oddsTable // its spare capacity holds tables to reuse
}

// An effect is an application, with what it comes to between these two fighters.
type effect struct {
	*application
	action       int
	bearer       side
	damage, heal float64     // of one stack in one round
	modifier     modifierSet // empty if it changes no stat
}

// A modifier is a status that changes its bearer's stats, and so the odds.
type modifier struct {
	id     string
	bearer side
}

// A modifierSet has a bit for each index into matchup.modifiers.
type modifierSet uint64

// A condition sums up the statuses on a fighter.
type condition struct {
	damage, heal float64 // in each round
	absorb       float64
	riposte      float64 // a multiple of ATK
	losesAction  bool
}

// reset begins a new matchup in the memory of the old. The fight is at its start.
func (m *matchup) reset(fight *combat.Fight, stances []combat.Stance, actions [2][]*action) {
	*m = matchup{
		start: *fight, stances: stances, actions: actions, maxHP: [2]int{fight.Player().MaxHP, fight.Enemy().MaxHP},
		effects: [2][]effect{m.effects[ours][:0], m.effects[theirs][:0]}, modifiers: m.modifiers[:0], tables: m.tables[:0],
	}
	for s, view := range [...]combat.View{fight.Player(), fight.Enemy()} {
		m.lasting |= m.read(side(s), &m.initial[s], view.Buffs(), view.Debuffs())
		for i, a := range actions[s] {
			for j := range a.statuses {
				m.effects[s] = append(m.effects[s], m.newEffect(side(s), i, &a.statuses[j]))
			}
		}
	}
}

func (m *matchup) newEffect(user side, action int, a *application) effect {
	e := effect{application: a, action: action, bearer: user.other(), damage: float64(a.Damage), heal: float64(a.Heal)}
	if a.onSelf {
		e.bearer = user
	}
	if len(a.Modifiers) > 0 {
		e.modifier = m.modifierBit(modifier{a.ID, e.bearer})
	}
	if a.DamageShare > 0 || a.HealShare > 0 {
		var seen [2]combat.Seen
		if shown := []combat.Effect{{ID: a.ID}}; a.onSelf {
			seen[e.bearer].Buffs = shown
		} else {
			seen[e.bearer].Debuffs = shown
		}
		fight, c := m.start, condition{}
		assume(&fight, 1, &seen)
		view := [...]combat.View{fight.Player(), fight.Enemy()}[e.bearer]
		m.read(e.bearer, &c, view.Buffs(), view.Debuffs())
		e.damage, e.heal = c.damage, c.heal
	}
	return e
}

func assume(fight *combat.Fight, round int, seen *[2]combat.Seen) {
	// An error only says that something was left out, such as the effect of an item.
	_ = fight.Assume(combat.Situation{Round: round, Player: seen[ours], Enemy: seen[theirs]})
}

// read adds the effects that a fighter shows to c, and returns the modifiers among them.
func (m *matchup) read(bearer side, c *condition, buffs, debuffs []combat.Effect) (set modifierSet) {
	for _, effects := range [...][]combat.Effect{buffs, debuffs} {
		for i := range effects {
			switch e := &effects[i]; e.Type {
			case "buff", "debuff":
				set |= m.modifierBit(modifier{e.ID, bearer})
			case "damage", "poison":
				c.damage += e.Value
			case "heal":
				c.heal += e.Value
			case "absorb":
				c.absorb += e.Value
			case "riposte":
				c.riposte = e.Value
			case "stun", "skip":
				c.losesAction = true
			}
		}
	}
	return set
}

// modifierBit returns the set of one modifier. It is empty if sets have no bit to spare.
func (m *matchup) modifierBit(mod modifier) modifierSet {
	const bits = 64
	i := slices.Index(m.modifiers, mod)
	if i < 0 {
		if i = len(m.modifiers); i == bits {
			return 0
		}
		m.modifiers = append(m.modifiers, mod)
	}
	return 1 << i
}

// trim bounds the memory of a long fight. No table may be in use.
func (m *matchup) trim() {
	const mostTables = 32
	if len(m.tables) > mostTables {
		m.tables = m.tables[:0]
	}
}

// odds returns the table for when exactly these modifiers are on the fighters.
func (m *matchup) odds(set modifierSet) *oddsTable {
	for _, t := range m.tables {
		if t.set == set {
			return t
		}
	}
	n := len(m.tables)
	if m.tables = slices.Grow(m.tables, 1)[:n+1]; m.tables[n] == nil {
		m.tables[n] = new(oddsTable)
	}
	t := m.tables[n]
	t.matchup, t.set, t.fight = m, set, m.start
	for s := range t.strikes {
		t.strikes[s] = zeroed(t.strikes[s], len(m.actions[s])*len(m.stances)*len(m.stances))
	}
	if set != m.lasting {
		var seen [2]combat.Seen
		for i, mod := range m.modifiers {
			if set>>i&1 == 1 {
				seen[mod.bearer].Buffs = append(seen[mod.bearer].Buffs, combat.Effect{ID: mod.id})
			}
		}
		assume(&t.fight, 1, &seen)
	}
	return t
}

// An oddsTable holds the odds of a matchup's strikes under one set of modifiers.
type oddsTable struct {
	*matchup
	set     modifierSet
	fight   combat.Fight
	strikes [2][]strikeOdds // by action, the striker's stance and the target's
}

// strikeOdds sum up a [combat.Preview], over all the hits of the strike.
type strikeOdds struct {
	known        bool
	lands        float64 // the chance for each hit
	hits         float64 // the mean number that land
	mean         float64 // damage
	least, worst float64 // damage: if a hit lands, and if all do, two of them critical
	counter      float64 // mean damage back to the striker
	worstCounter float64
}

// strike returns the odds of an action, which are zero if it is not a strike.
func (t *oddsTable) strike(by side, action, stance, targetStance int) *strikeOdds {
	n := len(t.stances)
	s := &t.strikes[by][(action*n+stance)*n+targetStance]
	if !s.known {
		*s = t.preview(by, combat.Move{Stance: t.stances[stance], Action: t.actions[by][action].id}, t.stances[targetStance])
	}
	return s
}

func (t *oddsTable) preview(by side, move combat.Move, target combat.Stance) strikeOdds {
	var p combat.Preview
	if by == ours {
		p, _ = t.fight.Preview(move, target)
	} else {
		p, _ = t.fight.PreviewEnemy(move, target)
	}
	hits, crits := float64(p.Hits), min(p.Hits, 2)
	if p.Crit == 0 {
		crits = 0
	}
	s := strikeOdds{
		known: true, lands: mul(1-p.Dodge, 1-p.Block), least: float64(p.Min),
		worst:   float64(crits*p.CritMax + (p.Hits-crits)*p.Max),
		counter: mul(hits*p.Dodge, float64(p.Counter)),
	}
	critGain := mul(p.Crit, float64(p.CritMax-p.Max)/float64(max(p.Max, 1)))
	s.hits = mul(hits, s.lands)
	s.mean = mul(s.hits*float64(p.Min+p.Max)/2, 1+critGain)
	if p.Dodge > 0 {
		s.worstCounter = float64(p.Hits * p.Counter)
	}
	return s
}
