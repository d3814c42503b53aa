package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// A tournament is a finished run of the program.
type tournament struct {
	report
	t        testing.TB
	dir      string
	progress string
	cpu      time.Duration // the AIs' included
}

// hold runs a tournament. Unless args say otherwise, no load on the machine makes an AI overrun.
func hold(t testing.TB, program testenv.Program, args ...string) tournament {
	t.Helper()
	cmd := program.Command(t, append(strings.Fields("-json -games 2 -c 1 -allowance 1m -startup 1m"), args...)...)
	var progress bytes.Buffer
	cmd.Stderr = &progress
	out, err := cmd.Output()
	require.NoError(t, err, progress.String())
	held := tournament{t: t, dir: filepath.Join(cmd.Dir, "zappy-tournament-1"), progress: progress.String()}
	held.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	require.NoError(t, json.Unmarshal(out, &held.report))
	return held
}

func (h tournament) file(name string) string {
	contents, err := os.ReadFile(filepath.Join(h.dir, name))
	require.NoError(h.t, err)
	return string(contents)
}

func (h tournament) replay(game int) *zappy.World {
	replay, err := zappy.NewReplay(strings.NewReader(h.file(h.Games[game].Recording)))
	require.NoError(h.t, err)
	require.NoError(h.t, replay.Run())
	return replay.World()
}

// assertAllEnded checks the processes whose pids a team printed, where /proc shows them.
func (h tournament) assertAllEnded(log string) {
	pids := regexp.MustCompile(`pid (\d+)`).FindAllStringSubmatch(h.file(log), -1)
	assert.NotEmpty(h.t, pids)
	for _, pid := range pids {
		assert.NoDirExists(h.t, "/proc/"+pid[1])
	}
}

func TestTournament(t *testing.T) {
	program := testenv.Build(t, "examples/zappy-tournament")
	rival := "rival=" + ai("walk")

	t.Run("a slower AI plays the same games", func(t *testing.T) {
		fast := hold(t, program, "-seed", "0", "-max-ticks", "200", rival, "mine="+ai("walk"))
		slow := hold(t, program, "-seed", "0", "-max-ticks", "200", rival, "mine="+ai("slow"))
		assert.Equal(t, fast.report, slow.report)
		assert.Equal(t, fast.file("0002.jsonl"), slow.file("0002.jsonl"))
		assert.Equal(t, result{Ticks: 200, End: byTimeLimit, Teams: [2]side{{Name: "mine"}, {Name: "rival"}}, Recording: "0002.jsonl"}, slow.Games[1])
		assert.EqualValues(t, 200, slow.replay(1).Now())
	})

	t.Run("zappy-ai needs no flags", func(t *testing.T) {
		stock := `"` + testenv.Build(t, "examples/zappy-ai").Command(t).Path + `"`
		for _, dialect := range []string{"classic", "square"} {
			short := []string{"-max-ticks", "200", "-dialect", dialect, "a=" + stock}
			bare := hold(t, program, append(short, "b="+stock)...)
			flagged := hold(t, program, append(short, "b=ZAPPY_DIALECT=wrong ZAPPY_AI_SEED=9 "+stock+" -seed 2 -dialect "+dialect)...)
			assert.Equal(t, byTimeLimit, bare.Games[0].End, bare.progress)
			assert.Equal(t, bare.file("0001.jsonl"), flagged.file("0001.jsonl"), "the second side's seed is 2, and flags come first")
		}
		assert.Contains(t, hold(t, program, rival, "b=ZAPPY_DIALECT=wrong "+stock).progress, "ZAPPY_DIALECT is")
	})

	t.Run("an AI starts its own process after Fork", func(t *testing.T) {
		h := hold(t, program, "-max-ticks", "200", rival, "mine="+ai("spawn"))
		assert.Equal(t, zappy.Team{Name: "mine", Players: 2}, h.replay(0).Teams()[1])
		assert.Contains(t, h.file("0001.jsonl"), `{"at":42,"kind":"join","team":"mine"}`)
		h.assertAllEnded("0001.mine.log")
	})

	t.Run("the referee fills slots and unused eggs", func(t *testing.T) {
		t.Parallel()
		h := hold(t, program, "-c", "2", "-allowance", "2s", "-max-ticks", "200", rival, "mine="+ai("fork"))
		assert.Equal(t, []zappy.Team{{Name: "rival", Players: 2}, {Name: "mine", Players: 3}}, h.replay(0).Teams())
	})

	t.Run("another's team and GRAPHIC are refused", func(t *testing.T) {
		h := hold(t, program, "-max-ticks", "1", "rival="+ai("quit"), "mine="+ai("cheat")) // the rival's slot stays free
		assert.Contains(t, h.file("0001.mine.log"), "rival got ko\nGRAPHIC got ko\n")
	})

	for behaviour, c := range map[string]struct {
		flags string
		fault arena.Fault
		ticks zappy.Tick
		says  string
	}{
		"crash": {"", arena.Disconnected, 7, "out of ideas"},
		"hang":  {"-allowance 2s", arena.Silent, 1260, "stopped sending"},
		"flood": {"", arena.Flooded, 1260, "flooded"},
		"quit":  {"", absent, 0, "did not join"},
	} {
		t.Run("forfeit by "+behaviour, func(t *testing.T) {
			t.Parallel()
			h := hold(t, program, append(strings.Fields(c.flags), rival, "mine="+ai(behaviour))...)
			for i, game := range h.Games {
				assert.Equal(t, "rival", game.Winner)
				assert.Equal(t, c.fault, game.Teams[1-i].Forfeit)
				assert.Equal(t, c.ticks, game.Ticks)
			}
			assert.Equal(t, 2, h.Standings[1].Forfeits)
			assert.Contains(t, h.progress, c.says)
			assert.Less(t, len(h.file("0001.mine.log")), maxLog+100)
			h.assertAllEnded("0001.mine.log")
		})
	}

	t.Run("neither AI connects", func(t *testing.T) {
		h := hold(t, program, "-startup", "100ms", "a="+ai("absent"), "b="+ai("absent"))
		assert.Equal(t, result{Seed: 1, End: byForfeit, Teams: [2]side{{Name: "a", Forfeit: absent}, {Name: "b", Forfeit: absent}}, Recording: "0001.jsonl"}, h.Games[0])
	})

	if runtime.GOOS == "linux" {
		t.Run("a process that leaves its group is killed", func(t *testing.T) {
			hold(t, program, "-max-ticks", "20", rival, "mine="+ai("daemon")).assertAllEnded("0001.mine.log")
		})
	}

	t.Run("bad command lines", func(t *testing.T) {
		for args, named := range map[string]string{
			"a=x":                   "at least two",
			"a=x b":                 `"b" is not NAME=COMMAND`,
			"a=x b=y -json":         "flags first",
			"a=x A=y":               "twice",
			"a=x ../b=y":            `"../b"`,
			"a=x GRAPHIC=y":         "spectators",
			"-games 0 a=x b=y":      "-games",
			"-allowance 5 a=x b=y":  "-allowance",
			"-record ../.. a=x b=y": "not empty",
		} {
			out, err := program.Command(t, strings.Fields(args)...).CombinedOutput()
			var exit *exec.ExitError
			require.ErrorAs(t, err, &exit, args)
			assert.Equal(t, 84, exit.ExitCode(), args)
			assert.Contains(t, string(out), named, args)
		}
	})
}

