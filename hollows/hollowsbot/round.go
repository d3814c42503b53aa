package hollowsbot

import (
	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A roundView is one round as the bot sees it.
type roundView struct {
	*forecast
	*phaseEstimate
	player     *hollows.PlayerView
	enemy      *hollows.EnemyView
	buffed     bool    // the enemy has a buff
	onCooldown bool    // its one special strike is cooling down
	floor      float64 // the HP needed for what may come after this round
}

// lastRound is what the bot keeps from the previous round of a fight.
type lastRound struct {
	hp            int
	worstBasic    float64         // any greater loss came from a special strike
	special       *combat.Ability // that strike, if the enemy had just one
	cooldownUntil int             // a round
}

func (b *Bot) viewRound(m *mob) roundView {
	f, view, last := b.forecast(m), &b.obs.Combat, &b.lastRound
	if view.Round == 1 {
		*last = lastRound{}
	} else if last.special != nil && float64(last.hp-view.Player.HP) > last.worstBasic {
		last.cooldownUntil = view.Round + last.special.Cooldown
	}
	hp, maxHP := float64(view.Enemy.HP), float64(view.Enemy.MaxHP)
	r := roundView{
		forecast: f, phaseEstimate: f.phaseAt(hp / maxHP), player: view.Player, enemy: view.Enemy,
		buffed: len(view.Enemy.Buffs) > 0,
	}
	if r.special() != last.special {
		last.cooldownUntil = 0
	}
	r.onCooldown = view.Round < last.cooldownUntil
	goodRound := 4 * maxHP / f.rounds
	if next := f.phaseAt((hp - goodRound) / maxHP); next != r.phaseEstimate {
		r.floor = mul(b.caution, next.byStance[next.safest].buffed.any)
	}
	if view.EncounterType == hollows.EncounterWorldBoss {
		// Leaving costs nothing but may take many rounds, so go while two of its worst strikes are survivable.
		_, _, potions := b.potionsAtHand(view.Player)
		twoStrikes := mul(2*b.caution, r.byStance[r.safest].unbuffed.any) - mul(potions, 0.25)
		r.floor = max(r.floor, min(twoStrikes, 0.75*float64(view.Player.MaxHP)))
	}
	return r
}

// remember notes what will show, next round, whether the enemy used its special strike.
func (b *Bot) remember(r *roundView, stance int) {
	s := &r.byStance[stance]
	b.lastRound.hp, b.lastRound.special = r.player.HP, r.special()
	b.lastRound.worstBasic = s.buffed.basic + s.counterTaken/max(1-s.lands, 0.01) + 1
}

// threat returns the worst that this round can do to the agent in a stance.
func (r *roundView) threat(stance int) threat {
	t := r.byStance[stance].unbuffed
	if r.buffed {
		t = r.byStance[stance].buffed
	}
	if r.onCooldown {
		t.any = t.basic
	}
	return t
}

// hpNeeded returns the HP that makes a stance safe enough this round.
func (b *Bot) hpNeeded(r *roundView, stance int) float64 {
	return max(b.hpReserve(r.phaseEstimate, r.threat(stance)), r.floor)
}

func (f *forecast) phaseAt(share float64) *phaseEstimate {
	for i := len(f.phases) - 1; i > 0; i-- {
		if o := &f.phases[i]; share < o.Below || share <= o.AtMost {
			return o
		}
	}
	return &f.phases[0]
}
