package gate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

// A grade is a factor on a mob's HP and ATK, on a logarithmic scale in steps of about 1%.
type grade int

const (
	gradesPerDoubling       = 64
	lowestGrade       grade = -4 * gradesPerDoubling
	highestGrade      grade = 6 * gradesPerDoubling
)

func (g grade) factor() float64 { return math.Round(1e4*math.Exp2(float64(g)/gradesPerDoubling)) / 1e4 }

// A build is the strong player's choices.
type build struct {
	gear   [4]string // by slot; empty for none
	tactic combat.Tactic
}

// An optimizer looks for the build that beats the highest grade of one mob. After
// an error its methods do nothing.
type optimizer struct {
	*checker
	ctx      context.Context
	err      error
	world    *world
	mob      string
	kit      kit
	rules    combat.Rules
	intended combat.Tactic

	best     build
	grade    grade // the highest that best beats
	searches uint64
}

func (c *checker) newOptimizer(ctx context.Context, w *world, mob string, m *Measures) *optimizer {
	return &optimizer{
		checker: c, ctx: ctx, world: w, mob: mob,
		kit: c.kitAt(w, w.mobs[mob].Level), rules: w.CombatRules(), intended: m.Intended.Matchup.Tactic,
	}
}

// start finds a first build without a search: the intended tactic with healing
// added, in the best gear, and then with each ability or item used at every chance.
func (o *optimizer) start() {
	first := build{tactic: o.healingBelow(0.4)}
	for slot, pieces := range o.kit.gear {
		if len(pieces) > 0 {
			first.gear[slot] = pieces[0]
		}
	}
	o.best = o.feasible(first)
	o.grade = o.highestBeaten(o.best, 0)
	for _, share := range []float64{0.6, 0.8} {
		o.try(build{o.best.gear, o.healingBelow(share)})
	}
	o.chooseGear()
	actions, usual := o.matchup(o.best, 0).Player.Abilities, o.best
	for _, stock := range o.kit.items {
		actions = append(actions, stock.Item)
	}
	for _, id := range actions {
		b := usual
		b.tactic.When = slices.Concat([]combat.When{{Use: id}}, b.tactic.When)
		o.try(b)
	}
}

// healingBelow returns the intended tactic, but it never flees, and heals under a share of its HP.
func (o *optimizer) healingBelow(share float64) combat.Tactic {
	t := combat.Tactic{Stance: o.intended.Stance, Priority: o.intended.Priority}
	hp := float64(o.matchup(o.best, 0).Player.HP)
	amount := func(a combat.Ability) float64 { return float64(a.HealShare*hp) + float64(a.HealHP) }
	actions := slices.Concat(o.rules.Abilities, o.rules.Consumables)
	slices.SortStableFunc(actions, func(a, b combat.Ability) int { return cmp.Compare(amount(b), amount(a)) })
	for _, a := range actions {
		if amount(a) >= hp/10 {
			t.When = append(t.When, combat.When{Conditions: combat.Conditions{HPBelow: share}, Use: a.ID})
		}
	}
	t.When = append(t.When, slices.DeleteFunc(slices.Clone(o.intended.When), func(w combat.When) bool { return strings.EqualFold(w.Use, "flee") })...)
	return t
}

func (o *optimizer) chooseGear() {
	for slot, pieces := range o.kit.gear {
		for _, piece := range append(slices.Clip(pieces), "") {
			if other := o.best; other.gear[slot] != piece {
				other.gear[slot] = piece
				o.try(other)
			}
		}
	}
}

// improve searches for a tactic against a grade just out of reach. It does so at
// least a number of times, and goes on while that gains much.
func (o *optimizer) improve(least int) {
	const most, stretch = 4, 8
	for i, gain := 0, grade(0); i < most && (i < least || gain > stretch) && o.grade < highestGrade && o.err == nil; i++ {
		o.searches++
		cfg := balance.Config{Effort: o.Effort, Fights: 1, Seed: o.Seed + o.searches, Workers: 1, MaxRounds: o.maxRounds(o.world, o.mob)}
		play, err := balance.Search(o.ctx, o.matchup(o.best, min(o.grade+stretch, highestGrade)), cfg)
		if err != nil && !errors.Is(err, balance.ErrEndless) {
			o.err = err
		}
		was := o.grade
		o.try(build{o.best.gear, play.Tactic})
		gain = o.grade - was
	}
}

// try adopts a build, or as much of it as the kit allows, if it beats a higher grade.
func (o *optimizer) try(b build) {
	if b = o.feasible(b); o.grade < highestGrade && o.beats(b, o.grade+1) {
		o.best, o.grade = b, o.highestBeaten(b, o.grade+1)
	}
}

