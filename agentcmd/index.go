package agentcmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/names"
)

const (
	maxQuantity = 1_000_000_000 // of a stack, an ingredient or a durability
	maxHardness = 1_000_000
)

// These are catalog entries with their references resolved.
type (
	blockDef struct {
		Block
		drop ItemID
	}
	itemDef struct {
		Item
		places BlockID
	}
	recipeDef struct {
		name        string
		ingredients []itemAmount
		result      itemAmount
	}
	itemAmount struct {
		item     *itemDef
		quantity int
	}
)

// A table finds entries by id, and ids by name.
type table[ID ~uint16, Kind any] struct {
	byID         []*Kind
	byName       map[string]ID
	byFoldedName map[string][]ID
}

func (t *table[ID, Kind]) get(id ID) *Kind {
	if int(id) < len(t.byID) {
		return t.byID[id]
	}
	return nil
}

func (t *table[ID, Kind]) find(name string) (ID, bool) {
	id, ok := t.byName[strings.ToLower(strings.TrimSpace(name))]
	return id, ok
}

func (t *table[ID, Kind]) add(id ID, name string, kind *Kind) error {
	if err := checkIdentifier(name); err != nil {
		return err
	}
	if _, taken := t.find(name); taken {
		return errors.New("the name is used twice")
	}
	if t.get(id) != nil {
		return fmt.Errorf("id %d is used twice", id)
	}
	if t.byName == nil {
		t.byName, t.byFoldedName = map[string]ID{}, map[string][]ID{}
	}
	t.byID = append(t.byID, make([]*Kind, max(0, int(id)+1-len(t.byID)))...)
	t.byID[id], t.byName[strings.ToLower(name)] = kind, id
	folded := names.Fold(name)
	t.byFoldedName[folded] = append(t.byFoldedName[folded], id)
	return nil
}

// checkIdentifier admits only names that need no quoting in JSON or on a console.
func checkIdentifier(name string) error {
	letter := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	other := func(r rune) bool { return !letter(r) && r != '_' && (r < '0' || r > '9') }
	if name == "" || len(name) > 64 || !letter(rune(name[0])) || strings.ContainsFunc(name, other) {
		return errors.New("a name must be a letter, A to Z, and then up to 63 such letters, digits or underscores")
	}
	return nil
}

func (b *Rulebook) indexCatalog() error {
	c := &b.catalog
	place := func(list string, i int, name string, err error) error {
		return fmt.Errorf("%s[%d] %.70q: %w", list, i, name, err)
	}
	for i, block := range c.Blocks {
		if err := b.blocks.add(block.ID, block.Name, &blockDef{Block: block}); err != nil {
			return place("blocks", i, block.Name, err)
		}
	}
	if air := b.blocks.get(Air); air == nil || !air.Passable {
		return errors.New("blocks: id 0 must be air, and passable")
	}
	for i := range c.Items {
		if err := b.indexItem(&c.Items[i]); err != nil {
			return place("items", i, c.Items[i].Name, err)
		}
	}
	for i := range c.Blocks {
		if err := b.linkBlock(&c.Blocks[i]); err != nil {
			return place("blocks", i, c.Blocks[i].Name, err)
		}
	}
	for i := range c.Recipes {
		if err := b.indexRecipe(&c.Recipes[i]); err != nil {
			return place("recipes", i, c.Recipes[i].Name, err)
		}
	}
	return nil
}

func (b *Rulebook) indexItem(item *Item) error {
	switch tool := item.Tool; {
	case item.ID == 0:
		return errors.New("id 0 means no item")
	case item.Stack < 1 || item.Stack > maxQuantity:
		return fmt.Errorf("stack is %d: it must be from 1 to %d", item.Stack, maxQuantity)
	case tool == Tool{}:
	case tool.Kind == "":
		return errors.New("tool.kind is missing")
	case item.Stack != 1:
		return fmt.Errorf("stack is %d: for a tool it must be 1", item.Stack)
	case !(tool.Speed >= 1 && tool.Speed <= 1000):
		return fmt.Errorf("tool.speed is %v: it must be from 1 to 1000", tool.Speed)
	case tool.Tier < 0:
		return fmt.Errorf("tool.tier is %d: it must not be negative", tool.Tier)
	case tool.Durability < 1 || tool.Durability > maxQuantity:
		return fmt.Errorf("tool.durability is %d: it must be from 1 to %d", tool.Durability, maxQuantity)
	}
	item.Tool.Kind = strings.ToLower(item.Tool.Kind)
	var places BlockID
	if item.Places != "" {
		if places, _ = b.blocks.find(item.Places); places == Air {
			return fmt.Errorf("places %.70q, which is air or not a block", item.Places)
		}
		item.Places = b.blockName(places)
	}
	return b.items.add(item.ID, item.Name, &itemDef{*item, places})
}

func (b *Rulebook) linkBlock(block *Block) error {
	if !(block.Hardness >= 0 && block.Hardness <= maxHardness) {
		return fmt.Errorf("hardness is %v: it must be from 0 to %d", block.Hardness, maxHardness)
	}
	block.Tool = strings.ToLower(block.Tool)
	if block.Tool != "" && !slices.ContainsFunc(b.catalog.Items, func(i Item) bool { return i.Tool.Kind == block.Tool }) {
		return fmt.Errorf("tool is %.70q, and no item is a tool of that kind", block.Tool)
	}
	if block.Tier < 0 || block.Tier > 0 && (block.Tool == "" || b.weakestTool(*block) == "") {
		return fmt.Errorf("tier is %d: it must be from 0 to the highest tier of a tool of the block's kind", block.Tier)
	}
	kind := b.blocks.get(block.ID)
	if block.Drop != "" {
		var ok bool
		if kind.drop, ok = b.items.find(block.Drop); !ok {
			return fmt.Errorf("drop %.70q is not an item", block.Drop)
		}
		block.Drop = b.items.get(kind.drop).Name
	}
	kind.Block = *block
	return nil
}

func (b *Rulebook) indexRecipe(recipe *Recipe) error {
	if len(recipe.Ingredients) == 0 {
		return errors.New("it has no ingredients")
	}
	result, err := b.resolve(&recipe.Result)
	if err != nil {
		return fmt.Errorf("result: %w", err)
	}
	kind := &recipeDef{name: recipe.Name, result: result}
	for i := range recipe.Ingredients {
		part, err := b.resolve(&recipe.Ingredients[i])
		if err != nil {
			return fmt.Errorf("ingredients[%d]: %w", i, err)
		}
		if slices.ContainsFunc(kind.ingredients, func(p itemAmount) bool { return p.item == part.item }) {
			return fmt.Errorf("ingredients[%d]: %s is listed twice", i, part.item.Name)
		}
		kind.ingredients = append(kind.ingredients, part)
	}
	return b.recipes.add(recipe.ID, recipe.Name, kind)
}

func (b *Rulebook) resolve(amount *Amount) (itemAmount, error) {
	id, ok := b.items.find(amount.Item)
	if !ok {
		return itemAmount{}, fmt.Errorf("%.70q is not an item", amount.Item)
	}
	if amount.Quantity < 1 || amount.Quantity > maxQuantity {
		return itemAmount{}, fmt.Errorf("quantity is %d: it must be from 1 to %d", amount.Quantity, maxQuantity)
	}
	item := b.items.get(id)
	amount.Item = item.Name
	return itemAmount{item, amount.Quantity}, nil
}
