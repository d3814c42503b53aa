package agentcmd

const (
	pickaxe = "pickaxe"
	shovel  = "shovel"
	axe     = "axe"
)

// DefaultCatalog returns the standard blocks, items and recipes. Every recipe can
// be reached from an empty inventory. Ids below 1000 are kept for this catalog.
func DefaultCatalog() Catalog {
	return Catalog{Blocks: defaultBlocks(), Items: defaultItems(), Recipes: defaultRecipes()}
}

// TieredCatalog returns [DefaultCatalog] with tiers. Stone and coal drop only to a
// pickaxe, iron to one of stone or better, gold and diamond to iron, and obsidian to diamond.
func TieredCatalog() Catalog {
	c := DefaultCatalog()
	tiers := map[string]int{
		"Stone": 1, "Cobblestone": 1, "Coal_Ore": 1, "Iron_Ore": 2, "Gold_Ore": 3, "Diamond_Ore": 3, "Obsidian": 4,
		"Wooden_Pickaxe": 1, "Golden_Pickaxe": 1, "Stone_Pickaxe": 2, "Iron_Pickaxe": 3, "Diamond_Pickaxe": 4,
	}
	for i, block := range c.Blocks {
		c.Blocks[i].Tier = tiers[block.Name]
	}
	for i, item := range c.Items {
		if item.Tool.Kind == pickaxe {
			c.Items[i].Tool.Tier = tiers[item.Name]
		}
	}
	return c
}

func defaultBlocks() []Block {
	return []Block{
		{ID: Air, Name: "Air", Passable: true},
		{ID: 1, Name: "Water", Passable: true, Hardness: 0.5},
		{ID: 2, Name: "Sand", Hardness: 0.5, Tool: shovel, Drop: "Sand"},
		{ID: 5, Name: "Dirt", Hardness: 0.5, Tool: shovel, Drop: "Dirt"},
		{ID: 6, Name: "Stone", Hardness: 1.5, Tool: pickaxe, Drop: "Stone"},
		{ID: 7, Name: "Coal_Ore", Hardness: 3, Tool: pickaxe, Drop: "Coal_Ore"},
		{ID: 8, Name: "Iron_Ore", Hardness: 3, Tool: pickaxe, Drop: "Iron_Ore"},
		{ID: 9, Name: "Gold_Ore", Hardness: 3, Tool: pickaxe, Drop: "Gold_Ore"},
		{ID: 10, Name: "Diamond_Ore", Hardness: 3, Tool: pickaxe, Drop: "Diamond_Ore"},
		{ID: 11, Name: "Obsidian", Hardness: 50, Tool: pickaxe, Drop: "Obsidian"},
		{ID: 14, Name: "Cobblestone", Hardness: 2, Tool: pickaxe, Drop: "Cobblestone"},
		{ID: 16, Name: "Grass", Hardness: 0.6, Tool: shovel, Drop: "Dirt"},
		{ID: 24, Name: "Oak_Log", Hardness: 2, Tool: axe, Drop: "Oak_Log"},
		{ID: 25, Name: "Oak_Planks", Hardness: 2, Tool: axe, Drop: "Oak_Planks"},
		{ID: 26, Name: "Oak_Leaves", Hardness: 0.2},
	}
}

func defaultItems() []Item {
	material := func(id ItemID, name string) Item { return Item{ID: id, Name: name, Stack: 64} }
	block := func(id ItemID, name string) Item { return Item{ID: id, Name: name, Stack: 64, Places: name} }
	tool := func(id ItemID, name, kind string, speed float64, durability int) Item {
		return Item{ID: id, Name: name, Stack: 1, Tool: Tool{Kind: kind, Speed: speed, Durability: durability}}
	}
	return []Item{
		block(1, "Stone"),
		block(2, "Dirt"),
		block(3, "Sand"),
		block(4, "Diamond_Ore"),
		material(5, "Diamond"),
		block(6, "Oak_Log"),
		block(7, "Coal_Ore"),
		block(8, "Iron_Ore"),
		block(9, "Gold_Ore"),
		block(10, "Oak_Planks"),
		material(11, "Stick"),
		material(12, "Coal"),
		material(13, "Iron_Ingot"),
		material(14, "Gold_Ingot"),
		block(15, "Cobblestone"),
		tool(16, "Wooden_Pickaxe", pickaxe, 2, 60),
		tool(17, "Stone_Pickaxe", pickaxe, 4, 132),
		tool(18, "Iron_Pickaxe", pickaxe, 6, 251),
		tool(19, "Golden_Pickaxe", pickaxe, 12, 33),
		tool(20, "Diamond_Pickaxe", pickaxe, 8, 1562),
		tool(21, "Wooden_Shovel", shovel, 2, 60),
		tool(22, "Stone_Shovel", shovel, 4, 132),
		tool(23, "Iron_Shovel", shovel, 6, 251),
		tool(24, "Wooden_Axe", axe, 2, 60),
		tool(25, "Stone_Axe", axe, 4, 132),
		tool(26, "Iron_Axe", axe, 6, 251),
		block(27, "Obsidian"),
	}
}

func defaultRecipes() []Recipe {
	recipe := func(id RecipeID, result string, quantity int, ingredients ...Amount) Recipe {
		return Recipe{ID: id, Name: result, Ingredients: ingredients, Result: Amount{result, quantity}}
	}
	tool := func(id RecipeID, result, head string, quantity int) Recipe {
		return recipe(id, result, 1, Amount{head, quantity}, Amount{"Stick", 1})
	}
	return []Recipe{
		recipe(0, "Oak_Planks", 4, Amount{"Oak_Log", 1}),
		{ID: 1, Name: "Sticks", Ingredients: []Amount{{"Oak_Planks", 2}}, Result: Amount{"Stick", 4}},
		tool(2, "Wooden_Pickaxe", "Oak_Planks", 2),
		tool(3, "Wooden_Shovel", "Oak_Planks", 1),
		tool(4, "Wooden_Axe", "Oak_Planks", 3),
		tool(5, "Stone_Pickaxe", "Cobblestone", 2),
		tool(6, "Stone_Shovel", "Cobblestone", 1),
		tool(7, "Stone_Axe", "Cobblestone", 3),
		tool(8, "Iron_Pickaxe", "Iron_Ingot", 2),
		tool(9, "Iron_Shovel", "Iron_Ingot", 1),
		tool(10, "Iron_Axe", "Iron_Ingot", 3),
		tool(11, "Golden_Pickaxe", "Gold_Ingot", 2),
		tool(12, "Diamond_Pickaxe", "Diamond", 2),
		recipe(13, "Cobblestone", 1, Amount{"Stone", 1}),
		recipe(14, "Coal", 1, Amount{"Coal_Ore", 1}),
		recipe(15, "Iron_Ingot", 1, Amount{"Iron_Ore", 1}, Amount{"Coal", 1}),
		recipe(16, "Gold_Ingot", 1, Amount{"Gold_Ore", 1}, Amount{"Coal", 1}),
		recipe(17, "Diamond", 1, Amount{"Diamond_Ore", 1}),
	}
}
