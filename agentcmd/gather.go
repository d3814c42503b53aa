package agentcmd

import (
	"cmp"
	"errors"
	"fmt"
)

const (
	// maxCount limits the count of a command, and the cells of a FILL.
	maxCount            = 4096
	defaultGatherRadius = 32
)

// A job is the progress of a command that goes to blocks by itself. It is apart from
// [Turn.Stage] and [Turn.Notes], which belong to a host's command that may be running it.
type job struct {
	Started bool `json:"started,omitempty"`
	// Target is the block being fetched, if HasTarget is set.
	Target    Cell `json:"target,omitzero"`
	HasTarget bool `json:"hasTarget,omitempty"`
	// Digging is set once the search for an open way has failed.
	Digging bool `json:"digging,omitempty"`
	// Done counts blocks mined or, for FILL, cells passed.
	Done int `json:"done,omitempty"`
	// The drops have arrived once the agent holds Expected of Item.
	Item     ItemID `json:"item,omitempty"`
	Expected int    `json:"expected,omitempty"`
}

// endJob forgets the job unless status says that it goes on.
func (t *Turn) endJob(status Status) Status {
	if status != InProgress {
		t.agent.job = job{}
	}
	return status
}

func checkCount(count, least int) error {
	if count < least || count > maxCount {
		return fmt.Errorf("count is %d: it must be from 1 to %d", count, maxCount)
	}
	return nil
}

// Gather mines the nearest blocks of a kind, one after another, and completes once
// their drops are in the inventory. It digs to a block only if it finds no open way.
// It fails, and leaves the block, if the drop would not fit or needs a better tool.
type Gather struct {
	Block  BlockID `param:"block_id" doc:"the kind of block"`
	Count  int     `param:"count,optional" doc:"how many blocks; default 1"`
	Radius float64 `param:"radius,optional" doc:"how far to look; default 32"`
}

// Validate implements [Validator].
func (g Gather) Validate(book *Rulebook) error {
	if g.Block == Air {
		return errors.New("block_id is air")
	}
	if !(g.Radius >= 0 && g.Radius <= book.rules.MaxRadius) {
		return fmt.Errorf("radius is %v: it must be from 0 to %v", g.Radius, book.rules.MaxRadius)
	}
	return checkCount(g.Count, 0)
}

// Step implements [Command].
func (g Gather) Step(t *Turn) Status {
	if t.crew.book.blocks.get(g.Block) == nil || g.Validate(t.crew.book) != nil {
		return t.invalid(g)
	}
	return t.endJob(g.step(t))
}

func (g Gather) step(t *Turn) Status {
	book, j, count := t.crew.book, &t.agent.job, max(g.Count, 1)
	if j.Done >= count {
		return t.awaitDrops()
	}
	if !j.HasTarget || t.crew.block(j.Target) != g.Block {
		radius := cmp.Or(g.Radius, min(defaultGatherRadius, book.rules.MaxRadius))
		sight, _ := t.Blocks(Query{Radius: radius, Only: []BlockID{g.Block}, Limit: 1}) // the query is valid
		if len(sight.Blocks) == 0 {
			return t.failf(NoneNearby, "no %s within %v blocks, after %d of %d", book.blockName(g.Block), radius, j.Done, count)
		}
		j.Target, j.HasTarget, j.Digging = sight.Blocks[0].At, true, false
		if status := t.checkHarvest(j.Target); status != Completed {
			return status
		}
	}
	status, mined := t.fetch(j.Target)
	if mined {
		j.Done++
		if drop := book.blocks.get(g.Block).drop; drop != 0 {
			t.addEffect(Gathered, drop, 1)
		}
	}
	if status == Failed {
		return Failed
	}
	return InProgress
}

// fetchOne is MINE with Fetch.
func (t *Turn) fetchOne(at Cell) Status {
	j := &t.agent.job
	if !j.Started {
		j.Started = true
		if status := t.checkHarvest(at); status != Completed {
			return status
		}
	}
	if j.Done == 0 {
		if status, _ := t.fetch(at); status != Completed {
			return status
		}
		j.Done++
	}
	return t.awaitDrops()
}

// fetch goes to a block and mines it, and expects its drop. Mined is false if the block was gone.
func (t *Turn) fetch(at Cell) (status Status, mined bool) {
	if t.crew.block(at) == Air {
		return Completed, false
	}
	if !t.reaches(at) {
		if status := t.approach(at); status != Completed {
			return status, false
		}
	}
	// The way there may have worn out the tool or filled the inventory.
	id := t.crew.block(at)
	if t.mining.At != at || t.mining.Block != id {
		if status := t.checkHarvest(at); status != Completed {
			return status, false
		}
	}
	block, j := t.crew.book.blocks.get(id), &t.agent.job
	if block == nil {
		return t.mine(at), false
	}
	held := t.agent.inventory.Count(block.drop)
	if status := t.mine(at); status != Completed || id == Air {
		return status, false
	}
	if t.dropped != 0 {
		j.Item, j.Expected = t.dropped, max(j.Expected, held)+1
	}
	return Completed, true
}

// approach goes to within reach of a cell: by an open way if it finds one, and else by digging.
func (t *Turn) approach(at Cell) Status {
	j := &t.agent.job
	status := Goto{To: at.Floor(), Reach: true, Dig: j.Digging}.Step(t)
	if status == Failed && !j.Digging {
		j.Digging = true
		t.Progress()
		return InProgress
	}
	if status != InProgress {
		j.Digging = false
	}
	return status
}

// checkHarvest fails unless the agent would get what the block in a cell drops.
func (t *Turn) checkHarvest(at Cell) Status {
	book, id := t.crew.book, t.crew.block(at)
	block := book.blocks.get(id)
	switch {
	case id == Air:
		return Completed
	case !book.breakable(id):
		return t.failf(Unbreakable, "%s at %v", book.blockName(id), at)
	case block.drop == 0:
		return Completed
	case !t.agent.inventory.harvests(book, block):
		return t.failf(ToolTooWeak, "%s needs a %s of tier %d, such as %s", block.Name, block.Tool, block.Tier, book.weakestTool(block.Block))
	case !t.hasRoom(block.drop):
		return t.failf(InventoryFull, "no room for %s; DROP something first", block.Drop)
	}
	return Completed
}

// awaitDrops reports no progress, so the command times out if the engine never delivers.
func (t *Turn) awaitDrops() Status {
	if j := &t.agent.job; t.agent.inventory.Count(j.Item) < j.Expected {
		return InProgress
	}
	return Completed
}
