package career_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/internal/worldtest"
)

const gameSeconds = 5000

// The transcript is the same on every CPU. It may change with the rules, the
// form of a save or the bot, but not with the default content.
func TestGoldenGame(t *testing.T) {
	straight := playPinnedGame(t, -1)
	worldtest.Golden(t, "testdata/golden-game.txt", straight)
	second := rand.IntN(gameSeconds)
	assert.Equal(t, straight, playPinnedGame(t, second), "restored at second %d", second)
}

// playPinnedGame returns the game's milestones, and the hash of its last state.
func playPinnedGame(t *testing.T, restoreAt int) string {
	data, err := os.ReadFile("testdata/pinned-content.json")
	require.NoError(t, err)
	content, err := hollows.LoadContent(bytes.NewReader(data))
	require.NoError(t, err)
	world, err := hollows.New(hollows.Config{Content: &content, Seed: 7})
	require.NoError(t, err)

	var agents []hollows.AgentID
	var bots []*hollowsbot.Bot
	for i, risk := range []float64{0, 0, 0.3, 0.7, 1} {
		entered, err := world.Enter(fmt.Sprint("Bot ", i))
		require.NoError(t, err)
		agents, bots = append(agents, entered.Agent.ID), append(bots, hollowsbot.New(content, hollowsbot.Config{Risk: risk}))
	}

	var transcript strings.Builder
	seen := map[string]bool{}
	note := func(events []hollows.Event) {
		for _, event := range events {
			seen[fmt.Sprintf("%T", event)] = true
			switch event.(type) {
			case hollows.LevelledUp, hollows.Died, hollows.BossSlain:
				fmt.Fprintf(&transcript, "%5ds %v\n", event.When().Unix(), event)
			}
		}
	}
	for second := range gameSeconds {
		if second == restoreAt {
			world, err = hollows.Restore(hollows.Config{Content: &content}, save(t, world))
			require.NoError(t, err)
		}
		for i, id := range agents {
			if i == 1 && second%500 < 40 { // it goes quiet, and misses rounds
				continue
			}
			obs, err := world.Observe(id)
			require.NoError(t, err)
			if decision := bots[i].Decide(obs); decision.Wait == 0 {
				result, _ := world.Act(id, decision.Action) // a refusal is part of the game
				note(result.Events)
			}
		}
		note(world.Advance(world.Now().Add(time.Second)))
	}
	for _, event := range []string{"hollows.BossSlain", "hollows.Died", "hollows.Fled"} {
		assert.True(t, seen[event], "the game should include a %s", event)
	}
	hash, err := world.Hash()
	require.NoError(t, err)
	return transcript.String() + "hash " + hash + "\n"
}

func save(t *testing.T, world *hollows.World) *bytes.Buffer {
	var saved bytes.Buffer
	require.NoError(t, world.Save(&saved))
	return &saved
}
