package hollows

import (
	"cmp"
	"slices"
	"strings"
)

// An opRun applies operations that have been checked, under one cause.
type opRun struct {
	*World
	cause Cause
	ref   string
}

// applyOps applies operations that checkOps has just accepted.
func (w *World) applyOps(ops []Op, cause Cause, ref string) {
	for i := range ops {
		opRun{w, cause, ref}.run(&ops[i])
	}
}

func (r opRun) run(op *Op) {
	var a *agent
	if op.Agent != 0 {
		a = r.agents[op.Agent-1]
		r.changed.agent(a.ID)
	}
	op.def().apply(r, a, op)
}

func (r opRun) grant(a *agent, op *Op) {
	goods := op.goods()
	goods.SkillPoints = min(goods.SkillPoints, MaxGold-a.SkillPoints) // a level may have brought some since the check
	r.change(a, r.cause, r.ref, goods)
	r.levelUp(a)
}

func (r opRun) take(a *agent, op *Op) {
	r.change(a, r.cause, r.ref, op.goods().negated())
	if a.takeOffUnheld() {
		r.refreshGear(a, "")
	}
}

// takeOffUnheld unequips the gear that the agent no longer holds, and reports
// whether there was any.
func (a *agent) takeOffUnheld() bool {
	worn := len(a.Equipped)
	a.Equipped = slices.DeleteFunc(a.Equipped, func(code string) bool { return a.Items.count(code) == 0 })
	return len(a.Equipped) < worn
}

func (r opRun) restoreHP(a *agent, op *Op) { r.heal(a, cmp.Or(op.HP, a.maxHP()), r.cause, r.ref) }

func (r opRun) revive(a *agent, op *Op) {
	r.head.Arrivals++
	a.Dead, a.Arrival, a.Recap = false, r.head.Arrivals, nil
	r.zoneAgents[a.zone.number].add(a)
	r.restoreHP(a, op)
	r.levelUp(a)
}

func (r opRun) teleport(a *agent, op *Op) {
	if op.Zone != a.Zone {
		r.arrive(a, r.zones[op.Zone])
	}
}

func (r opRun) rename(a *agent, op *Op) {
	r.cancelOffers(a)
	r.editChat(a.Name, func(m ChatMessage) (ChatMessage, bool) {
		m.Author = op.Name // so that erasing can still find the agent's messages
		return m, true
	})
	r.setName(a, op.Name)
}

func (w *World) setName(a *agent, name string) {
	delete(w.names, strings.ToLower(a.Name))
	a.Name = name
	w.names[strings.ToLower(name)] = a
}

// editChat replaces each message by an author, or drops it if edit returns false.
func (w *World) editChat(author string, edit func(ChatMessage) (ChatMessage, bool)) {
	for _, z := range w.zoneList {
		var edited []ChatMessage
		for _, m := range w.chat[z.number] {
			keep := true
			if m.Author == author {
				m, keep = edit(m)
				w.changed.chat(z.ID)
			}
			if keep {
				edited = append(edited, m)
			}
		}
		w.chat[z.number] = edited
	}
}

func (r opRun) callOff(a *agent, _ *Op) { r.callOffFight(a) }

// callOffFight ends the agent's fight, if it has one, with no reward and no
// corruption. The agent keeps the HP that it has left.
func (w *World) callOffFight(a *agent) {
	if a.Fight == nil {
		return
	}
	if a.Fight.isDuel() {
		w.callOffDuel(a)
		return
	}
	ref := w.endFight(a, FightCalledOff)
	w.extendRecap(ref, "The host called off your fight with "+withArticle(ref.MobName)+".").Status = "fled"
	w.levelUp(a)
}

func (r opRun) announce(_ *agent, op *Op) {
	for _, z := range r.zoneList {
		if op.Zone == "" || op.Zone == z.ID {
			r.post(z, HostName, op.Text)
		}
	}
}

func (r opRun) enrol(_ *agent, op *Op) {
	_ = r.enter(op.Name) // the name has been checked
	r.grant(r.agents[len(r.agents)-1], op)
}
