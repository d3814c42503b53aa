package zappy

import "slices"

// A Report is what one input brought about, each list in order. It is the
// caller's to keep.
type Report struct {
	Replies []Reply
	Events  []Event
	// Welcome is set by a join.
	Welcome Welcome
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

// Clone returns a copy that shares no memory with r.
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
	Detached                           // the player, which now has no client
	TakenOver                          // the player, which a client has joined as
	Ready                              // the player, which now takes its new client's commands
)

var eventNames = [...]string{
	"", "Joined", "Moved", "Turned", "Took", "Dropped", "Ate", "Spoke", "ForkStarted", "EggLaid", "Pushed",
	"EggDestroyed", "Shoved", "RitualStarted", "Rose", "RitualEnded", "Respawned", "Starved", "Departed", "Won",
	"Detached", "TakenOver", "Ready",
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

// Clone returns a copy that shares no memory with e.
func (e Event) Clone() Event {
	e.Players = slices.Clone(e.Players)
	return e
}

// tell sends a reply to p's client, if it has one.
func (w *World) tell(p *player, r Reply) {
	if p.control == attached || p.control == handingOver && r.Kind == Dead {
		r.To = p.id
		w.report.Replies = append(w.report.Replies, r)
	}
}

// answer ends p's oldest command with a reply.
func (w *World) answer(p *player, r Reply) {
	p.commands.pop()
	r.Done = true
	w.tell(p, r)
}

// emit adds an event, and returns it for the caller to fill in.
func (w *World) emit(kind EventKind, at Point) *Event {
	w.report.Events = append(w.report.Events, Event{Kind: kind, Tick: w.now, At: at})
	return &w.report.Events[len(w.report.Events)-1]
}

func (w *World) emitPlayer(kind EventKind, p *player) *Event {
	e := w.emit(kind, p.at)
	e.Player, e.Team, e.Heading, e.Level, e.Carried = p.id, p.team.name, p.heading, p.level, p.stock
	return e
}
