package hollows

import "fmt"

// The kinds of event that only challenges and duels have. A duel also has a
// [FightStarted], a [RoundPlayed] a round and a [FightEnded] for each of its sides.
const (
	EventChallengeMade   EventKind = "challenge_made"
	EventChallengeClosed EventKind = "challenge_closed"
	EventDuelEnded       EventKind = "duel_ended"
)

// ChallengeMade is a new challenge.
type ChallengeMade struct {
	eventHeader
	Challenge Challenge `json:"challenge"`
}

// Agents implements [Event].
func (e ChallengeMade) Agents() []AgentRef { return []AgentRef{e.Challenge.From, e.Challenge.To} }

// String implements [Event].
func (e ChallengeMade) String() string {
	c := &e.Challenge
	return fmt.Sprintf("%s challenges %s %s, as challenge %d", c.From.Name, c.To.Name, describeTerms(c.Wager, c.ToTheDeath), c.ID)
}

func describeTerms(wager int, toTheDeath bool) string {
	if toTheDeath {
		return fmt.Sprintf("to the death for %d gold", wager)
	}
	return fmt.Sprintf("for %d gold", wager)
}

// ChallengeClosed is the end of a challenge.
type ChallengeClosed struct {
	eventHeader
	Challenge Challenge        `json:"challenge"`
	Outcome   ChallengeOutcome `json:"outcome"`
}

// ChallengeOutcome says how a challenge ended. A duel starts only when it is accepted.
type ChallengeOutcome string

// The ends of a challenge. A death on either side cancels it.
const (
	ChallengeAccepted  ChallengeOutcome = "accepted"
	ChallengeDeclined  ChallengeOutcome = "declined"
	ChallengeCancelled ChallengeOutcome = "cancelled"
	ChallengeExpired   ChallengeOutcome = "expired"
)

// Agents implements [Event].
func (e ChallengeClosed) Agents() []AgentRef { return []AgentRef{e.Challenge.From, e.Challenge.To} }

// String implements [Event].
func (e ChallengeClosed) String() string {
	c := &e.Challenge
	return fmt.Sprintf("challenge %d from %s to %s is %s", c.ID, c.From.Name, c.To.Name, e.Outcome)
}

// DuelEnded is the end of a duel, however it went.
type DuelEnded struct {
	eventHeader
	// ID is that of the challenge.
	ID   ChallengeID `json:"id"`
	Zone string      `json:"zone"`
	// Sides holds the challenger, and then the agent who accepted.
	Sides [2]Duellist `json:"sides"`
	// Winner takes both wagers. If it is 0 there is none, and each has its own back.
	Winner     AgentID `json:"winner,omitzero"`
	Reason     DuelEnd `json:"reason"`
	Wager      int     `json:"wager"`
	ToTheDeath bool    `json:"toTheDeath"`
}

// A Duellist is one side of a duel. Each side has a combat id of its own.
type Duellist struct {
	Agent    AgentRef `json:"agent"`
	CombatID string   `json:"combatId"`
	// Moved is set if it had chosen a move for the last round, whose answer tells the ending.
	Moved bool `json:"moved,omitzero"`
}

// DuelEnd says why a duel ended.
type DuelEnd string

// The ends of a duel. Each of the first three has no winner if it is true of both sides.
const (
	DuelKnockout   DuelEnd = "knockout"    // a fighter fell
	DuelFlight     DuelEnd = "flight"      // a fighter escaped
	DuelTimeout    DuelEnd = "timeout"     // a fighter missed too many rounds in a row
	DuelRoundLimit DuelEnd = "round_limit" // both stood after the last round
	DuelCalledOff  DuelEnd = "called_off"  // by the host
)

// Agents implements [Event].
func (e DuelEnded) Agents() []AgentRef { return []AgentRef{e.Sides[0].Agent, e.Sides[1].Agent} }

// String implements [Event].
func (e DuelEnded) String() string {
	first, second := e.Sides[0].Agent, e.Sides[1].Agent
	switch e.Winner {
	case 0:
		return fmt.Sprintf("the duel of %s and %s ends with no winner (%s)", first.Name, second.Name, e.Reason)
	case second.ID:
		first, second = second, first
	}
	return fmt.Sprintf("%s beats %s in a duel %s (%s)", first.Name, second.Name, describeTerms(e.Wager, e.ToTheDeath), e.Reason)
}

// side returns the agent's index in Sides.
func (e DuelEnded) side(id AgentID) int {
	if e.Sides[0].Agent.ID == id {
		return 0
	}
	return 1
}

// Outcome returns how the duel ended for one of its sides. A side that forfeits has fled.
func (e DuelEnded) Outcome(id AgentID) FightOutcome {
	switch {
	case e.Reason == DuelCalledOff:
		return FightCalledOff
	case e.Winner == 0:
		return FightDrawn
	case e.Winner == id:
		return FightWon
	case e.Reason == DuelKnockout:
		return FightLost
	default:
		return FightFled
	}
}

// tell returns the protocol's status and a narrative for one side, and its winnings if
// it won. The narrative names no one, so that no recap keeps an erased agent's name.
func (e DuelEnded) tell(id AgentID) (status, narrative string, rewards *Rewards) {
	outcome := e.Outcome(id)
	status = string(outcome)
	gold := "the wagers were returned"
	switch outcome {
	case FightCalledOff:
		status, narrative = string(FightFled), "The host called off your duel"
	case FightDrawn:
		narrative = "The duel was a draw"
	case FightWon:
		narrative, gold = "You won the duel by "+string(e.Reason), fmt.Sprintf("gained %d gold", e.Wager)
		rewards = &Rewards{Gold: e.Wager, Loot: []Stack{}}
	default:
		narrative, gold = "You lost the duel by "+string(e.Reason), fmt.Sprintf("your wager of %d gold", e.Wager)
	}
	if e.Wager > 0 {
		narrative += ", and " + gold
	}
	narrative += "."
	switch {
	case e.Reason != DuelKnockout:
	case e.ToTheDeath && outcome == FightWon:
		narrative += " It was to the death, and your opponent is dead."
	case e.ToTheDeath:
		narrative += " It was to the death, and you are dead."
	case outcome != FightWon:
		narrative += " You are left with 1 HP."
	}
	return status, narrative, rewards
}
