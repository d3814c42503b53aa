package exact

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// graph holds the states of a match. It grows as a solver reaches them.
type graph struct {
	*budgetTracker
	match *engine.Match
	index map[engine.State]*node
	nodes []*node
}

// node is a state of the fight apart from HP.
type node struct {
	id       int
	state    engine.State
	bands    bands
	branches [][]branch // by band; nil until asked for
}

// branch groups the outcomes of a stage that differ only in the harm to one
// side, the victim.
type branch struct {
	to       *node
	heal     engine.Pair
	victim   engine.Side
	recoil   int             // the harm to the other side
	outcomes []damageOutcome // by rising harm
}

// damageOutcome is an amount of harm, with its probability.
type damageOutcome struct {
	harm int
	p    float64
}

func (b *branch) harm(t damageOutcome) engine.Pair {
	if b.victim == engine.Player {
		return engine.Pair{Player: t.harm, Enemy: b.recoil}
	}
	return engine.Pair{Player: b.recoil, Enemy: t.harm}
}

func newGraph(m *budgetTracker, match *engine.Match) *graph {
	return &graph{budgetTracker: m, match: match, index: map[engine.State]*node{}}
}

func (g *graph) maxHP() engine.Pair {
	return engine.Pair{Player: g.match.Fighters[engine.Player].MaxHP, Enemy: g.match.Fighters[engine.Enemy].MaxHP}
}

// outlivesHP reports whether a node's stage happens even if a fighter has 0 HP.
func (g *graph) outlivesHP(n *node) bool {
	return g.match.Outcome(&n.state, engine.Pair{}) == engine.Ongoing
}

// node returns the node of a state, adding it if it is new. It charges the
// budget, which the next call of spend checks.
func (g *graph) node(s *engine.State) *node {
	n := g.index[*s]
	if n == nil {
		n = &node{id: len(g.nodes), state: *s}
		if n.rank() != choosing {
			n.bands = bands(g.match.Limits(s))
		}
		g.index[*s], g.nodes = n, append(g.nodes, n)
		g.States -= statesPerNode
		g.Steps -= stepsPerNode
	}
	return n
}

// choose returns the node that follows the choices that open a round.
func (g *graph) choose(n *node, plan [2]engine.Choice) *node {
	s := n.state
	s.Plan = plan
	return g.node(&s)
}

// The ranks of nodes. Within a round a branch always leads to a higher rank, so
// they are a topological order of the round.
const (
	chosen      = 0 // the player has chosen, and the enemy's archetype has not
	firstStrike = 1 // a strike has a rank for each hit
	lastStrike  = firstStrike + engine.MaxHits
	draining    = iota + 2*engine.MaxHits - 2
	closing
	regenerating
	revealing
	escaped
	choosing // the next round awaits the player's choice
	ranks
)

func (n *node) rank() int {
	switch s := &n.state; {
	case s.Stage == engine.Open && s.Plan[engine.Player].Stance == 0:
		return choosing
	case s.Stage == engine.Open:
		return chosen
	case s.Stage == engine.Close:
		return closing
	case s.Stage == engine.Drain:
		return draining
	case s.Stage == engine.Regenerate:
		return regenerating
	case s.Stage == engine.Reveal:
		return revealing
	case s.Stage == engine.AfterEscape:
		return escaped
	case s.Plan[engine.Player].Slot != engine.Idle && s.Plan[engine.Enemy].Slot != engine.Idle:
		return firstStrike + int(s.Hits)
	}
	return lastStrike + int(n.state.Hits)
}

// lateFirst orders nodes from the end of a round back to the choice that opens it.
func lateFirst(a, b *node) int { return cmp.Compare((b.rank()+1)%ranks, (a.rank()+1)%ranks) }

// branches returns the ways in which a node's stage can turn out, in one of its bands.
func (g *graph) branches(n *node, band int) (_ []branch, err error) {
	if n.branches == nil {
		n.branches = make([][]branch, n.bands.count())
	}
	if n.branches[band] == nil {
		n.branches[band], err = g.enumerate(n, n.bands.member(band))
	}
	return n.branches[band], err
}

// enumerate runs a node's stage along every path, and groups the results.
func (g *graph) enumerate(n *node, hp engine.Pair) ([]branch, error) {
	var (
		found []branch
		log   engine.Log
		s     engine.State
		most  = g.maxHP()
		paths = pathEnumerator{p: 1, lethal: cmp.Or(g.match.Lethal(), math.MaxInt)}
		to    = n
	)
	for more := true; more; more = paths.next() {
		if err := g.spend(statesPerOutcome, stepsPerRun); err != nil {
			return nil, err
		}
		s = n.state
		change := g.match.Run(&s, hp, &paths, &log)
		if paths.p == 0 {
			continue
		}
		if s != to.state {
			to = g.node(&s)
		}
		harm, recoil := min(change.Harm.Player, most.Player), min(change.Harm.Enemy, most.Enemy)
		victim := engine.Player
		if n.state.Stage == engine.PlayerStrike {
			victim, harm, recoil = engine.Enemy, recoil, harm
		}
		i := slices.IndexFunc(found, func(b branch) bool { return b.to == to && b.heal == change.Heal && b.recoil == recoil })
		if i < 0 {
			i, found = len(found), append(found, branch{to: to, heal: change.Heal, victim: victim, recoil: recoil})
		}
		found[i].outcomes = append(found[i].outcomes, damageOutcome{harm, paths.p})
	}
	for i := range found {
		found[i].outcomes = mergeOutcomes(found[i].outcomes)
	}
	return found, nil
}

// mergeOutcomes sorts outcomes, and adds up those of equal harm.
func mergeOutcomes(outcomes []damageOutcome) []damageOutcome {
	slices.SortStableFunc(outcomes, func(a, b damageOutcome) int { return cmp.Compare(a.harm, b.harm) })
	merged := outcomes[:1]
	for _, t := range outcomes[1:] {
		if last := &merged[len(merged)-1]; last.harm == t.harm {
			last.p += t.p
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}
