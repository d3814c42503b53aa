package hollowsview

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A fightCard holds only what the rounds played so far have shown to both sides. A
// duellist may be watching, so it must not even tell whether a side has chosen its move.
type fightCard struct {
	Zone      string               `json:"zone"`
	Encounter hollows.Encounter    `json:"encounter"`
	Round     int                  `json:"round,omitempty"` // the one being chosen
	Outcome   hollows.FightOutcome `json:"outcome,omitempty"`
	Duel      duelCard             `json:"duel,omitzero"`
	Agent     side                 `json:"agent"`
	Enemy     side                 `json:"enemy"`
	Rounds    []roundLine          `json:"rounds,omitempty"`
}

type duelCard struct {
	Wager      int             `json:"wager,omitempty"`
	ToTheDeath bool            `json:"toTheDeath,omitempty"`
	End        hollows.DuelEnd `json:"end,omitempty"`
}

// A health is zero if it is not known.
type health struct {
	HP    int `json:"hp"`
	MaxHP int `json:"maxHp"`
}

type side struct {
	Name string `json:"name"`
	health
	Stance   combat.Stance `json:"stance,omitzero"` // in the last round played
	Statuses []status      `json:"statuses,omitempty"`
}

type status struct {
	Name    string `json:"name"`
	Harmful bool   `json:"harmful,omitempty"`
	Stacks  int    `json:"stacks,omitempty"`
	Rounds  int    `json:"rounds,omitempty"` // zero if it lasts for the whole fight
}

type roundLine struct {
	Number    int    `json:"number"`
	Narrative string `json:"narrative"`
}

// card checks the fight against the one that its agent is in now, since the view may have missed events.
func (f *fight) card(now *hollows.CombatView) fightCard {
	card := fightCard{Zone: f.Zone, Encounter: f.Encounter, Agent: side{Name: f.Agent.Name}, Enemy: side{Name: f.EnemyName()}}
	switch {
	case now.Active && now.CombatID == f.CombatID:
		f.agent, f.enemy = health{now.Player.HP, now.Player.MaxHP}, health{now.Enemy.HP, now.Enemy.MaxHP}
		if now.Duel != nil {
			f.duel = duelCard{Wager: now.Duel.Wager, ToTheDeath: now.Duel.ToTheDeath}
		}
		card.Round = now.Round
		card.Agent.Statuses, card.Enemy.Statuses = statuses(now.Player.Buffs, now.Player.Debuffs), statuses(now.Enemy.Buffs, now.Enemy.Debuffs)
	case f.outcome == "":
		f.outcome = outcomeMissed
	}
	card.Outcome, card.Duel, card.Agent.health, card.Enemy.health = f.outcome, f.duel, f.agent, f.enemy
	for _, round := range f.rounds {
		card.Agent.Stance, card.Enemy.Stance = round.Player.Stance, round.Enemy.Stance
		card.Rounds = append(card.Rounds, roundLine{round.Number, round.Resolution(f.EnemyName()).Narrative})
	}
	return card
}

// statuses lists each status once, however many effects it has. The harmful come first.
func statuses(buffs, debuffs []combat.Effect) (list []status) {
	for i, effect := range slices.Concat(debuffs, buffs) {
		s := status{Name: effect.Name, Harmful: i < len(debuffs), Stacks: effect.Stacks}
		if !effect.Lasting {
			s.Rounds = effect.Duration
		}
		if !slices.ContainsFunc(list, func(other status) bool { return other.Name == s.Name }) {
			list = append(list, s)
		}
	}
	return list
}
