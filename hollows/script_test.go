package hollows_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestAGoEnemyOutlivesSwapsRestartsAndReplays(t *testing.T) {
	content := smallWorld(t)
	content.Combat.Scripts = map[string]combat.Script{"coward": func(*combat.Fight) combat.Move {
		return combat.Move{Stance: combat.Defensive, Action: guard}
	}}
	require.NoError(t, content.Amend(strings.NewReader(`{"combat": {"archetypes": [{"id": "dummy", "script": "coward"}]}}`)))
	loaded, err := hollows.LoadContent(strings.NewReader(jsonText(t, content)))
	require.NoError(t, err)
	_, err = hollows.New(hollows.Config{Content: &loaded})
	require.ErrorContains(t, err, `unknown script "coward"`)

	g := newGameWith(t, hollows.Config{Content: content})
	scripted := func(g *game, id hollows.AgentID) {
		g.do(id, "attack yeti")
		assert.Equal(t, guard, g.play(id, swing).Report().Data.Resolution.EnemyAction)
	}
	var recording bytes.Buffer
	recorder, err := g.Record(&recording)
	require.NoError(t, err)
	scripted(g, ann)
	loaded.Combat.Damage.Min = 2
	_, err = g.SetContent(loaded)
	require.NoError(t, err)
	scripted(g, bob)
	require.NoError(t, recorder.Close())
	g.restore(g.saved())
	scripted(g, cat)

	_, err = hollows.NewReplay(bytes.NewReader(recording.Bytes()), hollows.Config{})
	require.ErrorIs(t, err, hollows.ErrMissingCode)
	require.ErrorContains(t, err, "script coward")
	replay, err := hollows.NewReplay(&recording, g.cfg)
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	fork, err := replay.Fork(hollows.Config{Content: &loaded})
	require.NoError(t, err)
	scripted(&game{World: fork, tb: t}, dan)
}
