package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

var update = flag.Bool("update", false, "rewrite the recording that examples/replay tests")

func replayFile(t *testing.T, recording []byte) *zappy.World {
	replay, err := zappy.NewReplay(bytes.NewReader(recording))
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	checked, _ := replay.Hashes()
	assert.Positive(t, checked)
	return replay.World()
}

func hash(t *testing.T, world *zappy.World) string {
	text, err := world.Hash()
	require.NoError(t, err)
	return text
}

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestAGameOverTCPReplaysToTheSameState(t *testing.T) {
	var recording bytes.Buffer
	game, err := arena.New(arena.Config{
		World: zappy.Config{Teams: []string{"red", "blue"}, Width: 3, Height: 3, Dialect: zappy.Classic, Seed: 1}, Frequency: 2000, Record: &recording,
	})
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, game.Run(ctx)) })
	running.Go(func() { assert.NoError(t, zappytcp.NewServer(game, zappytcp.Config{}).Serve(ctx, listener)) })

	commands := []zappy.Command{
		{Verb: zappy.Forward}, {Verb: zappy.Left}, {Verb: zappy.Look}, {Verb: zappy.Fork}, {Verb: zappy.Eject}, {Verb: zappy.Incantation},
		{Verb: zappy.Take}, {Verb: zappy.Take}, {Verb: zappy.Take, Resource: zappy.Sibur}, {Verb: zappy.Broadcast, Text: "caf\xe9"},
	}
	var playing sync.WaitGroup
	for i, team := range []string{"red", "red", "blue", "blue"} {
		playing.Go(func() {
			client, err := zappytcp.Dial(ctx, listener.Addr().String(), zappytcp.ClientConfig{Team: team, Dialect: zappy.Classic})
			if errors.Is(err, wire.ErrRefused) || !assert.NoError(t, err) { // an Eject may have destroyed the eggs
				return
			}
			defer client.Close()
			for rng := rand.New(rand.NewPCG(uint64(i), 0)); err == nil; { // until the player starves
				var calls []*zappytcp.Call
				if calls, err = client.Send(ctx, commands[rng.IntN(len(commands))]); err == nil {
					_, err = calls[0].Wait(ctx)
				}
				if game.Stats().Commands > 200 {
					return
				}
			}
		})
	}
	playing.Wait()
	assert.Positive(t, game.Stats().Commands)
	stop()
	running.Wait()
	game.View(func(world *zappy.World) { assert.Equal(t, hash(t, world), hash(t, replayFile(t, recording.Bytes()))) })
	if *update {
		require.NoError(t, os.WriteFile("../replay/testdata/zappy-v1.jsonl", recording.Bytes(), 0o644))
	}
}

// Each client forks without end, so every "ok" that it has read is an egg that
// must still be there after the kill.
func TestSIGKILLLosesNoReply(t *testing.T) {
	server, dir := testenv.Build(t, "examples/zappy-server"), t.TempDir()
	path, recordPath := filepath.Join(dir, "game"), filepath.Join(dir, "recording")
	args := append(strings.Fields("-p 0 -x 5 -y 5 -n t0 t1 t2 -c 1 -f 10000 -no-hunger"), "-world", path, "-record", recordPath)
	var (
		eggs [3]int
		rng  = rand.New(rand.NewPCG(1, 1))
	)
	for range 30 {
		process := server.Start(t, args...)
		addr := process.Addr(t)
		var playing, started sync.WaitGroup
		for team := range eggs {
			client, err := zappytcp.Dial(t.Context(), addr, zappytcp.ClientConfig{Team: fmt.Sprint("t", team)})
			require.NoError(t, err)
			started.Add(1)
			forks, done := 1+rng.IntN(4), sync.OnceFunc(started.Done)
			playing.Go(func() {
				defer client.Close()
				defer done()
				for forkAndShout(t.Context(), client, &eggs[team]) {
					if forks--; forks == 0 {
						done()
					}
				}
			})
		}
		started.Wait()
		require.Error(t, process.Stop(t, os.Kill))
		playing.Wait()

		file := readFile(t, path)
		assert.Less(t, len(file), 1<<20)
		game, err := arena.Restore(arena.Config{}, bytes.NewReader(file))
		require.NoError(t, err)
		game.View(func(world *zappy.World) {
			for i, team := range world.Teams() {
				require.GreaterOrEqual(t, team.Eggs, eggs[i])
				require.Equal(t, 1, team.Players)
				eggs[i] = team.Eggs
			}
		})
	}
	assert.GreaterOrEqual(t, eggs[0], 30)

	process := server.Start(t, args...)
	process.Await(t, regexp.MustCompile(`Resumed at tick \d+`))
	assert.Contains(t, fails(t, server, "-p 0 -x 5 -y 5 -n a -c 1 -world "+path), "-world")
	require.NoError(t, process.Stop(t, os.Interrupt))
	saved, err := zappy.Restore(zappy.Config{}, bytes.NewReader(readFile(t, path)))
	require.NoError(t, err)
	assert.Equal(t, hash(t, saved), hash(t, replayFile(t, readFile(t, recordPath))))
}

// forkAndShout counts an egg if Fork is answered with "ok", and reports whether
// the server is still there. Its long Broadcast makes the server compact its file.
func forkAndShout(ctx context.Context, client *zappytcp.Client, eggs *int) bool {
	calls, err := client.Send(ctx, zappy.Command{Verb: zappy.Broadcast, Text: strings.Repeat("\\", 8000)}, zappy.Command{Verb: zappy.Fork})
	if err != nil {
		return false
	}
	reply, err := calls[1].Wait(ctx)
	if reply.Kind == zappy.OK {
		*eggs++
	}
	return err == nil
}
