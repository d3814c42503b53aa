package balance

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
)

// Errors to test with [errors.Is]. Faults in a matchup's rules, fighters or
// moves wrap the errors of package combat.
var (
	ErrInvalid     = errors.New("balance: invalid input")
	ErrTooLarge    = errors.New("balance: too large to solve exactly")
	ErrEndless     = errors.New("balance: the fight may never end")
	ErrUnreachable = errors.New("balance: the target is out of reach")
)

// The defaults of a [Config].
const (
	defaultFights    = 100_000
	defaultMaxStates = 64_000_000
	defaultMaxRounds = 10_000
	defaultEffort    = 30_000_000
	stepsPerState    = 100
)

// Config sets the sample and the limits on work. The zero value is ready to use.
type Config struct {
	// Fights is the size of a sample. The default is 100,000.
	Fights int
	// Seed selects the sample. Every seed, 0 included, always gives the same one.
	Seed uint64
	// Workers is the number of goroutines that sample. The default is GOMAXPROCS.
	// It changes no result.
	Workers int
	// Progress, if set, is told how many fights of a sample are done. Calls
	// come every thousand fights or so, and never overlap. [Search] first
	// counts the rounds of its Effort in the same way.
	Progress func(done, total int)
	// Effort is the number of rounds that [Search] plays to find its tactic. The
	// default is 30 million, which takes 10 to 20 seconds.
	Effort int

	// MaxStates is the budget of the exact solvers. They hold at most this many
	// states at once, at 8 bytes each, and take at most 100 times as many steps
	// between states. [Solve] takes several times those steps if a dry run shows that
	// it will then finish. The default is 64 million; a negative budget has no limit.
	MaxStates int
	// MaxRounds is the length at which a fight is reported as endless. The
	// default is 10,000; if negative, there is no limit.
	MaxRounds int
}

func limit(n, fallback int) int {
	if n < 0 {
		return math.MaxInt
	}
	return cmp.Or(n, fallback)
}

func (c Config) maxRounds() int { return limit(c.MaxRounds, defaultMaxRounds) }

func (c Config) budget() exact.Budget {
	states := min(int64(limit(c.MaxStates, defaultMaxStates)), math.MaxInt64/stepsPerState)
	return exact.Budget{States: states, Steps: states * stepsPerState}
}

// explain turns a solver's budget error into ErrTooLarge.
func (c Config) explain(err error) error {
	if errors.Is(err, exact.ErrBudget) {
		return fmt.Errorf("%w: it is over the budget of %d states; sample it with Simulate, or raise MaxStates",
			ErrTooLarge, c.budget().States)
	}
	return err
}
