package hollows_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// contentV1 has every field of version 1 of the content file, which must stay
// readable. Do not edit it: a new version gets a file of its own.
//
//go:embed testdata/content-v1.json
var contentV1 string

func TestContentVersion1StillOpens(t *testing.T) {
	content, err := hollows.LoadContent(strings.NewReader(contentV1))
	require.NoError(t, err)
	written, err := json.Marshal(content)
	require.NoError(t, err)
	want := jsonLeaves(t, []byte(contentV1))
	delete(want, ".version")
	assert.Subset(t, jsonLeaves(t, written), want, "fields may be added, but none may be lost")

	world, err := hollows.New(hollows.Config{Content: &content})
	require.NoError(t, err)
	player, enemy, err := world.Fighters(hollows.Loadout{Level: 2, Gear: []string{"sword"}}, "yeti")
	require.NoError(t, err)
	assert.Equal(t, []int{110, 17, 1}, []int{player.HP, player.ATK, player.DEF})
	assert.Equal(t, combat.Fighter{HP: 1000, ATK: 6, SPD: 1, Luck: 4, Element: combat.Ice, Archetype: "brute"}, enemy)
}

func TestANewerContentFileIsRefused(t *testing.T) {
	_, err := hollows.LoadContent(strings.NewReader(strings.Replace(contentV1, `"version": 1`, `"version": 2, "pets": []`, 1)))
	assert.ErrorIs(t, err, hollows.ErrBadContent)
	assert.ErrorContains(t, err, "version 2")
}

// jsonLeaves returns each number, string and boolean of a document by its path.
func jsonLeaves(t *testing.T, data []byte) map[string]any {
	var root any
	require.NoError(t, json.Unmarshal(data, &root))
	leaves := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				walk(path+"."+key, member)
			}
		case []any:
			for i, element := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), element)
			}
		default:
			leaves[path] = value
		}
	}
	walk("", root)
	return leaves
}
