package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// opening is a part of a position, with a move of the round's first stage that it takes.
type opening struct {
	view
	move move
}

// openings holds those of a round, grouped by the node to which they lead.
type openings struct {
	targets []*node // in the order met
	to      map[*node][]opening
}

// round plays one round from every position. Small groups of openings wait for
// each other, so that those that meet in a later node are added up early. A large
// one finishes the round alone, which saves memory and keeps its tables in the cache.
func (f *forward) round(live []position) error {
	const cellsPerBatch = 1 << 15
	f.fight.Round = len(f.rounds)
	f.rounds = append(f.rounds, 0)
	all := openings{to: map[*node][]opening{}}
	for _, p := range live {
		if err := f.decide(p, &all); err != nil {
			return err
		}
	}
	batch := 0
	for _, n := range all.targets {
		group := all.to[n]
		for _, o := range group {
			if err := f.open(o, len(group) == 1); err != nil {
				return err
			}
			batch += o.cells() * f.scale.Player * f.scale.Enemy
			if o.table.users--; o.table.users == 0 {
				f.release(o.table)
			}
		}
		if batch >= cellsPerBatch {
			if err := f.playStages(); err != nil {
				return err
			}
			batch = 0
		}
	}
	return f.playStages()
}

// open plays the first stage. Most often that only makes the enemy's choice, and
// then a view that is alone goes straight on through the second, without a copy.
func (f *forward) open(o opening, alone bool) error {
	if !alone || o.move.changesHP() || o.move.to.rank() > closing {
		return f.send(o.view, o.move)
	}
	o.weight *= o.move.weight
	return f.scatter(o.view, o.move.to, f.send)
}

// decide asks the player, and lists the openings of a position.
func (f *forward) decide(p position, all *openings) error {
	list := func(v view, plan [2]engine.Choice) error {
		return f.scatter(v, f.choose(p.node, plan), func(part view, m move) error {
			if all.to[m.to] == nil {
				all.targets = append(all.targets, m.to)
			}
			all.to[m.to] = append(all.to[m.to], opening{part, m})
			part.table.users++
			return nil
		})
	}
	f.fight.State = p.node.state
	if f.player.Opaque {
		return f.decideByCell(p, list)
	}
	return f.eachBand(p.view, f.choiceBands, func(part view, hp engine.Pair) error {
		f.fight.HP = hp
		plan, err := f.player.Choose(&f.fight)
		if err != nil {
			return err
		}
		return list(part, plan)
	})
}

// decideByCell asks the player at every pair of HP that a position can have, and
// splits it into a table for each answer.
func (f *forward) decideByCell(p position, list func(view, [2]engine.Choice) error) error {
	var plans [][2]engine.Choice
	var parts []*table
	for id, r := range p.each {
		if err := f.work(1, len(r.cells)*stepsPerChoice); err != nil {
			return err
		}
		for column, chance := range r.cells {
			if chance <= 0 {
				continue
			}
			f.fight.HP = engine.Pair{Player: f.axis.hp(id), Enemy: f.enemyHP(r.low + column)}
			plan, err := f.player.Choose(&f.fight)
			if err != nil {
				return err
			}
			i := slices.Index(plans, plan)
			if i < 0 {
				i, plans, parts = len(plans), append(plans, plan), append(parts, new(table))
			}
			f.pool.cover(parts[i].row(id), r.low+column, 1)[0] = chance
		}
	}
	f.release(p.table)
	for i, part := range parts {
		if err := list(part.whole(), plans[i]); err != nil {
			return err
		}
	}
	return nil
}
