package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// program is the whole graph, under every choice, compiled into flat lists of
// steps that Best evaluates at each cell.
type program struct {
	*graph
	*Strategy
	changes   []engine.Change // each one that a stage makes to HP; the first is none
	heals     engine.Pair     // the most that a stage heals
	bands     bands           // divided at the limits of every node
	schedules []schedule      // by band

	// A node's value is stored for every cell if another cell or a later sweep
	// reads it. The other nodes are transient: each cell overwrites their values.
	places            []place // by node
	stored, transient int
}

// place says where a value is: at a slot, counted from a base.
type place struct {
	base int32 // transientBase, or 1 + an index into changes
	slot int32
}

const (
	transientBase = 0
	sameCellBase  = 1 // a stored value of the same cell
)

// edge leads, with probability p, to the value at a place.
type edge struct {
	p float64
	place
}

// step works out the value of one node.
type step struct {
	place
	decision     int32  // or -1, where chance decides
	outer, inner []edge // inner edges stay within a cycle; a decision has none
}

// compile explores every state that some play reaches from start.
func compile(g *graph, start engine.State) (*program, error) {
	p := &program{
		graph:    g,
		Strategy: &Strategy{grid: grid(g.maxHP()), charges: start.Sides[engine.Player].Charges, decisions: map[engine.State]int32{}},
		changes:  []engine.Change{{}},
	}
	g.node(&start)
	if err := p.explore(); err != nil {
		return nil, err
	}
	g.merge()
	p.place()
	if err := g.spend(p.cells()*int64(p.stored+len(p.options)/4), 0); err != nil {
		return nil, err
	}
	bases := map[engine.Change]int32{{}: sameCellBase}
	for band := range p.bands.count() {
		s := p.schedule(p.bands.member(band), bases)
		if !p.affords(s.edges) {
			return nil, ErrBudget
		}
		if err := g.spend(s.edges*statesPerEdge, 0); err != nil {
			return nil, err
		}
		p.schedules = append(p.schedules, s)
	}
	return p, nil
}

// explore adds every reachable node to the graph. It fails as soon as the edges
// found are more than the budget allows for one sweep.
func (p *program) explore() error {
	const bestMerge = 8 // the most that merging can be hoped to divide them by
	var edges int64
	for i := 0; i < len(p.nodes); i++ {
		n := p.nodes[i]
		if n.rank() == choosing {
			p.addChoices(n)
		} else if n.rank() != escaped {
			p.bands.add(n.bands)
			for band := range n.bands.count() {
				if _, err := p.branches(n, band); err != nil {
					return err
				}
			}
		}
		for _, b := range n.in(p.maxHP()) {
			edges += int64(len(b.outcomes))
		}
		if !p.affords(edges / bestMerge) {
			return ErrBudget
		}
	}
	return nil
}

// affords reports whether the budget covers following some edges from every cell.
func (p *program) affords(edges int64) bool { return edges*stepsPerEdge <= p.Steps/p.cells() }

// addChoices gives a node a branch for each legal choice. Strikes come
// first, since the first of equally good choices is kept.
func (p *program) addChoices(n *node) {
	var slots []engine.Slot
	for slot := engine.FirstAbility; int(slot) < len(p.match.Fighters[engine.Player].Actions); slot++ {
		slots = append(slots, slot)
	}
	slots = slices.Insert(slots, 0, engine.AttackSlot)
	slots = append(slots, engine.GuardSlot)
	if p.match.Rules.Guard.Applies[0].Status.Modifiers[0].Multiplier < engine.Whole {
		slots = append(slots, engine.FleeSlot) // otherwise a guard is the better way to wait
	}
	var options []engine.Choice
	var branches []branch
	for _, slot := range slots {
		for stance := engine.Stance(1); int(stance) < len(p.match.Rules.Stances) && p.match.Legal(&n.state, engine.Player, slot); stance++ {
			choice := engine.Choice{Stance: stance, Slot: slot}
			options = append(options, choice)
			branches = append(branches, branch{to: p.choose(n, [2]engine.Choice{engine.Player: choice}), outcomes: []damageOutcome{{0, 1}}})
		}
	}
	n.branches = [][]branch{branches}
	p.decisions[n.state], p.options = int32(len(p.options)), append(p.options, options)
}

// in returns the branches of an explored node at some HP.
func (n *node) in(hp engine.Pair) []branch {
	if len(n.branches) == 0 {
		return nil
	}
	return n.branches[n.bands.index(hp)]
}

func (b *branch) change(t damageOutcome) engine.Change {
	return engine.Change{Heal: b.heal, Harm: b.harm(t)}
}

// place decides which nodes are stored, and assigns each node its slot.
func (p *program) place() {
	keep := make([]bool, len(p.nodes))
	for _, n := range p.nodes {
		keep[n.id] = keep[n.id] || n.rank() == choosing
		for _, b := range slices.Concat(n.branches...) {
			keep[b.to.id] = keep[b.to.id] || b.change(b.outcomes[len(b.outcomes)-1]) != engine.Change{}
			p.heals = engine.Pair{Player: max(p.heals.Player, b.heal.Player), Enemy: max(p.heals.Enemy, b.heal.Enemy)}
		}
	}
	for _, stored := range keep {
		if stored {
			p.places = append(p.places, place{sameCellBase, int32(p.stored)})
			p.stored++
		} else {
			p.places = append(p.places, place{transientBase, int32(p.transient)})
			p.transient++
		}
	}
}
