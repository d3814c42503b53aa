package agentcmd_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// An island is a whole engine: 8 by 8 by 8 cells, in which drops go straight to their miner.
type island struct {
	cells [8][8][8]agentcmd.BlockID
	crew  *agentcmd.Crew
}

func (w *island) Block(at agentcmd.Cell) agentcmd.BlockID { return w.cells[at.X][at.Y][at.Z] }

func (w *island) SetBlock(at agentcmd.Cell, block agentcmd.BlockID) error {
	w.cells[at.X][at.Y][at.Z] = block
	return nil
}

func (w *island) Drop(_ agentcmd.Cell, item agentcmd.ItemID, miner agentcmd.AgentID) {
	_ = w.crew.Give(miner, item, 1) // with no room, the item is lost
}

func newIsland(cfg agentcmd.Config) (*island, error) {
	rules := agentcmd.DefaultRules()
	rules.Min, rules.Max = agentcmd.Cell{}, agentcmd.Cell{X: 7, Y: 7, Z: 7}
	cfg.Rules = &rules

	world := &island{}
	var err error
	world.crew, err = agentcmd.New(world, cfg)
	return world, err
}

func runUntilIdle(crew *agentcmd.Crew) {
	for !crew.Idle() {
		for _, outcome := range crew.Advance(agentcmd.Frame) {
			fmt.Println(strings.TrimSpace(fmt.Sprint(outcome.Type, " ", outcome.Status, " ", outcome.Failure())))
		}
	}
}

// Every command runs on an engine of three methods.
func Example() {
	world, err := newIsland(agentcmd.Config{})
	if err != nil {
		log.Fatal(err)
	}
	crew, book := world.crew, world.crew.Rulebook()
	tree := agentcmd.Cell{X: 7, Y: 7}
	world.cells[7][7][0], _ = book.BlockID("Oak_Log")
	planks, _ := book.ItemID("Oak_Planks")
	saw, _ := book.RecipeID("Oak_Planks")
	pickaxe, _ := book.RecipeID("Wooden_Pickaxe")

	id, _ := crew.Spawn("Crusoe", agentcmd.Cell{}.Floor())
	for _, cmd := range []agentcmd.Command{
		agentcmd.Mine{At: tree},
		agentcmd.Goto{To: tree.Floor(), Reach: true},
		agentcmd.Mine{At: tree},
		agentcmd.Craft{Recipe: saw},
		agentcmd.Craft{Recipe: pickaxe},
		agentcmd.Place{At: tree, Item: planks},
		agentcmd.Move{To: tree.Floor()},
	} {
		if _, err := crew.Act(id, cmd); err != nil {
			log.Fatal(err)
		}
	}
	runUntilIdle(crew)
	// Output:
	// MINE FAILED Block out of range: (7, 7, 0) is 9.91 away, and the reach is 5
	// GOTO COMPLETED
	// MINE COMPLETED
	// CRAFT COMPLETED
	// CRAFT FAILED Missing ingredients: 1 Stick (has 0 of 1)
	// PLACE COMPLETED
	// MOVE FAILED Collision with terrain: Oak_Planks at (7, 7, 0)
}

// Tower stacks blocks on a cell.
type Tower struct {
	Base   agentcmd.Cell   `doc:"the lowest block"`
	Height int             `doc:"how many blocks"`
	Item   agentcmd.ItemID `param:"item_id" doc:"what to build with"`
}

func (c Tower) Validate(*agentcmd.Rulebook) error {
	if c.Height < 1 {
		return errors.New("height must be at least 1")
	}
	return nil
}

func (c Tower) Step(t *agentcmd.Turn) agentcmd.Status {
	status := agentcmd.Place{At: c.Base.Add(0, 0, t.Stage), Item: c.Item}.Step(t)
	if status != agentcmd.Completed {
		return status
	}
	if t.Stage++; t.Stage < c.Height {
		return agentcmd.InProgress
	}
	return agentcmd.Completed
}

func ExampleDefine() {
	cfg := agentcmd.Config{Commands: []agentcmd.CommandType{
		agentcmd.Define[Tower]("TOWER", "Stack blocks on a cell within reach."),
	}}
	world, err := newIsland(cfg)
	if err != nil {
		log.Fatal(err)
	}
	crew, book := world.crew, world.crew.Rulebook()
	id, _ := crew.Spawn("Mason", agentcmd.Cell{}.Floor())
	dirt, _ := book.ItemID("Dirt")
	_ = crew.Give(id, dirt, 3)

	_, err = book.Parse("tower", []byte(`{"x": 2, "y": 0, "z": 0, "item_id": "dirt"}`))
	fmt.Println(err)
	cmd, _ := book.Parse("tower", []byte(`{"x": 2, "y": 0, "z": 0, "height": 3, "item_id": "dirt"}`))
	_, _ = crew.Act(id, cmd)
	runUntilIdle(crew)
	fmt.Println(world.cells[2][0])
	// Output:
	// agentcmd: bad input: TOWER: height is missing; it takes x, y, z, height, item_id
	// TOWER COMPLETED
	// [5 5 5 0 0 0 0 0]
}

func ExampleCatalog_Extend() {
	catalog, err := agentcmd.DefaultCatalog().Extend(strings.NewReader(`{
		"blocks": [
			{"name": "Stone", "hardness": 3},
			{"id": 1000, "name": "Glass", "hardness": 0.3}
		],
		"items": [{"id": 1000, "name": "Glass", "stack": 64, "places": "Glass"}],
		"recipes": [{
			"id": 1000, "name": "Glass",
			"ingredients": [{"item": "Sand", "quantity": 2}, {"item": "Coal", "quantity": 1}],
			"result": {"item": "Glass", "quantity": 2}
		}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	world, err := newIsland(agentcmd.Config{Catalog: &catalog})
	if err != nil {
		log.Fatal(err)
	}
	id, _ := world.crew.Spawn("Glazier", agentcmd.Cell{}.Floor())
	_, _ = world.crew.Act(id, agentcmd.Craft{Recipe: 1000})
	runUntilIdle(world.crew)
	// Output:
	// CRAFT FAILED Missing ingredients: 2 Sand (has 0 of 2), 1 Coal (has 0 of 1)
}
