package hollowsbot

import (
	"math"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// maxRounds is when the bot gives up on a fight that is going nowhere.
const maxRounds = 200

// fight chooses a round's move. If moves are refused, it tries the plainest
// ones and then leaves the round to time out.
func (b *Bot) fight() Decision {
	view := &b.obs.Combat
	b.pacing.notice(view)
	if view.Duel != nil && view.Duel.Moved {
		return Decision{Wait: duelPoll}
	}
	move, ok := combat.Move{}, false
	refused := b.refusals.inRound(view)
	if refused == 0 && view.Duel != nil {
		move, ok = b.duelMove()
	} else if refused == 0 {
		move, ok = b.bestMove()
	}
	switch {
	case ok:
	case refused == 1:
		move = combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.BasicAttack}}
	case refused <= 2:
		move = combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.Flee}}
	default:
		return Decision{Wait: idle}
	}
	return Decision{Action: hollows.Action{Name: hollows.ActionCombat, CombatID: view.CombatID, Round: view.Round, Move: move}}
}

// An opponent is what the bot's matchup was last set up for.
type opponent struct {
	build build
	mob   *mob
}

// lastRound is what the bot keeps from the previous round of a fight.
type lastRound struct {
	hp            int
	worstBasic    float64 // any greater loss came from a special strike
	special       int     // that strike, if the enemy had just one
	cooldownUntil int     // a round
	guards        int     // in a row
}

// maxGuards keeps the bot from guarding for ever against a threat that does not pass.
const maxGuards = 2

// bestMove fails if the fight is one that the bot cannot judge, or has given up on.
func (b *Bot) bestMove() (combat.Move, bool) {
	view := &b.obs.Combat
	if b.character.level == 0 || view.Round == 1 {
		b.readInventory()
		b.lastRound = lastRound{}
	}
	m := b.mobs[view.Enemy.ID]
	if m == nil || view.Round > maxRounds {
		return combat.Move{}, false
	}
	f := b.forecast(m)
	if len(f.phases) == 0 || b.facing != (opponent{build: b.character.build, mob: m}) && !b.face(&b.character, m) {
		return combat.Move{}, false
	}
	p := f.phaseAt(float64(view.Enemy.HP) / float64(view.Enemy.MaxHP))
	r := b.newRound(&m.fighter)
	r.now, r.usual, r.fighting, r.price = b.enemyMoves(m, p), p.usual, p.fighting, p.price
	r.roundsLeft, r.mayGuard = max(float64(view.Enemy.HP)/p.dealt, 1), p.reacts && b.lastRound.guards < maxGuards

	floor := b.hpForLaterRounds(&r, f, p)
	margin := p.margin + mul(r.condition[ours].damage, min(p.attempts, 3))
	hpNeeded := func(stance int) float64 { return max(b.hpReserve(r.threatNow(stance), margin), floor) }
	best, finisher := r.bestCandidates(func(stance int) bool { return float64(r.player.HP) > hpNeeded(stance) }, p.safest)
	if best.stance < 0 {
		if finisher.kills < r.fight.FleeChance() {
			b.remember(&r, p, candidate{stance: p.safest})
			return b.retreat(&r, f, p, hpNeeded(p.safest)), true
		}
		best = finisher
	}
	b.remember(&r, p, best)
	return r.move(best), true
}

