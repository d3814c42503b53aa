package voxel_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/worldtest"
)

// gameConfig has a small search budget, so that searches span several steps.
func gameConfig(seed uint64, maxChunks int) voxel.Config {
	rules := agentcmd.DefaultRules()
	rules.SearchLimit, rules.SearchBudget, rules.MaxRadius = 400, 10, 20
	return voxel.Config{Seed: seed, MaxChunks: maxChunks, Agents: agentcmd.Config{Rules: &rules}}
}

// newGame returns a world with six equipped agents.
func newGame(tb testing.TB, seed uint64, maxChunks int) *voxel.World {
	w := newWorld(tb, gameConfig(seed, maxChunks))
	for range 6 {
		id := spawn(tb, w, vec(0, 0, 64))
		require.NoError(tb, w.Give(id, logItem, 8))
		require.NoError(tb, w.Give(id, goldenPickaxe, 1))
	}
	require.NoError(tb, w.Give(1, sandItem, 34*64)) // one agent has no room for drops
	w.TakeEvents()
	return w
}

// randomCommand uses no product of floats, which some CPUs would round differently.
func randomCommand(rng *rand.Rand, from agentcmd.Vec) agentcmd.Command {
	n := rng.IntN
	point := func() agentcmd.Vec {
		grain := []int{1, 2, 10, 997}[n(4)]
		coordinate := func(lo, span int) float64 { return float64(lo*grain+n(span*grain)) / float64(grain) }
		return vec(coordinate(-7, 14), coordinate(-7, 14), coordinate(54, 13))
	}
	near := from.Cell().Add(n(7)-3, n(7)-3, n(7)-3)
	switch n(10) {
	case 0, 1:
		return agentcmd.Move{To: point(), Speed: float64(n(9))}
	case 2, 3:
		return agentcmd.Goto{To: point(), Dig: n(2) == 0, Reach: n(3) == 0}
	case 4, 5:
		return agentcmd.Mine{At: near}
	case 6, 7:
		return agentcmd.Place{At: near, Item: []agentcmd.ItemID{stoneItem, dirtItem, sandItem, logItem}[n(4)]}
	case 8:
		return agentcmd.Craft{Recipe: []agentcmd.RecipeID{0, 1, 2, 3, 5, 13, 14}[n(7)]}
	}
	return agentcmd.Wait{Duration: time.Duration(n(1e9))}
}

// playInput returns a legal input that queues a command, clears a queue or passes time.
func playInput(w *voxel.World, rng *rand.Rand) voxel.Input {
	if agents := w.Agents(); len(agents) > 0 {
		switch agent := agents[rng.IntN(len(agents))]; {
		case rng.IntN(100) == 0:
			return voxel.Input{Kind: voxel.InputClearQueue, Agent: agent.ID}
		case agent.Waiting == 0:
			in := voxel.Input{Kind: voxel.InputAct, Agent: agent.ID}
			if rng.IntN(8) == 0 {
				in.Kind = voxel.InputChain
			}
			// If Format fails, Apply refuses the empty type.
			in.Type, in.Params, _ = w.Rulebook().Format(randomCommand(rng, agent.Position))
			return in
		}
	}
	if rng.IntN(3) == 0 {
		return voxel.Input{Kind: voxel.InputAdvance, At: w.Now() + time.Duration(1+rng.IntN(20))*agentcmd.Frame, Step: agentcmd.Frame}
	}
	longest := []time.Duration{time.Millisecond, 100 * time.Millisecond, time.Second, time.Second, 20 * time.Second}
	return voxel.Input{Kind: voxel.InputAdvance, At: w.Now() + time.Duration(1+rng.Int64N(int64(longest[rng.IntN(len(longest))])))}
}

