package exact

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// graph holds the states of a match, as they are met.
type graph struct {
	*meter
	match *engine.Match
	index map[engine.State]*node
	nodes []*node
}

// node is a state of the fight apart from HP.
type node struct {
	id       int
	state    engine.State
	branches [][]branch // by the enemy's phase; nil until asked for
}

// branch is the outcomes of a stage that differ only in the harm to one side.
type branch struct {
	to     *node
	heal   engine.Pair
	victim engine.Side
	recoil int   // the harm to the other side
	taps   []tap // by rising harm
}

// tap is the chance of some amount of harm.
type tap struct {
	harm int
	p    float64
}

func (b *branch) harm(t tap) engine.Pair {
	if b.victim == engine.Player {
		return engine.Pair{Player: t.harm, Enemy: b.recoil}
	}
	return engine.Pair{Player: b.recoil, Enemy: t.harm}
}

func newGraph(m *meter, match *engine.Match) *graph {
	return &graph{meter: m, match: match, index: map[engine.State]*node{}}
}

func (g *graph) maxHP() engine.Pair {
	return engine.Pair{Player: g.match.Fighters[engine.Player].MaxHP, Enemy: g.match.Fighters[engine.Enemy].MaxHP}
}

func (g *graph) phases() int { return len(g.match.Fighters[engine.Enemy].Archetype.Phases) }

// node returns the one node of a state. The next spend checks its cost.
func (g *graph) node(s *engine.State) *node {
	n := g.index[*s]
	if n == nil {
		n = &node{id: len(g.nodes), state: *s}
		g.index[*s], g.nodes = n, append(g.nodes, n)
		g.States -= statesPerNode
		g.Steps -= stepsPerNode
	}
	return n
}

// choose returns the node that follows the player's choice.
func (g *graph) choose(n *node, c engine.Choice) *node {
	s := n.state
	s.Plan[engine.Player] = c
	return g.node(&s)
}

// The ranks of nodes. Within a round, a branch always leads to a higher rank.
const (
	chosen = iota
	firstStrike
	lastStrike
	closing
	revealing
	escaped
	choosing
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
	case s.Stage == engine.Reveal:
		return revealing
	case s.Stage == engine.AfterEscape:
		return escaped
	case s.Plan[engine.Player].Slot != engine.Idle && s.Plan[engine.Enemy].Slot != engine.Idle:
		return firstStrike
	}
	return lastStrike
}

// lateFirst orders nodes from the end of a round back to the choice that opens it.
func lateFirst(a, b *node) int { return cmp.Compare((b.rank()+1)%ranks, (a.rank()+1)%ranks) }

// branches returns the ways in which a node's stage can turn out.
func (g *graph) branches(n *node, phase int) (_ []branch, err error) {
	if !n.state.Stage.ReadsPhase() {
		phase = 0
	}
	for len(n.branches) <= phase {
		n.branches = append(n.branches, nil)
	}
	if n.branches[phase] == nil {
		n.branches[phase], err = g.enumerate(n, phase)
	}
	return n.branches[phase], err
}

func (g *graph) enumerate(n *node, phase int) ([]branch, error) {
	var (
		found []branch
		log   engine.Log
		s     engine.State
		most  = g.maxHP()
		luck  = script{p: 1, lethal: max(most.Player, most.Enemy)}
		to    = n
	)
	for more := true; more; more = luck.next() {
		if err := g.spend(statesPerTap, stepsPerRun); err != nil {
			return nil, err
		}
		s = n.state
		change := g.match.Run(&s, phase, &luck, &log)
		if luck.p == 0 {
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
		found[i].taps = append(found[i].taps, tap{harm, luck.p})
	}
	for i := range found {
		found[i].taps = mergeTaps(found[i].taps)
	}
	return found, nil
}

// mergeTaps sorts taps, and adds up those of equal harm.
func mergeTaps(taps []tap) []tap {
	slices.SortStableFunc(taps, func(a, b tap) int { return cmp.Compare(a.harm, b.harm) })
	merged := taps[:1]
	for _, t := range taps[1:] {
		if last := &merged[len(merged)-1]; last.harm == t.harm {
			last.p += t.p
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}
