package hollows

import (
	"fmt"
	"slices"
	"strings"
)

// A Delta is a change to what an agent has. A loss is negative.
type Delta struct {
	Gold        int     `json:"gold,omitzero"`
	XP          int     `json:"xp,omitzero"`
	SkillPoints int     `json:"skillPoints,omitzero"`
	HP          int     `json:"hp,omitzero"`
	Items       []Stack `json:"items,omitempty"`
}

// A Cause says why an agent's gold, items, XP, skill points or HP changed.
// Extensions add their own.
type Cause string

// The built-in causes. The comments say what [Changed.Ref] holds.
const (
	CauseBuy       Cause = "buy"
	CauseSell      Cause = "sell"
	CauseGather    Cause = "gather"
	CauseCraft     Cause = "craft"
	CauseRest      Cause = "rest"
	CauseUse       Cause = "use"       // the combat id, if it was in a fight
	CauseGear      Cause = "gear"      // the item that lowered max HP by coming off or going on
	CauseSkill     Cause = "skill"     // the skill learnt
	CauseQuest     Cause = "quest"     // the quest claimed
	CauseKill      Cause = "kill"      // the mob
	CauseLevel     Cause = "level"     // the level reached
	CauseTrade     Cause = "trade"     // the trade id
	CauseOperation Cause = "operation" // the batch id
	CauseContent   Cause = "content"   // nothing: new content changed max HP
	// CauseOpening marks an opening balance. Its amounts are all that the agent has,
	// and replace the sum of earlier changes.
	CauseOpening Cause = "opening"
)

// Changed is a change to an agent's gold, items, XP, skill points or HP. The sum
// of an agent's Changed events is the gold, items, XP and skill points that it
// has. HP lost or regained in a fight's rounds is in the fight's events instead.
type Changed struct {
	eventHeader
	Agent AgentRef `json:"agent"`
	Cause Cause    `json:"cause"`
	Ref   string   `json:"ref,omitzero"`
	Delta
}

// Agents implements [Event].
func (e Changed) Agents() []AgentRef { return []AgentRef{e.Agent} }

// String implements [Event].
func (e Changed) String() string {
	cause := quoteUnlessID(string(e.Cause))
	if e.Ref != "" {
		cause += " " + quoteUnlessID(e.Ref)
	}
	return fmt.Sprintf("%s: %s (%s)", e.Agent.Name, e.describe(), cause)
}

func (d Delta) describe() string {
	var parts []string
	add := func(n int, unit string) {
		if n != 0 {
			parts = append(parts, fmt.Sprintf("%+d %s", n, unit))
		}
	}
	add(d.Gold, "gold")
	add(d.XP, "XP")
	add(d.SkillPoints, "skill points")
	add(d.HP, "HP")
	for _, s := range d.Items {
		add(s.Quantity, quoteUnlessID(s.ItemCode))
	}
	return joinNames(parts, strings.TrimSpace)
}

func (d Delta) isZero() bool {
	return d.Gold == 0 && d.XP == 0 && d.SkillPoints == 0 && d.HP == 0 && len(d.Items) == 0
}

func (d Delta) negated() Delta {
	items := slices.Clone(d.Items)
	for i := range items {
		items[i].Quantity = -items[i].Quantity
	}
	return Delta{Gold: -d.Gold, XP: -d.XP, SkillPoints: -d.SkillPoints, HP: -d.HP, Items: items}
}

// units returns a list of one stack.
func units(code string, n int) []Stack { return []Stack{{ItemCode: code, Quantity: n}} }

func (a *agentState) add(d Delta) {
	a.Gold += d.Gold
	a.XP += d.XP
	a.SkillPoints += d.SkillPoints
	a.HP += d.HP
	for _, s := range d.Items {
		a.Items.add(s.ItemCode, s.Quantity)
	}
}

// change is the only way in which gold, items, XP, skill points and, outside a
// round, HP change. The caller has checked that the result is within bounds, and
// calls levelUp after a gain of XP.
func (w *World) change(a *agent, cause Cause, ref string, d Delta) {
	if d.isZero() {
		return
	}
	a.add(d)
	if d.XP > 0 {
		w.rank(a)
	} else if d.XP < 0 {
		w.rankAll()
	}
	w.changed.agent(a.ID)
	w.emit(w.changedEvent(a, cause, ref, d))
}

func (w *World) changedEvent(a *agent, cause Cause, ref string, d Delta) Changed {
	d.Items = append([]Stack(nil), d.Items...)
	return Changed{eventHeader: w.eventHeader(EventChanged), Agent: a.ref(), Cause: cause, Ref: ref, Delta: d}
}

// healable returns how much of hp the agent has room for.
func (a *agent) healable(hp int) int { return min(hp, a.maxHP()-a.HP) }

// heal returns the HP actually restored.
func (w *World) heal(a *agent, hp int, cause Cause, ref string) int {
	hp = a.healable(hp)
	w.change(a, cause, ref, Delta{HP: hp})
	return hp
}

// give moves goods from one agent to another.
func (w *World) give(from, to *agent, items []Stack, gold int, cause Cause, ref string) {
	goods := Delta{Gold: gold, Items: items}
	w.change(from, cause, ref, goods.negated())
	w.change(to, cause, ref, goods)
}

// refreshGear follows a change of gear, and reports the HP lost to a lower maximum.
func (w *World) refreshGear(a *agent, code string) {
	hp := a.HP
	w.refreshStats(a)
	if a.HP != hp {
		w.emit(w.changedEvent(a, CauseGear, code, Delta{HP: a.HP - hp}))
	}
}

// OpeningBalances returns all that each agent has now, in order of id, as events with
// [CauseOpening]. A history that starts late, or drops old events, begins with them.
func (w *World) OpeningBalances() []Event {
	events := make([]Event, len(w.agents))
	for i, a := range w.agents {
		events[i] = w.openingBalance(a)
	}
	return events
}

func (w *World) openingBalance(a *agent) Changed {
	return w.changedEvent(a, CauseOpening, "", a.balance())
}

func (a *agentState) balance() Delta {
	return Delta{Gold: a.Gold, XP: a.XP, SkillPoints: a.SkillPoints, HP: a.HP, Items: a.Items}
}
