package zappytools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
)

// A Reply is the result of each of the tools.
type Reply struct {
	// Refused says why the game did not do what was asked, and what would work.
	Refused string `json:"refused,omitempty"`
	// Unfinished says what is left of a call that ran out of real time.
	Unfinished string `json:"unfinished,omitempty"`
	// Ended says why the player can no longer play.
	Ended   string   `json:"ended,omitempty"`
	Player  string   `json:"player,omitempty"` // its handle
	Team    string   `json:"team,omitempty"`
	Results []Result `json:"results,omitempty"`
	// Heard holds the latest broadcasts, pushes and others' rituals since the last
	// zappy_act or zappy_wait. Unheard counts those that did not fit, and Coded the
	// broadcasts that were left out because they are one long word of base64.
	Heard   []string `json:"heard,omitempty"`
	Unheard int      `json:"earlier_heard_omitted,omitempty"`
	Coded   int      `json:"coded_broadcasts_omitted,omitempty"`

	Tick     zappy.Tick     `json:"tick,omitempty"`
	Level    int            `json:"level,omitempty"`
	Carrying map[string]int `json:"carrying,omitempty"`
	// FedFor is the ticks that the player is sure to live without more food. It is nil if there is no hunger.
	FedFor *zappy.Tick `json:"fed_for_ticks,omitempty"`
	Eggs   int         `json:"team_eggs,omitempty"`
	// See describes the nearest tiles in view that are not empty.
	See []string `json:"see,omitempty"`
	// Next says what the next ritual still needs.
	Next string `json:"next,omitempty"`
}

// A Result is the decoded answer to one command.
type Result struct {
	Command string   `json:"command"`
	Reply   string   `json:"reply"`
	See     []string `json:"see,omitempty"` // for Look
}

// report describes p as it is now.
func (t *Tools) report(p *player) Reply {
	seen, state := t.driver.perceive(p), p.state()
	r := Reply{Player: p.handle, Heard: state.heard, Unheard: state.unheard, Coded: state.coded, Tick: seen.tick}
	switch {
	case state.starved:
		r.Ended = "This player starved. Call zappy_join for a new one."
	case seen.winner != "":
		r.Ended = "The game is over: team " + seen.winner + " won."
		if t.live {
			r.Ended += " Call zappy_join to play in the next one."
		}
	case !seen.alive:
		r.Ended = "This player is no longer in the game. Call zappy_join for a new one."
	default:
		r.Team, r.Level, r.Eggs = seen.Team, seen.Level, seen.FreeSlots
		r.See, r.Next, r.Carrying = t.describeTiles(seen.Tiles), t.next(seen), map[string]int{}
		for resource, n := range seen.Carried {
			if n > 0 {
				r.Carrying[zappy.Resource(resource).String()] = n
			}
		}
		if t.rules.MealInterval > 0 {
			r.FedFor = new(t.fedFor(seen))
		}
	}
	r.Ended = cmp.Or(seen.stopped, r.Ended)
	return r
}

// fedFor leaves out the last food, since a player dies on eating it, and the next meal may be at once.
func (t *Tools) fedFor(seen perception) zappy.Tick {
	return zappy.Tick(max(seen.Carried[zappy.Food]-1, 0)) * t.rules.MealInterval
}

func (t *Tools) next(seen perception) string {
	if seen.Level >= t.rules.TopLevel() {
		return "You are at the top level."
	}
	needs, here := t.rules.Rituals[seen.Level-1], seen.Tiles[0]
	text := fmt.Sprintf("Level %d needs %s on the ground and %s of level %d, on one tile.",
		seen.Level+1, describeStock(needs.Stones), count(needs.Players, "player"), seen.Level)
	lacks := needs.Lacks(here.Players, here.Stock)
	if lacks == (zappy.Requirement{}) && needs.Players > 1 {
		return text + " If those here are of your level, send Incantation."
	} else if lacks == (zappy.Requirement{}) {
		return text + " This tile will do: send Incantation."
	}
	toFind := lacks.Stones.Without(seen.Carried)
	if toSet := lacks.Stones.Without(toFind); toSet != (zappy.Stock{}) {
		text += " Carried, so Set before the Incantation: " + describeStock(toSet) + "."
	}
	if toFind != (zappy.Stock{}) {
		text += " Still to find: " + describeStock(toFind) + "."
	}
	if lacks.Players > 0 {
		text += " This tile lacks " + count(lacks.Players, "player") + "."
	}
	return text
}

// decode puts the answer to c into words.
func (t *Tools) decode(p *player, c zappy.Command, r zappy.Reply) Result {
	result := Result{Command: line(c), Reply: "ok"}
	switch r.Kind {
	case zappy.KO:
		result.Reply = "ko: " + t.whyNot(p, c)
	case zappy.Seen:
		result.See = t.describeTiles(r.Tiles)
	case zappy.Carried:
		result.Reply = describeStock(r.Stock)
	case zappy.Slots:
		result.Reply = count(r.N, "egg")
	case zappy.CurrentLevel:
		result.Reply = fmt.Sprintf("ok: you are now level %d", r.N)
	}
	return result
}

func (t *Tools) whyNot(p *player, c zappy.Command) string {
	switch c.Verb {
	case zappy.Take:
		return "this tile has no " + c.Resource.String()
	case zappy.Set:
		return "you carry no " + c.Resource.String()
	case zappy.Eject:
		return "no other player or egg is on this tile"
	case zappy.Fork:
		return "your team has as many eggs as it may"
	}
	why := "the ritual lacked stones or players, at its start or its end."
	if seen := t.driver.perceive(p); seen.alive {
		why += " " + t.next(seen)
	}
	return why
}

// maxTiles is how many of the nearest tiles are described. A farther one is added only for a resource that they lack.
const maxTiles = 12

func (t *Tools) describeTiles(tiles []zappy.Tile) []string {
	offsets, order := t.dialect.Vision(t.rules.TopLevel()), make([]int, len(tiles))
	for i := range order {
		order[i] = i
	}
	steps := func(i int) int { return abs(offsets[i].Ahead) + abs(offsets[i].Left) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(steps(a), steps(b)) })

	var (
		lines []string
		shown zappy.Stock
	)
	for _, i := range order {
		tile, isNew := tiles[i], false
		if i == 0 {
			tile.Players--
		}
		for resource, n := range tile.Stock {
			isNew = isNew || n > 0 && shown[resource] == 0
		}
		if i == 0 || isNew || tile != (zappy.Tile{}) && len(lines) < maxTiles {
			lines, shown = append(lines, describeOffset(offsets[i])+": "+describeTile(tile)), shown.Plus(tile.Stock)
		}
	}
	return lines
}

func describeTile(tile zappy.Tile) string {
	switch {
	case tile.Players == 0:
		return describeStock(tile.Stock)
	case tile.Stock == zappy.Stock{}:
		return count(tile.Players, "other player")
	}
	return describeStock(tile.Stock) + ", " + count(tile.Players, "other player")
}

func describeOffset(o zappy.Offset) string {
	var parts []string
	add := func(n int, positive, negative string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(positive, " ", n))
		} else if n < 0 {
			parts = append(parts, fmt.Sprint(negative, " ", -n))
		}
	}
	add(o.Ahead, "ahead", "behind")
	add(o.Left, "left", "right")
	return cmp.Or(strings.Join(parts, " "), "here")
}

func describeStock(stock zappy.Stock) string {
	var parts []string
	for resource, n := range stock {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", zappy.Resource(resource)))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func abs(n int) int { return max(n, -n) }
