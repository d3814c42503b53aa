package balance

import (
	"cmp"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// counts are the totals of an action or a status. They are integers, so that the
// order in which they are added cannot matter.
type counts struct {
	uses, hits, crits, misses int64
	rounds                    int64 // that a status covered
	damage, healing, absorbed int64
}

func (c counts) plus(d counts) counts {
	return counts{
		c.uses + d.uses, c.hits + d.hits, c.crits + d.crits, c.misses + d.misses, c.rounds + d.rounds,
		c.damage + d.damage, c.healing + d.healing, c.absorbed + d.absorbed,
	}
}

// meter plays the rounds of one match, and counts what happens in them.
type meter struct {
	match *engine.Match
	log   engine.Log
	sides [2]sideMeter
}

type sideMeter struct {
	lostActions int64
	stances     []int64
	actions     []counts // by slot
	counter     counts
	stun        counts   // of the opponent
	effects     []counts // that it bore, by their index in its Effects

	// These describe the present round.
	covered      []bool // by effect
	beganStunned bool
}

func newMeter(match *engine.Match) *meter {
	m := &meter{match: match}
	for side := range m.sides {
		f := &match.Fighters[side]
		m.log.Effects[side] = make([]engine.EffectLog, len(f.Effects))
		m.sides[side] = sideMeter{
			stances: make([]int64, len(match.Rules.Stances)), actions: make([]counts, len(f.Actions)),
			effects: make([]counts, len(f.Effects)), covered: make([]bool, len(f.Effects)),
		}
	}
	return m
}

// play is [engine.Fight.Play], with the round counted.
func (m *meter) play(f *engine.Fight, plan [2]engine.Choice) {
	m.log.Turns = [2]engine.Turn{}
	for side := range engine.Side(2) {
		own := &m.sides[side]
		clear(m.log.Effects[side])
		clear(own.covered)
		own.beganStunned = f.State.Sides[side].Stunned
		for _, active := range m.match.Places(&f.State, side) {
			own.covered[active.Effect] = own.covered[active.Effect] || active.Rounds > 0
		}
	}
	f.Play(plan, &m.log)
	for side := range engine.Side(2) {
		m.countAction(side)
		m.countRecoil(side)
		m.countApplications(side)
	}
	for side := range engine.Side(2) {
		m.countEffects(side)
	}
}

func (m *meter) countAction(side engine.Side) {
	own, turn := &m.sides[side], &m.log.Turns[side]
	own.stances[turn.Stance]++
	if turn.Events.Has(engine.Acted) {
		own.actions[turn.Slot] = own.actions[turn.Slot].plus(counts{
			uses: 1, hits: int64(turn.Hits), crits: int64(turn.Crits), misses: int64(turn.Dodges + turn.Blocks),
			damage: int64(turn.Damage), healing: int64(turn.Healed),
		})
	}
	if turn.Events.Has(engine.Stunned) {
		own.stun.uses++
	}
	if turn.Events.Has(engine.LostAction) {
		own.lostActions++
		if own.beganStunned || m.log.Turns[side.Other()].Events.Has(engine.Stunned) {
			m.sides[side.Other()].stun.rounds++
		}
	}
}

// countRecoil credits the opponent with the riposte and the counters that a side's
// strike met. If it met both, what an absorb took comes off the counters first.
func (m *meter) countRecoil(side engine.Side) {
	opponent, turn := &m.sides[side.Other()], &m.log.Turns[side]
	riposte := min(turn.RiposteDamage, turn.Recoil)
	if turn.Events.Has(engine.Riposted) {
		opponent.actions[turn.Riposte].hits++
		opponent.actions[turn.Riposte].damage += int64(riposte)
	}
	opponent.counter = opponent.counter.plus(counts{uses: int64(turn.Dodges), hits: int64(turn.Dodges), damage: int64(turn.Recoil - riposte)})
}

func (m *meter) countApplications(side engine.Side) {
	turn := &m.log.Turns[side]
	for i, application := range m.match.Fighters[side].Actions[turn.Slot].Applies {
		if turn.Landed>>i&1 == 0 {
			continue
		}
		bearer := application.Bearer(side)
		effect := m.match.Fighters[bearer].FindEffect(application.Status, bearer != side)
		m.sides[bearer].effects[effect].uses++
		m.sides[bearer].covered[effect] = true
	}
}

// countEffects shares out the HP that a side really regained among its statuses, in their order.
func (m *meter) countEffects(side engine.Side) {
	own, regained := &m.sides[side], m.log.Turns[side].StatusHealed
	for i, did := range m.log.Effects[side] {
		if own.covered[i] {
			healing := min(did.Healing, regained)
			regained -= healing
			own.effects[i] = own.effects[i].plus(counts{rounds: 1, damage: int64(did.Damage), healing: int64(healing), absorbed: int64(did.Absorbed)})
		}
	}
}

// addTo adds the meter's counts to those of a sample.
func (m *meter) addTo(totals *[2]sideTotals) {
	add := func(to map[source]counts, s source, c counts, evenIfUnused bool) {
		if evenIfUnused || c != (counts{}) {
			to[s] = to[s].plus(c)
		}
	}
	commonNames := map[engine.Slot]string{engine.AttackSlot: "Basic Attack", engine.FleeSlot: "Flee"}
	for side := range engine.Side(2) {
		own, fighter, total := &m.sides[side], &m.match.Fighters[side], &totals[side]
		total.lostActions += own.lostActions
		for stance, rounds := range own.stances {
			if rounds > 0 {
				total.stances[combat.Stance(m.match.Rules.Stances[stance].ID)] += rounds
			}
		}
		for slot := engine.AttackSlot; int(slot) < len(own.actions); slot++ {
			a := fighter.Actions[slot].Ability
			add(total.actions, source{id: actionID(a), name: cmp.Or(a.Name, commonNames[slot])}, own.actions[slot],
				slot != engine.GuardSlot && slot != engine.FleeSlot)
		}
		add(total.actions, source{id: "counter", name: "Counter"}, own.counter, false)
		add(total.statuses, source{id: engine.StunID, name: "Stun"}, own.stun, false)
		for i, e := range fighter.Effects {
			caster := total
			if e.ByOpponent {
				caster = &totals[side.Other()]
			}
			add(caster.statuses, source{e.ID, e.Name, e.Form == engine.PoisonForm, !e.ByOpponent}, own.effects[i], false)
		}
	}
}
