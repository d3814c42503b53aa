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
	builtins  int // how many of commands are not the host's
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
	builtin := slices.DeleteFunc(replaceableCommands(), func(kind CommandType) bool {
		return slices.ContainsFunc(cfg.Commands, func(own CommandType) bool { return strings.EqualFold(own.Name, kind.Name) })
	})
	builtin = append(builtinCommands(), builtin...)
	b.builtins = len(builtin)
	return b, b.indexCommands(append(builtin, cfg.Commands...))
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

// weakestTool names the tool of the lowest tier to which a block drops, or "" if there is none.
func (b *Rulebook) weakestTool(block Block) (name string) {
	tier := 0
	for _, item := range b.catalog.Items {
		if tool := item.Tool; tool.Kind == block.Tool && tool.Tier >= block.Tier && (name == "" || tool.Tier < tier) {
			name, tier = item.Name, tool.Tier
		}
	}
	return name
}
