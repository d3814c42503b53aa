package hollows

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/agentworlds/agentworlds/combat"
)

// The causes of a [Changed] that duels have. Ref is the challenge's id.
const (
	CauseWager Cause = "wager" // a wager goes into escrow, or comes out
	CauseDuel  Cause = "duel"  // a fighter who fell is left with 1 HP
)

// duelTerms is what one side's fight holds of a duel. Each side has a fight of
// its own, and the two start, play their rounds and end together.
type duelTerms struct {
	Challenge  ChallengeID `json:"challenge"`
	Side       int         `json:"side"` // 0 for the challenger, and 1 for the other
	Opponent   AgentID     `json:"opponent"`
	Wager      int         `json:"wager,omitempty"` // this side's gold in escrow
	ToTheDeath bool        `json:"toTheDeath,omitempty"`
	Move       combat.Move `json:"move,omitzero"` // chosen for this round; only a save may show it
}

// A duelPair is the two sides of a duel, the challenger first.
type duelPair [2]*agent

func (f *fight) isDuel() bool { return f != nil && f.Encounter == EncounterPvP }

func (f *fight) hasMoved() bool { return f.Duel.Move != combat.Move{} }

// setDuel replaces the state of the duel. It is never changed in place, so the two
// sides and their clones share it.
func (f *fight) setDuel(duel *combat.Duel) { f.duel, f.state = duel, duel.Side(f.Duel.Side) }

func (w *World) opponent(a *agent) *agent { return w.agents[a.Fight.Duel.Opponent-1] }

func (w *World) duelPair(a *agent) duelPair {
	if a.Fight.Duel.Side == 0 {
		return duelPair{a, w.opponent(a)}
	}
	return duelPair{w.opponent(a), a}
}

// goldLimit is the most gold that the agent may have now. A duellist keeps room for both wagers.
func (a *agent) goldLimit() int {
	if a.Fight == nil {
		return MaxGold
	}
	return MaxGold - 2*a.Fight.Duel.Wager
}

func (w *World) startDuel(c *Challenge) (Result, error) {
	pair := duelPair{w.agents[c.From.ID-1], w.agents[c.To.ID-1]}
	duel, err := w.engine.StartDuel(w.fighter(pair[0]), w.fighter(pair[1]), w.dice.Uint64())
	if err != nil {
		// Validation rules this out for every agent that the content can make.
		return Result{}, fail(ErrNotAllowed, "This duel cannot start: %v.", err)
	}
	w.closeChallenge(c, ChallengeAccepted)
	for side, a := range pair {
		w.change(a, CauseWager, c.id(), Delta{Gold: -c.Wager})
		a.Fights++
		a.Fight = &fight{
			ID: a.fightIDPrefix() + strconv.FormatInt(a.Fights, 10), Encounter: EncounterPvP, StartHP: a.HP,
			Duel: duelTerms{Challenge: c.ID, Side: side, Opponent: pair[1-side].ID, Wager: c.Wager, ToTheDeath: c.ToTheDeath},
		}
		a.Fight.setDuel(duel)
		w.openFights++
		w.emit(FightStarted{eventHeader: w.eventHeader(EventFightStarted), FightRef: w.fightRef(a)})
	}
	w.startDuelRound(pair)
	result := resultf("You face %s in a duel %s!", pair[0].Name, describeTerms(c.Wager, c.ToTheDeath))
	result.data.CombatID, result.data.ChallengeID = pair[1].Fight.ID, c.ID
	return result, nil
}

func (w *World) startDuelRound(pair duelPair) {
	for _, a := range pair {
		a.Fight.Duel.Move = combat.Move{}
		w.startRound(a, w.head.Time)
		w.changed.agent(a.ID)
	}
}

// chooseDuelMove keeps the agent's move, in place of any that it has chosen for this
// round, and plays the round if the other side has moved. A move that is only kept
// has no event and rolls no dice, so nothing that others can see depends on it.
func (w *World) chooseDuelMove(a *agent, action *Action) (effect, error) {
	f := a.Fight
	if err := f.state.Check(action.Move); err != nil {
		return nil, errIllegalMove(err)
	}
	return func() (Result, error) {
		chosen := *action
		resolveMove(w, &chosen)
		f.Duel.Move = chosen.Move
		result := Result{
			message: "Your move is chosen. The round is played when your opponent has chosen too.",
			awaits:  duelRound{agent: a.ID, combatID: f.ID, number: f.state.Round()},
		}
		if w.opponent(a).Fight.hasMoved() {
			w.playDuelRound(w.duelPair(a))
			result, _ = result.Resolve(w.events)
		}
		return result, nil
	}, nil
}

// missDuelRound ends the round at its deadline. A side that has missed too many in a
// row forfeits, and otherwise the world moves for whoever has not.
func (w *World) missDuelRound(pair duelPair) {
	var forfeits [2]bool
	for side, a := range pair {
		if forfeits[side] = !a.Fight.hasMoved() && w.isLastMiss(a.Fight); forfeits[side] {
			w.extendRecap(w.fightRef(a), fmt.Sprintf("Round %d timed out.", a.Fight.state.Round())).Timeouts++
		}
	}
	if forfeits[0] || forfeits[1] {
		w.endDuel(pair, DuelTimeout, forfeits)
	} else {
		w.playDuelRound(pair)
	}
}

