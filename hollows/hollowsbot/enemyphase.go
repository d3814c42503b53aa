package hollowsbot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// An archetype is how some enemies behave. Its actions and phases are set by study.
type archetype struct {
	*combat.Archetype
	actions []*action
	phases  []enemyPhase
}

// An enemyPhase is one phase of an archetype, as long-run frequencies.
type enemyPhase struct {
	*combat.Phase
	upTo     float64 // the share of max HP at which it begins
	usual    mix
	possible mix  // positive for every move that it might make
	special  int  // its one strike other than the basic attack, or 0
	reacts   bool // its moves depend on more than cooldowns
}

// study finds out how often an archetype makes each move, if that is not yet known.
func (r *combatRules) study(a *archetype) {
	if a.phases != nil {
		return
	}
	const hp = 100_000
	fight, err := r.engine.Start(combat.Fighter{HP: hp * 2 / 3, MaxHP: hp}, combat.Fighter{HP: hp, Archetype: a.ID}, 0)
	if err != nil {
		return
	}
	a.actions = slices.Clone(r.common)
	for _, ability := range fight.Enemy().Abilities() {
		a.actions = append(a.actions, r.abilities[strings.ToLower(ability.ID)])
	}
	a.phases = make([]enemyPhase, len(a.Phases))
	for i := range a.phases {
		a.phases[i] = enemyPhase{Phase: &a.Phases[i], upTo: cmp.Or(a.Phases[i].Below, a.Phases[i].AtMost, 1)}
	}
	for i := range a.phases {
		p := &a.phases[i]
		p.usual = r.watch(a, fight, int(hp*(p.upTo-mul(a.shareOfHP(i), 0.5))))
		a.listPossible(p)
	}
}

// shareOfHP returns how much of the enemy's HP a phase covers.
func (a *archetype) shareOfHP(phase int) float64 {
	if phase+1 < len(a.phases) {
		return a.phases[phase].upTo - a.phases[phase+1].upTo
	}
	return a.phases[phase].upTo
}

// watch plays a harmless fight with the enemy held at some HP, and averages its moves.
func (r *combatRules) watch(a *archetype, start *combat.Fight, hp int) mix {
	const rounds = 48
	moves := mix{make([]float64, len(r.stances)), make([]float64, len(a.actions))}
	fight := *start
	for round := range uint64(rounds) {
		if fight.Outcome() != combat.Ongoing {
			fight = *start
			fight.Reseed(round)
		}
		fight.SetEnemyHP(max(hp, 1))
		r.addMoves(moves, a, &fight, 1.0/rounds)
		_, _ = fight.Step(combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.BasicAttack}}) // always legal
	}
	return moves
}

// addMoves adds the chances of the enemy's moves in this round to moves, times weight.
func (r *combatRules) addMoves(moves mix, a *archetype, fight *combat.Fight, weight float64) {
	if a.Script != "" { // the bot cannot see the script, so it expects anything half the time
		weight = mul(weight, 0.5)
		for _, chances := range [...][]float64{moves.stances, moves.actions} {
			for i := range chances {
				chances[i] += weight / float64(len(chances))
			}
		}
	}
	for move, chance := range fight.EnemyMoves {
		moves.stances[r.stanceIndex(move.Stance)] += mul(weight, chance)
		moves.actions[a.index(move.Action)] += mul(weight, chance)
	}
}

// stanceIndex returns the index of a stance, or 0 if the rules do not have it.
func (r *combatRules) stanceIndex(stance combat.Stance) int {
	if i := slices.Index(r.stances, stance); i >= 0 {
		return i
	}
	return max(0, slices.IndexFunc(r.stances, func(s combat.Stance) bool { return strings.EqualFold(string(s), string(stance)) }))
}

// index finds one of the archetype's actions. Flight counts as a basic attack, to be safe.
func (a *archetype) index(id combat.Action) int {
	return max(basicAttack, slices.IndexFunc(a.actions, func(known *action) bool {
		return known.id.Type == id.Type && strings.EqualFold(known.id.Ability, id.Ability)
	}))
}

func (a *archetype) listPossible(p *enemyPhase) {
	p.possible, p.reacts = mix{p.usual.stances, slices.Clone(p.usual.actions)}, a.Script != ""
	for _, try := range p.Tries {
		p.possible.actions[a.index(try.Action)] += try.Chance
		p.reacts = p.reacts || try.Conditions != combat.Conditions{}
	}
	strikes := 0
	for i := firstAbility; i < len(a.actions); i++ {
		if p.possible.actions[i] > 0 && a.actions[i].strikes() {
			p.special = i
			strikes++
		}
	}
	if strikes > 1 {
		p.special = 0
	}
}
