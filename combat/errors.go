package combat

import "errors"

// Errors to test with [errors.Is]. Each comes wrapped with its cause.
var (
	ErrInvalidRules   = errors.New("combat: invalid rules")
	ErrInvalidFighter = errors.New("combat: invalid fighter")
	ErrInvalidTactic  = errors.New("combat: invalid tactic")
	ErrInvalidSave    = errors.New("combat: invalid saved fight")
	ErrIllegalMove    = errors.New("combat: illegal move")
	ErrFightOver      = errors.New("combat: the fight is over")
)
