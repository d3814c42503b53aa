package agentcmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/internal/names"
)

// BlockID returns the id of the block with a name. Letter case is free, and so are
// spaces and underscores unless they tell two names apart.
func (b *Rulebook) BlockID(name string) (BlockID, bool) { return b.blocks.match(name) }

// ItemID is [Rulebook.BlockID] for items.
func (b *Rulebook) ItemID(name string) (ItemID, bool) { return b.items.match(name) }

// RecipeID is [Rulebook.BlockID] for recipes. The name of an item stands for the
// first recipe that makes it.
func (b *Rulebook) RecipeID(name string) (RecipeID, bool) {
	if id, ok := b.recipes.match(name); ok {
		return id, true
	}
	if item, ok := b.items.match(name); ok {
		for _, r := range b.catalog.Recipes {
			if r.Result.Item == b.items.get(item).Name {
				return r.ID, true
			}
		}
	}
	return 0, false
}

// match is find for a name as a player gives it.
func (t *table[ID, Kind]) match(name string) (ID, bool) {
	if id, ok := t.find(name); ok {
		return id, true
	}
	if ids := t.byFoldedName[names.Fold(name)]; len(ids) == 1 {
		return ids[0], true
	}
	return 0, false
}

// Suggest says why a name is not that of a block, item or recipe, as kind chooses,
// and lists the names that were probably meant.
func (b *Rulebook) Suggest(kind ParamKind, name string) string {
	var known []string
	switch kind {
	case BlockParam:
		for _, block := range b.catalog.Blocks {
			known = append(known, block.Name)
		}
	case ItemParam:
		for _, item := range b.catalog.Items {
			known = append(known, item.Name)
		}
	case RecipeParam:
		for _, recipe := range b.catalog.Recipes {
			known = append(known, recipe.Name)
		}
	}
	text := "the catalog has no such " + noun(kind)
	_, err := names.MatchID(name, known)
	mismatch, _ := errors.AsType[*names.Error](err)
	switch {
	case mismatch == nil || len(mismatch.Choices) == 0:
		return text
	case mismatch.Ambiguous:
		return "it could be " + strings.Join(mismatch.Choices, " or ")
	}
	return fmt.Sprintf("%s (nearest: %s)", text, strings.Join(mismatch.Choices, ", "))
}

// nameOf returns the name of a block, item or recipe, or "" for another kind of parameter.
func (b *Rulebook) nameOf(kind ParamKind, id uint16) string {
	switch kind {
	case BlockParam:
		return b.blockName(BlockID(id))
	case ItemParam:
		return b.items.get(ItemID(id)).Name
	case RecipeParam:
		return b.recipes.get(RecipeID(id)).name
	}
	return ""
}
