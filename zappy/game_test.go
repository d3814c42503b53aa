package zappy

import (
	"io"
	oldrand "math/rand"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/worldtest"
)

func quickly(cases int) *quick.Config {
	return &quick.Config{MaxCount: cases, Rand: oldrand.New(oldrand.NewSource(1))}
}

var randomVerbs = []Verb{
	Forward, Forward, Left, Right, Look, Inventory, Broadcast, ConnectNbr, Fork, Fork, Eject, Take, Take, Take, Set, Set, Incantation, Unknown,
}

// randomInput plays every side of a game. Some of its inputs are illegal.
func randomInput(w *World, rng *rand.Rand) Input {
	players, n := w.Players(), rng.IntN(200)
	switch {
	case n < 50:
		return Input{Kind: InputAdvance, At: w.Now() + Tick(rng.IntN(30)) - 1}
	case len(players) == 0 || n < 60 && len(players) < 12:
		return Input{Kind: InputJoin, Team: w.teams[rng.IntN(len(w.teams))].name}
	}
	id := players[rng.IntN(len(players))].ID
	switch n {
	case 60:
		return Input{Kind: InputLeave, Player: id}
	case 61, 62:
		return Input{Kind: InputDetach, Player: id}
	case 63:
		return Input{Kind: InputReseed, Seed: rng.Uint64()}
	case 64:
		return Input{Kind: InputDetachAll, At: Tick(rng.IntN(3))}
	}
	c := Command{Verb: randomVerbs[rng.IntN(len(randomVerbs))], Resource: Resource(max(0, rng.IntN(12)-4))}
	if c.Verb == Broadcast {
		c.Text = []string{"caf\xe9", "<é>"}[rng.IntN(2)]
	}
	return Input{Kind: InputAct, Player: id, Command: c}
}

// playRandomly applies so many random inputs, and returns all that they caused.
func playRandomly(w *World, seed uint64, inputs int) (all Report) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range inputs {
		report, _ := w.Apply(randomInput(w, rng))
		all.Replies, all.Events = append(all.Replies, report.Replies...), append(all.Events, report.Events...)
	}
	return all
}

// variant returns a small game with odd rules, in which much falls on one tick.
func variant(seed uint64) Config {
	dice := rand.New(rand.NewPCG(seed, 1))
	ticks := func(n int) Tick { return Tick(dice.IntN(n)) }
	return Config{
		Width: 1 + dice.IntN(4), Height: 1 + dice.IntN(4), Teams: []string{"red", "blue"}, Slots: 10, MaxEggs: 12,
		Dialect: Dialect(dice.IntN(2)), Seed: seed,
		Rules: &Rules{
			Costs:     Costs{ticks(9), ticks(9), ticks(9), ticks(9), ticks(3), ticks(9), ticks(2), ticks(20), ticks(9), ticks(9), ticks(9), 1 + ticks(60)},
			StartFood: dice.IntN(12), MealInterval: 30 * ticks(4), Density: Stock{900, 900, 300}, RespawnInterval: 10 * ticks(4),
			Rituals: []Requirement{{1, Stock{Linemate: 1}}, {2, Stock{Deraumere: 1}}}, Winners: dice.IntN(5),
		},
	}
}

func TestConformance(t *testing.T) {
	seen := map[EventKind]bool{}
	worldtest.Subject[*World, Input, Report, Event]{
		New:         func(seed uint64) (*World, error) { return New(variant(seed)) },
		RandomInput: randomInput,
		Events: func(r Report) []Event {
			for _, e := range r.Events {
				seen[e.Kind] = true
			}
			return r.Events
		},
		Restore: func(from io.Reader) (*World, error) { return Restore(Config{MaxEggs: variant(0).MaxEggs}, from) },
		Record:  func(w *World, to io.Writer) (io.Closer, error) { return w.Record(to) },
		Replay: func(from io.Reader) (*World, error) {
			replay, err := NewReplay(from)
			if err != nil {
				return nil, err
			}
			return replay.World(), replay.Run()
		},
		Check: checkInvariants,
	}.Run(t, 16, 500)
	assert.Len(t, seen, len(eventNames)-1, "every kind of event must come up")
}

