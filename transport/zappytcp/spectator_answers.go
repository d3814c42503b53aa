package zappytcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// tilesPerView limits the tiles read under one hold of the arena's lock. Events
// are sent between the parts of a large map. The classic sizes fit in one part.
const tilesPerView = 2048

// sendSnapshot sends the whole state of the game, which starts a GUI's stream.
func (sp *spectator) sendSnapshot(ctx context.Context) error {
	var found entities
	err := sp.streamMap(ctx, func(w *zappy.World) {
		sp.appendUpdate(wire.Update{Tag: wire.MapSize, Map: w.Map()})
		sp.appendFrequency()
	}, func(w *zappy.World) {
		found = entities{teams: w.Teams(), players: w.Players(), eggs: w.Eggs(), rituals: w.Rituals()}
		found.winner, _ = w.Winner()
	})
	if err != nil {
		return err
	}
	sp.appendEntities(found)
	sp.snapshotSent = true
	return sp.sendAnswer(ctx)
}

// entities are copied under the arena's lock and encoded after it is released,
// since there can be many.
type entities struct {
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
		err := sp.withWorld(ctx, func(w *zappy.World) {
			if next == 0 {
				before(w)
			}
			size := w.Map()
			for end := min(next+tilesPerView, size.Width*size.Height); next < end; next++ {
				sp.appendTile(w, zappy.Point{X: next % size.Width, Y: next / size.Width})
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
		return sp.withWorld(ctx, func(w *zappy.World) { sp.appendAnswer(w, r.Request) })
	case !sp.config.GUIControl || sp.arena.SetFrequency(r.Frequency) != nil:
		return sp.reply(ctx, wire.Update{Tag: wire.BadParameter})
	default:
		return sp.reply(ctx, wire.Update{Tag: wire.SetFrequency, Frequency: r.Frequency})
	}
}

func (sp *spectator) reply(ctx context.Context, u wire.Update) error {
	return sp.withWorld(ctx, func(*zappy.World) { sp.appendUpdate(u) })
}

func (sp *spectator) appendAnswer(w *zappy.World, r wire.Request) {
	switch r.Tag {
	case wire.MapSize:
		sp.appendUpdate(wire.Update{Tag: wire.MapSize, Map: w.Map()})
	case wire.Frequency:
		sp.appendFrequency()
	case wire.TeamName:
		sp.appendTeams(w.Teams())
	case wire.TileContent:
		if w.Map().Contains(r.At) {
			sp.appendTile(w, r.At)
		}
	case wire.Position, wire.Level, wire.Inventory:
		if p, err := w.Observe(r.Player); err == nil {
			sp.appendPlayer(p, r.Tag)
		}
	}
	if len(sp.answer) == 0 {
		sp.appendUpdate(wire.Update{Tag: wire.BadParameter})
	}
}

func (sp *spectator) appendEntities(found entities) {
	sp.appendTeams(found.teams)
	for _, p := range found.players {
		sp.appendPlayer(p, wire.NewPlayer, wire.Inventory, wire.Level)
	}
	for _, egg := range found.eggs {
		sp.appendUpdate(wire.Update{Tag: wire.NewEgg, Egg: egg.ID, Player: cmp.Or(egg.Parent, -1), At: egg.At})
	}
	for _, r := range found.rituals {
		sp.appendUpdate(wire.Update{Tag: wire.RitualStart, At: r.At, Level: r.Level, Players: r.Players})
	}
	if found.winner != "" {
		sp.appendUpdate(wire.Update{Tag: wire.GameOver, Team: found.winner})
	}
}

func (sp *spectator) appendFrequency() {
	sp.appendUpdate(wire.Update{Tag: wire.Frequency, Frequency: sp.arena.Frequency()})
}

func (sp *spectator) appendTeams(teams []zappy.Team) {
	for _, team := range teams {
		sp.appendUpdate(wire.Update{Tag: wire.TeamName, Team: team.Name})
	}
}

func (sp *spectator) appendTile(w *zappy.World, at zappy.Point) {
	sp.appendUpdate(wire.Update{Tag: wire.TileContent, At: at, Stock: w.Tile(at).Stock})
}

func (sp *spectator) appendPlayer(p zappy.Player, tags ...wire.Tag) {
	for _, tag := range tags {
		sp.appendUpdate(wire.Update{Tag: tag, Player: p.ID, Team: p.Team, At: p.At, Heading: p.Heading, Level: p.Level, Stock: p.Carried})
	}
}

func (sp *spectator) appendUpdate(u wire.Update) { sp.answer = sp.encoder.AppendUpdate(sp.answer, u) }