// anyInput adds the host's inputs, of which many are illegal.
func anyInput(w *voxel.World, rng *rand.Rand) voxel.Input {
	n := rng.IntN
	if n(4) > 0 {
		return playInput(w, rng)
	}
	if n(3) == 0 {
		at, item := cell(n(9)-4, n(9)-4, 60+n(7)), []agentcmd.ItemID{logItem, sandItem, goldenPickaxe}[n(3)]
		in := voxel.Input{Kind: voxel.InputAct, Agent: agentcmd.AgentID(1 + n(6))}
		in.Type, in.Params, _ = w.Rulebook().Format([]agentcmd.Command{
			agentcmd.Gather{Block: []agentcmd.BlockID{6, 8, 10, 24}[n(4)], Count: n(3)},
			agentcmd.Mine{At: at, Fetch: true},
			agentcmd.Fill{From: at, To: at.Add(n(3), -n(2), n(2)), Item: item, Walls: n(2) == 0, Replace: n(2) == 0},
			agentcmd.Craft{Count: n(4)},
			agentcmd.Give{To: 1 + n(7), Item: item, Count: 1 + n(2)},
			agentcmd.Drop{Item: item, Count: 1 + n(2)},
		}[n(6)])
		return in
	}
	kinds := []voxel.InputKind{
		voxel.InputSpawn, voxel.InputDespawn, voxel.InputTeleport, voxel.InputAct, voxel.InputGive, voxel.InputTake,
		voxel.InputSetBlock, voxel.InputDrop, voxel.InputReseed, voxel.InputAdvance, "dance",
	}
	names, at := []string{"Stone", "air", "oak_log", "Cheese"}, cell(n(9)-4, n(9)-4, 60+n(10))
	return voxel.Input{
		At: []time.Duration{0, 0, w.Now(), w.Now() + 7}[n(4)], Kind: kinds[n(len(kinds))], Step: time.Duration(n(3) - 1),
		Agent: agentcmd.AgentID(n(12)), Name: `<Bot "é">`, Position: at.Floor(), Cell: at,
		Type: "mine", Params: json.RawMessage(`{"block_coords": {"x": 1, "y": "1", "z": 63}}`),
		Block: names[n(4)], Item: names[n(4)], Quantity: n(5), Seed: rng.Uint64(),
	}
}

func play(tb testing.TB, w *voxel.World, seed uint64, inputs int) {
	rng := rand.New(rand.NewPCG(seed, 1))
	for range inputs {
		_, err := w.Apply(playInput(w, rng))
		assert.NoError(tb, err)
	}
}

func requireNoAgentInABlock(t *testing.T, w *voxel.World) {
	const slack = 1e-7
	for _, agent := range w.Agents() {
		for corner := range 12 {
			p := agent.Position
			p.X += []float64{slack - 0.4, 0.4 - slack}[corner%2]
			p.Y += []float64{slack - 0.4, 0.4 - slack}[corner/2%2]
			p.Z += []float64{slack, 1, 2 - slack}[corner/4]
			if w.Rulebook().Solid(w.Block(p.Cell())) {
				t.Fatalf("agent %d at %v is in a block", agent.ID, agent.Position)
			}
		}
	}
}

// The original keeps few chunks in memory, and its restored copies and replay many.
func TestConformance(t *testing.T) {
	worldtest.Subject[*voxel.World, voxel.Input, voxel.Report, voxel.Event]{
		New:         func(seed uint64) (*voxel.World, error) { return newGame(t, seed, 12), nil },
		RandomInput: anyInput,
		Events:      func(r voxel.Report) []voxel.Event { return r.Events },
		Restore:     func(from io.Reader) (*voxel.World, error) { return voxel.Restore(gameConfig(0, -1), from) },
		Record:      func(w *voxel.World, to io.Writer) (io.Closer, error) { return w.Record(to) },
		Replay: func(from io.Reader) (*voxel.World, error) {
			replay, err := voxel.NewReplay(from, voxel.Config{})
			if err != nil {
				return nil, err
			}
			err = replay.Run()
			return replay.World(), err
		},
		Check: requireNoAgentInABlock,
	}.Run(t, 4, 1200)
}

