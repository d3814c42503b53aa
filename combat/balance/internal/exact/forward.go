package exact

import (
	"context"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Player makes the choices that open a round: the player's, and those of a
// duellist or a script.
type Player struct {
	// Choose returns legal choices for an ongoing fight.
	Choose func(*engine.Fight) ([2]engine.Choice, error)
	// IgnoresHP promises that Choose reads no HP, so one call serves a whole table.
	IgnoresHP bool
}

// Result is the probability of each way for a fight to end.
type Result struct {
	Outcomes [engine.Draw + 1]float64 // that of Ongoing is what was left unresolved
	Rounds   []float64                // by the number of the last round
	HP       []float64                // by the player's HP at the end
}

// Forward stops once the fights still going on have this total probability.
const stopProbability = 1e-15

// Forward computes the odds of a fight under a policy, for up to maxRounds.
func Forward(ctx context.Context, start engine.Fight, player Player, maxRounds int, budget Budget) (Result, error) {
	f := forward{graph: newGraph(&budgetTracker{budget, ctx}, start.Match), player: player, fight: start, inflows: map[*node][]flow{}}
	f.Rounds, f.HP = []float64{0}, make([]float64, f.maxHP().Player+1)
	live := []position{{f.node(&start.State), newTable(box{start.HP, start.HP}, []float64{1})}}
	left := 1.0
	for left > stopProbability && len(f.Rounds) <= maxRounds {
		var err error
		if live, err = f.round(live); err != nil {
			return Result{}, err
		}
		if f.match.TimeUp(f.fight.Round) {
			f.recordDraws(live)
			live = nil
		}
		left = 0
		for _, p := range live {
			left += p.mass()
		}
	}
	f.Outcomes[engine.Ongoing] += left
	return f.Result, nil
}

// forward is the working state of Forward.
type forward struct {
	*graph
	Result
	convolver
	player Player
	fight  engine.Fight // shown to the player

	waiting [ranks][]*node // those with inflows
	inflows map[*node][]flow
	held    [2]int64 // the cells allocated in the last round, and in this one
}

// position is the probability of being at a node, for each pair of HP.
type position struct {
	*node
	table
}

// flow is a table that is queued on a branch, with its healing applied and its
// harm still to come.
type flow struct {
	from table
	via  *branch
}

// round plays one round from every position, and returns the positions that
// begin the next.
func (f *forward) round(live []position) (next []position, err error) {
	f.fight.Round = len(f.Rounds)
	f.Rounds = append(f.Rounds, 0)
	for _, p := range live {
		if err := f.decide(p); err != nil {
			return nil, err
		}
	}
	for rank := range ranks {
		for _, n := range f.waiting[rank] {
			p, err := f.gather(n)
			if err != nil {
				return nil, err
			}
			if f.recordEndings(&p); p.empty() {
				continue
			}
			if rank == choosing {
				next = append(next, p)
			} else if err := f.scatter(p); err != nil {
				return nil, err
			}
		}
		f.waiting[rank] = f.waiting[rank][:0]
	}
	f.States += f.held[0]
	f.held = [2]int64{f.held[1], 0}
	return next, nil
}

func (f *forward) allocate(b box) (table, error) {
	if err := f.spend(b.area(), stepsPerTable+stepsPerCell*b.area()); err != nil {
		return table{}, err
	}
	f.held[1] += b.area()
	return newTable(b, make([]float64, b.area())), nil
}

// decide splits a position by the player's choice, and scatters each part.
func (f *forward) decide(p position) error {
	f.fight.State, f.fight.HP = p.state, p.high
	if f.player.IgnoresHP {
		choice, err := f.player.Choose(&f.fight)
		if err != nil {
			return err
		}
		return f.scatter(position{f.choose(p.node, choice), p.table})
	}
	parts, err := f.split(p)
	for i := 0; i < len(parts) && err == nil; i++ {
		if f.Outcomes[engine.Ongoing] += parts[i].trim(); !parts[i].empty() {
			err = f.scatter(parts[i])
		}
	}
	return err
}

// split asks the player at every pair of HP that a position can have.
func (f *forward) split(p position) ([]position, error) {
	var parts []position
	for hp, chance := range p.all {
		if err := f.spend(0, stepsPerChoice); err != nil {
			return nil, err
		}
		f.fight.HP = hp
		choice, err := f.player.Choose(&f.fight)
		if err != nil {
			return nil, err
		}
		i := 0
		for i < len(parts) && parts[i].state.Plan != choice {
			i++
		}
		if i == len(parts) {
			t, err := f.allocate(p.box)
			if err != nil {
				return nil, err
			}
			parts = append(parts, position{f.choose(p.node, choice), t})
		}
		*parts[i].at(hp) = chance * p.scale
	}
	return parts, nil
}

// scatter sends a position along its branches, one band at a time.
func (f *forward) scatter(p position) error {
	part := p.table
	for part.low.Player = p.low.Player; part.low.Player <= p.high.Player; part.low.Player = part.high.Player + 1 {
		part.high.Player = p.bands.top(engine.Player, part.low.Player, p.high.Player)
		for part.low.Enemy = p.low.Enemy; part.low.Enemy <= p.high.Enemy; part.low.Enemy = part.high.Enemy + 1 {
			part.high.Enemy = p.bands.top(engine.Enemy, part.low.Enemy, p.high.Enemy)
			branches, err := f.branches(p.node, p.bands.index(part.low))
			for i := 0; i < len(branches) && err == nil; i++ {
				err = f.send(part, &branches[i])
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// send applies a branch's healing to a table, and queues it for the next node.
func (f *forward) send(t table, b *branch) (err error) {
	if b.heal != (engine.Pair{}) {
		if t, err = f.healed(t, engine.Change{Heal: b.heal}); err != nil {
			return err
		}
	}
	if len(f.inflows[b.to]) == 0 {
		rank := b.to.rank()
		f.waiting[rank] = append(f.waiting[rank], b.to)
	}
	f.inflows[b.to] = append(f.inflows[b.to], flow{t, b})
	return f.spend(0, stepsPerTable+(t.area()+int64(t.rows())*stepsPerCell)*int64(len(b.outcomes)))
}

func (f *forward) healed(t table, heal engine.Change) (table, error) {
	out, err := f.allocate(box{f.match.Apply(t.low, heal), f.match.Apply(t.high, heal)})
	if err != nil {
		return out, err
	}
	for hp, chance := range t.all {
		*out.at(f.match.Apply(hp, heal)) += chance * t.scale
	}
	return out, f.spend(0, 2*stepsPerCell*t.area())
}

// gather adds up the flows into a node.
func (f *forward) gather(n *node) (position, error) {
	flows := f.inflows[n]
	delete(f.inflows, n)
	first := flows[0]
	bounds := first.from.after(first.via)
	if len(flows) == 1 && bounds == first.from.box { // no harm, so the cells can be shared
		first.from.scale *= first.via.outcomes[0].p
		return position{n, first.from}, nil
	}
	for _, in := range flows[1:] {
		bounds = bounds.union(in.from.after(in.via))
	}
	t, err := f.allocate(bounds)
	if err != nil {
		return position{}, err
	}
	for _, in := range flows {
		f.add(&t, &in.from, in.via)
	}
	return position{n, t}, nil
}

// recordEndings records the fights that end at a position, and shrinks its box
// to those that go on.
func (f *forward) recordEndings(p *position) {
	if !f.outlivesHP(p.node) {
		fallen := min(max(1-p.low.Enemy, 0), p.columns())
		for player := p.low.Player; player <= p.high.Player; player++ {
			row, hp := p.row(player), max(player, 0)
			f.record(p, engine.Pair{Player: hp}, row[:fallen])
			f.record(p, engine.Pair{Player: hp, Enemy: 1}, row[fallen:])
		}
		p.low = engine.Pair{Player: max(p.low.Player, 1), Enemy: max(p.low.Enemy, 1)}
	}
	if p.rank() == escaped {
		p.high.Player = 0
	}
	f.Outcomes[engine.Ongoing] += p.trim()
}

// record counts cells that all end as a fight at hp does, if it does end.
func (f *forward) record(p *position, hp engine.Pair, cells []float64) {
	if outcome := f.match.Outcome(&p.state, hp); outcome != engine.Ongoing {
		f.end(outcome, hp.Player, sum(cells)*p.scale)
	}
}

// recordDraws ends the fights that are left when time is up.
func (f *forward) recordDraws(live []position) {
	for _, p := range live {
		for player := p.low.Player; player <= p.high.Player; player++ {
			f.end(engine.Draw, player, p.rowMass(player))
		}
	}
}

func (f *forward) end(outcome engine.Outcome, playerHP int, chance float64) {
	f.Outcomes[outcome] += chance
	f.Rounds[len(f.Rounds)-1] += chance
	f.HP[playerHP] += chance
}
