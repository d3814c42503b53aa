package zappy

import "errors"

// The errors of this package wrap one of these. A call that fails changes nothing.
var (
	ErrBadConfig     = errors.New("zappy: bad configuration")
	ErrBadSave       = errors.New("zappy: cannot restore the world")
	ErrUnknownTeam   = errors.New("zappy: no such team")
	ErrTeamFull      = errors.New("zappy: the team has no egg left; one of its players must Fork")
	ErrUnknownPlayer = errors.New("zappy: no such living player")
	ErrBadCommand    = errors.New("zappy: bad command")
	ErrQueueFull     = errors.New("zappy: too many commands outstanding; wait for a reply")
	ErrGameOver      = errors.New("zappy: a team has won")
)
