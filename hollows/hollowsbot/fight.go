package hollowsbot

import (
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// maxRounds is when the bot gives up on a fight that is going nowhere.
const maxRounds = 200

// fight chooses a round's move. If moves are refused, it tries the plainest
// ones and then leaves the round to time out.
func (b *Bot) fight() Decision {
	view := &b.obs.Combat
	refused, m := b.refusals.inRound(view), b.mobs[view.Enemy.ID]
	var move combat.Move
	switch {
	case refused == 0 && m != nil && view.Round <= maxRounds:
		move = b.bestMove(m)
	case refused == 1:
		move = combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.BasicAttack}}
	case refused <= 2:
		move = combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.Flee}}
	default:
		return Decision{Wait: idle}
	}
	return Decision{Action: hollows.Action{Name: hollows.ActionCombat, CombatID: view.CombatID, Round: view.Round, Move: move}}
}

// A candidate is an action in a stance: an index into the agent's abilities, and one into stances.
type candidate struct {
	ability, stance int
	value           float64
	kills           float64 // the chance that it wins before the enemy can strike
}

func (b *Bot) bestMove(m *mob) combat.Move {
	if b.character.level == 0 { // the bot was made in mid-fight
		b.readInventory()
	}
	r := b.viewRound(m)
	best, finisher := b.bestCandidates(&r)
	if best.stance < 0 {
		if finisher.kills < r.fleeChance {
			b.remember(&r, r.safest)
			return b.retreat(&r)
		}
		best = finisher
	}
	b.remember(&r, best.stance)
	action := combat.Action{Type: combat.BasicAttack}
	if best.ability > 0 {
		action = combat.Action{Type: combat.UseAbility, Ability: b.character.abilities[best.ability].ID}
	}
	return combat.Move{Stance: stances[best.stance], Action: action}
}

// bestCandidates returns the most valuable move that is safe enough (its stance is
// -1 if there is none), and the one most likely to end the fight at once.
func (b *Bot) bestCandidates(r *roundView) (best, finisher candidate) {
	best, finisher = candidate{stance: -1, value: math.Inf(-1)}, candidate{kills: -1}
	var safe [stanceCount]bool
	for stance := range safe {
		safe[stance] = float64(r.player.HP) > b.hpNeeded(r, stance)
	}
	for i, ability := range b.character.abilities {
		if i > 0 && !r.canUse(ability) {
			continue
		}
		for stance := range r.byStance {
			p := r.evaluate(ability, i, stance)
			if p.value > best.value && safe[stance] {
				best = p
			}
			if p.kills > finisher.kills && stance == r.safest || p.kills == 1 {
				finisher = p
			}
		}
	}
	return best, finisher
}

// canUse reports whether an ability is legal now, and would not be wasted.
func (r *roundView) canUse(ability *combat.Ability) bool {
	for i := range r.player.Abilities {
		if state := &r.player.Abilities[i]; state.ID == ability.ID {
			return state.Cooldown == 0 && state.StaminaCost <= r.player.Stamina &&
				!slices.ContainsFunc(r.player.Buffs, func(e combat.Effect) bool { return e.ID == ability.ID })
		}
	}
	return false
}

// evaluate values a move in HP: the damage that it deals, times phaseEstimate.price,
// less what it costs the agent.
func (r *roundView) evaluate(ability *combat.Ability, index, stance int) candidate {
	s, enemyHP := &r.byStance[stance], float64(r.enemy.HP)
	u, p := s.uses[index], candidate{ability: index, stance: stance}
	dealt, taken := u.dealt, s.taken
	switch {
	case ability.Multiplier > 0:
		if r.faster && u.least >= enemyHP+1 {
			p.kills = s.lands
		}
		if ability.Stun || p.kills > 0 {
			taken = mul(taken, 1-s.lands)
		}
		dealt, taken = min(dealt, mul(enemyHP, s.lands)), taken+s.counterTaken
	case enemyHP < 2*dealt:
		dealt = 0 // it would not have time to pay
	}
	heal := mul(ability.HealShare, float64(r.player.MaxHP)) + float64(ability.HealHP)
	heal = min(heal, float64(r.player.MaxHP-r.player.HP))
	p.value = mul(min(dealt+s.counter, enemyHP), r.price) + heal - taken
	return p
}

// retreat is the move when no stance is safe: a potion if it would win the
// fight or take the agent out of reach of the enemy's worst, and otherwise flight.
func (b *Bot) retreat(r *roundView) combat.Move {
	move := combat.Move{Stance: stances[r.safest], Action: combat.Action{Type: combat.Flee}}
	safest, hp := &r.byStance[r.safest], float64(r.player.HP)
	potion, heal, _ := b.potionsAtHand(r.player)
	stillToLose := r.loss * float64(r.enemy.HP) / float64(r.enemy.MaxHP)
	wins := stillToLose < float64(r.player.MaxHP) && hp+heal > b.hpNeeded(r, r.safest)
	saves := hp <= max(safest.unbuffed.any, r.threat(r.safest).any) && hp+heal > r.threat(r.safest).any
	switch {
	case heal > safest.taken && (wins || saves):
		move.Action = combat.Action{Type: combat.UseConsumable, Item: potion}
	case b.character.level < b.content.Rules.MaxLevel: // the forecast was too hopeful, so grow before trying again
		r.hpToWin += min(r.player.MaxHP/10+1, math.MaxInt32-r.hpToWin)
	}
	return move
}

// potionsAtHand returns the potion that would restore the most HP now, how much
// that is, and the HP in all the potions held.
func (b *Bot) potionsAtHand(player *hollows.PlayerView) (best string, heal, total float64) {
	for i := range b.obs.Inventory {
		held := &b.obs.Inventory[i]
		if held.Category != hollows.Consumable {
			continue
		}
		it := b.items[held.ItemCode]
		if it == nil || it.Combat != nil && it.Combat.Cooldown > 0 { // an item's cooldown is not shown
			continue
		}
		total += mul(float64(it.Heal), float64(held.Quantity))
		if restores := float64(min(it.Heal, player.MaxHP-player.HP)); restores > heal {
			best, heal = it.Code, restores
		}
	}
	return best, heal, total
}
