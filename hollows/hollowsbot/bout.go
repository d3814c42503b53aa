package hollowsbot

import (
	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A bout is one round as the bot sees it.
type bout struct {
	*forecast
	*outlook
	player  *hollows.PlayerView
	enemy   *hollows.EnemyView
	enraged bool    // the enemy has a buff
	winded  bool    // its one special blow is cooling down
	floor   float64 // the HP needed for what may come after this round
}

// A memory is what the bot recalls of the fight's last round.
type memory struct {
	hp          int
	worstBasic  float64         // any greater loss came from a special blow
	special     *combat.Ability // that blow, if the enemy had just one
	windedUntil int             // a round
}

func (b *Bot) sizeUp(m *mob) bout {
	f, view, last := b.forecast(m), &b.obs.Combat, &b.memory
	if view.Round == 1 {
		*last = memory{}
	} else if last.special != nil && float64(last.hp-view.Player.HP) > last.worstBasic {
		last.windedUntil = view.Round + last.special.Cooldown
	}
	hp, maxHP := float64(view.Enemy.HP), float64(view.Enemy.MaxHP)
	r := bout{
		forecast: f, outlook: f.phaseAt(hp / maxHP), player: view.Player, enemy: view.Enemy,
		enraged: len(view.Enemy.Buffs) > 0,
	}
	if r.special() != last.special {
		last.windedUntil = 0
	}
	r.winded = view.Round < last.windedUntil
	goodRound := 4 * maxHP / f.rounds
	if next := f.phaseAt((hp - goodRound) / maxHP); next != r.outlook {
		r.floor = mul(b.caution, next.stands[next.safest].enraged.any)
	}
	if view.EncounterType == hollows.EncounterWorldBoss {
		// Leaving costs nothing but may take many rounds, so go while two of its worst blows are survivable.
		_, _, potions := b.potionsAtHand(view.Player)
		twoBlows := mul(2*b.caution, r.stands[r.safest].calm.any) - mul(potions, 0.25)
		r.floor = max(r.floor, min(twoBlows, 0.75*float64(view.Player.MaxHP)))
	}
	return r
}

// remember notes what will show, next round, whether the enemy used its special blow.
func (b *Bot) remember(r *bout, stance int) {
	s := &r.stands[stance]
	b.memory.hp, b.memory.special = r.player.HP, r.special()
	b.memory.worstBasic = s.enraged.basic + s.recoil/max(1-s.lands, 0.01) + 1
}

// threat returns the worst that this round can do to the hero in a stance.
func (r *bout) threat(stance int) threat {
	t := r.stands[stance].calm
	if r.enraged {
		t = r.stands[stance].enraged
	}
	if r.winded {
		t.any = t.basic
	}
	return t
}

// hpNeeded returns the HP that makes a stance safe enough this round.
func (b *Bot) hpNeeded(r *bout, stance int) float64 {
	return max(b.atStake(r.outlook, r.threat(stance)), r.floor)
}

func (f *forecast) phaseAt(share float64) *outlook {
	for i := len(f.phases) - 1; i > 0; i-- {
		if o := &f.phases[i]; share < o.Below || share <= o.AtMost {
			return o
		}
	}
	return &f.phases[0]
}