// enemyMoves returns the chances of a mob's moves in this round. They are valid until the next call.
func (b *Bot) enemyMoves(m *mob, p *phaseEstimate) mix {
	view, last := &b.obs.Combat, &b.lastRound
	seen := [2]combat.Seen{
		{HP: view.Player.HP, Buffs: view.Player.Buffs, Debuffs: view.Player.Debuffs},
		{HP: view.Enemy.HP, Buffs: view.Enemy.Buffs, Debuffs: view.Enemy.Debuffs, Bound: view.Enemy.NextStance},
	}
	// An observation does not show the enemy's cooldowns, but a large loss of HP gives one away.
	special := m.archetype.actions[p.special]
	if p.special != last.special {
		last.cooldownUntil = 0
	} else if p.special > 0 && float64(last.hp-view.Player.HP) > last.worstBasic {
		last.cooldownUntil = view.Round + special.Cooldown
	}
	if view.Round < last.cooldownUntil {
		seen[theirs].Abilities = []combat.AbilityState{{ID: special.ID, Cooldown: 1}}
	}
	fight := b.matchup.start
	if view.Enemy.MaxHP != m.HP { // the world boss's may be scaled
		seen[theirs].HP = max(int(int64(view.Enemy.HP)*int64(m.HP)/int64(max(view.Enemy.MaxHP, 1))), 1)
	}
	assume(&fight, view.Round, &seen)
	b.moves = mix{zeroed(b.moves.stances, len(b.stances)), zeroed(b.moves.actions, len(m.archetype.actions))}
	b.addMoves(b.moves, m.archetype, &fight, 1)
	// A try that seems certain may be on cooldown, and then a later one takes its place.
	for i, share := range p.possible.actions {
		if b.moves.actions[i] == 0 && share > 0 && b.moves.actions[basicAttack] == 0 {
			b.moves.actions[i] = math.SmallestNonzeroFloat32
		}
	}
	return b.moves
}

// hpForLaterRounds returns the HP needed for what may come after this round.
func (b *Bot) hpForLaterRounds(r *round, f *forecast, p *phaseEstimate) (floor float64) {
	hp, maxHP := float64(r.enemy.HP), float64(r.enemy.MaxHP)
	goodRound := 4 * maxHP / f.rounds
	if next := f.phaseAt((hp - goodRound) / maxHP); next != p || p.reacts {
		floor = mul(b.caution, next.buffed.any)
	}
	if b.obs.Combat.EncounterType == hollows.EncounterWorldBoss {
		// Leaving costs nothing but may take many rounds, so go while two of its worst strikes are survivable.
		_, _, potions := b.potionsAtHand(r.player)
		twoStrikes := mul(2*b.caution, p.unbuffed.any) - mul(potions, 0.25)
		floor = max(floor, min(twoStrikes, 0.75*float64(r.player.MaxHP)))
	}
	return floor
}

// remember notes the move, and what will show next round whether the enemy used its special strike.
func (b *Bot) remember(r *round, p *phaseEstimate, c candidate) {
	last := &b.lastRound
	last.hp, last.special = r.player.HP, p.special
	last.worstBasic = r.threatNow(c.stance).basic + r.attack(c.action, c.stance, r.now.stances).worstCounter + 1
	if last.guards++; c.action != guard {
		last.guards = 0
	}
}

// retreat is the move when no stance is safe: a potion if it would win the
// fight or take the agent out of reach of the enemy's worst, and otherwise flight.
func (b *Bot) retreat(r *round, f *forecast, p *phaseEstimate, hpNeeded float64) combat.Move {
	move := combat.Move{Stance: r.stances[p.safest], Action: combat.Action{Type: combat.Flee}}
	hp, worst := float64(r.player.HP), r.threatNow(p.safest).any
	potion, heal, _ := b.potionsAtHand(r.player)
	stillToLose := f.loss * float64(r.enemy.HP) / float64(r.enemy.MaxHP)
	wins := stillToLose < float64(r.player.MaxHP) && hp+heal > hpNeeded
	saves := hp <= max(p.unbuffed.any, worst) && hp+heal > worst
	switch {
	case heal > r.defend(p.safest, p.usual).taken && (wins || saves):
		move.Action = combat.Action{Type: combat.UseConsumable, Item: potion}
	case b.character.level < b.content.Rules.MaxLevel: // the forecast was too hopeful, so grow before trying again
		f.hpToWin += min(r.player.MaxHP/10+1, math.MaxInt32-f.hpToWin)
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
