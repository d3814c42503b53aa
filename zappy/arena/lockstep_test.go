package arena_test

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

const allowance = time.Second // the default

var fork = zappy.Command{Verb: zappy.Fork}

// inLockstep runs a test on a classic game for team1, with so many slots.
func inLockstep(t *testing.T, slots int, test func(*testing.T, *arena.Arena)) {
	synctest.Test(t, func(t *testing.T) {
		test(t, start(t, arena.Config{Lockstep: true, World: zappy.Config{Slots: slots, Dialect: zappy.Classic, Seed: 1}}))
	})
}

func took(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began)
}

// A jitteryGame has players whose commands follow from their replies, and whose
// timing follows from a seed of its own.
type jitteryGame struct {
	t       *testing.T
	arena   *arena.Arena
	players sync.WaitGroup

	mu     sync.Mutex
	timing *rand.Rand
}

func (g *jitteryGame) pause() {
	g.mu.Lock()
	d := time.Duration(g.timing.Int64N(int64(allowance / 20)))
	g.mu.Unlock()
	time.Sleep(d)
}

// play pipelines batches of random commands, starts a player after each Fork, and
// leaves with commands still queued.
func (g *jitteryGame) play(team string, batches int) {
	g.pause()
	seat, err := g.arena.Join(team)
	if err != nil {
		return // an Eject has destroyed the egg
	}
	defer seat.Close()
	menu := []zappy.Command{forward, look, inventory, slots, incantation, {Verb: zappy.Eject}, {Verb: zappy.Take}, {Verb: zappy.Broadcast, Text: "x"}}
	state := uint64(seat.Welcome().Number)
	for batch := range batches {
		dice := rand.New(rand.NewPCG(state, uint64(batch)))
		for range 12 { // more than the classic queue holds
			g.pause()
			_ = seat.Act(g.t.Context(), menu[dice.IntN(len(menu))])
		}
		if batch == batches-1 {
			return
		}
		answers := 12
		if batch == 1 && batches > 3 {
			_ = seat.Act(g.t.Context(), fork)
			answers++
		}
		for waiting := answers; waiting > 0; {
			replies, err := seat.Next(g.t.Context())
			if err != nil {
				return
			}
			for _, r := range replies {
				if r.Done {
					waiting--
					state = state*31 + uint64(r.Kind) + uint64(r.N) + uint64(r.Stock[zappy.Food])
				}
			}
		}
		if answers > 12 {
			g.players.Go(func() { g.play(team, 3) })
		}
	}
}

func TestLockstepPlaysOneGameWhateverTheTiming(t *testing.T) {
	record := func(seed, timing uint64) string {
		var recording bytes.Buffer
		synctest.Test(t, func(t *testing.T) {
			world := zappy.Config{Width: 3, Height: 3, Teams: []string{"a", "b"}, Slots: 3, Dialect: zappy.Dialect(seed % 2), Seed: seed}
			g := jitteryGame{t: t, timing: rand.New(rand.NewPCG(timing, 0))}
			g.arena = start(t, arena.Config{World: world, Lockstep: true, Record: &recording})
			for i := range 6 {
				g.players.Go(func() { g.play(world.Teams[i%2], 6) })
			}
			g.players.Wait()
			assert.Greater(t, g.arena.Stats().Joins, uint64(6))
			for _, team := range g.arena.Conduct() {
				assert.Zero(t, team.Overruns)
			}
			require.NoError(t, g.arena.Close())
		})
		return recording.String()
	}
	for seed := uint64(1); seed <= 8; seed++ {
		first := record(seed, 0)
		for timing := uint64(1); timing <= 3; timing++ {
			require.Equal(t, first, record(seed, timing), "seed %d, timing %d", seed, timing)
		}
	}
}

func TestLockstepStartsWhenEveryTeamIsThere(t *testing.T) {
	for slots, wait := range map[int]time.Duration{1: 0, 2: allowance} {
		synctest.Test(t, func(t *testing.T) {
			a := start(t, arena.Config{Lockstep: true, World: zappy.Config{Teams: []string{"first", "team1"}, Slots: slots}})
			early := join(t, a)
			assert.Equal(t, 1, early.Welcome().Number)
			require.NoError(t, early.Act(t.Context(), forward))
			time.Sleep(time.Hour)
			assert.Zero(t, now(a))

			late, err := a.Join("first")
			require.NoError(t, err)
			assert.Equal(t, wait, took(func() { do(t, late, forward) }), "a free slot is waited for")
			assert.EqualValues(t, 7, now(a))
			assert.EqualValues(t, 1, late.Welcome().Player, "admitted in the order of the teams")
			assert.EqualValues(t, 2, early.Welcome().Player)
		})
	}
}

func TestASilentPlayerCostsOneAllowanceUntilItNextSends(t *testing.T) {
	inLockstep(t, 3, func(t *testing.T, a *arena.Arena) {
		listener, walker := join(t, a), join(t, a)
		join(t, a)
		assert.Equal(t, allowance, took(func() { do(t, walker, times(20, forward)...) }), "the two think at once")
		assert.Zero(t, took(func() { do(t, walker, zappy.Command{Verb: zappy.Broadcast, Text: "hello"}) }))
		assert.Equal(t, 2, a.Conduct()[0].Overruns)

		require.NoError(t, listener.Act(t.Context(), forward))
		assert.Equal(t, allowance, took(func() { do(t, walker, times(20, forward)...) }))
		assert.Equal(t, 3, a.Conduct()[0].Overruns)
	})
}

