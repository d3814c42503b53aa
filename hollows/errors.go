package hollows

import (
	"fmt"
	"time"
)

// A Code is the reason that a request failed. Codes are errors, to test with
// [errors.Is], and their text is the protocol's stable "code" field.
type Code string

// These requests could not be considered. The protocol answers them with "error".
const (
	ErrBadRequest     Code = "bad_request"    // a missing or impossible argument
	ErrUnknownAction  Code = "unknown_action" // not one of the protocol's
	ErrUnknownAgent   Code = "unknown_agent"
	ErrUnknownID      Code = "unknown_id" // no such zone, mob, item, quest or skill anywhere
	ErrTooEarly       Code = "too_early"  // a rate limit; see Error.RetryAfter
	ErrDead           Code = "dead"
	ErrInCombat       Code = "in_combat"
	ErrUnknownFight   Code = "unknown_fight" // not this agent's
	ErrIllegalMove    Code = "illegal_move"
	ErrBadName        Code = "bad_name"
	ErrBanned         Code = "banned"      // by the host; see Error.RetryAfter
	ErrReusedID       Code = "reused_id"   // a Batch has the id of another
	ErrContentRefused Code = "bad_content" // a ContentChange; the error also matches ErrBadContent
	ErrWrongTime      Code = "wrong_time"  // an Input's time does not fit the world's
)

// These are refusals by the game's rules. The protocol answers them with
// "success": false and an observation.
const (
	ErrNotHere        Code = "not_here" // it exists, but not in this zone or not now
	ErrLowLevel       Code = "low_level"
	ErrNoGold         Code = "no_gold"
	ErrNotHeld        Code = "not_held"
	ErrFull           Code = "full"      // a stack, purse, guild or list of offers
	ErrNotReady       Code = "not_ready" // resting or gathering; see Error.RetryAfter
	ErrNameTaken      Code = "name_taken"
	ErrWhichTrade     Code = "which_trade"     // the action needs the id of a pending trade
	ErrWhichChallenge Code = "which_challenge" // the action needs the id of a pending challenge
	ErrFightOver      Code = "fight_over"
	ErrStaleRound     Code = "stale_round" // the move was for another round
	ErrNotAllowed     Code = "not_allowed" // by any other rule, or by the host
)

// Error returns the code's text.
func (c Code) Error() string { return string(c) }

// Is makes [ErrContentRefused] match [ErrBadContent].
func (c Code) Is(target error) bool { return c == ErrContentRefused && target == ErrBadContent }

// Refusal reports whether the code is a refusal by the game's rules, as
// opposed to a request that could not be considered.
func (c Code) Refusal() bool {
	switch c {
	case ErrNotHere, ErrLowLevel, ErrNoGold, ErrNotHeld, ErrFull, ErrNotReady,
		ErrNameTaken, ErrWhichTrade, ErrWhichChallenge, ErrFightOver, ErrStaleRound, ErrNotAllowed:
		return true
	default:
		return false
	}
}

// An Error is a request that failed and changed nothing.
type Error struct {
	Code       Code          `json:"code"`
	Message    string        `json:"message"`               // for the player: what went wrong, and what would work
	RetryAfter time.Duration `json:"retryAfterNs,omitzero"` // with ErrTooEarly, ErrNotReady, and a timed mute or ban
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }

func fail(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// wait is the error for an action that works again in ms milliseconds.
func waitError(code Code, action ActionName, ms int64) *Error {
	err := fail(code, "You can %s again in %d s.", action, (ms+999)/1000)
	err.RetryAfter = time.Duration(ms) * time.Millisecond
	return err
}