// The transcript is the same on every CPU.
func TestGoldenGame(t *testing.T) {
	w, rng := newGame(t, 2025, 0), rand.New(rand.NewPCG(2025, 1))
	var transcript strings.Builder
	for range 140 {
		in := anyInput(w, rng)
		report, err := w.Apply(in)
		fmt.Fprintf(&transcript, "%8.3f %v\n", w.Now().Seconds(), in)
		if err != nil {
			fmt.Fprintf(&transcript, "           refused: %v\n", err)
		}
		for _, event := range report.Events {
			fmt.Fprintf(&transcript, "%8.3f   %v\n", event.At.Seconds(), event)
		}
	}
	fmt.Fprintln(&transcript, "hash", hash(t, w))
	// A long game reaches rules that the short one does not.
	play(t, w, 2025, 10_000)
	fmt.Fprintln(&transcript, "hash after 10,000 more inputs", hash(t, w))
	worldtest.Golden(t, "testdata/game.golden", transcript.String())
}

// countItems counts all but tools, which wear out: what agents hold, what lies
// loose, and what the blocks within their range would drop.
func countItems(t *testing.T, w *voxel.World) map[string]int {
	book, items := w.Rulebook(), map[string]int{}
	for _, agent := range w.Agents() {
		for _, stack := range observe(t, w, agent.ID).Inventory {
			item, _ := book.Item(stack.Item)
			items[item.Name] += stack.Quantity
		}
	}
	for _, drop := range allDrops(w) {
		items[drop.Name]++
	}
	var column [64]agentcmd.BlockID
	var blocks [64]int
	for i := range 48 * 48 {
		w.ReadColumn(cell(i/48-24, i%48-24, 32), column[:])
		for _, id := range column {
			blocks[id]++
		}
	}
	for _, block := range book.Catalog().Blocks {
		items[block.Drop] += blocks[block.ID]
	}
	return withoutTools(w, items)
}

func withoutTools(w *voxel.World, items map[string]int) map[string]int {
	maps.DeleteFunc(items, func(name string, count int) bool {
		id, known := w.Rulebook().ItemID(name)
		item, _ := w.Rulebook().Item(id)
		return !known || count == 0 || item.Tool.Kind != ""
	})
	return items
}

func TestPlayConservesItemsAndEndsEachCommandOnce(t *testing.T) {
	recipes := agentcmd.DefaultCatalog().Recipes
	seen := map[string]bool{}
	for seed := range uint64(10) {
		w, rng := newGame(t, seed, 0), rand.New(rand.NewPCG(seed, 1))
		want, pending := countItems(t, w), map[agentcmd.CommandID]voxel.Input{}
		for i := 1; i <= 5000; i++ {
			in := playInput(w, rng)
			report, err := w.Apply(in)
			require.NoError(t, err)
			requireNoAgentInABlock(t, w)
			for _, e := range report.Events {
				switch e.Kind {
				case voxel.Queued:
					pending[e.Command] = in
				case voxel.Expired:
					want[e.Item]--
					seen["expiry"] = true
				case voxel.Ended:
					cmd, err := w.Rulebook().Parse(pending[e.Command].Type, pending[e.Command].Params)
					require.NoError(t, err, "a second outcome")
					if craft, ok := cmd.(agentcmd.Craft); ok && e.Outcome.Status == agentcmd.Completed {
						recipe := recipes[craft.Recipe]
						want[recipe.Result.Item] += recipe.Result.Quantity
						for _, part := range recipe.Ingredients {
							want[part.Item] -= part.Quantity
						}
					}
					delete(pending, e.Command)
					seen[e.Type+" "+string(e.Outcome.Reason)] = true
				}
			}
			if i%500 == 0 {
				require.Equal(t, withoutTools(w, want), countItems(t, w), "seed %d, input %d", seed, i)
			}
		}
		assert.Len(t, runUntilIdle(t, w, time.Second).Outcomes, len(pending), "every command has an outcome")
	}
	for _, ending := range []string{
		"MOVE ", "MINE ", "PLACE ", "CRAFT ", "WAIT ", "GOTO ", "expiry", "GOTO No path", "MOVE Cancelled", "MINE Skipped",
		"MOVE Collision with terrain", "PLACE " + string(agentcmd.PlacementFailed), "CRAFT " + string(agentcmd.InventoryFull),
	} {
		assert.True(t, seen[ending], "the games never showed %q", ending)
	}
}

