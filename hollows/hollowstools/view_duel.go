package hollowstools

import (
	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A Challenge is an open invitation to a duel, from or to the agent.
type Challenge struct {
	ID         hollows.ChallengeID `json:"id"`
	From       string              `json:"from"`
	To         string              `json:"to"`
	Wager      int                 `json:"wager"`
	ToTheDeath bool                `json:"toTheDeath"`
	Incoming   bool                `json:"incoming,omitempty"`
}

// A Duel is what a [Fight] adds if the enemy is another player.
type Duel struct {
	Wager      int  `json:"wager"`
	ToTheDeath bool `json:"toTheDeath,omitempty"`
	// Moved is set while the agent's move waits for the opponent's.
	Moved bool `json:"youHaveMoved,omitempty"`
	// BoundStance is the stance that the opponent's feint holds the agent to this round.
	BoundStance combat.Stance `json:"heldToStance,omitzero"`
}

func challengesOf(seen *hollows.Observation) []Challenge {
	return mapSlice(seen.Challenges, func(c hollows.Challenge) Challenge {
		return Challenge{ID: c.ID, From: c.From.Name, To: c.To.Name, Wager: c.Wager, ToTheDeath: c.ToTheDeath, Incoming: c.To.ID == seen.Agent.ID}
	})
}

func duelOf(d *hollows.DuelView) *Duel {
	if d == nil {
		return nil
	}
	return &Duel{Wager: d.Wager, ToTheDeath: d.ToTheDeath, Moved: d.Moved, BoundStance: d.BoundStance}
}
