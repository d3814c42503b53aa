package hollows

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/agentworlds/agentworlds/internal/panics"
)

// A View is what an extension can read of a world. It is valid only during the
// call that it is given to.
type View struct {
	world  *World
	ext    *Extension
	writes map[string][]byte // a transaction's, by record key; nil deletes
	err    error             // the first fault, which fails the whole call
}

// A Reader is a [*View] or a [*Tx].
type Reader interface{ view() *View }

func (v *View) view() *View { return v }

// Now returns the game time. A time that an extension stores does not follow
// [World.SetClock], so keep each deadline in a [Timer].
func (v *View) Now() time.Time { return v.world.Now() }

// Agent returns an agent, living or dead, as it sees itself. It reports false for
// one that is unknown or erased.
func (v *View) Agent(id AgentID) (AgentView, bool) {
	a, err := v.world.agent(id)
	if err != nil || a.Erased {
		return AgentView{}, false
	}
	return v.world.agentView(a), true
}

// Inventory returns what an agent holds, in order of item code.
func (v *View) Inventory(id AgentID) []ItemView {
	a, err := v.world.agent(id)
	if err != nil {
		return nil
	}
	return v.world.inventoryView(a)
}

// Content returns the world's own content, which must not be changed.
func (v *View) Content() *Content { return &v.world.content }

// Item finds an item as the built-in actions do: by its code or its name, in any
// letter case. Its error is one for the player, with the nearest names.
func (v *View) Item(name string) (Item, error) {
	lookup := nameLookup{content: v.world.contentIndex}
	item, err := v.world.item(lookup.id(name, itemNames))
	switch {
	case err == nil:
		return *item, nil
	case lookup.failure != nil && lookup.failure.Ambiguous:
		return Item{}, errAmbiguous(lookup.failure)
	default:
		return Item{}, addSuggestions(err, lookup.failure)
	}
}

func (v *View) failf(format string, args ...any) {
	v.err = cmp.Or(v.err, fmt.Errorf(format, args...))
}

// encode returns the JSON of value, or fails the call.
func (v *View) encode(what string, value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		v.failf("encoding %s: %w", what, err)
	} else if len(data) > MaxValueBytes {
		v.failf("%s is %d bytes, and the limit is %d", what, len(data), MaxValueBytes)
	}
	return data
}

// catch calls an extension's code, and returns its first fault, its panic or its error.
func (v *View) catch(f func() error) error {
	err := catchPanic(f)
	return cmp.Or(v.err, err)
}

func catchPanic(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			// Only the text is kept, so that a panic with an *Error cannot pass for a refusal.
			err = &panics.Error{Value: fmt.Sprint(value), Stack: debug.Stack()}
		}
	}()
	return f()
}

// A Tx is a transaction: a [View] that also collects changes. They take effect
// together when the extension's function returns nil. After an error or a panic
// none does, and the dice are as they were.
//
// A Tx reads its own changes to state and timers. It shows agents as they were
// before it, whatever [Tx.Do] has collected.
type Tx struct {
	View
	ops    []Op
	events []Event
	reply  json.RawMessage
	growth int           // of the state, in bytes
	dice   *rand.ChaCha8 // a copy of the world's; nil until it is used
}

func (w *World) begin(ext *Extension) *Tx { return &Tx{View: View{world: w, ext: ext}} }

// Dice returns the world's random generator. Check all that could refuse an action
// before rolling: a refusal puts the dice back, and so tells a player the next roll.
func (tx *Tx) Dice() *rand.Rand {
	if tx.dice == nil {
		tx.dice = new(tx.world.dice)
	}
	return rand.New(tx.dice)
}

// Emit adds an [ExtensionEvent] about some agents, with the JSON of data if that is
// not nil. Its name is 1 to 64 lower-case letters, digits and underscores. Keep
// agents' names out of data, where erasing an agent would not find them.
func (tx *Tx) Emit(name string, data any, about ...AgentID) {
	event := ExtensionEvent{eventHeader: tx.world.eventHeader(EventExtension), Extension: tx.ext.Name, Name: name}
	if !contentID.MatchString(name) {
		tx.failf("the name of event %.80q must be %s", name, idRule)
	}
	if data != nil {
		event.Data = tx.encode("event "+name, data)
	}
	for _, id := range about {
		if a := tx.knownAgent(id); a != nil {
			event.About = append(event.About, a.ref())
		}
	}
	tx.events = append(tx.events, event)
}

// Reply makes the JSON of data the [ReportData.Result] of the action being run.
func (tx *Tx) Reply(data any) { tx.reply = tx.encode("the reply", data) }

// knownAgent returns an agent, or fails the transaction and returns nil.
func (tx *Tx) knownAgent(id AgentID) *agent {
	a, err := tx.world.agent(id)
	if err != nil {
		tx.failf("there is no agent %d", id)
	}
	return a
}

func (tx *Tx) commit() {
	w := tx.world
	if tx.dice != nil {
		w.dice, w.changed.header = *tx.dice, true
	}
	for key, value := range tx.writes {
		w.putExtensionRecord(key, value)
	}
	w.events = append(w.events, tx.events...)
	tx.commitOps()
}
