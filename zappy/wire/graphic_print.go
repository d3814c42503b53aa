package wire

import (
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
)

// GUI prints the GRAPHIC protocol. The zero value writes ids as "#7".
type GUI struct {
	// BareIDs leaves out the "#", for GUIs that do not expect it.
	BareIDs bool
}

// AppendRequest appends a GUI's request. The error is [ErrUnknownTag] if the
// tag cannot be asked for.
func (g GUI) AppendRequest(dst []byte, r Request) ([]byte, error) {
	fields, ok := requestLayout(r.Tag)
	if !ok {
		return dst, fmt.Errorf("%w: %.20q is no request", ErrUnknownTag, r.Tag)
	}
	return g.appendLine(dst, fields, &Update{Tag: r.Tag, Player: r.Player, At: r.At, Frequency: r.Frequency}), nil
}

// AppendUpdate appends a server's line, or nothing if the tag is not a
// server's. A CR or LF in a name or text is printed as a space.
func (g GUI) AppendUpdate(dst []byte, u Update) []byte {
	fields, ok := updateLayout(u.Tag)
	if !ok {
		return dst
	}
	return g.appendLine(dst, fields, &u)
}

// AppendEvent appends the lines that tell a GUI of an event.
func (g GUI) AppendEvent(dst []byte, e zappy.Event) []byte {
	u := Update{
		Player: e.Player, Egg: e.Egg, At: e.At, Heading: e.Heading, Resource: e.Resource, Success: e.Success,
		Level: e.Level, Team: e.Team, Text: e.Text, Players: e.Players,
	}
	for _, u.Tag = range eventTags(&e) {
		u.Stock = e.Carried
		if u.Tag == TileContent {
			u.Stock = e.Ground
		}
		dst = g.AppendUpdate(dst, u)
	}
	return dst
}

// eventTags returns the tags of an event's lines, in order. The rest are empty.
func eventTags(e *zappy.Event) [3]Tag {
	switch e.Kind {
	case zappy.Joined:
		return [3]Tag{NewPlayer, Inventory, EggTaken}
	case zappy.Moved, zappy.Turned, zappy.Pushed:
		return [3]Tag{Position}
	case zappy.Took:
		return [3]Tag{Take, Inventory, TileContent}
	case zappy.Dropped:
		return [3]Tag{Drop, Inventory, TileContent}
	case zappy.Ate:
		return [3]Tag{Inventory}
	case zappy.Spoke:
		return [3]Tag{Broadcast}
	case zappy.ForkStarted:
		return [3]Tag{Fork}
	case zappy.EggLaid:
		return [3]Tag{NewEgg}
	case zappy.EggDestroyed:
		return [3]Tag{EggDestroyed}
	case zappy.Shoved:
		return [3]Tag{Expulsion}
	case zappy.RitualStarted:
		return [3]Tag{RitualStart}
	case zappy.Rose:
		return [3]Tag{Level}
	case zappy.RitualEnded:
		if e.Success {
			return [3]Tag{RitualEnd, TileContent}
		}
		return [3]Tag{RitualEnd}
	case zappy.Respawned:
		return [3]Tag{TileContent}
	case zappy.Starved, zappy.Departed:
		return [3]Tag{Death}
	case zappy.Won:
		return [3]Tag{GameOver}
	default:
		return [3]Tag{}
	}
}

func (g GUI) appendLine(dst []byte, fields layout, u *Update) []byte {
	dst = append(dst, u.Tag...)
	for _, field := range fields {
		switch field {
		case playerField:
			dst = g.appendID(dst, int(u.Player))
		case eggField:
			dst = g.appendID(dst, int(u.Egg))
		case pointField:
			dst = appendNumbers(dst, u.At.X, u.At.Y)
		case headingField:
			dst = appendNumbers(dst, int(u.Heading))
		case resourceField:
			dst = appendNumbers(dst, int(u.Resource))
		case successField:
			if u.Success {
				dst = append(dst, " 1"...)
			} else {
				dst = append(dst, " 0"...)
			}
		case levelField:
			dst = appendNumbers(dst, u.Level)
		case stockField:
			dst = appendNumbers(dst, u.Stock[:]...)
		case mapField:
			dst = appendNumbers(dst, u.Map.Width, u.Map.Height)
		case frequencyField:
			dst = appendNumbers(dst, u.Frequency)
		case teamField:
			dst = appendText(dst, u.Team)
		case textField:
			dst = appendText(dst, u.Text)
		case playersField:
			for _, id := range u.Players {
				dst = g.appendID(dst, int(id))
			}
		}
	}
	return append(dst, '\n')
}

func (g GUI) appendID(dst []byte, id int) []byte {
	if g.BareIDs {
		return appendNumbers(dst, id)
	}
	return appendInt(append(dst, " #"...), id)
}

func appendNumbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = appendInt(append(dst, ' '), n)
	}
	return dst
}

func appendText(dst []byte, text string) []byte {
	return append(append(dst, ' '), strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\r", " ")...)
}
