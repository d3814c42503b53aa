package zappy

import (
	"errors"

	"github.com/agentworlds/agentworlds/internal/recording"
)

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
	ErrDetached      = errors.New("zappy: the player is detached, or is still finishing its last client's commands")
	ErrBadInput      = errors.New("zappy: bad input")
	ErrWrongTime     = errors.New("zappy: the input is for another time")
)

// The errors of a [Replay]. A recording of Zappy needs no host code, so only an
// edited one gives ErrMissingCode.
var (
	ErrBadRecording = recording.ErrBad
	ErrDiverged     = recording.ErrDiverged
	ErrMissingCode  = recording.ErrMissingCode
)
