package zappy

import "slices"

// A Report is what one call to a [World] brought about, each list in order.
// The world reuses its memory: it is valid only until the next Join, Leave,
// Act or Advance. Use [Reply.Clone] and [Event.Clone] to keep a part of it.
type Report struct {
	Replies []Reply
	Events  []Event
}

// A ReplyKind is the kind of a [Reply].
type ReplyKind uint8

// Each kind is one form of line in the protocol, and names the fields that it sets.
const (
	OK           ReplyKind = iota + 1 // "ok"
	KO                                // "ko"
	Seen                              // the answer to Look: Tiles
	Carried                           // the answer to Inventory: Stock
	Slots                             // the answer to Connect_nbr: N
	Underway                          // "Elevation underway"
	CurrentLevel                      // "Current level: N"
	Message                           // "message K, text": From, Text
	Ejected                           // "eject: K": From
	Dead                              // "dead"
)

var replyNames = [...]string{"", "OK", "KO", "Seen", "Carried", "Slots", "Underway", "CurrentLevel", "Message", "Ejected", "Dead"}

// String returns the constant's name.
func (k ReplyKind) String() string { return nameOf(replyNames[:], k) }

// A Reply is one thing that the protocol tells one player.
type Reply struct {
	To   PlayerID
	Kind ReplyKind
	// Done is set if this reply ends the player's oldest outstanding command.
	// Like To, it is for the host: the protocol does not carry it.
	Done  bool
	From  Direction
	N     int
	Text  string
	Tiles []Tile // in the order of [Dialect.Vision]
	Stock Stock
}

// Clone returns a copy that shares no memory with the world.
func (r Reply) Clone() Reply {
	r.Tiles = slices.Clone(r.Tiles)
	return r
}

// An EventKind is the kind of an [Event]. Ignore kinds that you do not know:
// more may be added.
type EventKind uint8

// Each kind names the fields that it sets. "The player" is Player, Team, At,
// Heading, Level and Carried, as they are after the event.
const (
	Joined        EventKind = iota + 1 // the player, and the Egg that it used
	Moved                              // the player
	Turned                             // the player
	Took                               // the player, Resource, Ground
	Dropped                            // the player, Resource, Ground
	Ate                                // the player
	Spoke                              // the player, Text
	ForkStarted                        // the player
	EggLaid                            // the player, Egg
	Pushed                             // the player, who was moved by another's Eject
	EggDestroyed                       // Egg, Team, At
	Shoved                             // the player, whose Eject caused the Pushed and EggDestroyed just before
	RitualStarted                      // At, Level before rising, Players with the caster first
	Rose                               // the player, just before its ritual's RitualEnded
	RitualEnded                        // At, Level before rising, Players still alive, Success, Ground
	Respawned                          // At, Ground: one for each tile that gained something
	Starved                            // the player, who is gone with all that it carried
	Departed                           // the same, for [World.Leave]
	Won                                // Team
)

var eventNames = [...]string{
	"", "Joined", "Moved", "Turned", "Took", "Dropped", "Ate", "Spoke", "ForkStarted", "EggLaid", "Pushed",
	"EggDestroyed", "Shoved", "RitualStarted", "Rose", "RitualEnded", "Respawned", "Starved", "Departed", "Won",
}

// String returns the constant's name.
func (k EventKind) String() string { return nameOf(eventNames[:], k) }

// An Event is something that a spectator can see happen. Events come in the
// order of the GUI protocol's lines, and hold all that those lines need.
type Event struct {
	Kind     EventKind
	Heading  Heading
	Resource Resource
	Success  bool
	Tick     Tick // set for every kind
	Player   PlayerID
	Team     string
	At       Point
	Level    int
	Carried  Stock
	Ground   Stock // what lies at At after the event
	Egg      EggID
	Text     string
	Players  []PlayerID
}

// Clone returns a copy that shares no memory with the world.
func (e Event) Clone() Event {
	e.Players = slices.Clone(e.Players)
	return e
}

// output is the memory behind a Report.
type output struct {
	Report
	tiles []Tile
	ids   []PlayerID
}

func (o *output) reset() {
	o.Replies, o.Events, o.tiles, o.ids = o.Replies[:0], o.Events[:0], o.tiles[:0], o.ids[:0]
}

// extend adds a zero element, for the caller to fill in place.
func extend[T any](list *[]T) *T {
	var zero T
	*list = append(*list, zero)
	return &(*list)[len(*list)-1]
}

// tell adds a reply that ends no command.
func (w *World) tell(p *player, kind ReplyKind) *Reply {
	r := extend(&w.out.Replies)
	r.To, r.Kind = p.id, kind
	return r
}

// answer ends p's oldest command.
func (w *World) answer(p *player, kind ReplyKind) *Reply {
	p.commands.pop()
	r := w.tell(p, kind)
	r.Done = true
	return r
}

func (w *World) emit(kind EventKind, at Point) *Event {
	e := extend(&w.out.Events)
	e.Kind, e.Tick, e.At = kind, w.now, at
	return e
}

func (w *World) emitPlayer(kind EventKind, p *player) *Event {
	e := w.emit(kind, p.at)
	e.Player, e.Team, e.Heading, e.Level, e.Carried = p.id, p.team.name, p.heading, p.level, p.stock
	return e
}