func TestLockstepWaitsForANewcomer(t *testing.T) {
	inLockstep(t, 1, func(t *testing.T, a *arena.Arena) {
		parent := join(t, a)
		do(t, parent, fork)
		require.NoError(t, parent.Act(t.Context(), forward))
		time.Sleep(allowance - 1)
		child := join(t, a)
		assert.EqualValues(t, 42, now(a))
		assert.Zero(t, took(func() { do(t, child, forward) }))
		require.NoError(t, child.Close())

		assert.Equal(t, allowance, took(func() { do(t, parent, fork, forward, forward) }), "nobody comes")
		assert.Equal(t, allowance, took(func() { do(t, parent, slots, forward) }), "nor after the slot is counted")
		assert.Zero(t, took(func() { do(t, parent, slots, forward) }))
		assert.Equal(t, 8*allowance, took(func() { do(t, parent, times(20, fork)...) }), "ten waits in a row, and no more")
		assert.Zero(t, a.Conduct()[0].Overruns)
	})
}

func TestLockstepNamesWhatALostPlayerDidWrong(t *testing.T) {
	for name, c := range map[string]struct {
		client func(context.Context, *arena.Seat)
		fault  arena.Fault
		ticks  zappy.Tick
	}{
		"nothing":  {func(ctx context.Context, s *arena.Seat) { _ = s.Act(ctx, times(30, fork)...) }, "", 1260},
		"silence":  {func(context.Context, *arena.Seat) {}, arena.Silent, 1260},
		"a flood":  {func(ctx context.Context, s *arena.Seat) { _ = s.Act(ctx, times(1000, forward)...) }, arena.Flooded, 1260},
		"no time":  {pollForEver, arena.Flooded, 1260},
		"goodbye":  {func(ctx context.Context, s *arena.Seat) { _ = s.Act(ctx, forward, forward); s.Close() }, arena.Disconnected, 14},
		"no start": {func(_ context.Context, s *arena.Seat) { s.Close() }, arena.Disconnected, 0},
	} {
		inLockstep(t, 1, func(t *testing.T, a *arena.Arena) {
			seat := join(t, a)
			if name != "no time" {
				go func() { _, _ = drain(t.Context(), seat) }()
			}
			c.client(t.Context(), seat)
			time.Sleep(time.Hour)
			assert.Equal(t, c.fault, a.Conduct()[0].LastFault, name)
			assert.Equal(t, c.ticks, now(a), name)
			assert.ErrorIs(t, seat.Act(t.Context(), forward), io.EOF, name)
		})
	}
}

func pollForEver(ctx context.Context, s *arena.Seat) {
	for s.Act(ctx, slots) == nil {
		_, _ = s.Next(ctx)
	}
}

func TestAManualLockstepGameMovesOnlyByAdvance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{Lockstep: true, ManualClock: true, World: zappy.Config{Teams: []string{"team1", "absent"}}})
		seat := join(t, a)
		require.NoError(t, seat.Act(t.Context(), forward, forward))
		time.Sleep(time.Hour)
		assert.Equal(t, arena.Conduct{Team: "team1", Joins: 1, Waiting: 1}, a.Conduct()[0])

		advance := func() { require.NoError(t, a.Advance(t.Context(), 105*time.Millisecond)) }
		assert.Zero(t, took(advance))
		assert.EqualValues(t, 10, now(a))
		assert.Equal(t, allowance, took(advance))
		assert.EqualValues(t, 21, now(a))

		late := join(t, a)
		time.AfterFunc(allowance/2, func() { a.Close() })
		assert.ErrorIs(t, a.Advance(t.Context(), time.Second), arena.ErrStopped)
		_, err := late.Next(t.Context())
		assert.ErrorIs(t, err, io.EOF)
	})
}

func TestLockstepResumesASavedGame(t *testing.T) {
	inLockstep(t, 1, func(t *testing.T, a *arena.Arena) {
		do(t, join(t, a), forward)
		b := resume(t, a, arena.Config{Lockstep: true})
		seat := join(t, b)
		assert.Zero(t, took(func() { do(t, seat, forward) }))
		assert.EqualValues(t, 14, now(b))
		assert.EqualValues(t, 1, seat.Welcome().Player)
	})
}

func TestSeatsThatWaitForTheStartCanEnd(t *testing.T) {
	inLockstep(t, 2, func(t *testing.T, a *arena.Arena) {
		join(t, a).Detach()
		seat := join(t, a)
		assert.Equal(t, 1, seat.Welcome().Number, "the first gave its slot back")
		require.NoError(t, a.Restart())
		_, err := seat.Next(t.Context())
		assert.ErrorIs(t, err, io.EOF)

		join(t, a)
		join(t, a)
		_, err = a.Join("team1")
		assert.ErrorIs(t, err, zappy.ErrTeamFull)
		_, err = a.Join("strangers")
		assert.ErrorIs(t, err, zappy.ErrUnknownTeam)
		assert.ErrorIs(t, a.Advance(t.Context(), time.Second), zappy.ErrBadConfig)
	})
}

func TestBadLockstepConfigs(t *testing.T) {
	for _, config := range []arena.Config{{Lockstep: true, Turbo: true}, {Lockstep: true, Allowance: -1}} {
		_, err := arena.New(config)
		assert.ErrorIs(t, err, zappy.ErrBadConfig)
	}
}
