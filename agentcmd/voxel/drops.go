package voxel

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	// dropRadius is how far a resting drop's centre is above the ground.
	dropRadius = 0.125
	// checkInterval is how often a drop that is not flying checks for ground and for agents.
	checkInterval = 250 * time.Millisecond
)

// DropRules are the numbers of loose items. Start from [DefaultDropRules]: here
// zero means zero.
type DropRules struct {
	// Gravity is in blocks a second squared.
	Gravity float64 `json:"gravity"`
	// Magnet is the distance, in blocks from the middle of its body, at which an
	// agent with room attracts a drop. A miner attracts its own from any distance.
	Magnet float64 `json:"magnet"`
	// Speed is how fast an attracted drop flies, in blocks a second. It passes through terrain.
	Speed float64 `json:"speed"`
	// Delay is how old a drop must be to fly, and Lifetime how old it gets.
	Delay    time.Duration `json:"delay"`
	Lifetime time.Duration `json:"lifetime"`
}

// DefaultDropRules returns the standard rules of drops.
func DefaultDropRules() DropRules {
	return DropRules{Gravity: 20, Magnet: 3, Speed: 16, Delay: 500 * time.Millisecond, Lifetime: 300 * time.Second}
}

func (r DropRules) validate() error {
	const year = 365 * 24 * 60 * 60
	for _, f := range []struct {
		name          string
		value, lo, hi float64
	}{
		{"Gravity", r.Gravity, 0, 1000},
		{"Magnet", r.Magnet, 0, 64},
		{"Speed", r.Speed, 0.01, 1e6},
		{"Delay in seconds", r.Delay.Seconds(), 0, year},
		{"Lifetime in seconds", r.Lifetime.Seconds(), r.Delay.Seconds(), year},
	} {
		if !(f.value >= f.lo && f.value <= f.hi) {
			return fmt.Errorf("the drop rule %s is %.10g: it must be from %.10g to %.10g", f.name, f.value, f.lo, f.hi)
		}
	}
	return nil
}

// A drop is one loose item.
type drop struct {
	ID        uint64           `json:"id"`
	Item      agentcmd.ItemID  `json:"item"`
	Position  agentcmd.Vec     `json:"position"`
	Age       time.Duration    `json:"age"`
	Target    agentcmd.AgentID `json:"target,omitempty"`  // the agent that it flies to
	Falling   float64          `json:"falling,omitempty"` // its speed, in blocks a second
	NextCheck time.Duration    `json:"nap,omitempty"`     // time until its next check
	// Durability is that of a tool that an agent put down.
	Durability int `json:"durability,omitempty"`
	// Discarder is the agent that put it down, until that agent has left the magnet's range.
	Discarder agentcmd.AgentID `json:"discarder,omitempty"`
}

type drops struct {
	rules  DropRules
	limit  int
	middle float64 // of an agent's body, above its feet

	list   []drop // oldest first
	lastID uint64
}

func (d *drops) anyFlying() bool {
	return slices.ContainsFunc(d.list, func(d drop) bool { return d.Target != 0 })
}

// addDrop makes room for a new drop by expiring the oldest.
func (w *World) addDrop(from agentcmd.Cell, item agentcmd.ItemID, miner agentcmd.AgentID) {
	d := &w.drops
	for len(d.list) >= d.limit {
		w.emitDrop(Expired, &d.list[0], 0)
		d.list = d.list[1:]
	}
	d.lastID++
	d.list = append(d.list, drop{ID: d.lastID, Item: item, Position: from.Centre(), Target: miner})
	w.emitDrop(Dropped, &d.list[len(d.list)-1], miner)
}

// Incoming returns the items that are flying to an agent, oldest first.
func (w *World) Incoming(id agentcmd.AgentID) (items []agentcmd.ItemID) {
	for i := range w.drops.list {
		if d := &w.drops.list[i]; d.Target == id && id != 0 {
			items = append(items, d.Item)
		}
	}
	return items
}

// Discard is for the DROP command; see [agentcmd.DropHandler]. It does nothing
// outside a step, since it is not an input. A host uses [World.Drop].
func (w *World) Discard(from agentcmd.Cell, items agentcmd.Stack, by agentcmd.AgentID) {
	for range items.Quantity {
		if !w.stepping || w.dropItem(from, items.Item, 0) != nil {
			return
		}
		d := &w.drops.list[len(w.drops.list)-1]
		d.Durability, d.Discarder = items.Durability, by
	}
}

