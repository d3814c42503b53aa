package minerview

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// A describer puts commands and outcomes into words, with names in place of ids.
type describer struct {
	book    *agentcmd.Rulebook
	terrain *terrain
}

// pastTense has what an outcome says when it has no effect to tell of.
var pastTense = map[string]string{"MOVE": "Flew", "GOTO": "Arrived", "MINE": "Mined a block", "WAIT": "Waited"}

// attempts has what a failed command was meant to do.
var attempts = map[string]string{"MOVE": "fly there", "GOTO": "get there"}

var effectFormats = map[agentcmd.EffectKind]string{
	agentcmd.Made: "Crafted %s", agentcmd.Placed: "Placed %s", agentcmd.Gathered: "Gathered %s", agentcmd.Gave: "Gave %s",
	agentcmd.LeftOnGround: "Left %s on the ground", agentcmd.Destroyed: "Lost %s to a weak tool",
}

func (d describer) command(cmd agentcmd.Command) string {
	switch c := cmd.(type) {
	case agentcmd.Move:
		return "Flying to " + coordinates(c.To.Cell())
	case agentcmd.Goto:
		if c.Dig {
			return "Digging to " + coordinates(c.To.Cell())
		}
		return "Going to " + coordinates(c.To.Cell())
	case agentcmd.Mine:
		if id := d.terrain.block(c.At); id != agentcmd.Air {
			return fmt.Sprintf("Mining %s at %s", d.block(id), coordinates(c.At))
		}
		return "Mining at " + coordinates(c.At)
	case agentcmd.Place:
		return fmt.Sprintf("Placing %s at %s", d.item(c.Item), coordinates(c.At))
	case agentcmd.Craft:
		result := d.recipe(c.Recipe).Result
		return "Crafting " + quantity(result.Quantity*max(c.Count, 1), words(result.Item))
	case agentcmd.Wait:
		return fmt.Sprintf("Waiting for %.4g s", c.Duration.Seconds())
	case agentcmd.Gather:
		return "Gathering " + quantity(c.Count, d.block(c.Block))
	case agentcmd.Fill:
		return fmt.Sprintf("Building with %s from %s to %s", d.item(c.Item), coordinates(c.From), coordinates(c.To))
	case agentcmd.Give:
		return fmt.Sprintf("Giving %s to agent #%d", quantity(c.Count, d.item(c.Item)), c.To)
	case agentcmd.Drop:
		return "Dropping " + quantity(c.Count, d.item(c.Item))
	default:
		return d.hostCommand(cmd)
	}
}

// hostCommand gives the type and the parameters of a command that the host defined.
func (d describer) hostCommand(cmd agentcmd.Command) string {
	name, encoded, err := d.book.Format(cmd)
	var values map[string]json.RawMessage
	if err != nil || json.Unmarshal(encoded, &values) != nil {
		return d.book.TypeName(cmd)
	}
	types := d.book.Commands()
	var params []string
	for _, param := range types[slices.IndexFunc(types, func(t agentcmd.CommandType) bool { return t.Name == name })].Params {
		if value, given := values[param.Name]; given {
			params = append(params, words(strings.TrimSuffix(param.Name, "_id"))+" "+formatParam(param.Kind, value))
		}
	}
	if len(params) == 0 {
		return name
	}
	return name + ": " + strings.Join(params, ", ")
}

// formatParam relies on [agentcmd.Rulebook.Format], which writes blocks, items and recipes by name.
func formatParam(kind agentcmd.ParamKind, value json.RawMessage) string {
	if kind == agentcmd.BlockParam || kind == agentcmd.ItemParam || kind == agentcmd.RecipeParam {
		return words(strings.Trim(string(value), `"`))
	}
	return fmt.Sprintf("%.60s", value)
}

func (d describer) outcome(o agentcmd.Outcome) string {
	if o.Status == agentcmd.Failed {
		return "Could not " + cmp.Or(attempts[o.Type], words(strings.ToLower(o.Type)))
	}
	var effects []string
	for _, e := range o.Effects {
		effects = append(effects, fmt.Sprintf(cmp.Or(effectFormats[e.Kind], "%s"), quantity(e.Quantity, d.item(e.Item))))
	}
	switch {
	case len(effects) > 0:
		return strings.Join(effects, ". ")
	case o.Type == "MINE" && o.Dropped != 0:
		return "Mined " + d.item(o.Dropped)
	default:
		return cmp.Or(pastTense[o.Type], "Finished "+o.Type)
	}
}

func (d describer) item(id agentcmd.ItemID) string {
	item, _ := d.book.Item(id)
	return words(item.Name)
}

func (d describer) block(id agentcmd.BlockID) string {
	block, _ := d.book.Block(id)
	return words(block.Name)
}

func (d describer) recipe(id agentcmd.RecipeID) agentcmd.Recipe {
	for _, recipe := range d.book.Catalog().Recipes {
		if recipe.ID == id {
			return recipe
		}
	}
	return agentcmd.Recipe{}
}

func words(name string) string { return strings.ReplaceAll(name, "_", " ") }

func coordinates(c agentcmd.Cell) string { return fmt.Sprintf("%d, %d, %d", c.X, c.Y, c.Z) }

func quantity(n int, name string) string {
	if n <= 1 {
		return name
	}
	return fmt.Sprint(n, " ", name)
}
