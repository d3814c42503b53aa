package hollowsbot

import (
	"math"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A round values the agent's moves in one round of a fight or a duel, in HP.
type round struct {
	*oddsTable // under the modifiers that are on the fighters now
	player     *hollows.PlayerView
	enemy      *hollows.EnemyView
	condition  [2]condition
	atk        [2]float64
	faster     bool // the agent strikes first

	now, usual mix     // the enemy's moves in this round, and in later ones
	fighting   int     // the agent's stance in later rounds
	price      float64 // what a point of the enemy's HP is worth
	roundsLeft float64 // with this one
	mayGuard   bool
}

// newRound reads the statuses on both fighters. The caller fills in what it expects of the enemy.
func (b *Bot) newRound(opponent *combat.Fighter) round {
	m, view := &b.matchup, &b.obs.Combat
	r := round{
		player: view.Player, enemy: view.Enemy,
		atk: [2]float64{float64(b.character.ATK), float64(opponent.ATK)},
	}
	m.trim()
	r.oddsTable = m.odds(m.read(ours, &r.condition[ours], view.Player.Buffs, view.Player.Debuffs) |
		m.read(theirs, &r.condition[theirs], view.Enemy.Buffs, view.Enemy.Debuffs))
	r.faster = speed(b.character.SPD, view.Player.Buffs, view.Player.Debuffs) > speed(opponent.SPD, view.Enemy.Buffs, view.Enemy.Debuffs)
	return r
}

func speed(stat int, buffs, debuffs []combat.Effect) float64 {
	spd := float64(stat)
	for _, effects := range [...][]combat.Effect{buffs, debuffs} {
		for i := range effects {
			if effects[i].Stat == combat.SPD {
				spd *= effects[i].Value
			}
		}
	}
	return spd
}

// A candidate is one of the agent's actions in a stance.
type candidate struct {
	action, stance int
	value          float64
	kills          float64 // the chance that it wins before the enemy can strike
}

func (r *round) move(c candidate) combat.Move {
	return combat.Move{Stance: r.stances[c.stance], Action: r.actions[ours][c.action].id}
}

// bestCandidates returns the most valuable move in one of the allowed stances (its stance
// is -1 if there is none), and the move in lastResort most likely to end the fight at once.
func (r *round) bestCandidates(allowed func(stance int) bool, lastResort int) (best, finisher candidate) {
	best, finisher = candidate{stance: -1, value: math.Inf(-1)}, candidate{kills: -1}
	var defences [combat.MaxStances]defence
	var ok [combat.MaxStances]bool
	for stance := range r.stances {
		defences[stance], ok[stance] = r.defend(stance, r.now), allowed(stance)
	}
	for i := range r.actions[ours] {
		if !r.canUse(i) {
			continue
		}
		later := r.valueOfStatuses(i)
		for stance := range r.stances {
			c := r.evaluate(i, stance, &defences[stance], later)
			if c.value > best.value && ok[stance] {
				best = c
			}
			if c.kills > finisher.kills && stance == lastResort || c.kills == 1 {
				finisher = c
			}
		}
	}
	return best, finisher
}

// canUse reports whether an action is legal now, and would not be lost.
func (r *round) canUse(action int) bool {
	switch {
	case action == basicAttack:
		return true
	case r.condition[ours].losesAction:
		return false
	case action == guard:
		return r.mayGuard
	}
	id := r.actions[ours][action].ID
	for i := range r.player.Abilities {
		if state := &r.player.Abilities[i]; state.ID == id {
			return state.Cooldown == 0 && state.StaminaCost <= r.player.Stamina
		}
	}
	return false
}

// evaluate values a move: the damage that it deals at r.price, and what it heals
// and what its statuses are worth, less what it costs the agent.
func (r *round) evaluate(action, stance int, d *defence, later statusValue) candidate {
	a, c := r.actions[ours][action], candidate{action: action, stance: stance}
	own, other := &r.condition[ours], &r.condition[theirs]
	enemyHP, taken := float64(r.enemy.HP)+other.absorb, d.taken
	switch {
	case other.losesAction:
		taken, d = 0, &defence{}
	case later.modifiers != 0:
		taken = r.odds(r.set|later.modifiers).defend(stance, r.now).taken
	}
	if own.losesAction {
		c.value = mul(d.counter, r.price) - taken
		return c
	}
	s, lands := r.attack(action, stance, r.now.stances), 1.0
	if a.strikes() {
		if lands = s.lands; r.faster && s.least >= enemyHP {
			c.kills = lands
		}
	}
	if a.Stun || c.kills > 0 {
		taken = mul(taken, 1-lands)
	}
	dealt := s.mean
	if a.Hits <= 1 {
		dealt = min(dealt, mul(enemyHP, lands))
	}
	taken += s.counter + mul(s.lands*other.riposte, r.atk[theirs])
	healed := min(a.heals(r.player.MaxHP)+mul(a.Drain, max(dealt-other.absorb, 0)), float64(r.player.MaxHP-r.player.HP))
	if riposte := mul(d.hitChance*a.Riposte, r.atk[ours]); own.riposte == 0 && enemyHP >= 2*riposte {
		dealt += riposte
	}
	c.value = mul(min(dealt+d.counter, enemyHP), r.price) + healed - taken + later.onSelf + mul(lands, later.onEnemy)
	return c
}

// A statusValue is what an action's statuses are worth, apart from what their modifiers do in this round.
type statusValue struct {
	onSelf, onEnemy float64     // the latter if the action lands
	modifiers       modifierSet // those in force before the enemy strikes
}

func (r *round) valueOfStatuses(action int) (v statusValue) {
	a := r.actions[ours][action]
	for i := range r.effects[ours] {
		e := &r.effects[ours][i]
		if e.action != action {
			continue
		}
		if !a.strikes() && e.chance == 1 {
			v.modifiers |= e.modifier
		}
		if e.onSelf {
			v.onSelf += mul(e.chance, r.valueOfStatus(e, 1))
		} else {
			v.onEnemy += mul(e.chance, r.valueOfStatus(e, max(a.Hits, 1)))
		}
	}
	return v
}

// valueOfStatus returns what landing a status some times adds to what is left of it.
func (r *round) valueOfStatus(e *effect, times int) float64 {
	oldRounds, oldStacks, oldAbsorb := r.remains(e)
	rounds := min(float64(e.Rounds), r.roundsLeft)
	oldRounds = min(oldRounds, rounds)
	ticks := mul(rounds, float64(min(oldStacks+times, max(e.MaxStacks, 1)))) - mul(oldRounds, float64(oldStacks))
	laterRounds := max(rounds-max(oldRounds, 1), 0)

	var usual defence
	if e.Absorb > 0 || e.SkipAction || e.heal > 0 {
		usual = r.defend(r.fighting, r.usual)
	}
	var value float64
	if e.bearer == theirs {
		value = mul(mul(ticks, e.damage-e.heal)-float64(e.Absorb), r.price)
		if e.SkipAction {
			value += mul(laterRounds, usual.taken)
		}
	} else {
		coming := max(mul(rounds, usual.taken), r.defend(r.fighting, r.now).taken)
		value = min(mul(ticks, e.heal), float64(r.player.MaxHP-r.player.HP)+coming) - mul(ticks, e.damage)
		value += min(float64(e.Absorb), coming) - min(oldAbsorb, coming)
		if e.SkipAction {
			value -= mul(laterRounds*r.price, r.attack(basicAttack, r.fighting, r.usual.stances).mean)
		}
	}
	if e.modifier != 0 && laterRounds > 0 {
		value += mul(laterRounds, r.valueOfRound(r.set|e.modifier)-r.valueOfRound(r.set&^e.modifier))
	}
	return value
}

// valueOfRound values a later round's basic attack under some modifiers.
func (r *round) valueOfRound(set modifierSet) float64 {
	t := r.odds(set)
	s, d := t.attack(basicAttack, r.fighting, r.usual.stances), t.defend(r.fighting, r.usual)
	return mul(s.mean+d.counter, r.price) - d.taken - s.counter
}

// remains returns what is left of a status on the fighter that would bear it.
func (r *round) remains(e *effect) (rounds float64, stacks int, absorb float64) {
	lists := [...][]combat.Effect{r.player.Buffs, r.player.Debuffs}
	if e.bearer == theirs {
		lists = [...][]combat.Effect{r.enemy.Buffs, r.enemy.Debuffs}
	}
	for _, effects := range lists {
		for i := range effects {
			shown := &effects[i]
			if shown.ID != e.ID {
				continue
			}
			if rounds, stacks = float64(shown.Duration), max(shown.Stacks, 1); shown.Lasting {
				rounds = r.roundsLeft
			}
			if shown.Type == "absorb" {
				absorb = shown.Value
			}
		}
	}
	return rounds, stacks, absorb
}

// threatNow returns the worst that this round can do to the agent's HP in a stance.
func (r *round) threatNow(stance int) threat {
	t, own := r.threat(stance, r.now), &r.condition[ours]
	extra := own.damage + mul(r.condition[theirs].riposte, r.atk[theirs])
	return threat{basic: max(t.basic-own.absorb, 0) + extra, any: max(t.any-own.absorb, 0) + extra}
}
