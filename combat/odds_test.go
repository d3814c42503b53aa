package combat_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// assertFrequency allows four standard errors.
func assertFrequency(t *testing.T, p float64, count, of int, what string) {
	t.Helper()
	n := float64(of)
	assert.InDelta(t, p, float64(count)/n, 4*math.Sqrt(p*(1-p)/n)+1e-9, what)
}

func TestSampledFightsAgreeWithExactOdds(t *testing.T) {
	const fights = 20_000
	for _, v := range vectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			fresh := start(t, combat.DefaultRules(), v.Player, v.Enemy)
			var outcomes [combat.Fled + 1]int
			var sum, squares float64
			for seed := range uint64(fights) {
				f := *fresh
				f.Reseed(seed)
				for f.Outcome() == combat.Ongoing {
					if _, err := f.Step(v.Policy.Move(&f)); err != nil {
						t.Fatal(err)
					}
				}
				outcomes[f.Outcome()]++
				sum += float64(f.Round())
				squares += float64(f.Round() * f.Round())
			}
			assertFrequency(t, v.Odds.Win, outcomes[combat.Victory], fights, "win")
			assertFrequency(t, v.Odds.Loss, outcomes[combat.Defeat], fights, "loss")
			assertFrequency(t, v.Odds.Fled, outcomes[combat.Fled], fights, "fled")
			mean := sum / fights
			assert.InDelta(t, v.Odds.Rounds, mean, 4*math.Sqrt((squares/fights-mean*mean)/fights), "rounds")
		})
	}
}

// The stages that play a round must also give its exact odds, when each is
// enumerated once per state and its outcomes are reused for every pair of HP.
func TestEnumeratedStagesGiveExactOdds(t *testing.T) {
	for _, name := range []string{
		"the protocol's rat", "brute, equal speed", "assassin, track and escape", "poison and riposte",
		"rounding: 0.7 x 90", "small brute, best play", "dodge at its cap, with a buff",
		"dodge at its floor, flee at its cap", "stun at equal speed, odd heal", "a resisted burst",
	} {
		t.Run(name, func(t *testing.T) {
			v := vectorNamed(t, name)
			got := enumerate(start(t, combat.DefaultRules(), v.Player, v.Enemy), v.Policy)
			assert.InDelta(t, v.Odds.Win, got.Win, 1e-9, "win")
			assert.InDelta(t, v.Odds.Loss, got.Loss, 1e-9, "loss")
			assert.InDelta(t, v.Odds.Fled, got.Fled, 1e-9, "fled")
			assert.InDelta(t, v.Odds.Rounds, got.Rounds, 1e-9, "rounds")
		})
	}
}

// node is a state, with the outcomes of its next stage by the enemy's phase.
type node struct {
	state engine.State
	edges [3][]edge
}

type edge struct {
	p      float64
	to     *node
	change engine.Change
}

type graph struct {
	fight  *combat.Fight
	tactic combat.Tactic
	nodes  map[engine.State]*node
}

func inner(f *combat.Fight) *engine.Fight { return (*engine.Sealed)(f).Open() }

// enumerate pushes probability through the stages until next to none is left.
func enumerate(f *combat.Fight, tactic combat.Tactic) (result odds) {
	type position struct {
		*node
		hp engine.Pair
	}
	g, match := graph{f, tactic, map[engine.State]*node{}}, inner(f).Match
	ends := [...]*float64{engine.Victory: &result.Win, engine.Defeat: &result.Loss, engine.Fled: &result.Fled}
	live := map[position]float64{{g.node(inner(f).State), inner(f).HP}: 1}
	for left := 1.0; left > 1e-12; {
		result.Rounds += left
		left = 0
		next := map[position]float64{}
		for len(live) > 0 {
			midRound := map[position]float64{}
			for at, p := range live {
				for _, e := range g.edges(at.node, match.Phase(at.hp.Enemy)) {
					to := position{e.to, match.Apply(at.hp, e.change)}
					switch outcome := to.state.Outcome(to.hp); {
					case outcome != engine.Ongoing:
						*ends[outcome] += p * e.p
					case to.state.Stage == engine.Open:
						next[to] += p * e.p
						left += p * e.p
					default:
						midRound[to] += p * e.p
					}
				}
			}
			live = midRound
		}
		live = next
	}
	return result
}

func (g *graph) node(s engine.State) *node {
	if g.nodes[s] == nil {
		g.nodes[s] = &node{state: s}
	}
	return g.nodes[s]
}

func (g *graph) edges(n *node, phase int) []edge {
	if !n.state.Stage.ReadsPhase() {
		phase = 0
	}
	if n.edges[phase] != nil {
		return n.edges[phase]
	}
	from := n.state
	if from.Stage == engine.Open {
		from.Plan[engine.Player] = g.choose(from)
	}
	for c := new(everyChance); c.next(); {
		s := from
		change := inner(g.fight).Match.Run(&s, phase, c, new(engine.Log))
		n.edges[phase] = append(n.edges[phase], edge{c.p, g.node(s), change})
	}
	return n.edges[phase]
}

// choose asks the tactic for its move in a state.
func (g *graph) choose(s engine.State) engine.Choice {
	f := g.fight.Clone()
	inner(f).State = s
	move := g.tactic.Move(f)
	choice := engine.Choice{Stance: move.Stance, Slot: engine.AttackSlot}
	for i, a := range f.Player().Abilities() {
		if a.ID == move.Action.Ability {
			choice.Slot = engine.FirstAbility + engine.Slot(i)
		}
	}
	return choice
}

// everyChance is an engine.Chance that, over repeated runs of a stage, gives
// every possible series of answers once.
type everyChance struct {
	pending [][]int // series yet to be tried
	answers []int
	asked   int
	p       float64 // the probability of the answers so far
}

func (c *everyChance) next() bool {
	if c.p == 0 {
		c.pending = [][]int{nil}
	}
	if len(c.pending) == 0 {
		return false
	}
	c.answers, c.pending, c.asked, c.p = c.pending[0], c.pending[1:], 0, 1
	return true
}

// pick answers with an index into chances.
func (c *everyChance) pick(chances ...float64) int {
	if c.asked == len(c.answers) {
		var series [][]int
		for i, p := range chances {
			if p > 0 {
				series = append(series, append(c.answers[:c.asked:c.asked], i))
			}
		}
		c.answers, c.pending = series[0], append(c.pending, series[1:]...)
	}
	answer := c.answers[c.asked]
	c.asked++
	c.p *= chances[answer]
	return answer
}

func (c *everyChance) Happens(o engine.Odds) bool { return c.pick(o.Float(), 1-o.Float()) == 0 }

func (c *everyChance) Stance(w *engine.Weights) engine.Stance {
	chances := make([]float64, len(w))
	for s := 1; s < len(w); s++ {
		chances[s] = float64(w[s]) / float64(w[0])
	}
	return engine.Stance(c.pick(chances...))
}

func (c *everyChance) Damage(damage engine.Spread) int {
	low, high := damage.Low, damage.High
	if low == high {
		return low.Floor()
	}
	var chances []float64
	for n := low.Floor(); n <= high.Floor(); n++ {
		overlap := min(high, engine.Points(n+1)) - max(low, engine.Points(n))
		chances = append(chances, float64(overlap)/float64(high-low))
	}
	return low.Floor() + c.pick(chances...)
}
