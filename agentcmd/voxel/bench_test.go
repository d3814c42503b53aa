//go:build unix

package voxel_test

import (
	"encoding/json"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// loop is b.Loop, and also reports CPU time, which a busy machine changes less.
func loop(b *testing.B) iter.Seq[int] {
	cpu := func() int64 {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	return func(yield func(int) bool) {
		runtime.GC()
		start := cpu()
		for i := 0; b.Loop(); i++ {
			yield(i)
		}
		b.ReportMetric(float64(cpu()-start)/1e6/float64(b.N), "cpu-ms/op")
	}
}

// underground returns an agent with about 33,000 blocks within 20 of it.
func underground(b *testing.B) (*voxel.World, agentcmd.AgentID) {
	w := newWorld(b, voxel.Config{Seed: 4})
	for _, s := range plainVision(w, vec(0, 0, 30), 21, true) {
		require.NoError(b, w.SetBlock(s.At, stoneBlock)) // fill the caves
	}
	id := spawnInHole(b, w, cell(0, 0, 30))
	require.NoError(b, w.Teleport(id, vec(0.53, 0.46, 30))) // off centre, so that distances rarely tie
	return w, id
}

func BenchmarkVision(b *testing.B) {
	w, id := underground(b)
	b.Run("all", func(b *testing.B) {
		var sight agentcmd.Sight
		for range loop(b) {
			sight, _ = w.NearbyBlocks(id, agentcmd.Query{Radius: 20})
		}
		b.ReportMetric(float64(len(sight.Blocks)), "blocks")
	})
	b.Run("baseline", func(b *testing.B) {
		at := observe(b, w, id).Position
		for range loop(b) {
			plainVision(w, at, 20, false)
		}
	})
	for _, name := range []string{"Coal_Ore", "Iron_Ore", "Gold_Ore", "Diamond_Ore"} {
		ore, _ := w.Rulebook().BlockID(name)
		b.Run("nearest 10 "+name, func(b *testing.B) {
			var sight agentcmd.Sight
			for range loop(b) {
				sight, _ = w.NearbyBlocks(id, agentcmd.Query{Radius: 20, Only: []agentcmd.BlockID{ore}, Limit: 10})
			}
			b.ReportMetric(float64(len(sight.Blocks)), "blocks")
		})
	}
	b.Run("radius 64 with counts", func(b *testing.B) {
		for range loop(b) {
			_, _ = w.NearbyBlocks(id, agentcmd.Query{Radius: 64, Tally: true})
		}
	})
}

// plainVision lists the air, or all else. It tests every cell of a cube, and does not sort.
func plainVision(w *voxel.World, at agentcmd.Vec, radius int, air bool) (seen []agentcmd.Sighting) {
	for x := -radius - 1; x <= radius+1; x++ {
		for y := -radius - 1; y <= radius+1; y++ {
			for z := -radius - 1; z <= radius+1; z++ {
				c := at.Cell().Add(x, y, z)
				if c.Centre().Distance(at) > float64(radius) {
					continue
				}
				if block := w.Block(c); (block == agentcmd.Air) == air {
					seen = append(seen, agentcmd.Sighting{At: c, Block: block})
				}
			}
		}
	}
	return seen
}

// repeatableCommands returns commands that leave an agent and the ground as they found them.
func repeatableCommands(kind string, home agentcmd.Cell) []agentcmd.Command {
	below := home.Add(0, 0, -2)
	flying := []agentcmd.Command{agentcmd.Move{To: home.Add(5, 3, 2).Floor()}, agentcmd.Move{To: home.Floor()}}
	mining := []agentcmd.Command{agentcmd.Mine{At: below}, agentcmd.Place{At: below, Item: dirtItem}}
	pathing := []agentcmd.Command{agentcmd.Goto{To: home.Add(1, 9, 1).Floor(), Reach: true}, agentcmd.Goto{To: home.Floor()}}
	return map[string][]agentcmd.Command{
		"moving": flying, "mining": mining, "pathing": pathing,
		"mixed": slices.Concat(flying, mining, pathing, []agentcmd.Command{agentcmd.Wait{Duration: time.Second / 4}}),
	}[kind]
}

// BenchmarkStep times one frame of 10,000 agents, none of which is ever idle,
// spread over 400 by 400 blocks. It includes queueing a command for each that ends.
func BenchmarkStep(b *testing.B) {
	for _, kind := range []string{"moving", "mining", "pathing", "mixed"} {
		b.Run(kind, func(b *testing.B) {
			w := flat(b)
			plans := make([][]agentcmd.Command, 10_001)
			queued := make([]int, len(plans))
			queueNext := func(id agentcmd.AgentID) {
				if _, err := w.Act(id, plans[id][queued[id]%len(plans[id])]); err != nil {
					b.Fatal(err)
				}
				queued[id]++
			}
			for i := range len(plans) - 1 {
				home := cell(i%100*4, i/100*4, 64)
				id := spawn(b, w, home.Floor())
				require.NoError(b, w.Give(id, dirtItem, 64))
				plans[id] = repeatableCommands(kind, home)
				act(b, w, id, agentcmd.Wait{Duration: time.Duration(i*7919%600) * agentcmd.Frame})
			}
			step := func(length time.Duration) {
				for _, o := range w.Advance(length).Outcomes {
					if o.Status != agentcmd.Completed {
						b.Fatal(o.Failure())
					}
					queueNext(o.Agent)
				}
			}
			for w.Now() < 11*time.Second {
				step(agentcmd.Frame)
			}
			for range loop(b) {
				step(agentcmd.Frame)
			}
		})
	}
}

// BenchmarkTravel flies 100,000 blocks over the hills, looking around every 20,
// and reports the live heap half way and at the end.
func BenchmarkTravel(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	for range loop(b) {
		w := newWorld(b, voxel.Config{Seed: 1})
		id := spawn(b, w, vec(0, 0, 70))
		for x := 20.0; x <= 100_000; x += 20 {
			act(b, w, id, agentcmd.Goto{To: vec(x, 0, 95)})
			require.Empty(b, runUntilIdle(b, w, agentcmd.Frame).Outcomes[0].Failure())
			_, err := w.NearbyBlocks(id, agentcmd.Query{Radius: 20, Limit: 10, Only: []agentcmd.BlockID{stoneBlock}})
			require.NoError(b, err)
			if x == 50_000 {
				b.ReportMetric(heap(), "MiB-half-way")
			}
		}
		b.ReportMetric(heap(), "MiB-at-end")
		b.ReportMetric(float64(len(save(b, w))), "save-bytes")
	}
}

func BenchmarkGenerateChunk(b *testing.B) {
	w := newWorld(b, voxel.Config{MaxChunks: 1})
	for i := range loop(b) {
		w.Block(cell(i%60_000*16, 0, 40))
	}
}

// BenchmarkSearchLimit times the steps of 100 agents whose searches all reach the
// limit: for a goal far across the hills, or in a cave too big to rule out. The
// baseline has no budget, so it makes a whole search in one step.
func BenchmarkSearchLimit(b *testing.B) {
	for _, goal := range []struct {
		name string
		to   agentcmd.Vec
	}{{"far", vec(900_000, 0, 80)}, {"cave", vec(50.5, 50.5, 40)}} {
		for _, budget := range []int{agentcmd.DefaultRules().SearchBudget, 0} {
			b.Run(fmt.Sprintf("%s/budget=%d", goal.name, budget), func(b *testing.B) {
				rules := agentcmd.DefaultRules()
				rules.SearchBudget = budget
				w := newWorld(b, voxel.Config{Agents: agentcmd.Config{Rules: &rules}})
				for i := range 102 * 102 * 4 {
					x, y, z := i%102, i/102%102, i/(102*102)
					block := agentcmd.Air
					if x%101 == 0 || y%101 == 0 || z%3 == 0 {
						block = stoneBlock
					}
					require.NoError(b, w.SetBlock(cell(x, y, 39+z), block))
				}
				for i := range 100 {
					act(b, w, spawn(b, w, vec(0, float64(i*50), 100)), agentcmd.Goto{To: goal.to})
				}
				for range loop(b) {
					for _, o := range w.Advance(agentcmd.Frame).Outcomes {
						require.Equal(b, agentcmd.SearchLimit, o.Reason)
						act(b, w, o.Agent, agentcmd.Goto{To: goal.to})
					}
				}
			})
		}
	}
}

// BenchmarkReplay replays 20,000 inputs. The baseline decodes the same lines and
// applies them, and checks no hash.
func BenchmarkReplay(b *testing.B) {
	w := newGame(b, 1, 0)
	start := save(b, w)
	file := record(b, w, func() { play(b, w, 1, 20_000) })
	b.Run("replay", func(b *testing.B) {
		for range loop(b) {
			require.NoError(b, openReplay(b, file, voxel.Config{}).Run())
		}
	})
	b.Run("baseline", func(b *testing.B) {
		for range loop(b) {
			w := restore(b, gameConfig(1, 0), start)
			for lines := json.NewDecoder(strings.NewReader(file)); lines.More(); {
				var line struct{ Input *voxel.Input }
				err := lines.Decode(&line)
				if line.Input != nil {
					_, err = w.Apply(*line.Input)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
