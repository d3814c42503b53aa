package e2e_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/internal/worldtest"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

func TestSimpleMinerAsFourProcesses(t *testing.T) {
	brokerProgram := testenv.Build(t, "examples/kadi-broker")
	gameProgram := testenv.Build(t, "examples/simpleminer")
	minerProgram := testenv.Build(t, "examples/miner-agent")
	builderProgram := testenv.Build(t, "examples/builder-agent")
	t.Setenv("KADI_NETWORK", "")
	await := func(t *testing.T, p *testenv.Process, text string) { p.Await(t, regexp.MustCompile(text)) }

	// play checks the jobs' results in the world's file, and does not trust the agents' reports.
	play := func(t *testing.T, speed string, restart bool) {
		broker := brokerProgram.Start(t, "-addr", "127.0.0.1:0", "-rate", "0")
		addr, file := broker.Addr(t), filepath.Join(t.TempDir(), "world.json")
		url := "ws://" + addr + "/kadi"
		t.Setenv("KADI_BROKER_URL", url)
		builder := builderProgram.Start(t, "-broker", url)
		await(t, builder, "waiting for the game")
		game := gameProgram.Start(t, "-broker", url, "-seed", "4", "-speed", speed, "-world", file)
		await(t, builder, "spawned")
		miner := minerProgram.Start(t, "-keep")

		if restart {
			await(t, miner, "crafting")
			require.Error(t, broker.Stop(t, syscall.SIGKILL))
			await(t, miner, "call failed")
			await(t, builder, "call failed")
			broker = brokerProgram.Start(t, "-addr", addr, "-rate", "0")
		}
		require.NoError(t, miner.Wait(t), miner.Output())
		ore := miner.Await(t, regexp.MustCompile(`came home with \d+ (\w+_Ore)`))[1]
		await(t, builder, "Built a pillar")
		requestPillar(t, url)

		for _, p := range []*testenv.Process{builder, game, broker} {
			assert.NoError(t, p.Stop(t, syscall.SIGTERM), p.Output())
		}
		assertJobsDone(t, file, ore)
	}
	t.Run("undisturbed", func(t *testing.T) { play(t, "50", false) })
	t.Run("with the broker killed halfway", func(t *testing.T) { play(t, "10", true) })

	t.Run("on three brokers, with the miner's killed halfway", func(t *testing.T) {
		nats, subject := testenv.NATS(t)
		var brokers [3]*testenv.Process
		for i := range brokers {
			brokers[i] = brokerProgram.Start(t, "-addr", "127.0.0.1:0", "-rate", "0", "-nats", nats, "-nats-subject", subject)
		}
		gameAddr, minerAddr, builderAddr := brokers[0].ListeningAddr(t), brokers[1].ListeningAddr(t), brokers[2].ListeningAddr(t)
		balancer, file := testenv.StartProxy(t, minerAddr, builderAddr), filepath.Join(t.TempDir(), "world.json")
		game := gameProgram.Start(t, "-broker", "ws://"+gameAddr, "-seed", "4", "-speed", "25", "-world", file)
		builder := builderProgram.Start(t, "-broker", "ws://"+builderAddr)
		await(t, builder, "spawned")
		miner := minerProgram.Start(t, "-broker", "ws://"+balancer.Addr, "-keep")

		await(t, miner, "crafting")
		require.Error(t, brokers[1].Stop(t, syscall.SIGKILL))
		await(t, miner, "no connection to the broker")
		require.NoError(t, miner.Wait(t), miner.Output())
		ore := miner.Await(t, regexp.MustCompile(`came home with \d+ (\w+_Ore)`))[1]
		await(t, builder, "Built a pillar")
		requestPillar(t, "ws://"+gameAddr)

		for _, p := range []*testenv.Process{builder, game, brokers[0], brokers[2]} {
			assert.NoError(t, p.Stop(t, syscall.SIGTERM), p.Output())
		}
		assertJobsDone(t, file, ore)
	})

	t.Run("the largest vision reply crosses brokers", func(t *testing.T) {
		nats, subject := testenv.NATS(t)
		startBroker := func() string {
			return "ws://" + brokerProgram.Start(t, "-addr", "127.0.0.1:0", "-nats", nats, "-nats-subject", subject).ListeningAddr(t)
		}
		client := joinBroker(t, startBroker(), "global")
		await(t, gameProgram.Start(t, "-broker", startBroker(), "-world", saveUnderground(t)), "joined the broker")
		vision, err := client.Call(t.Context(), "simpleminer_get_nearby_blocks", []byte(`{"agent_id":1,"radius":20}`))
		require.NoError(t, err)
		assert.Greater(t, len(vision), 2_300_000, "NATS's default limit is 1 MB")
		t.Logf("%d bytes", len(vision))
	})

	t.Run("a game of several clients replays to the same state", func(t *testing.T) {
		url := "ws://" + brokerProgram.Start(t, "-addr", "127.0.0.1:0", "-rate", "0").Addr(t)
		file, record := filepath.Join(t.TempDir(), "world.json"), filepath.Join(t.TempDir(), "game.jsonl")
		game := gameProgram.Start(t, "-broker", url, "-seed", "4", "-speed", "100", "-world", file, "-record", record)
		await(t, game, "joined the broker")
		var miners sync.WaitGroup
		for i := range 3 {
			client := joinBroker(t, url, "global")
			miners.Go(func() {
				_, err := minerbot.Mine(t.Context(), client, minerbot.Config{Home: agentcmd.Cell{X: 100 * (i % 2), Y: 100 * (i % 2), Z: 70}, KeepAgent: true})
				assert.NoError(t, err)
			})
		}
		miners.Wait()
		require.NoError(t, game.Stop(t, syscall.SIGTERM))

		recording, err := os.ReadFile(record)
		require.NoError(t, err)
		replay, err := voxel.NewReplay(bytes.NewReader(recording), voxel.Config{})
		require.NoError(t, err)
		require.NoError(t, replay.Run())
		require.Len(t, replay.World().Agents(), 3)
		want, err := readWorld(t, file).Hash()
		require.NoError(t, err)
		got, err := replay.World().Hash()
		require.NoError(t, err)
		assert.Equal(t, want, got)
		if update := flag.Lookup("update"); update != nil && update.Value.String() == "true" {
			worldtest.Golden(t, "../../examples/replay/testdata/simpleminer-v1.jsonl", string(recording))
		}
	})

	t.Run("two people on one broker keep to their own worlds", func(t *testing.T) {
		url := "ws://" + brokerProgram.Start(t, "-addr", "127.0.0.1:0", "-rate", "0").Addr(t)
		alice, bob := gameProgram.WithHome(t.TempDir()), gameProgram.WithHome(t.TempDir())
		join := func(person testenv.Program, args ...string) *testenv.Process {
			game := person.Start(t, append(args, "-broker", url)...)
			await(t, game, "joined the broker")
			return game
		}
		assertRefused := func(person testenv.Program) {
			game := person.Start(t, "-broker", url)
			require.Error(t, game.Wait(t))
			assert.Contains(t, game.Output(), "is exclusive in the network")
		}
		call := func(client *kadi.Client, name, input string) error {
			_, err := client.Call(t.Context(), "simpleminer_"+name, []byte(input))
			return err
		}
		const spawn, first = `{"name":"A","x":0,"y":0,"z":70}`, `{"agent_id":1}`
		herClient, hisClient := joinBroker(t, url, "global"), joinBroker(t, url, "bob")

		herGame := join(alice)
		assertRefused(bob)
		assertRefused(alice)
		join(bob, "-networks", "bob")
		require.NoError(t, call(herClient, "spawn_agent", spawn))
		require.NoError(t, call(hisClient, "spawn_agent", spawn))

		require.NoError(t, herGame.Stop(t, syscall.SIGTERM))
		require.Eventually(t, func() bool { return errors.Is(call(herClient, "despawn_agent", first), tool.ErrUnknown) },
			time.Minute, 10*time.Millisecond)
		assertRefused(bob)

		join(alice)
		require.NoError(t, call(herClient, "spawn_agent", spawn))
		require.NoError(t, call(herClient, "despawn_agent", first))
		assert.NoError(t, call(hisClient, "get_agent_status", first))
	})

	t.Run("with -spawner-only an agent obeys only the client that spawned it", func(t *testing.T) {
		url := "ws://" + brokerProgram.Start(t, "-addr", "127.0.0.1:0", "-rate", "0").Addr(t)
		await(t, gameProgram.Start(t, "-broker", url, "-spawner-only"), "joined the broker")
		spawner, other := joinBroker(t, url, "global"), joinBroker(t, url, "global")
		call := func(client *kadi.Client, name, input string) error {
			_, err := client.Call(t.Context(), "simpleminer_"+name, []byte(input))
			return err
		}
		const first, refusal = `{"agent_id":1}`, "obeys only the caller that spawned it"
		require.NoError(t, call(spawner, "spawn_agent", `{"name":"A","x":0,"y":0,"z":70}`))
		assert.ErrorContains(t, call(other, "run", `{"agent_id":1,"commands":[{"type":"WAIT","params":{"duration":0.1}}]}`), refusal)
		assert.ErrorContains(t, call(other, "despawn_agent", first), refusal)
		assert.NoError(t, call(other, "get_agent_status", first), "anyone may look")
		assert.NoError(t, call(spawner, "despawn_agent", first))
	})

	t.Run("an interrupted miner leaves no agent, and reads .env", func(t *testing.T) {
		url := "ws://" + brokerProgram.Start(t, "-addr", "127.0.0.1:0").Addr(t)
		file := filepath.Join(t.TempDir(), "world.json")
		game := gameProgram.Start(t, "-broker", url, "-networks", "quarry", "-world", file)
		client := joinBroker(t, url, "quarry")
		outcomes, err := client.Subscribe(t.Context(), "simpleminer.command.*")
		require.NoError(t, err)

		t.Setenv("KADI_BROKER_URL", "")
		miner := minerProgram.Command(t)
		settings := "\ufeffKADI_BROKER_URL=" + url + "\r\n\r\n# ours\r\nKADI_NETWORK=\"quarry\"\r\n"
		require.NoError(t, os.WriteFile(filepath.Join(miner.Dir, ".env"), []byte(settings), 0o600))
		require.NoError(t, miner.Start())
		event := <-outcomes
		assert.Equal(t, "simpleminer.command.1", event.Channel)
		assert.Contains(t, string(event.Data), `{"agent_id":1,"command_id":1,`)

		require.NoError(t, miner.Process.Signal(os.Interrupt))
		assert.NoError(t, miner.Wait())
		require.NoError(t, game.Stop(t, os.Interrupt))
		assert.Empty(t, readWorld(t, file).Agents())
	})
}

