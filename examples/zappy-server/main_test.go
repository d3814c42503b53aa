package main

import (
	"context"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func TestPrograms(t *testing.T) {
	server, ai := testenv.Build(t, "examples/zappy-server"), testenv.Build(t, "examples/zappy-ai")

	for _, dialect := range []string{"square", "classic"} {
		t.Run("the AI wins in "+dialect, func(t *testing.T) {
			game := server.Start(t, strings.Fields("-p 0 -x 10 -y 10 -n blue -c 7 -f 100 -seed 1 -turbo -dialect "+dialect)...)
			addr := game.Addr(t)
			host, port, err := net.SplitHostPort(addr)
			require.NoError(t, err)
			game.Await(t, regexp.MustCompile(`real time until every team has joined`))
			follower := watch(t, addr)
			follower.until(func(s wire.Scene) bool { return len(s.Eggs) == 7 })

			team := ai.Start(t, "-p", port, "-n", "blue", "-h", host, "-dialect", dialect)
			followed := follower.until(hasWinner)
			require.NoError(t, team.Wait(t))
			assert.Contains(t, team.Output(), "Finished at level 8")
			game.Await(t, regexp.MustCompile(`Team blue won after \d+ ticks`))

			// A latecomer is given the server's state, where the follower had only its changes.
			assert.Equal(t, watch(t, addr).until(hasWinner), followed)
			assert.Contains(t, fails(t, ai, "-p "+port+" -h "+host+" -n blue"), "refused")
			assert.NoError(t, game.Stop(t, os.Interrupt))
		})
	}

	t.Run("lockstep gives one game for one seed", func(t *testing.T) {
		var results []string
		for _, teams := range [][]string{{"red", "blue"}, {"blue", "red"}} {
			game := server.Start(t, strings.Fields("-p 0 -x 10 -y 10 -n red blue -c 6 -seed 1 -lockstep -allowance 1m")...)
			host, port, err := net.SplitHostPort(game.Addr(t))
			require.NoError(t, err)
			for _, team := range teams {
				ai.Start(t, "-p", port, "-n", team, "-h", host, "-seed", "7")
			}
			results = append(results, game.Await(t, regexp.MustCompile(`Team \w+ won after \d+ ticks`))[0])
			assert.NoError(t, game.Stop(t, os.Interrupt))
		}
		assert.Equal(t, results[0], results[1])
	})

	t.Run("the AI names the right dialect", func(t *testing.T) {
		game := server.Start(t, strings.Fields("-n red -c 1 -p 0 -x 10 -y 10 -dialect classic")...)
		host, port, err := net.SplitHostPort(game.Addr(t))
		require.NoError(t, err)
		assert.Contains(t, fails(t, ai, "-p "+port+" -h "+host+" -n red"), "the server speaks classic")
		assert.Contains(t, fails(t, server, "-x 1 -y 1 -n a -c 1 -p "+port), "-p")
	})

	t.Run("the server names the other dialect", func(t *testing.T) {
		game := server.Start(t, strings.Fields("-n red -c 1 -p 0 -x 10 -y 10 -f 10000")...)
		game.Await(t, regexp.MustCompile(`Public Zappy AIs .* -dialect classic`))
		idle, err := zappytcp.DialConn(t.Context(), game.Addr(t), zappytcp.ClientConfig{Team: "red"})
		require.NoError(t, err)
		defer idle.Close()
		game.Await(t, regexp.MustCompile(`team red starved at level 1.* -dialect classic`))
	})

	t.Run("the printed seed gives the same world", func(t *testing.T) {
		const args = "-n red -c 6 -p 0 -x 10 -y 10 -dialect classic"
		seedLine, complete := regexp.MustCompile(`The seed is (\d+)`), func(s wire.Scene) bool { return len(s.Eggs) == 6 }
		first := server.Start(t, strings.Fields(args)...)
		first.Await(t, seedLine)
		second := server.Start(t, strings.Fields(args+" -seed "+seedLine.FindStringSubmatch(first.Output())[1])...)
		assert.Equal(t, watch(t, first.Addr(t)).until(complete), watch(t, second.Addr(t)).until(complete))
		assert.NotContains(t, first.Output(), "-dialect classic")
	})

	t.Run("bad command lines", func(t *testing.T) {
		const good = "-p 0 -x 10 -y 10 -c 2 "
		for args, named := range map[string]string{
			"":                                   "-p is missing",
			good:                                 "-n is missing",
			good + "-n":                          "-n",
			good + "-n -f 5":                     "-n",
			good + "-n a a":                      `-n: zappy: bad configuration: the team name "a"`,
			good + "-n GRAPHIC":                  "GRAPHIC",
			good + "-n a -f 0":                   "-f",
			good + "-n a -f 5 6":                 `"6"`,
			good + "-n a -x 1001":                "-x",
			good + "-n a -y ten":                 "-y",
			good + "-n a -c -1":                  "-c",
			good + "-n a -p 65536":               "-p",
			good + "-n a -dialect x":             "-dialect",
			good + "-n a -lockstep -turbo":       "not both",
			good + "-n a -allowance 1s":          "needs -lockstep",
			good + "-n a -lockstep -allowance 0": "-allowance",
			good + "-n a -z":                     "-z",
		} {
			assert.Contains(t, fails(t, server, args), named, args)
		}
		assert.Contains(t, fails(t, ai, "-p 1"), "-n is missing")
	})

	t.Run("help", func(t *testing.T) {
		for program, words := range map[testenv.Program]string{server: "-h -help --help help", ai: "-h -help --help"} {
			for word := range strings.FieldsSeq(words) {
				out, err := program.Command(t, word).Output()
				assert.NoError(t, err)
				assert.Contains(t, string(out), "-dialect square|classic")
			}
		}
	})
}

// fails returns the output of a program that must exit with 84.
func fails(t *testing.T, program testenv.Program, args string) string {
	t.Helper()
	out, err := program.Command(t, strings.Fields(args)...).CombinedOutput()
	var exit *exec.ExitError
	require.ErrorAs(t, err, &exit, args)
	assert.Equal(t, 84, exit.ExitCode(), args)
	return string(out)
}

type watcher struct {
	t     *testing.T
	gui   *zappytcp.GUI
	scene wire.Scene
}

func watch(t *testing.T, addr string) *watcher {
	gui, err := zappytcp.DialGUI(t.Context(), addr, zappytcp.GUIConfig{})
	require.NoError(t, err)
	t.Cleanup(func() { gui.Close() })
	return &watcher{t: t, gui: gui}
}

func (w *watcher) until(done func(wire.Scene) bool) wire.Scene {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	defer cancel()
	for !done(w.scene) {
		update, err := w.gui.Next(ctx)
		require.NoError(w.t, err)
		w.scene.Apply(update)
	}
	return w.scene
}

func hasWinner(s wire.Scene) bool { return s.Winner != "" }
