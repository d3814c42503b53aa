package hollowsbot

import "github.com/agentworlds/agentworlds/combat"

// duelMove chooses a move in a duel. It fails if the rules cannot model the duel.
func (b *Bot) duelMove() (combat.Move, bool) {
	view := &b.obs.Combat
	b.readInventory()
	rival, ok := b.faceRival()
	if !ok {
		return combat.Move{}, false
	}
	// A round of time is worth enough HP that the bot does not play for a draw.
	const roundCost = 0.02
	p := phaseEstimate{enemyPhase: b.guessMoves()}
	odds := b.matchup.odds(b.matchup.lasting)
	p.chooseStances(odds, b.bestAbility(odds, p.enemyPhase), mul(roundCost, float64(view.Player.MaxHP)))

	r := b.newRound(&rival)
	r.now, r.usual, r.fighting, r.price = p.usual, p.usual, p.fighting, p.price
	r.roundsLeft = max(float64(view.Enemy.HP)/p.dealt, 1)
	if shown := view.Enemy.NextStance; shown != "" {
		r.now.stances = make([]float64, len(b.stances))
		r.now.stances[b.stanceIndex(shown)] = 1
	}
	bound := view.Duel.BoundStance
	if bound != "" {
		p.safest = b.stanceIndex(bound)
	}
	hp := float64(view.Player.HP)
	best, finisher := r.bestCandidates(func(stance int) bool {
		safe := !view.Duel.ToTheDeath || hp > b.hpReserve(r.threatNow(stance), p.margin)
		return safe && (bound == "" || stance == p.safest)
	}, p.safest)

	move := combat.Move{Stance: r.stances[p.safest], Action: combat.Action{Type: combat.Flee}}
	switch {
	case best.stance >= 0:
		move = r.move(best)
	case finisher.kills >= r.fight.FleeChance():
		return r.move(finisher), true
	}
	// Potions cost gold, so they are only for a duel with something at stake.
	if view.Duel.Wager > 0 || view.Duel.ToTheDeath {
		potion, heal, _ := b.potionsAtHand(r.player)
		worst := r.threatNow(p.safest).any
		if hp <= worst && hp+heal > worst && best.kills == 0 {
			move = combat.Move{Stance: r.stances[p.safest], Action: combat.Action{Type: combat.UseConsumable, Item: potion}}
		}
	}
	return move, true
}

// faceRival sets b.matchup to the duel. An observation shows no more of the rival than
// its level, HP and element, so the bot takes it to be like itself in all else.
func (b *Bot) faceRival() (rival combat.Fighter, ok bool) {
	b.facing = opponent{}
	if b.engine == nil {
		return rival, false
	}
	view, growth, h := &b.obs.Combat, b.content.Rules.PerLevel, b.character
	level, _ := b.levelOf(view.Duel.Opponent.ID)
	lead := level - h.level
	h.HP, h.element, h.statuses, h.corrupted = view.Enemy.MaxHP, view.Enemy.Element, nil, false
	h.ATK, h.DEF, h.SPD, h.Luck = h.ATK+lead*growth.ATK, h.DEF+lead*growth.DEF, h.SPD+lead*growth.SPD, h.Luck+lead*growth.Luck
	rival = b.fighter(&h)
	duel, err := b.engine.StartDuel(b.fighter(&b.character), rival, 0)
	if err != nil {
		return rival, false
	}
	b.matchup.reset(duel.Side(0), b.stances, [2][]*action{h.actions, h.actions})
	return rival, true
}

// guessMoves returns what the bot expects of a rival: any stance, and a basic attack
// at least half the time or else any of its other strikes.
func (b *Bot) guessMoves() *enemyPhase {
	actions := b.matchup.actions[theirs]
	moves := mix{make([]float64, len(b.stances)), make([]float64, len(actions))}
	for i := range moves.stances {
		moves.stances[i] = 1 / float64(len(b.stances))
	}
	strikes := 0.0
	for _, a := range actions {
		if a.strikes() {
			strikes++
		}
	}
	for i, a := range actions {
		if a.strikes() {
			moves.actions[i] = 0.5 / strikes
		}
	}
	moves.actions[basicAttack] += 0.5
	return &enemyPhase{usual: moves, possible: moves}
}
