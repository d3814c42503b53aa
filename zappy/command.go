package zappy

import (
	"fmt"
	"strings"
	"unicode"
)

// A Verb is the kind of a [Command].
type Verb uint8

// The twelve commands, after Unknown.
const (
	// Unknown stands for a line that is not a command. It is answered with KO
	// in its turn, and takes no time.
	Unknown Verb = iota
	Forward
	Right
	Left
	Look
	Inventory
	Broadcast
	ConnectNbr
	Fork
	Eject
	Take
	Set
	Incantation

	numVerbs
)

var verbNames = [numVerbs]string{
	"Unknown", "Forward", "Right", "Left", "Look", "Inventory", "Broadcast",
	"Connect_nbr", "Fork", "Eject", "Take", "Set", "Incantation",
}

// String returns the protocol's word for v.
func (v Verb) String() string { return nameOf(verbNames[:], v) }

func nameOf[K ~uint8](names []string, k K) string {
	if int(k) >= len(names) || names[k] == "" {
		return fmt.Sprintf("%T(%d)", k, uint8(k))
	}
	return names[k]
}

// A Command is one request of a player.
type Command struct {
	Verb     Verb
	Resource Resource // for Take and Set
	Text     string   // for Broadcast
}

// MaxText is the most bytes that one Broadcast can carry.
const MaxText = 8192

// Validate returns an error that wraps [ErrBadCommand] if the verb or resource
// does not exist, or if a Broadcast's text is empty, is too long, or could be
// read as more than one line. Only a Broadcast may have text.
func (c Command) Validate() error {
	switch {
	case c.Verb >= numVerbs:
		return fmt.Errorf("%w: there is no verb %d", ErrBadCommand, c.Verb)
	case c.Resource >= NumResources:
		return fmt.Errorf("%w: there is no resource %d", ErrBadCommand, c.Resource)
	case c.Verb != Broadcast && c.Text != "":
		return fmt.Errorf("%w: only Broadcast takes text", ErrBadCommand)
	case c.Verb == Broadcast && (c.Text == "" || len(c.Text) > MaxText || strings.ContainsFunc(c.Text, breaksLine)):
		return fmt.Errorf("%w: Broadcast takes 1 to %d bytes with no line break or control character but tab", ErrBadCommand, MaxText)
	default:
		return nil
	}
}

// breaksLine includes the separators at which some languages split lines.
func breaksLine(r rune) bool {
	return r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
}
