package zappy

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	oldrand "math/rand"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func quickly(cases int) *quick.Config {
	return &quick.Config{MaxCount: cases, Rand: oldrand.New(oldrand.NewSource(1))}
}

// A monkey plays every side of a game at random, and digests all that it is told.
type monkey struct {
	t       testing.TB
	world   *World
	dice    *rand.Rand
	digest  hash.Hash
	crawl   bool // advance one tick at a time
	watch   func(Report)
	sent    map[PlayerID]int // commands not yet answered
	counted map[EventKind]int
}

func newMonkey(t testing.TB, w *World, seed uint64) *monkey {
	m := &monkey{t: t, world: w, dice: rand.New(rand.NewPCG(seed, 0)), digest: sha256.New(), sent: map[PlayerID]int{}, counted: map[EventKind]int{}}
	for _, p := range w.Players() {
		m.sent[p.ID] = p.Outstanding
	}
	return m
}

var antics = []Verb{
	Forward, Forward, Left, Right, Look, Inventory, Broadcast, ConnectNbr, Fork, Fork, Eject, Take, Take, Take, Set, Set, Incantation, Unknown,
}

func (m *monkey) play(moves int) {
	for range moves {
		w := m.world
		switch n := m.dice.IntN(200); {
		case n < 60 || len(w.roster) == 0 && n < 100:
			m.advance(w.Now() + Tick(m.dice.IntN(30)))
		case len(w.roster) == 0 || n < 66 && len(w.roster) < 12:
			if _, report, err := w.Join(w.teams[m.dice.IntN(len(w.teams))].name); err == nil {
				m.note(report)
			}
		case n == 66 && m.dice.IntN(4) == 0:
			report, err := w.Leave(w.roster[m.dice.IntN(len(w.roster))].id)
			require.NoError(m.t, err)
			m.note(report)
		default:
			m.act(w.roster[m.dice.IntN(len(w.roster))].id)
		}
	}
}

func (m *monkey) act(id PlayerID) {
	c := Command{Verb: antics[m.dice.IntN(len(antics))], Resource: Resource(max(0, m.dice.IntN(11)-4))}
	if c.Verb == Broadcast {
		c.Text = "caf\xe9 <é>"
	}
	if report, err := m.world.Act(id, c); err == nil {
		m.sent[id]++
		m.note(report)
	}
}

func (m *monkey) advance(to Tick) {
	for tick := m.world.Now(); m.crawl && tick < to; tick++ {
		m.note(m.world.Advance(tick))
	}
	m.note(m.world.Advance(to))
}

func (m *monkey) note(r Report) {
	for _, reply := range r.Replies {
		if reply.Done {
			m.sent[reply.To]--
		}
		fmt.Fprintln(m.digest, reply.To, reply.Kind, reply.Done, reply.From, reply.N, reply.Text, len(reply.Tiles), reply.Stock[Food])
	}
	for _, e := range r.Events {
		m.counted[e.Kind]++
	}
	if m.watch != nil {
		m.watch(r)
	}
}

// outcome is a hash of every reply and of the whole state now, apart from the rules.
func (m *monkey) outcome() string {
	state, plain := m.world.Clone(), *m.world.settings
	plain.rules, state.settings = DefaultRules(), &plain
	return fmt.Sprintf("%.16x", sha256.Sum256(m.digest.Sum(regexp.MustCompile(`"rules":.*"Winners":6},`).ReplaceAll(bytes.Replace(saved(m.t, state), []byte(`"version":2`), []byte(`"version":1`), 1), nil))))
}

func (m *monkey) saveAndRestore(cfg Config) {
	w, err := Restore(cfg, bytes.NewReader(saved(m.t, m.world)))
	require.NoError(m.t, err)
	m.world = w
}

// longGame spells out its rules, so that its record outlives a change of defaults.
func longGame(d Dialect) Config {
	return Config{Width: 5, Height: 4, Teams: []string{"red", "blue", "green"}, Slots: 30, Dialect: d, Seed: 2026, Rules: &Rules{
		Costs:     Costs{Forward: 7, Right: 7, Left: 7, Look: 7, Inventory: 1, Broadcast: 7, Fork: 42, Eject: 7, Take: 7, Set: 7, Incantation: 300},
		StartFood: 10, MealInterval: 126, Density: Stock{1500, 900, 600, 600, 100, 400, 50}, RespawnInterval: 20, Winners: 6,
		Rituals: []Requirement{{1, Stock{Linemate: 1}}, {2, Stock{Linemate: 1, Deraumere: 1, Sibur: 1}}, {2, Stock{Linemate: 2, Sibur: 1, Phiras: 2}}},
	}}
}