func TestEachCommandGetsOneAnswer(t *testing.T) {
	for seed := range uint64(30) {
		w, err := New(variant(seed))
		require.NoError(t, err)
		rng, unanswered := rand.New(rand.NewPCG(seed, 0)), map[PlayerID]int{}
		for range 500 {
			input := randomInput(w, rng)
			report, err := w.Apply(input)
			if err == nil && input.Kind == InputAct {
				unanswered[input.Player]++
			}
			for _, r := range report.Replies {
				if r.Done {
					unanswered[r.To]--
				}
			}
			for _, p := range w.players {
				if p.control != attached { // its next client starts from nothing
					unanswered[p.id] = 0
				} else {
					require.Equal(t, p.commands.size, unanswered[p.id])
				}
			}
		}
	}
}

// checkInvariants compares the counts that a world keeps with fresh ones.
func checkInvariants(t *testing.T, w *World) {
	standing, busy, frozen, detached := make([]int, len(w.tiles)), 0, 0, 0
	for _, p := range w.Players() {
		standing[w.index(p.At)]++
		if p.Detached {
			detached++
		}
		require.GreaterOrEqual(t, slices.Min(p.Carried[:]), 0)
		if p.InRitual {
			frozen++
		}
		if p.InRitual || p.Outstanding > 0 {
			busy++
		}
	}
	for i := range w.tiles {
		tile := w.tiles[i]
		require.Equal(t, standing[i], tile.Players)
		require.GreaterOrEqual(t, slices.Min(tile.Stock[:]), 0)
	}
	for _, r := range w.Rituals() {
		frozen -= len(r.Players)
	}
	for _, team := range w.teams {
		detached -= len(team.detached)
	}
	require.Zero(t, detached)
	require.Zero(t, frozen)
	require.Equal(t, groundOf(w), w.onGround)
	if _, won := w.Winner(); !won {
		require.Equal(t, busy, w.busy)
		due, ok := w.NextDue()
		require.True(t, ok && due > w.Now() || !ok && (busy == 0 || w.Now() > endOfTime-maxNumber))
	}
}

// A spectator knows a world from its events alone.
type spectator struct {
	ground  map[Point]Stock
	players map[PlayerID]Player
	eggs    map[EggID]Egg
}

func newSpectator(w *World) spectator {
	s := spectator{map[Point]Stock{}, map[PlayerID]Player{}, map[EggID]Egg{}}
	for i := range w.tiles {
		tile := w.tiles[i]
		s.ground[w.point(i)] = tile.Stock
	}
	for _, p := range w.Players() {
		p.Outstanding, p.InRitual, p.Detached = 0, false, false
		s.players[p.ID] = p
	}
	for _, egg := range w.Eggs() {
		s.eggs[egg.ID] = egg
	}
	return s
}

func (s spectator) watch(r Report) {
	for _, e := range r.Events {
		if e.Player != 0 {
			s.players[e.Player] = Player{ID: e.Player, Team: e.Team, At: e.At, Heading: e.Heading, Level: e.Level, Carried: e.Carried}
		}
		switch e.Kind {
		case Took, Dropped, RitualEnded, Respawned:
			s.ground[e.At] = e.Ground
		case EggLaid:
			s.eggs[e.Egg] = Egg{ID: e.Egg, Team: e.Team, At: e.At, Parent: e.Player}
		case Joined, EggDestroyed:
			delete(s.eggs, e.Egg)
		case Starved, Departed:
			delete(s.players, e.Player)
		}
	}
}

func TestEventsTellTheWholeStory(t *testing.T) {
	holds := func(seed uint64) bool {
		w, err := New(variant(seed))
		require.NoError(t, err)
		s := newSpectator(w)
		s.watch(playRandomly(w, seed, 500))
		return assert.Equal(t, newSpectator(w), s)
	}
	require.NoError(t, quick.Check(holds, quickly(100)))
}