// assertJobsDone checks the results of the miner, the builder and requestPillar in a world's file.
func assertJobsDone(t *testing.T, file, ore string) {
	world := readWorld(t, file)
	require.Len(t, world.Agents(), 1, "only the miner was to be kept")
	agent, err := world.Observe(world.Agents()[0].ID)
	require.NoError(t, err)
	item, _ := world.Rulebook().ItemID(ore)
	assert.Positive(t, agent.Inventory.Count(item))
	assert.Equal(t, agentcmd.Vec{X: 0.5, Y: 0.5, Z: 70}, agent.Position)
	assertFilled(t, world, "Stone", agentcmd.Cell{X: -3, Y: 4, Z: 64}, 7, 1, 3)
	assertFilled(t, world, "Oak_Planks", agentcmd.Cell{X: 2, Y: 1, Z: 64}, 3, 3, 1)
	assertFilled(t, world, "Cobblestone", agentcmd.Cell{X: -4, Y: 1, Z: 64}, 1, 1, 5)
	assertFilled(t, world, "Dirt", agentcmd.Cell{X: -2, Y: -3, Z: 64}, 1, 1, 3)
}

func joinBroker(t *testing.T, url, network string) *kadi.Client {
	dial, err := kadiws.NewDialer(url, kadiws.DialConfig{})
	require.NoError(t, err)
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: dial, Networks: []string{network}})
	require.NoError(t, err)
	go func() { _ = client.Run(t.Context()) }()
	require.NoError(t, client.WaitReady(t.Context()))
	return client
}

