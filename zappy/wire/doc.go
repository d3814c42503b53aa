// Package wire is the text of Zappy's protocols: the two dialects that AIs
// speak, and GRAPHIC, which spectators speak.
//
// The Append functions print one exact spelling, line ends included, and
// allocate nothing beyond dst. The parsers accept the spellings of public
// servers too.
//
//	                 the sender calls      the receiver calls
//	AI to server     AppendCommand         ParseCommand
//	server to AI     AppendWelcome         Reader.ReadWelcome
//	                 AppendReply           Reader.ReadReply
//	GUI to server    GUI.AppendRequest     ParseRequest
//	server to GUI    GUI.AppendUpdate      Reader.ReadUpdate
//	                 GUI.AppendEvent
//
// A [Scene] rebuilds the world from a GUI's updates. Package zappytcp puts all
// of this on sockets.
package wire

import "errors"

const (
	// Greeting is the line with which a server opens every connection.
	Greeting = "WELCOME"
	// Graphic is what a GUI sends in place of a team's name.
	Graphic = "GRAPHIC"
	// MaxLine is the most bytes in a line from a client, not counting its end.
	MaxLine = 8192
)

var (
	// ErrSyntax means that a line is not what the protocol allows there.
	ErrSyntax = errors.New("wire: malformed line")
	// ErrUnknownTag means that a GUI line starts with a word that is not in the protocol.
	ErrUnknownTag = errors.New("wire: unknown tag")
	// ErrTooLong means that a server's line or reply is larger than a [Reader] takes.
	ErrTooLong = errors.New("wire: too long")
	// ErrDialect means that the server speaks the other dialect.
	ErrDialect = errors.New("wire: wrong dialect")
	// ErrRefused means that the server turned a client away in the handshake.
	ErrRefused = errors.New("wire: refused: the team is unknown or full, the game is over, or GUIs are not let in")
)