func TestLegalActions(t *testing.T) {
	w := newGame(t, 5, 0)
	for round := range uint64(3) {
		play(t, w, round, 150)
		runUntilIdle(t, w, time.Second)
		id := agentcmd.AgentID(round + 1)
		legal, err := w.LegalActions(id)
		require.NoError(t, err)

		// Each listed command completes, and each other one that would change something fails.
		agent, listed := observe(t, w, id), map[agentcmd.Command]bool{}
		for _, cmd := range legal {
			listed[cmd] = true
		}
		candidates := legal
		for recipe := range agentcmd.RecipeID(18) {
			candidates = append(candidates, agentcmd.Craft{Recipe: recipe})
		}
		for i := 0; i < 13*13*13; i += 5 {
			at := agent.Position.Cell().Add(i%13-6, i/13%13-6, i/169-6)
			candidates = append(candidates, agentcmd.Place{At: at, Item: logItem}, agentcmd.Place{At: at, Item: dirtItem})
			if w.Block(at) != agentcmd.Air {
				candidates = append(candidates, agentcmd.Mine{At: at})
			}
		}
		for _, cmd := range candidates {
			trial := w.Clone()
			act(t, trial, id, cmd)
			outcome := trial.Advance(time.Minute).Outcomes[0]
			require.Equal(t, listed[cmd], outcome.Status == agentcmd.Completed, "%#v: %s", cmd, outcome.Failure())
		}
	}

	for range w.Rulebook().Rules().QueueSize {
		act(t, w, 1, agentcmd.Wait{})
	}
	legal, err := w.LegalActions(1)
	require.NoError(t, err)
	assert.Empty(t, legal)
	_, err = w.LegalActions(99)
	assert.ErrorIs(t, err, agentcmd.ErrUnknownAgent)
}

func TestReseedChangesOnlyWhatIsHidden(t *testing.T) {
	w := newWorld(t, voxel.Config{Seed: 1})
	id, edited := spawn(t, w, vec(-3.3, 2, 70)), cell(-900, 5, 20)
	require.NoError(t, w.SetBlock(edited, grassBlock))
	countBlocks := func(w *voxel.World) agentcmd.Sight {
		sight, err := w.NearbyBlocks(id, agentcmd.Query{Radius: 64, Tally: true, Only: []agentcmd.BlockID{7, 8, 9, 10, 24}})
		require.NoError(t, err)
		return sight
	}
	same := func(a, b *voxel.World) bool { return assert.ObjectsAreEqual(region(a, 200, 0), region(b, 200, 0)) }
	before := hash(t, w)

	once := w.CloneWithSeed(2)
	twice := restore(t, voxel.Config{}, save(t, once.CloneWithSeed(3)))
	for _, clone := range []*voxel.World{once, twice} {
		assert.True(t, assert.ObjectsAreEqual(countBlocks(w), countBlocks(clone)), "the agent sees something else")
		assert.Equal(t, grassBlock, clone.Block(edited))
		assert.False(t, same(w, clone), "the hidden terrain is the same")
		assert.True(t, same(newWorld(t, voxel.Config{Seed: clone.Seed()}), clone))
	}
	assert.Equal(t, before, hash(t, w))
	assert.Equal(t, before, hash(t, twice.CloneWithSeed(1)))
}
