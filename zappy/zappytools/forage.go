package zappytools

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
)

// An idle player forages when it has less food than hungry, until it has fed.
const (
	hungry = 6
	fed    = 12
)

// keepFed has p forage whenever it is idle and hungry, until ctx ends.
func (d *arenaDriver) keepFed(ctx context.Context, p *player) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(d.duration(max(d.rules.MealInterval/2, 1))):
		}
		if time.Since(p.state().lastCall) > d.forageFor {
			continue
		}
		select {
		case p.turn <- struct{}{}:
			if seen := d.perceive(p); seen.alive && seen.Carried[zappy.Food] < hungry {
				f := forager{driver: d, player: p, torus: seen.Map, heading: zappy.North}
				f.forage(ctx)
			}
			p.release()
		default:
		}
	}
}

// A forager makes one trip with a player's ordinary commands, at their ordinary
// cost. It ends where it began, facing the same way, so that the directions in
// the last reply still hold. It counts its steps from (0, 0), facing north.
type forager struct {
	driver  *arenaDriver
	player  *player
	torus   zappy.Torus
	at      zappy.Point
	heading zappy.Heading
	ended   bool // the player has gone
}

// maxLooks ends a trip that finds too little food.
const maxLooks = 40

func (f *forager) forage(ctx context.Context) {
	for range maxLooks {
		seen := f.driver.perceive(f.player)
		if f.ended || f.player.waiting.Load() > 0 || seen.Carried[zappy.Food] >= fed {
			break
		}
		tiles, offsets := f.do(ctx, zappy.Look).Tiles, f.driver.arena.Dialect().Vision(seen.Level)
		tiles = tiles[:min(len(tiles), len(offsets))]
		i := slices.IndexFunc(tiles, func(t zappy.Tile) bool { return t.Stock[zappy.Food] > 0 })
		if i < 0 {
			f.walk(ctx, zappy.Offset{Ahead: 2})
			f.walk(ctx, zappy.Offset{Left: rand.IntN(3) - 1})
			continue
		}
		f.walk(ctx, offsets[i])
		for range min(tiles[i].Stock[zappy.Food], fed) {
			f.do(ctx, zappy.Take)
		}
	}
	f.walk(ctx, f.torus.Offset(f.at, f.heading, zappy.Point{}))
	f.face(ctx, zappy.North)
}

// do runs a command. Take takes food, which is the zero resource.
func (f *forager) do(ctx context.Context, verb zappy.Verb) zappy.Reply {
	reply, _ := do(ctx, f.driver, f.player, zappy.Command{Verb: verb}) // ctx ends only with the player
	f.ended = reply.Kind == 0
	return reply
}

func (f *forager) walk(ctx context.Context, to zappy.Offset) {
	start := f.heading
	f.leg(ctx, start, to.Ahead)
	f.leg(ctx, start.Left(), to.Left)
}

// leg takes steps towards a heading, or away from it if their number is negative.
func (f *forager) leg(ctx context.Context, heading zappy.Heading, steps int) {
	if steps < 0 {
		heading, steps = heading.Left().Left(), -steps
	}
	for range steps {
		f.face(ctx, heading)
		f.do(ctx, zappy.Forward)
		f.at = f.torus.Move(f.at, heading, zappy.Offset{Ahead: 1})
	}
}

func (f *forager) face(ctx context.Context, heading zappy.Heading) {
	for f.heading != heading {
		verb, next := zappy.Left, f.heading.Left()
		if f.heading.Right() == heading {
			verb, next = zappy.Right, heading
		}
		f.do(ctx, verb)
		f.heading = next
	}
}
