package zappy

import (
	"fmt"
	"strings"
)

// String returns the command as a client sends it, but with its text quoted.
func (c Command) String() string {
	switch c.Verb {
	case Take, Set:
		return c.Verb.String() + " " + c.Resource.String()
	case Broadcast:
		return fmt.Sprintf("Broadcast %q", c.Text)
	default:
		return c.Verb.String()
	}
}

// String returns one line for people, without the time.
func (e Event) String() string {
	at := fmt.Sprintf("(%d, %d)", e.At.X, e.At.Y)
	switch e.Kind {
	case EggDestroyed:
		return fmt.Sprintf("egg %d of team %q is destroyed at %s", e.Egg, e.Team, at)
	case RitualStarted:
		return fmt.Sprintf("a ritual for level %d starts at %s with players %v", e.Level+1, at, e.Players)
	case RitualEnded:
		if e.Success {
			return fmt.Sprintf("the ritual for level %d at %s succeeds", e.Level+1, at)
		}
		return fmt.Sprintf("the ritual for level %d at %s fails", e.Level+1, at)
	case Respawned:
		return fmt.Sprintf("resources appear at %s, which now has %s", at, describeStock(e.Ground))
	case Won:
		return fmt.Sprintf("team %q wins", e.Team)
	default:
		return fmt.Sprintf("player %d %s", e.Player, e.predicate(at))
	}
}

// predicate says what the event's player did.
func (e Event) predicate(at string) string {
	switch e.Kind {
	case Joined:
		return fmt.Sprintf("of team %q hatches from egg %d at %s, facing %v", e.Team, e.Egg, at, e.Heading)
	case Moved:
		return "moves to " + at
	case Turned:
		return "turns " + e.Heading.String()
	case Took:
		return fmt.Sprintf("takes %v at %s, and has %d", e.Resource, at, e.Carried[e.Resource%NumResources])
	case Dropped:
		return fmt.Sprintf("drops %v at %s, and has %d", e.Resource, at, e.Carried[e.Resource%NumResources])
	case Ate:
		return fmt.Sprintf("eats, and has %d food", e.Carried[Food])
	case Spoke:
		return fmt.Sprintf("broadcasts %q", e.Text)
	case ForkStarted:
		return "starts to lay an egg"
	case EggLaid:
		return fmt.Sprintf("lays egg %d at %s", e.Egg, at)
	case Pushed:
		return "is pushed to " + at
	case Shoved:
		return "clears the tile " + at
	case Rose:
		return fmt.Sprint("rises to level ", e.Level)
	case Starved:
		return "starves"
	case Departed:
		return "leaves the game"
	case Detached:
		return "has no client"
	case TakenOver:
		return "is taken over by a new client"
	case Ready:
		return "is ready for its new client"
	default:
		return e.Kind.String()
	}
}

func describeStock(s Stock) string {
	var parts []string
	for r, n := range s {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", Resource(r)))
		}
	}
	return strings.Join(parts, ", ")
}
