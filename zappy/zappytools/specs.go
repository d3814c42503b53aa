package zappytools

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
)

const (
	maxWait = 2000

	playerProperty = `"player":{"type":"string","description":"The player's handle, as replies give it"}`
)

func (t *Tools) define() error {
	spec := func(name string, effect tool.Effect, description, properties, required string) tool.Spec {
		schema := `{"type":"object","additionalProperties":false,"properties":{` + properties + `}`
		if required != "" {
			schema += `,"required":["` + required + `"]`
		}
		return tool.Spec{Name: name, Description: description, InputSchema: []byte(schema + "}"), Effect: effect, Exclusive: true}
	}
	join, err1 := tool.NewWithSchema(spec("zappy_join", tool.Additive, t.aboutJoin(),
		`"team":{"type":"string","description":"Not needed if only one team is open"}`, ""), handler(t, (*Tools).join))
	act, err2 := tool.NewWithSchema(spec("zappy_act", tool.Destructive, t.aboutAct(),
		playerProperty+`,"commands":{"type":"array","items":{"type":"string"},"description":"Such as [\"Forward\",\"Take food\"]"}`, "commands"), handler(t, (*Tools).act))
	wait, err3 := tool.NewWithSchema(spec("zappy_wait", tool.Additive,
		"Stand still in Zappy while game time passes, as when waiting for another player or for resources to respawn. The player eats meanwhile.",
		playerProperty+fmt.Sprintf(`,"ticks":{"type":"integer","minimum":1,"maximum":%d},`, maxWait)+
			`"until_heard":{"type":"boolean","description":"Return early on a broadcast, a push or the end of a ritual"}`, "ticks"), handler(t, (*Tools).wait))
	observe, err4 := tool.NewWithSchema(spec("zappy_observe", tool.ReadOnly,
		"Show what a Zappy player sees, carries and has heard, and what its next level needs. It costs no ticks. "+
			"The other Zappy tools return the same view, so this is for catching up.", playerProperty, ""), handler(t, (*Tools).observe))
	err := errors.Join(err1, err2, err3, err4)
	if err == nil {
		t.set, err = tool.NewSet(join, act, wait, observe)
	}
	t.compiled = t.set
	return err
}

// maxTeamsListed keeps the list of tools short in a game of many teams.
const maxTeamsListed = 8

func (t *Tools) aboutJoin() string {
	var b strings.Builder
	b.WriteString("Start playing Zappy: hatch one of a team's eggs as a new level-1 player, and get its handle, to pass to the other Zappy tools as `player`. " +
		"Call it again to recruit a teammate, which rituals for several players need; Fork lays more eggs. " +
		"The map is a grid that wraps round. Gather stones, and use them in rituals to rise in level. ")
	if t.config.MaxPlayers > 0 {
		fmt.Fprintf(&b, "At most %s can play at once. ", count(t.config.MaxPlayers, "player"))
	}
	if t.rules.Winners > 0 {
		fmt.Fprintf(&b, "A team wins with %s at level %d. ", count(t.rules.Winners, "player"), t.rules.TopLevel())
	}
	if t.rules.MealInterval > 0 {
		fmt.Fprintf(&b, "A player eats 1 carried food every %d ticks, and dies when it has none left. ", t.rules.MealInterval)
	}
	switch {
	case !t.live:
		b.WriteString("Time passes only during zappy_act and zappy_wait, for all players alike. ")
	case t.config.ForageFor > 0 && t.rules.MealInterval > 0:
		fmt.Fprintf(&b, "The game runs in real time, so a call lasts as long as its commands, and others take things too. For %v after each call, a hungry idle player "+
			"fetches food by itself, so you have time to think. Your next call waits until it is back on its tile, facing as before. ", t.config.ForageFor)
	default:
		b.WriteString("The game runs in real time, also between calls. ")
	}
	teams := t.config.Teams
	b.WriteString("Open teams: " + strings.Join(teams[:min(len(teams), maxTeamsListed)], ", "))
	if len(teams) > maxTeamsListed {
		b.WriteString(" and more")
	}
	return b.String() + "."
}

func (t *Tools) aboutAct() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Run up to %d Zappy commands in order, going on after one that fails. Returns each reply, what was heard meanwhile, and the view at the end.\n"+
		"Commands, with their cost in ticks:\n", maxCommands)
	for _, c := range []struct {
		verb       zappy.Verb
		rest, does string
	}{
		{zappy.Forward, "", "step one tile"},
		{zappy.Left, "", "turn a quarter on the spot"},
		{zappy.Right, "", "the same, the other way"},
		{zappy.Take, " ITEM", "pick up one from your tile"},
		{zappy.Set, " ITEM", "put one down"},
		{zappy.Incantation, "", "the ritual. Its stones must lie on your tile, not be carried, and are used up. All players of your level there take part and rise"},
		{zappy.Broadcast, " TEXT", "all players hear it, and the direction it came from. Use it, in plain words, to guide a teammate to you"},
		{zappy.Fork, "", "lay an egg for your team"},
		{zappy.Eject, "", "push the others off your tile, and destroy the eggs on it"},
		{zappy.Look, "", "the view at that point of the list"},
		{zappy.Inventory, "", "what you carry"},
		{zappy.ConnectNbr, "", "count your team's eggs"},
	} {
		fmt.Fprintf(&b, "%v%s (%d): %s\n", c.verb, c.rest, t.rules.Costs.Of(c.verb), c.does)
	}
	b.WriteString("Items: food, linemate, deraumere, sibur, mendiane, phiras, thystame.\n" +
		"`see` lists the nearest tiles in view that hold something, counted from where you stand and face. " +
		`To reach "ahead 2 left 1", send Forward, Forward, Left, Forward. `)
	if t.dialect == zappy.Classic {
		return b.String() + "You see only ahead, farther at each level."
	}
	return b.String() + `For "behind 1", send Left, Left, Forward. You see all round, farther at each level.`
}
