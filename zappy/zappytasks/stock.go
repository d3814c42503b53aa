package zappytasks

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

type actInput struct {
	Player   string   `json:"player"`
	Commands []string `json:"commands"`
}

// playStock gathers, alone, the stones for every ritual and the food to last through
// them. Then it recruits on the spot, and holds the rituals one after another.
func (d *definition) playStock(ctx context.Context, p episode.Player) error {
	const spareFood = 3 // for the meal that is nearly due, the commands between rituals, and the last food, which is never eaten
	var (
		wanted  zappy.Stock
		rituals []string
	)
	for _, ritual := range d.rules.Rituals[:d.level-1] {
		wanted = wanted.Plus(ritual.Stones)
		rituals = append(append(rituals, forEach("Set", ritual.Stones)...), "Incantation")
	}
	wanted[zappy.Food] = (d.level-1)*int(d.rules.Costs.Incantation)/int(d.rules.MealInterval) + spareFood

	act := func(commands ...string) (zappytools.Reply, error) {
		return tool.Call[zappytools.Reply](ctx, p, actTool, actInput{firstPlayer, commands})
	}
	view, err := tool.Call[zappytools.Reply](ctx, p, observeTool, struct{}{})
	for err == nil && lacking(wanted, view) != (zappy.Stock{}) {
		view, err = act(forage(wanted, view, p)...)
	}
	if err != nil {
		return err
	}
	for range d.players - 1 {
		if _, err := act("Fork"); err != nil {
			return err
		}
		if _, err := p.Call(ctx, joinTool, nil); err != nil {
			return err
		}
	}
	_, err = act(rituals...)
	return err
}

// lacking returns what the player does not yet carry.
func lacking(wanted zappy.Stock, view zappytools.Reply) zappy.Stock {
	var carried zappy.Stock
	for r := range zappy.NumResources {
		carried[r] = view.Carrying[r.String()]
	}
	return wanted.Without(carried)
}

// forage returns commands that fetch from the nearest useful tile, or else go out of sight of this one.
func forage(wanted zappy.Stock, view zappytools.Reply, p episode.Player) []string {
	wanted[zappy.Food]++ // so that a meal on the way does not leave the player short
	lacks := lacking(wanted, view)
	for _, line := range view.See {
		at, ground := parseTile(line)
		if useful := lacks.Without(lacks.Without(ground)); useful != (zappy.Stock{}) {
			return append(walk(at), forEach("Take", useful)...)
		}
	}
	// A straight walk would come back to where it began, so the player sometimes turns.
	if p.Rand.IntN(4) == 0 {
		return walk(zappy.Offset{Left: 3})
	}
	return walk(zappy.Offset{Ahead: 3})
}

// parseTile reads a line of a view, such as "ahead 1 left 1: 2 food, 1 sibur".
func parseTile(line string) (at zappy.Offset, ground zappy.Stock) {
	place, contents, _ := strings.Cut(line, ": ")
	steps := map[string]int{}
	for pair := range slices.Chunk(strings.Fields(place), 2) {
		steps[pair[0]], _ = strconv.Atoi(pair[len(pair)-1]) // "here" has no number
	}
	for part := range strings.SplitSeq(contents, ", ") {
		count, name, _ := strings.Cut(part, " ")
		if r, ok := zappy.ParseResource(name); ok {
			ground[r], _ = strconv.Atoi(count)
		}
	}
	return zappy.Offset{Ahead: steps["ahead"] - steps["behind"], Left: steps["left"] - steps["right"]}, ground
}

// walk returns the commands that lead to a tile.
func walk(to zappy.Offset) (commands []string) {
	for to != (zappy.Offset{}) {
		switch {
		case to.Ahead > 0:
			commands, to.Ahead = append(commands, "Forward"), to.Ahead-1
		case to.Left > 0:
			commands, to = append(commands, "Left"), zappy.Offset{Ahead: to.Left, Left: -to.Ahead}
		default:
			commands, to = append(commands, "Right"), zappy.Offset{Ahead: -to.Left, Left: to.Ahead}
		}
	}
	return commands
}

// forEach returns a command, such as "Take food", for each unit of a stock.
func forEach(verb string, stock zappy.Stock) (commands []string) {
	for r := range zappy.NumResources {
		commands = append(commands, slices.Repeat([]string{verb + " " + r.String()}, stock[r])...)
	}
	return commands
}
