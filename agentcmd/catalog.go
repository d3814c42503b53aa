package agentcmd

import (
	"fmt"
	"io"
	"slices"

	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

// A BlockID identifies a kind of block in a [Catalog].
type BlockID uint16

// Air is the block in an empty cell, in every catalog.
const Air BlockID = 0

// An ItemID identifies a kind of item in a [Catalog]. Zero is no item.
type ItemID uint16

// A RecipeID identifies a recipe in a [Catalog]. Zero is a recipe like any other.
type RecipeID uint16

// A Catalog lists what a world is made of. Its entries refer to each other by
// name, in any letter case. A name is an ASCII letter and then up to 63 letters, digits
// or underscores. Saves hold ids, so never give a used id a new meaning.
type Catalog struct {
	Blocks  []Block  `json:"blocks"`
	Items   []Item   `json:"items"`
	Recipes []Recipe `json:"recipes"`
}

// A Block is a kind of block.
type Block struct {
	ID   BlockID `json:"id"`
	Name string  `json:"name"`
	// Passable blocks, such as air and water, stop neither bodies nor drops.
	Passable    bool `json:"passable,omitempty"`
	Unbreakable bool `json:"unbreakable,omitempty"`
	// Hardness is the seconds that mining takes by hand.
	Hardness float64 `json:"hardness"`
	// Tool is the kind of tool that mines it faster, if any does.
	Tool string `json:"tool,omitempty"`
	// Tier, if above zero, is the least tier that such a tool must have for the
	// block to drop anything.
	Tier int `json:"tier,omitempty"`
	// Drop names the item that mining gives one of, if any.
	Drop string `json:"drop,omitempty"`
}

// An Item is a kind of item.
type Item struct {
	ID   ItemID `json:"id"`
	Name string `json:"name"`
	// Stack is how many fit in a slot. For a tool it must be 1.
	Stack int `json:"stack"`
	// Places names the block that PLACE makes of it, if any.
	Places string `json:"places,omitempty"`
	// Tool is zero unless the item is a tool.
	Tool Tool `json:"tool,omitzero"`
}

// A Tool speeds up the mining of blocks that name its kind.
type Tool struct {
	Kind string `json:"kind"`
	// Speed divides a block's hardness. The hand's is 1.
	Speed float64 `json:"speed"`
	// Durability is how many blocks it mines before it is gone.
	Durability int `json:"durability"`
	// Tier is compared with [Block.Tier].
	Tier int `json:"tier,omitempty"`
}

// A Recipe turns items into others.
type Recipe struct {
	ID          RecipeID `json:"id"`
	Name        string   `json:"name"`
	Ingredients []Amount `json:"ingredients"`
	Result      Amount   `json:"result"`
}

// An Amount is a quantity of a named item.
type Amount struct {
	Item     string `json:"item"`
	Quantity int    `json:"quantity"`
}

// Extend returns a copy of c with a JSON file merged into it. An entry whose name
// is known changes only the fields that it gives; any other is added. The result
// is checked when it is given to [New]. The file may say "version": 1 or 2, and a
// newer one is refused.
func (c Catalog) Extend(file io.Reader) (Catalog, error) {
	extended := c.clone()
	format := jsonfile.Format{Version: 2, Keys: map[string]string{"blocks": "name", "items": "name", "recipes": "name"}}
	if err := format.Decode(file, &extended); err != nil {
		return Catalog{}, fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	// A known name keeps its spelling, which clients may compare exactly.
	for i := range min(len(c.Blocks), len(extended.Blocks)) {
		extended.Blocks[i].Name = c.Blocks[i].Name
	}
	for i := range min(len(c.Items), len(extended.Items)) {
		extended.Items[i].Name = c.Items[i].Name
	}
	for i := range min(len(c.Recipes), len(extended.Recipes)) {
		extended.Recipes[i].Name = c.Recipes[i].Name
	}
	return extended, nil
}

func (c Catalog) clone() Catalog {
	c = Catalog{slices.Clone(c.Blocks), slices.Clone(c.Items), slices.Clone(c.Recipes)}
	for i := range c.Recipes {
		c.Recipes[i].Ingredients = slices.Clone(c.Recipes[i].Ingredients)
	}
	return c
}