func startMonkey(t testing.TB, cfg Config) *monkey {
	w, err := New(cfg)
	require.NoError(t, err)
	return newMonkey(t, w, cfg.Seed)
}

// A change to these hashes breaks the replays of every user.
func TestALongGameEndsAsRecorded(t *testing.T) {
	const moves = 40_000
	for d, recorded := range map[Dialect]string{Square: "21472dc0df27601587ae71785e5442e3", Classic: "7573915df13479dbfc0aced6680ccc12"} {
		cfg := longGame(d)
		straight := startMonkey(t, cfg)
		straight.play(moves)
		assert.Equal(t, recorded, straight.outcome(), d)
		for kind := Joined; kind < Won; kind++ {
			assert.Greater(t, straight.counted[kind], 10, "%v: too few of %v", d, kind)
		}

		interrupted, stop := startMonkey(t, cfg), rand.IntN(moves)
		interrupted.play(stop)
		interrupted.saveAndRestore(cfg)
		interrupted.play(moves - stop)
		assert.Equal(t, recorded, interrupted.outcome(), "%v, restored after move %d", d, stop)
	}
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

func TestNothingButInputChangesAGame(t *testing.T) {
	won := 0
	holds := func(seed uint64) bool {
		cfg := variant(seed)
		plain, crawling, cloned, restored := startMonkey(t, cfg), startMonkey(t, cfg), startMonkey(t, cfg), startMonkey(t, cfg)
		crawling.crawl = true
		for range 12 {
			original := cloned.world
			cloned.world = original.Clone()
			newMonkey(t, original, 0).play(20) // must not touch the clone
			restored.saveAndRestore(cfg)
			for _, m := range []*monkey{plain, crawling, cloned, restored} {
				m.play(50)
			}
		}
		won += plain.counted[Won]
		want := plain.outcome()
		return assert.Equal(t, want, crawling.outcome(), "tick by tick") &&
			assert.Equal(t, want, cloned.outcome(), "cloned") && assert.Equal(t, want, restored.outcome(), "restored")
	}
	require.NoError(t, quick.Check(holds, quickly(100)))
	assert.Positive(t, won, "no finished game was tried")
}

// checkBooks compares what a world keeps count of with a fresh count.
func (m *monkey) checkBooks() {
	w := m.world
	standing, busy, frozen := make([]int, len(w.cells)), 0, 0
	for _, p := range w.Players() {
		standing[w.index(p.At)]++
		require.Equal(m.t, m.sent[p.ID], p.Outstanding, "each command gets one answer")
		require.GreaterOrEqual(m.t, slices.Min(p.Carried[:]), 0)
		if p.InRitual {
			frozen++
		}
		if p.InRitual || p.Outstanding > 0 {
			busy++
		}
	}
	for i := range w.cells {
		tile := w.tile(i)
		require.Equal(m.t, standing[i], tile.Players)
		require.GreaterOrEqual(m.t, slices.Min(tile.Stock[:]), 0)
	}
	for _, r := range w.Rituals() {
		frozen -= len(r.Players)
	}
	require.Zero(m.t, frozen)
	require.Equal(m.t, groundOf(w), w.onGround)
	if _, won := w.Winner(); !won {
		require.Equal(m.t, busy, w.busy)
		due, ok := w.NextDue()
		require.True(m.t, ok && due > w.Now() || !ok && (busy == 0 || w.Now() > endOfTime-maxNumber))
	}
}

func TestBooksBalance(t *testing.T) {
	for seed := range uint64(30) {
		m := startMonkey(t, variant(seed))
		for range 200 {
			m.play(3)
			m.checkBooks()
		}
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
	for i := range w.cells {
		tile := w.tile(i)
		s.ground[w.point(i)] = tile.Stock
	}
	for _, p := range w.Players() {
		p.Outstanding, p.InRitual = 0, false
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
		m := startMonkey(t, variant(seed))
		s := newSpectator(m.world)
		m.watch = s.watch
		m.play(500)
		return assert.Equal(t, newSpectator(m.world), s)
	}
	require.NoError(t, quick.Check(holds, quickly(100)))
}
