package hollows

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A draft is the world as a list of operations would leave it, as far as checking
// them needs. It holds copies of the agents that they name, so its cost does not
// grow with the world. It does not foresee levels gained or the skill points that
// they bring.
type draft struct {
	world    *World
	agents   map[AgentID]*agent
	taken    map[string]bool // lower-case names that have been taken or freed
	enrolled AgentID

	multipliers multipliers
}

// checkOps returns the first reason that the operations could not be applied in
// order. It changes nothing.
func (w *World) checkOps(ops []Op) error {
	_, err := w.firstBadOp(ops)
	return err
}

func (w *World) firstBadOp(ops []Op) (int, error) {
	if len(ops) > MaxOps {
		return MaxOps, fail(ErrBadRequest, "At most %d operations can be applied together.", MaxOps)
	}
	d := &draft{world: w, agents: map[AgentID]*agent{}, taken: map[string]bool{}, multipliers: w.head.Multipliers}
	for i := range ops {
		if err := d.check(&ops[i]); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func (d *draft) check(op *Op) error {
	def := op.def()
	if def == nil {
		return fail(ErrBadRequest, "There is no operation %.40q. Operations: %s.", op.Op,
			joinNames(opDefs, func(def opDef) string { return string(def.kind) }))
	}
	if err := d.checkFields(def, op); err != nil {
		return err
	}
	var a *agent
	if slices.Contains(def.fields, "agent") {
		if op.Agent == 0 {
			return fail(ErrBadRequest, "%s needs an agent: its id, which is 1 or more.", op.Op)
		}
		var err error
		if a, err = d.agent(op.Agent); err != nil {
			return err
		}
		if a.Erased && op.Op != OpErase {
			return fail(ErrUnknownAgent, "Agent %d has been erased.", a.ID)
		}
	}
	if def.check == nil {
		return nil
	}
	return def.check(d, a, op)
}

func (d *draft) checkFields(def *opDef, op *Op) error {
	if len(op.Items) > MaxOps {
		return fail(ErrBadRequest, "items has at most %d stacks.", MaxOps)
	}
	for _, field := range op.setFields() {
		if !slices.Contains(def.fields, field.name) {
			return fail(ErrBadRequest, "%s does not take %s. It takes: %s.", op.Op, field.name, joinNames(def.fields, asString))
		}
	}
	err := cmp.Or(
		checkAmount("gold", op.Gold, 0, MaxGold), checkAmount("xp", op.XP, 0, MaxGold),
		checkAmount("skillPoints", op.SkillPoints, 0, MaxGold), checkAmount("hp", op.HP, 0, MaxGold),
		checkAmount("seconds", op.Seconds, 0, MaxSeconds),
	)
	for _, s := range op.Items {
		if d.world.items[s.ItemCode] == nil {
			return fail(ErrUnknownID, "There is no item %.40q.%s", s.ItemCode, d.suggestID(s.ItemCode, itemNames))
		}
		err = cmp.Or(err, checkAmount("The quantity of "+s.ItemCode, s.Quantity, 1, MaxStack))
	}
	if op.Zone != "" && d.world.zones[op.Zone] == nil {
		return fail(ErrUnknownID, "There is no zone %.40q.%s", op.Zone, d.suggestID(op.Zone, zoneNames))
	}
	return err
}

// suggestID returns a sentence that says what the host may have meant by an unknown id.
func (d *draft) suggestID(name string, list nameList) string {
	lookup := nameLookup{content: d.world.contentIndex}
	if id := lookup.id(name, list); id != name {
		return " Use the id " + id + "."
	}
	if lookup.failure == nil {
		return ""
	}
	return suggest(lookup.failure)
}

func checkAmount(what string, n, least, most int) error {
	if n < least || n > most {
		return fail(ErrBadRequest, "%s must be from %d to %d, and is %d.", what, least, most, n)
	}
	return nil
}

// checkText accepts one line of valid UTF-8.
func checkText(what, text string, limit int) error {
	if utf8.RuneCountInString(text) > limit || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fail(ErrBadRequest, "%s must be one line of text, of at most %d characters.", what, limit)
	}
	return nil
}

func (d *draft) agent(id AgentID) (*agent, error) {
	if d.agents[id] == nil {
		a, err := d.world.agent(id)
		if err != nil {
			return nil, err
		}
		c := &agent{agentState: a.agentState} // the checks only read its fight and its other lists
		c.Items, c.Equipped = slices.Clone(a.Items), slices.Clone(a.Equipped)
		d.agents[id] = c
	}
	return d.agents[id], nil
}

func errNoGoods(op *Op) error {
	return fail(ErrBadRequest, "%s needs gold, xp, skillPoints or items.", op.Op)
}

func (*draft) grant(a *agent, op *Op) error {
	if op.goods().isZero() {
		return errNoGoods(op)
	}
	return a.tryAdd(op.goods())
}

func (*draft) take(a *agent, op *Op) error {
	if op.goods().isZero() {
		return errNoGoods(op)
	}
	if err := a.tryAdd(op.goods().negated()); err != nil {
		return err
	}
	for _, s := range op.Items {
		left := a.Items.count(s.ItemCode)
		worn := left == 0 && a.wears(s.ItemCode)
		switch {
		case worn && !op.Worn:
			return fail(ErrNotHeld, "%s is wearing its last %s.", a.Name, s.ItemCode)
		case worn && a.Fight != nil, a.Fight != nil && left < a.Fight.state.Player().Charges(s.ItemCode):
			return fail(ErrInCombat, "%s has that %s in a fight. Put end_fight first.", a.Name, s.ItemCode)
		}
	}
	a.takeOffUnheld()
	return nil
}

// tryAdd changes a draft's agent, unless an amount would leave its bounds.
func (a *agent) tryAdd(d Delta) error {
	check := func(what string, held, change, most int, tooFew Code) error {
		switch {
		case change > most-held:
			return fail(ErrFull, "%s has %d %s, and cannot hold more than %d.", a.Name, held, what, most)
		case held+change < 0:
			return fail(tooFew, "%s has %d %s, and cannot lose %d.", a.Name, held, what, -change)
		}
		return nil
	}
	if err := cmp.Or(
		check("gold", a.Gold, d.Gold, a.goldLimit(), ErrNoGold),
		check("XP", a.XP, d.XP, MaxGold, ErrNotHeld),
		check("skill points", a.SkillPoints, d.SkillPoints, MaxGold, ErrNotHeld),
	); err != nil {
		return err
	}
	for _, s := range d.Items {
		if err := check(s.ItemCode, a.Items.count(s.ItemCode), s.Quantity, MaxStack, ErrNotHeld); err != nil {
			return err
		}
		a.Items.add(s.ItemCode, s.Quantity)
	}
	d.Items = nil
	a.add(d)
	return nil
}

// checkIdle accepts an agent that is alive and in no fight.
func (a *agent) checkIdle() error {
	switch {
	case a.Dead:
		return fail(ErrDead, "%s is dead. Put revive first.", a.Name)
	case a.Fight != nil:
		return fail(ErrInCombat, "%s is in a fight. Put end_fight first.", a.Name)
	}
	return nil
}

func (*draft) heal(a *agent, _ *Op) error { return a.checkIdle() }

func (*draft) revive(a *agent, _ *Op) error {
	if !a.Dead {
		return fail(ErrNotAllowed, "%s is not dead.", a.Name)
	}
	a.Dead = false
	return nil
}

func (*draft) teleport(a *agent, op *Op) error {
	if op.Zone == "" {
		return fail(ErrBadRequest, "teleport needs a zone.")
	}
	return a.checkIdle()
}

func (d *draft) rename(a *agent, op *Op) error {
	d.taken[strings.ToLower(a.Name)] = false
	a.Name = op.Name
	return d.takeName(op.Name)
}

func (d *draft) takeName(name string) error {
	err := d.world.CheckName(name)
	if errors.Is(err, ErrBadName) {
		return err
	}
	key := strings.ToLower(name)
	if taken, changed := d.taken[key]; taken || !changed && err != nil {
		return fail(ErrNameTaken, "The name %q is taken.", name)
	}
	d.taken[key] = true
	return nil
}

func (d *draft) endFight(a *agent, _ *Op) error {
	if a.Fight.isDuel() {
		other, err := d.agent(a.Fight.Duel.Opponent)
		if err != nil {
			return err
		}
		a.Gold += a.Fight.Duel.Wager
		other.Gold += a.Fight.Duel.Wager
		other.Fight = nil
	}
	a.Fight = nil
	return nil
}

func (*draft) announce(_ *agent, op *Op) error {
	if strings.TrimSpace(op.Text) == "" {
		return fail(ErrBadRequest, "announce needs a text.")
	}
	return checkText("text", op.Text, MaxText)
}

func (d *draft) enrol(_ *agent, op *Op) error {
	d.enrolled++
	a := &agent{agentState: agentState{ID: AgentID(len(d.world.agents)) + d.enrolled, Name: op.Name}}
	d.agents[a.ID] = a
	return cmp.Or(d.takeName(op.Name), a.tryAdd(op.goods()))
}

func (d *draft) erase(a *agent, op *Op) error {
	if a.ID > AgentID(len(d.world.agents)) {
		return fail(ErrBadRequest, "An agent cannot be erased by the batch that enrols it.")
	}
	d.taken[strings.ToLower(a.Name)] = false
	a.Erased = true
	return d.endFight(a, op)
}