func (w *World) playDuelRound(pair duelPair) {
	moves := [2]combat.Move{timeoutMove, timeoutMove}
	for side, a := range pair {
		if a.Fight.hasMoved() {
			moves[side] = a.Fight.Duel.Move
		}
	}
	duel := pair[0].Fight.duel.Clone()
	round, _ := duel.Step(moves[0], moves[1]) // each move was checked when it was chosen or restored
	var fell, fled [2]bool
	for side, own := range [2]combat.Round{round, round.Swap()} {
		a := pair[side]
		a.Fight.setDuel(duel)
		w.recordRound(a, &own, !a.Fight.hasMoved())
		fell[side], fled[side] = a.HP == 0, own.Player.Events.Has(combat.Escaped)
	}
	switch {
	case round.Outcome == combat.Ongoing:
		w.startDuelRound(pair)
	case fell[0] || fell[1]:
		w.endDuel(pair, DuelKnockout, fell)
	case fled[0] || fled[1]:
		w.endDuel(pair, DuelFlight, fled)
	default:
		w.endDuel(pair, DuelRoundLimit, [2]bool{})
	}
}

// endDuel closes both fights and pays out the escrow. If exactly one side has lost,
// the other takes both wagers.
func (w *World) endDuel(pair duelPair, reason DuelEnd, lost [2]bool) {
	terms := pair[0].Fight.Duel
	ended := DuelEnded{
		eventHeader: w.eventHeader(EventDuelEnded), ID: terms.Challenge, Zone: pair[0].Zone,
		Reason: reason, Wager: terms.Wager, ToTheDeath: terms.ToTheDeath,
	}
	for side, a := range pair {
		if lost[1-side] && !lost[side] {
			ended.Winner = a.ID
		}
	}
	var refs [2]FightRef
	for side, a := range pair {
		ended.Sides[side] = Duellist{Agent: a.ref(), CombatID: a.Fight.ID, Moved: a.Fight.hasMoved()}
		refs[side] = w.endFight(a, ended.Outcome(a.ID))
		w.changed.agent(a.ID)
		switch ended.Winner {
		case a.ID:
			w.change(a, CauseWager, formatID(ended.ID), Delta{Gold: 2 * terms.Wager})
		case 0:
			w.change(a, CauseWager, formatID(ended.ID), Delta{Gold: terms.Wager})
		}
	}
	w.emit(ended)
	for side, a := range pair {
		switch {
		case a.HP == 0 && terms.ToTheDeath:
			w.die(a, refs[side])
		case a.HP == 0:
			w.change(a, CauseDuel, formatID(ended.ID), Delta{HP: 1})
		}
		w.levelUp(a)
	}
}

// callOffDuel ends the agent's duel with no winner.
func (w *World) callOffDuel(a *agent) {
	first := len(w.events)
	w.endDuel(w.duelPair(a), DuelCalledOff, [2]bool{})
	w.recapEvents(w.events[first:], 0)
}

// reseedDuel gives the agent's duel fresh dice, once for the two sides, and drops
// the moves chosen for this round, so that a search cannot learn them.
func (w *World) reseedDuel(a *agent) {
	if a.Fight.Duel.Side != 0 {
		return
	}
	duel := a.Fight.duel.Clone()
	duel.Reseed(w.dice.Uint64())
	for _, side := range w.duelPair(a) {
		side.Fight.Duel.Move = combat.Move{}
		side.Fight.setDuel(duel)
	}
}

// DuelView is what a [CombatView] adds in a duel. It never depends on whether or how
// the opponent has moved.
type DuelView struct {
	Opponent   AgentRef `json:"opponent"`
	Wager      int      `json:"wager"` // each side's, held until the end
	ToTheDeath bool     `json:"toTheDeath"`
	// Moved is set once the agent has chosen its move for this round.
	Moved bool `json:"moved"`
	// BoundStance is the stance that the agent will take this round, whichever it
	// asks for, because of the opponent's feint.
	BoundStance combat.Stance `json:"boundStance,omitzero"`
}

func (w *World) duelView(a *agent) *DuelView {
	f := a.Fight
	view := &DuelView{Opponent: w.opponent(a).ref(), Wager: f.Duel.Wager, ToTheDeath: f.Duel.ToTheDeath, Moved: f.hasMoved()}
	view.BoundStance, _ = f.state.Bound()
	return view
}

// checkChallenge checks a stored challenge.
func (r *restorer) checkChallenge(a *agent) error {
	c := a.Challenge
	if c == nil {
		return nil
	}
	to, err := r.agent(c.To.ID)
	if err != nil || to == a || to.Dead || a.Dead || c.From.ID != a.ID ||
		c.ID < 1 || c.ID > r.head.LastChallenge || c.Wager < 0 || c.Wager > MaxGold/2 {
		return fmt.Errorf("its challenge %d is impossible", c.ID)
	}
	return nil
}

// checkDuel checks a stored duel against its other side.
func (r *restorer) checkDuel(a *agent) error {
	own := a.Fight.Duel
	other, err := r.agent(own.Opponent)
	if err != nil || !other.Fight.isDuel() || other.Fight.state.Round() != a.Fight.state.Round() {
		return errors.New("the other side of its duel is missing")
	}
	mirror := own
	mirror.Side, mirror.Opponent, mirror.Move = 1-own.Side, a.ID, other.Fight.Duel.Move
	if other.Fight.Duel != mirror || own.Wager < 0 || own.Wager > MaxGold/2 || a.Gold > a.goldLimit() {
		return errors.New("the terms of its duel are impossible")
	}
	if a.Fight.hasMoved() {
		return a.Fight.state.Check(own.Move)
	}
	return nil
}

// readDuel restores one side of a duel.
func (f *fight) readDuel(engine *combat.Engine, saved []byte) error {
	if f.Duel.Side != 0 && f.Duel.Side != 1 {
		return fmt.Errorf("a duel has no side %d", f.Duel.Side)
	}
	duel, err := engine.RestoreDuel(saved)
	if err == nil {
		f.setDuel(duel)
	}
	return err
}