func TestEveryPairMeetsOnEachSeedFromBothSides(t *testing.T) {
	var got []string
	for _, f := range schedule(options{entrants: []entrant{{name: "a"}, {name: "b"}, {name: "c"}}, games: 3, seed: 8}) {
		got = append(got, f.entrants[0].name+f.entrants[1].name+string(rune('0'+f.seed)))
	}
	assert.Equal(t, strings.Fields("ab8 ba8 ac8 ca8 bc8 cb8 ab9 ba9 ac9 ca9 bc9 cb9"), got)
}

func TestJudge(t *testing.T) {
	playing, starved, crashed := arena.Conduct{Joins: 1, Waiting: 1}, arena.Conduct{Joins: 1}, arena.Conduct{Joins: 1, LastFault: arena.Disconnected}
	lostOne := arena.Conduct{Joins: 2, Waiting: 1, LastFault: arena.Disconnected}
	for name, c := range map[string]struct {
		a, b        arena.Conduct
		won, winner string
		end         ending
	}{
		"both play":                 {a: playing, b: lostOne},
		"a survivor must still win": {a: playing, b: starved},
		"both starve":               {a: starved, b: starved, end: byStarvation},
		"a crash":                   {a: crashed, b: starved, winner: "b", end: byForfeit},
		"both at fault":             {a: crashed, end: byForfeit},
		"a victory stands":          {a: lostOne, b: playing, won: "a", winner: "a", end: byVictory},
	} {
		c.a.Team, c.b.Team = "a", "b"
		r, over := judge(position{winner: c.won, teams: make([]zappy.Team, 2), conduct: []arena.Conduct{c.a, c.b}}, 100)
		assert.Equal(t, c.end, r.End, name)
		assert.Equal(t, c.end != "", over, name)
		assert.Equal(t, c.winner, r.Winner, name)
	}
}

func TestStandings(t *testing.T) {
	teams := [2]side{{Name: "slow", Overruns: 2}, {Name: "good"}}
	var text strings.Builder
	require.NoError(t, report{Standings: rank([]result{{Winner: "good", Teams: teams}, {Teams: teams}})}.writeText(&text))
	assert.Equal(t, `AI    Score  99% interval  Won  Drawn  Lost  Forfeits  Overruns
good  75%    13% to 98%    1    1      0     0         0
slow  25%    2% to 87%     0    1      1     0         4

slow overran the allowance in 2 of its 2 games, so those may not repeat.
`, text.String())
}

// BenchmarkGame times whole games between two zappy-ai teams, with the start of their processes.
func BenchmarkGame(b *testing.B) {
	program := testenv.Build(b, "examples/zappy-tournament")
	stock := `"` + testenv.Build(b, "examples/zappy-ai").Command(b).Path + `" -seed `
	games, ticks, cpu := 0, zappy.Tick(0), time.Duration(0)
	for b.Loop() {
		held := hold(b, program, "-games", "10", "-c", "6", "a="+stock+"1", "b="+stock+"2")
		cpu += held.cpu
		for _, game := range held.Games {
			require.Equal(b, byVictory, game.End)
			games, ticks = games+1, ticks+game.Ticks
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(games), "s/game")
	b.ReportMetric(cpu.Seconds()/float64(games), "CPU-s/game")
	b.ReportMetric(float64(ticks)/100/float64(games), "s/game-in-real-time")
}