// Entities returns the drops within a radius of a point, oldest first.
func (w *World) Entities(near agentcmd.Vec, radius float64) (found []agentcmd.Entity) {
	for i := range w.drops.list {
		if d := &w.drops.list[i]; d.Position.Distance(near) <= radius {
			item, _ := w.Rulebook().Item(d.Item)
			found = append(found, agentcmd.Entity{Kind: agentcmd.ItemEntity, ID: d.ID, Name: item.Name, Position: d.Position, Item: d.Item})
		}
	}
	return found
}

func (w *World) emitDrop(kind EventKind, d *drop, agent agentcmd.AgentID) {
	w.emit(Event{Kind: kind, Cell: d.Position.Cell(), Item: w.itemName(d.Item), Agent: agent})
}

func (w *World) moveDrops(step time.Duration) {
	list, kept := w.drops.list, 0
	for i := range list {
		if w.moveDrop(&list[i], step) {
			if kept != i {
				list[kept] = list[i]
			}
			kept++
		}
	}
	w.drops.list = list[:kept]
}

// moveDrop reports whether the drop is still there after a step.
func (w *World) moveDrop(d *drop, step time.Duration) bool {
	rules := &w.drops.rules
	step = max(0, min(step, rules.Lifetime-d.Age))
	d.Age += step
	if d.Target == 0 {
		d.NextCheck = max(0, d.NextCheck-step)
		if d.NextCheck == 0 || d.Falling > 0 {
			w.fall(d, seconds(step))
		}
		if d.NextCheck == 0 {
			d.NextCheck = checkInterval
			d.Target = w.collector(d)
		}
	}
	if flight := min(step, d.Age-rules.Delay); d.Target != 0 && flight >= 0 && w.fly(d, seconds(flight)) {
		w.emitDrop(Collected, d, d.Target)
		return false
	}
	if d.Age >= rules.Lifetime {
		w.emitDrop(Expired, d, 0)
		return false
	}
	return true
}

// collector returns the agent that attracts a drop, or 0.
func (w *World) collector(d *drop) agentcmd.AgentID {
	if d.Discarder != 0 {
		at, alive := w.crew.Position(d.Discarder)
		if at.Z += w.drops.middle; !alive || at.Distance(d.Position) > w.drops.rules.Magnet {
			d.Discarder = 0
		}
	}
	if id, _ := w.crew.Collector(d.Item, d.Position, w.drops.rules.Magnet); id != d.Discarder {
		return id
	}
	return 0
}

// fly moves a drop towards its target, and reports whether it was collected.
func (w *World) fly(d *drop, seconds float64) bool {
	goal, alive := w.crew.Position(d.Target)
	if alive {
		goal.Z += w.drops.middle
		d.Position = d.Position.Towards(goal, float64(w.drops.rules.Speed*seconds))
		if d.Position != goal {
			return false
		}
		if w.crew.GiveStack(d.Target, agentcmd.Stack{Item: d.Item, Quantity: 1, Durability: d.Durability}) == nil {
			return true
		}
	}
	d.Target, d.Falling, d.NextCheck = 0, 0, 0
	return false
}

// fall lowers a drop to the first solid block, or lifts a buried one by a cell.
func (w *World) fall(d *drop, seconds float64) {
	solid := func(at agentcmd.Cell) bool { return at.Z < w.terrain.lo.Z || w.Rulebook().Solid(w.Block(at)) }
	cell := d.Position.Cell()
	if solid(cell) {
		d.Position.Z, d.Falling = float64(cell.Z+1)+dropRadius, 0
		return
	}
	d.Falling += float64(w.drops.rules.Gravity * seconds)
	z := d.Position.Z - float64(d.Falling*seconds)
	for ; z < float64(cell.Z)+dropRadius; cell.Z-- {
		if solid(cell.Add(0, 0, -1)) {
			z, d.Falling = float64(cell.Z)+dropRadius, 0
			break
		}
	}
	d.Position.Z = z
}

func seconds(d time.Duration) float64 { return float64(d) / 1e9 }

// valid reports whether a restored drop is one that the world could have made.
func (d *drop) valid(g *chunkStore) bool {
	const margin = 16 // a drop flies to the middle of a body, which may be above the world
	p := d.Position
	inside := func(f float64, lo, hi int) bool { return f >= float64(lo-margin) && f <= float64(hi+margin) }
	return inside(p.X, g.lo.X, g.hi.X) && inside(p.Y, g.lo.Y, g.hi.Y) && inside(p.Z, g.lo.Z, g.hi.Z) &&
		d.Durability >= 0 && d.Age >= 0 && d.NextCheck >= 0 && d.Falling >= 0 && d.Falling < math.MaxFloat32
}
