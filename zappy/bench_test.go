package zappy

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A loadGenerator keeps every player of a world busy with commands drawn from a mix.
type loadGenerator struct {
	world    *World
	commands [1 << 12]Command
	sent     int
	idle     []PlayerID
}

var mixes = map[string][]Verb{
	"ordinary": {Look, Look, Look, Forward, Forward, Forward, Left, Right, Take, Take, Set, Inventory},
	"rough":    {Look, Forward, Forward, Left, Take, Set, Fork, Eject, Eject, ConnectNbr, Unknown},
}

// newLoadGenerator has ten tiles for each player, and no hunger.
func newLoadGenerator(t testing.TB, d Dialect, players, level int, mix []Verb) *loadGenerator {
	rules, side := DefaultRules(), int(math.Sqrt(float64(10*players)))
	rules.MealInterval = 0
	w, err := New(Config{Width: side, Height: side, Slots: players, MaxEggs: -1, Dialect: d, Rules: &rules})
	require.NoError(t, err)
	m, dice := &loadGenerator{world: w}, rand.New(rand.NewPCG(1, 2))
	for i := range m.commands {
		m.commands[i] = Command{Verb: mix[dice.IntN(len(mix))], Resource: Resource(dice.IntN(int(NumResources)))}
		if m.commands[i].Verb == Broadcast {
			m.commands[i].Text = "hello"
		}
	}
	for range players {
		welcome, _, err := w.Join("team1")
		require.NoError(t, err)
		w.find(welcome.Player).level = level
		m.idle = append(m.idle, welcome.Player)
	}
	m.run(t, 50*players)
	return m
}

// run sends n commands, each when its player's last one has been answered.
func (m *loadGenerator) run(t testing.TB, n int) {
	for range n {
		for len(m.idle) == 0 {
			due, _ := m.world.NextDue()
			m.collect(m.world.Advance(due).Replies)
		}
		id := m.idle[len(m.idle)-1]
		m.idle = m.idle[:len(m.idle)-1]
		m.sent++
		report, err := m.world.Act(id, m.commands[m.sent%len(m.commands)])
		if err != nil {
			t.Fatal(err)
		}
		m.collect(report.Replies)
	}
}

func (m *loadGenerator) collect(replies []Reply) {
	for i := range replies {
		if replies[i].Done {
			m.idle = append(m.idle, replies[i].To)
		}
	}
}

// BenchmarkCommand gives the CPU time of one command, from Act to its reply,
// with the events and respawn that it causes. A world of 100 players and one of
// 10,000 run by turns, so that both meet the same noise.
func BenchmarkCommand(b *testing.B) {
	const turn = 100_000
	for _, c := range []struct {
		dialect Dialect
		level   int
		mix     string
	}{{Classic, 1, "ordinary"}, {Classic, 1, "rough"}, {Classic, 8, "ordinary"}, {Square, 1, "ordinary"}, {Square, 8, "ordinary"}} {
		b.Run(fmt.Sprintf("%v/level=%d/%s", c.dialect, c.level, c.mix), func(b *testing.B) {
			worlds := [2]*loadGenerator{
				newLoadGenerator(b, c.dialect, 100, c.level, mixes[c.mix]),
				newLoadGenerator(b, c.dialect, 10_000, c.level, mixes[c.mix]),
			}
			var spent [2]float64
			for b.Loop() {
				for i, m := range worlds {
					start := timeSpent(b)
					m.run(b, turn)
					spent[i] += float64(timeSpent(b)-start) / turn
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(spent[0]/float64(b.N), "ns/command@100")
			b.ReportMetric(spent[1]/float64(b.N), "ns/command@10000")
			b.ReportMetric(spent[1]/spent[0], "ratio")
		})
	}
}

func BenchmarkClone(b *testing.B) {
	w := newLoadGenerator(b, Classic, 12, 1, mixes["ordinary"]).world
	for b.Loop() {
		w.Clone()
	}
}
