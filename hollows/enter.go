package hollows

import "strings"

// CheckName returns [ErrBadName] unless name is 2 to 20 ASCII letters, digits
// and spaces, with no space at either end. Agents and guilds share this rule.
func CheckName(name string) error {
	forbidden := func(r rune) bool {
		return r != ' ' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	if len(name) < 2 || len(name) > 20 || strings.TrimSpace(name) != name || strings.ContainsFunc(name, forbidden) {
		return fail(ErrBadName, "A name is 2 to 20 letters (A to Z), digits and spaces, with no space at either end.")
	}
	return nil
}

// Enter adds a new agent in the starting zone. A name is taken, in every letter
// case, even after its agent dies.
func (w *World) Enter(name string) (Entered, error) {
	result, err := w.Apply(Input{Kind: InputEnter, Name: name})
	if err != nil {
		return Entered{}, err
	}
	return result.Events[0].(Entered), nil
}

// CheckName returns the error that [World.Enter] would: [ErrBadName],
// [ErrNameTaken] or nil. It changes nothing.
func (w *World) CheckName(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if _, taken := w.Find(name); taken {
		return fail(ErrNameTaken, "The name %q is taken. Choose another.", name)
	}
	return nil
}

func (w *World) enter(name string) error {
	if err := w.CheckName(name); err != nil {
		return err
	}
	w.head.Arrivals++
	a := &agent{agentState: agentState{
		ID: AgentID(len(w.agents) + 1), Name: name, Level: 1, HP: w.rules.Start.HP,
		Zone: w.rules.StartZone, Arrival: w.head.Arrivals,
	}}
	w.agents = append(w.agents, a)
	w.indexAgent(a)
	w.changed.agent(a.ID)
	w.emit(Entered{eventHeader: w.eventHeader(EventEntered), Agent: a.ref(), Zone: a.Zone})
	return nil
}
