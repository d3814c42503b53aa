package zappy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/agentworlds/agentworlds/zappy/internal/jsontext"
)

// eventJSONNames are the names of the event kinds in JSON.
var eventJSONNames = [len(eventNames)]string{
	"", "joined", "moved", "turned", "took", "dropped", "ate", "spoke", "fork_started", "egg_laid", "pushed",
	"egg_destroyed", "shoved", "ritual_started", "rose", "ritual_ended", "respawned", "starved", "departed", "won",
	"detached", "taken_over", "ready",
}

// parseName returns the index of a name in a list. The empty name gives 0.
func parseName[K ~uint8](what string, names []string, name string) (K, error) {
	i := slices.Index(names, name)
	if i < 0 && name != "" {
		return 0, fmt.Errorf("zappy: there is no %s %.40q", what, name)
	}
	return K(max(i, 0)), nil
}

type commandJSON struct {
	Verb     string `json:"verb"`
	Resource string `json:"resource,omitzero"`
	jsontext.Fields
}

// MarshalJSON writes an object such as {"verb":"Take","resource":"food"}. A
// Broadcast has "text" or, if its text is not UTF-8, "textBase64".
func (c Command) MarshalJSON() ([]byte, error) {
	j := commandJSON{Verb: c.Verb.String(), Fields: jsontext.From(c.Text)}
	if c.hasResource() {
		j.Resource = c.Resource.String()
	}
	return json.Marshal(&j)
}

func (c Command) hasResource() bool { return c.Verb == Take || c.Verb == Set || c.Resource != Food }

// appendActJSON appends the JSON of an accepted act with no text, and returns
// false for any other input. Such acts are most of a recording, and encoding/json
// would take a third of a busy server's time to write them.
func appendActJSON(dst []byte, in Input) ([]byte, bool) {
	c := in.Command
	if in.Kind != InputAct || c.Verb == Unknown || c.Text != "" || in.Team != "" || in.Seed != 0 {
		return nil, false
	}
	dst = strconv.AppendInt(append(dst, `{"at":`...), int64(in.At), 10)
	dst = strconv.AppendInt(append(dst, `,"kind":"act","player":`...), int64(in.Player), 10)
	dst = append(append(dst, `,"command":{"verb":"`...), c.Verb.String()...)
	if c.hasResource() {
		dst = append(append(dst, `","resource":"`...), c.Resource.String()...)
	}
	return append(dst, `"}}`...), true
}

// UnmarshalJSON reads what MarshalJSON writes.
func (c *Command) UnmarshalJSON(data []byte) error {
	var j commandJSON
	err := json.Unmarshal(data, &j)
	verb, verbErr := parseName[Verb]("verb", verbNames[:], j.Verb)
	resource, resourceErr := parseName[Resource]("resource", resourceNames[:], j.Resource)
	*c = Command{Verb: verb, Resource: resource, Text: j.Value()}
	return cmp.Or(err, verbErr, resourceErr)
}

// stockJSON has the fields of a [Stock] by name.
type stockJSON struct {
	Food      int `json:"food,omitzero"`
	Linemate  int `json:"linemate,omitzero"`
	Deraumere int `json:"deraumere,omitzero"`
	Sibur     int `json:"sibur,omitzero"`
	Mendiane  int `json:"mendiane,omitzero"`
	Phiras    int `json:"phiras,omitzero"`
	Thystame  int `json:"thystame,omitzero"`
}

func newStockJSON(s Stock) stockJSON { return stockJSON{s[0], s[1], s[2], s[3], s[4], s[5], s[6]} }

func (j stockJSON) stock() Stock {
	return Stock{j.Food, j.Linemate, j.Deraumere, j.Sibur, j.Mendiane, j.Phiras, j.Thystame}
}

type eventJSON struct {
	At       Tick       `json:"at"`
	Kind     string     `json:"kind"`
	Player   PlayerID   `json:"player,omitzero"`
	Team     string     `json:"team,omitzero"`
	X        int        `json:"x"`
	Y        int        `json:"y"`
	Heading  string     `json:"heading,omitzero"`
	Level    int        `json:"level,omitzero"`
	Resource string     `json:"resource,omitzero"`
	Carried  stockJSON  `json:"carried,omitzero"`
	Ground   stockJSON  `json:"ground,omitzero"`
	Egg      EggID      `json:"egg,omitzero"`
	Players  []PlayerID `json:"players,omitzero"`
	Success  bool       `json:"success,omitzero"`
	jsontext.Fields
}

// MarshalJSON writes an object with the tick as "at", the place as "x" and "y",
// and kinds, headings and resources by name. Text is written as a [Command]'s is.
func (e Event) MarshalJSON() ([]byte, error) {
	j := eventJSON{
		At: e.Tick, Kind: nameOf(eventJSONNames[:], e.Kind), Player: e.Player, Team: e.Team, X: e.At.X, Y: e.At.Y, Level: e.Level,
		Carried: newStockJSON(e.Carried), Ground: newStockJSON(e.Ground), Egg: e.Egg, Players: e.Players, Success: e.Success,
		Fields: jsontext.From(e.Text),
	}
	if e.Heading != 0 {
		j.Heading = e.Heading.String()
	}
	if e.Kind == Took || e.Kind == Dropped {
		j.Resource = e.Resource.String()
	}
	return json.Marshal(&j)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (e *Event) UnmarshalJSON(data []byte) error {
	var j eventJSON
	err := json.Unmarshal(data, &j)
	kind, kindErr := parseName[EventKind]("kind of event", eventJSONNames[:], j.Kind)
	heading, headingErr := parseName[Heading]("heading", headingNames[:], j.Heading)
	resource, resourceErr := parseName[Resource]("resource", resourceNames[:], j.Resource)
	*e = Event{
		Tick: j.At, Kind: kind, Player: j.Player, Team: j.Team, At: Point{j.X, j.Y}, Heading: heading, Level: j.Level, Resource: resource,
		Carried: j.Carried.stock(), Ground: j.Ground.stock(), Egg: j.Egg, Players: j.Players, Success: j.Success, Text: j.Value(),
	}
	return cmp.Or(err, kindErr, headingErr, resourceErr)
}
