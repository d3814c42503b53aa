package agentcmd

import (
	"reflect"
	"slices"
	"strings"
)

// A Rulebook is the checked rules, catalog and command types of a [Crew]. It
// never changes, so it is safe for concurrent use.
type Rulebook struct {
	rules   Rules
	bounds  box
	catalog Catalog

	blocks  table[BlockID, blockDef]
	items   table[ItemID, itemDef]
	recipes table[RecipeID, recipeDef]

	commands  []CommandType
	byType    map[reflect.Type]*CommandType
	completed map[string]*outcomeText // by name of type
}

func newRulebook(cfg Config) (*Rulebook, error) {
	b := &Rulebook{rules: DefaultRules(), catalog: DefaultCatalog()}
	if cfg.Rules != nil {
		b.rules = *cfg.Rules
	}
	if cfg.Catalog != nil {
		b.catalog = cfg.Catalog.clone()
	}
	if err := b.rules.validate(); err != nil {
		return nil, err
	}
	b.bounds = box{b.rules.Min, b.rules.Max}
	if err := b.indexCatalog(); err != nil {
		return nil, wrapError(ErrBadConfig, "catalog: %v", err)
	}
	return b, b.indexCommands(append(builtinCommands(), cfg.Commands...))
}

// Rules returns the rules.
func (b *Rulebook) Rules() Rules { return b.rules }

// Catalog returns a copy of the catalog, in which every reference is spelt as
// the entry that it names.
func (b *Rulebook) Catalog() Catalog { return b.catalog.clone() }

// Commands returns the command types: the built-in ones, then the host's.
func (b *Rulebook) Commands() []CommandType {
	types := slices.Clone(b.commands)
	for i := range types {
		types[i].Params = slices.Clone(types[i].Params)
	}
	return types
}

// TypeName returns the name of a command's type, or "" if it is not registered.
func (b *Rulebook) TypeName(cmd Command) string {
	if kind := b.byType[reflect.TypeOf(cmd)]; kind != nil {
		return kind.Name
	}
	return ""
}

// Block returns the block with an id.
func (b *Rulebook) Block(id BlockID) (Block, bool) {
	if kind := b.blocks.get(id); kind != nil {
		return kind.Block, true
	}
	return Block{}, false
}

// Item returns the item with an id.
func (b *Rulebook) Item(id ItemID) (Item, bool) {
	if kind := b.items.get(id); kind != nil {
		return kind.Item, true
	}
	return Item{}, false
}

// Solid reports whether a block stops bodies. One that is not in the catalog
// does, and cannot be mined.
func (b *Rulebook) Solid(id BlockID) bool {
	if id == Air {
		return false
	}
	kind := b.blocks.get(id)
	return kind == nil || !kind.Passable
}

// BlockID returns the id of the block with a name, in any letter case.
func (b *Rulebook) BlockID(name string) (BlockID, bool) { return b.blocks.find(name) }

// ItemID returns the id of the item with a name, in any letter case.
func (b *Rulebook) ItemID(name string) (ItemID, bool) { return b.items.find(name) }

// RecipeID returns the id of the recipe with a name, in any letter case, or else
// of the first that makes the item of that name.
func (b *Rulebook) RecipeID(name string) (RecipeID, bool) {
	if id, ok := b.recipes.find(name); ok {
		return id, true
	}
	for _, r := range b.catalog.Recipes {
		if strings.EqualFold(r.Result.Item, strings.TrimSpace(name)) {
			return r.ID, true
		}
	}
	return 0, false
}

func (b *Rulebook) blockName(id BlockID) string {
	if kind := b.blocks.get(id); kind != nil {
		return kind.Name
	}
	return "Unknown"
}

func (b *Rulebook) breakable(id BlockID) bool {
	kind := b.blocks.get(id)
	return kind != nil && !kind.Unbreakable
}
