package arena

import (
	"io"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
)

// maxBacklog is how many of a player's commands may wait for their turn.
const maxBacklog = 128

// A backlog is what a seat of a lockstep game has sent that
// the world has not yet been given.
type backlog struct {
	commands []zappy.Command
	closed   bool // no more will come
	team     *lobbyTeam

	lastTaken time.Time  // when the world was last given a command
	silent    bool       // it overran the allowance, and has sent nothing since
	flooded   bool       // it has sent more than maxBacklog ahead
	instant   int        // commands in a row that took no time
	resume    zappy.Tick // the end of its pause for those
}

// enqueue adds what it can to a seat's backlog, and returns the commands that must wait.
func (s *Seat) enqueue(commands []zappy.Command) ([]zappy.Command, error) {
	b := s.backlog
	if b.closed {
		return nil, io.EOF
	}
	if s.inbox.congested() {
		return commands, nil
	}
	n := min(len(commands), maxBacklog-len(b.commands))
	b.commands = append(b.commands, commands[:n]...)
	b.silent = b.silent && n == 0
	b.flooded = b.flooded || n < len(commands)
	return commands[n:], nil
}