func requestPillar(t *testing.T, url string) {
	builder, err := joinBroker(t, url, "global").Load(t.Context(), "builder-agent")
	require.NoError(t, err)
	foot := agentcmd.Cell{X: -2, Y: -3, Z: 64}
	task := minerbot.BuildTask{Type: "pillar", Material: "Marble", Start: foot, End: foot.Add(0, 0, 2)}
	_, err = tool.Call[struct{}](t.Context(), builder, "builder_build", task)
	require.ErrorContains(t, err, "use one of Stone, Dirt")

	task.Material = "Dirt"
	result, err := tool.Call[map[string]any](t.Context(), builder, "builder_build", task)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"status": "COMPLETED", "blocks": 3.0}, result)
}

// saveUnderground returns the file of a world whose one agent is deep in rock, where it sees the most blocks.
func saveUnderground(t *testing.T) string {
	world, err := voxel.New(voxel.Config{Seed: 4})
	require.NoError(t, err)
	air, _ := world.Rulebook().BlockID("Air")
	for z := range 2 {
		require.NoError(t, world.SetBlock(agentcmd.Cell{Z: 30 + z}, air))
	}
	_, err = world.Spawn("Deep", agentcmd.Vec{X: 0.5, Y: 0.5, Z: 30})
	require.NoError(t, err)
	var save bytes.Buffer
	require.NoError(t, world.Save(&save))
	file := filepath.Join(t.TempDir(), "world.json")
	require.NoError(t, os.WriteFile(file, save.Bytes(), 0o600))
	return file
}

func readWorld(t *testing.T, path string) *voxel.World {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	world, err := voxel.Restore(voxel.Config{}, bytes.NewReader(text))
	require.NoError(t, err)
	return world
}

func assertFilled(t *testing.T, world *voxel.World, name string, corner agentcmd.Cell, width, depth, height int) {
	want, _ := world.Rulebook().BlockID(name)
	for i := range width * depth * height {
		at := corner.Add(i%width, i/width%depth, i/width/depth)
		assert.Equal(t, want, world.Block(at), "%s at %v", name, at)
	}
}
