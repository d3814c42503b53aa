package zappytcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// tilesPerView keeps the game's wait short, and lets events out between the
// parts of a large map. Any map of the classic sizes fits in one part.
const tilesPerView = 2048

// introduce sends the burst that opens a GUI's stream.
func (sp *spectator) introduce(ctx context.Context) error {
	var found inhabitants
	err := sp.streamMap(ctx, func(w *zappy.World) {
		sp.say(wire.Update{Tag: wire.MapSize, Map: w.Map()})
		sp.sayFrequency()
	}, func(w *zappy.World) {
		found = inhabitants{teams: w.Teams(), players: w.Players(), eggs: w.Eggs(), rituals: w.Rituals()}
		found.winner, _ = w.Winner()
	})
	if err != nil {
		return err
	}
	sp.sayInhabitants(found)
	sp.introduced = true
	return sp.sendAnswer(ctx)
}

// inhabitants can be many, so they are copied in a view and printed after it.
type inhabitants struct {
	teams   []zappy.Team
	players []zappy.Player
	eggs    []zappy.Egg
	rituals []zappy.Ritual
	winner  string
}

// streamMap sends every tile. It calls before in the view of the first part,
// and after in that of the last.
func (sp *spectator) streamMap(ctx context.Context, before, after func(*zappy.World)) error {
	for next, done := 0, false; !done; {
		err := sp.consult(ctx, func(w *zappy.World) {
			if next == 0 {
				before(w)
			}
			size := w.Map()
			for end := min(next+tilesPerView, size.Width*size.Height); next < end; next++ {
				sp.sayTile(w, zappy.Point{X: next % size.Width, Y: next / size.Width})
			}
			if done = next == size.Width*size.Height; done {
				after(w)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (sp *spectator) respond(ctx context.Context, r request) error {
	nothing := func(*zappy.World) {}
	switch {
	case errors.Is(r.err, wire.ErrUnknownTag):
		return sp.reply(ctx, wire.Update{Tag: wire.BadRequest})
	case r.err != nil:
		return sp.reply(ctx, wire.Update{Tag: wire.BadParameter})
	case r.Tag == wire.MapContent:
		return sp.streamMap(ctx, nothing, nothing)
	case r.Tag != wire.SetFrequency:
		return sp.consult(ctx, func(w *zappy.World) { sp.sayAnswer(w, r.Request) })
	case !sp.config.GUIControl || sp.arena.SetFrequency(r.Frequency) != nil:
		return sp.reply(ctx, wire.Update{Tag: wire.BadParameter})
	default:
		return sp.reply(ctx, wire.Update{Tag: wire.SetFrequency, Frequency: r.Frequency})
	}
}

func (sp *spectator) reply(ctx context.Context, u wire.Update) error {
	return sp.consult(ctx, func(*zappy.World) { sp.say(u) })
}

func (sp *spectator) sayAnswer(w *zappy.World, r wire.Request) {
	switch r.Tag {
	case wire.MapSize:
		sp.say(wire.Update{Tag: wire.MapSize, Map: w.Map()})
	case wire.Frequency:
		sp.sayFrequency()
	case wire.TeamName:
		sp.sayTeams(w.Teams())
	case wire.TileContent:
		if w.Map().Contains(r.At) {
			sp.sayTile(w, r.At)
		}
	case wire.Position, wire.Level, wire.Inventory:
		if p, err := w.Observe(r.Player); err == nil {
			sp.sayPlayer(p, r.Tag)
		}
	}
	if len(sp.answer) == 0 {
		sp.say(wire.Update{Tag: wire.BadParameter})
	}
}

func (sp *spectator) sayInhabitants(found inhabitants) {
	sp.sayTeams(found.teams)
	for _, p := range found.players {
		sp.sayPlayer(p, wire.NewPlayer, wire.Inventory, wire.Level)
	}
	for _, egg := range found.eggs {
		sp.say(wire.Update{Tag: wire.NewEgg, Egg: egg.ID, Player: cmp.Or(egg.Parent, -1), At: egg.At})
	}
	for _, r := range found.rituals {
		sp.say(wire.Update{Tag: wire.RitualStart, At: r.At, Level: r.Level, Players: r.Players})
	}
	if found.winner != "" {
		sp.say(wire.Update{Tag: wire.GameOver, Team: found.winner})
	}
}

func (sp *spectator) sayFrequency() {
	sp.say(wire.Update{Tag: wire.Frequency, Frequency: sp.arena.Frequency()})
}

func (sp *spectator) sayTeams(teams []zappy.Team) {
	for _, team := range teams {
		sp.say(wire.Update{Tag: wire.TeamName, Team: team.Name})
	}
}

func (sp *spectator) sayTile(w *zappy.World, at zappy.Point) {
	sp.say(wire.Update{Tag: wire.TileContent, At: at, Stock: w.Tile(at).Stock})
}

func (sp *spectator) sayPlayer(p zappy.Player, tags ...wire.Tag) {
	for _, tag := range tags {
		sp.say(wire.Update{Tag: tag, Player: p.ID, Team: p.Team, At: p.At, Heading: p.Heading, Level: p.Level, Stock: p.Carried})
	}
}

func (sp *spectator) say(u wire.Update) { sp.answer = sp.printer.AppendUpdate(sp.answer, u) }