// feasible drops from a build whatever the kit or the rules lack.
func (o *optimizer) feasible(b build) build {
	for slot, piece := range b.gear {
		if piece != "" && !slices.Contains(o.kit.gear[slot], piece) {
			b.gear[slot] = o.best.gear[slot]
		}
	}
	m := o.matchup(b, 0)
	if o.err != nil {
		return b
	}
	fight, err := o.world.engine.Start(m.Player, m.Enemy, 0)
	if o.err = err; err != nil {
		return b
	}
	t := &b.tactic
	t.When = slices.DeleteFunc(slices.Clone(t.When), func(w combat.When) bool { return combat.Tactic{When: []combat.When{w}}.Check(fight) != nil })
	t.Priority = slices.DeleteFunc(slices.Clone(t.Priority), func(id string) bool { return !slices.Contains(m.Player.Abilities, id) })
	if (combat.Tactic{Stance: t.Stance}).Check(fight) != nil {
		t.Stance = combat.Balanced
	}
	return b
}

// highestBeaten finds the highest grade that a build beats, by exponential search from a guess.
func (o *optimizer) highestBeaten(b build, guess grade) grade {
	low, high := lowestGrade, highestGrade+1
	for next, step := guess, grade(4); high-low > 1; step = min(2*step, highestGrade) {
		if next <= low || next >= high {
			next, step = low+(high-low)/2, highestGrade
		}
		if o.beats(b, next) {
			low, next = next, next+step
		} else {
			high, next = next, next-step
		}
	}
	return low
}

// beats reports whether a build finishes all of a sample of fights, and survives half.
func (o *optimizer) beats(b build, g grade) bool {
	const fights = 100
	m := o.matchup(b, g)
	if o.err != nil {
		return false
	}
	odds, err := balance.Simulate(o.ctx, m, balance.Config{Fights: fights, Seed: o.Seed, Workers: 1, MaxRounds: o.maxRounds(o.world, o.mob)})
	if !errors.Is(err, balance.ErrEndless) {
		o.err = err
	}
	return err == nil && odds.Loss <= 0.5
}

func (o *optimizer) loadout(b build) hollows.Loadout {
	gear := slices.DeleteFunc(b.gear[:], func(code string) bool { return code == "" })
	return hollows.Loadout{Level: o.kit.level, Skills: o.kit.skills, Gear: gear}
}

func (o *optimizer) matchup(b build, g grade) balance.Matchup {
	player, enemy, err := o.world.live.Fighters(o.loadout(b), o.mob)
	if o.err == nil {
		o.err = err
	}
	player.Items = o.kit.items
	enemy.HP = int(min(max(math.Round(float64(enemy.HP)*g.factor()), 1), combat.MaxStat))
	enemy.ATKScale = g.factor()
	return balance.Matchup{Name: o.mob, Player: player, Enemy: enemy, Tactic: b.tactic, Rules: &o.rules}
}

// cheapest returns the intended tactic in the stance and gear that cost least HP,
// which it chooses one at a time.
func (o *optimizer) cheapest() build {
	const fights = 100
	best, least := o.feasible(build{o.best.gear, o.intended}), math.Inf(1)
	try := func(b build) {
		if play := o.sample(b, 0, fights); o.err == nil && play.Unfinished == 0 && play.HPLost() < least {
			best, least = b, play.HPLost()
		}
	}
	try(best)
	for slot, pieces := range o.kit.gear {
		for _, piece := range pieces {
			if b := best; b.gear[slot] != piece {
				b.gear[slot] = piece
				try(b)
			}
		}
	}
	for _, stance := range o.rules.Stances.All() {
		if b := best; b.tactic.Stance != stance {
			b.tactic.Stance = stance
			try(b)
		}
	}
	return best
}

func (o *optimizer) sample(b build, g grade, fights int) (play Play) {
	if m := o.matchup(b, g); o.err == nil {
		play, o.err = o.play(o.ctx, o.loadout(b), m, o.maxRounds(o.world, o.mob), fights)
	}
	return play
}

func (o *optimizer) result() *StrongPlay {
	const fights = 500 // for means, which take fewer than a rare outcome does
	return &StrongPlay{
		Play: o.sample(o.best, 0, o.Fights), Limit: o.grade.factor(),
		Plain: o.sample(o.cheapest(), 0, fights), atLimit: o.sample(o.best, o.grade, fights/5),
	}
}
