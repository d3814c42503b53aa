package agentcmd_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

func TestItemIDsThatClientsHardCode(t *testing.T) {
	book := newTestWorld(t).Rulebook()
	for name, want := range map[string]agentcmd.ItemID{"Stone": 1, "dirt": 2, "OAK_PLANKS": 10, "Cobblestone": 15} {
		id, _ := book.ItemID(name)
		assert.Equal(t, want, id, name)
	}
}

func extend(file string) (*agentcmd.Rulebook, error) {
	catalog, err := agentcmd.DefaultCatalog().Extend(strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	crew, err := agentcmd.New(&testWorld{}, agentcmd.Config{Catalog: &catalog})
	if err != nil {
		return nil, err
	}
	return crew.Rulebook(), nil
}

func TestExtendChangesOnlyWhatItNames(t *testing.T) {
	book, err := extend("\uFEFF{\r\n\"version\": 1, \"Blocks\": [{\"name\": \"stone\", \"drop\": \"cobblestone\", \"tool\": \"Axe\"}]\r\n}\r\n")
	require.NoError(t, err)
	block, _ := book.Block(stone)
	assert.Equal(t, agentcmd.Block{ID: stone, Name: "Stone", Hardness: 1.5, Tool: "axe", Drop: "Cobblestone"}, block)
	assert.Equal(t, agentcmd.DefaultCatalog().Recipes, book.Catalog().Recipes)
}

func TestCatalogFileOfVersion2(t *testing.T) {
	file, err := os.ReadFile("testdata/catalog-v2.json")
	require.NoError(t, err)
	book, err := extend(string(file))
	require.NoError(t, err)
	changed, _ := book.Block(stone)
	assert.Equal(t, 2, changed.Tier)
}

// The fixtures must not be edited: every later release has to read them.
func TestCatalogFileOfVersion1(t *testing.T) {
	file, err := os.ReadFile("testdata/catalog-v1.json")
	require.NoError(t, err)
	book, err := extend(string(file))
	require.NoError(t, err)

	got, standard := book.Catalog(), agentcmd.DefaultCatalog()
	changed, _ := book.Block(stone)
	assert.Equal(t, agentcmd.Block{ID: stone, Name: "Stone", Hardness: 3, Tool: "pickaxe", Drop: "Stone"}, changed)
	assert.Equal(t, []agentcmd.Block{
		{ID: 1000, Name: "Glass", Hardness: 0.3, Tool: "cutter", Drop: "Glass"},
		{ID: 1001, Name: "Mist", Passable: true, Unbreakable: true},
	}, got.Blocks[len(standard.Blocks):])
	assert.Equal(t, []agentcmd.Item{
		{ID: 1000, Name: "Glass", Stack: 16, Places: "Glass"},
		{ID: 1001, Name: "Glass_Cutter", Stack: 1, Tool: agentcmd.Tool{Kind: "cutter", Speed: 2.5, Durability: 40}},
	}, got.Items[len(standard.Items):])
	assert.Equal(t, []agentcmd.Recipe{{
		ID: 1000, Name: "Glass",
		Ingredients: []agentcmd.Amount{{Item: "Sand", Quantity: 2}, {Item: "Coal", Quantity: 1}},
		Result:      agentcmd.Amount{Item: "Glass", Quantity: 2},
	}}, got.Recipes[len(standard.Recipes):])
}

var faultyCatalogs = map[string]string{
	`{"biomes": [], "version": 3}`:                                       "cannot read version 3",
	`{"blocks": [{"name": "Stone", "hardnes": 1}]}`:                      "hardnes",
	`{"blocks": [{"name": "Glass", "id": 65536}]}`:                       "id",
	`{"blocks": [{"name": "Glass", "id": 6}]}`:                           `blocks[15] "Glass": id 6 is used twice`,
	`{"blocks": [{"name": "Red \"Glass", "id": 99}]}`:                    "a name must be a letter",
	`{"blocks": [{"name": "Air", "passable": false}]}`:                   "id 0 must be air",
	`{"blocks": [{"name": "Stone", "hardness": -1}]}`:                    `"Stone": hardness is -1`,
	`{"blocks": [{"name": "Stone", "drop": "Rubble"}]}`:                  `drop "Rubble" is not an item`,
	`{"blocks": [{"name": "Stone", "tool": "pick"}]}`:                    `tool is "pick"`,
	`{"items": [{"name": "Glass", "stack": 1}]}`:                         "id 0 means no item",
	`{"items": [{"name": "Glass", "id": 99}]}`:                           "stack is 0",
	`{"items": [{"name": "Stick", "places": "Air"}]}`:                    `places "Air"`,
	`{"items": [{"name": "Stick", "tool": {"speed": 2}}]}`:               "tool.kind is missing",
	`{"items": [{"name": "Iron_Axe", "stack": 2}]}`:                      "for a tool it must be 1",
	`{"items": [{"name": "Iron_Axe", "tool": {"speed": 0}}]}`:            "tool.speed is 0",
	`{"items": [{"name": "Iron_Axe", "tool": {"durability": 0}}]}`:       "tool.durability is 0",
	`{"recipes": [{"name": "Coal", "ingredients": []}]}`:                 "it has no ingredients",
	`{"recipes": [{"name": "Coal", "result": {"quantity": 0}}]}`:         "result: quantity is 0",
	`{"recipes": [{"name": "Coal", "ingredients": [{"item": "Peat"}]}]}`: `ingredients[0]: "Peat" is not an item`,
	`{"recipes": [{"name": "Coal", "ingredients": [` + twoLogs + `]}]}`:  "Oak_Log is listed twice",
}

const twoLogs = `{"item": "Oak_Log", "quantity": 1}, {"item": "oak_log", "quantity": 1}`

func TestCatalogFaultsNameTheirPlace(t *testing.T) {
	for file, want := range faultyCatalogs {
		_, err := extend(file)
		assert.ErrorIs(t, err, agentcmd.ErrBadConfig, file)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzExtend(f *testing.F) {
	for file := range faultyCatalogs {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := extend(file); err != nil {
			require.ErrorIs(t, err, agentcmd.ErrBadConfig)
		}
	})
}

func TestRuleFaults(t *testing.T) {
	for want, change := range map[string]func(*agentcmd.Config){
		"Rules.Width is 0":    func(cfg *agentcmd.Config) { *cfg.Rules = agentcmd.Rules{} },
		"Rules.Reach is NaN":  func(cfg *agentcmd.Config) { cfg.Rules.Reach = math.NaN() },
		"Rules.Max.Z is -1":   func(cfg *agentcmd.Config) { cfg.Rules.Max.Z = -1 },
		"Rules.MaxSpeed is 8": func(cfg *agentcmd.Config) { cfg.Rules.Speed = 9 },
		"name is used twice":  func(cfg *agentcmd.Config) { cfg.Catalog.Items[1].Name = "STONE" },
	} {
		_, err := agentcmd.New(&testWorld{}, config(change))
		assert.ErrorIs(t, err, agentcmd.ErrBadConfig)
		assert.ErrorContains(t, err, want)
	}
	_, err := agentcmd.New(nil, agentcmd.Config{})
	assert.ErrorIs(t, err, agentcmd.ErrBadConfig)
}

func TestTheRulebookSharesNothing(t *testing.T) {
	cfg := config()
	crew, err := agentcmd.New(&testWorld{}, cfg)
	require.NoError(t, err)
	book := crew.Rulebook()
	cfg.Catalog.Recipes[0].Ingredients[0].Quantity = 9
	book.Catalog().Recipes[1].Ingredients[0].Quantity = 9
	book.Commands()[0].Params[0].Name = "changed"
	assert.Equal(t, agentcmd.DefaultCatalog(), book.Catalog())
	assert.Equal(t, "x", book.Commands()[0].Params[0].Name)
}
