package combat

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// checker converts values to the engine's types, and records each invalid one
// under its JSON path. For an invalid value it returns one that is in range.
type checker struct {
	path     string
	problems *[]string
}

func newChecker() checker { return checker{problems: new([]string)} }

// in returns a checker for the fields of a field.
func (c checker) in(field string) checker {
	return checker{c.path + field + ".", c.problems}
}

// entry returns a checker for the fields of a list's entry.
func (c checker) entry(list string, i int, id string) checker {
	return c.in(entryName(list, i, id))
}

func entryName(list string, i int, id string) string {
	if id == "" {
		return fmt.Sprintf("%s[%d]", list, i)
	}
	return fmt.Sprintf("%s[%.40s]", list, id)
}

func (c checker) fail(field, format string, args ...any) {
	*c.problems = append(*c.problems, c.path+field+": "+fmt.Sprintf(format, args...))
}

// err wraps kind with the first few problems, or is nil if there were none.
func (c checker) err(kind error) error {
	const shown = 10
	problems := *c.problems
	if len(problems) == 0 {
		return nil
	}
	if len(problems) > shown {
		problems = append(problems[:shown:shown], fmt.Sprintf("and %d more", len(problems)-shown))
	}
	return fmt.Errorf("%w: %s", kind, strings.Join(problems, "; "))
}

func (c checker) whole(field string, n, least, most int) int {
	if n < least || n > most {
		c.fail(field, "%d is outside %d to %d", n, least, most)
		return least
	}
	return n
}

func (c checker) stat(field string, n int) int { return c.whole(field, n, 0, MaxStat) }

func (c checker) rounds(field string, n, least int) uint8 {
	return uint8(c.whole(field, n, least, MaxDuration))
}

func (c checker) multiplier(field string, x float64) engine.Ratio {
	return c.ratio(field, x, 0, engine.MaxRatio)
}

func (c checker) share(field string, x float64) engine.Ratio {
	return c.ratio(field, x, 0, engine.Whole)
}

func (c checker) ratio(field string, x float64, least, most engine.Ratio) engine.Ratio {
	// The tolerance forgives the error of sums such as 0.1 + 0.2.
	const tolerance = 1e-6
	scaled := float64(x * float64(engine.Whole))
	rounded := math.Round(scaled)
	switch {
	case math.IsNaN(x) || rounded < float64(least) || rounded > float64(most):
		c.fail(field, "%v is outside %v to %v", x, least.Float(), most.Float())
	case math.Abs(scaled-rounded) > tolerance:
		c.fail(field, "%v has more than four decimal places", x)
	default:
		return engine.Ratio(rounded)
	}
	return least
}

// index finds things by ID, in any letter case.
type index[T any] map[string]*T

func (x index[T]) add(c checker, id string, v *T) {
	key := strings.ToLower(id)
	switch {
	case id == "":
		c.fail("id", "missing")
	case strings.TrimSpace(id) != id: // in a file of changes, it would add an entry and not change one
		c.fail("id", "%.40q has a space at its start or end", id)
	case x[key] != nil:
		c.fail("id", "%.40q is used twice", id)
	default:
		x[key] = v
	}
}

// find returns nil, and notes a problem, if the ID is unknown.
func (x index[T]) find(c checker, field, id string) *T {
	v := x[strings.ToLower(id)]
	if v == nil {
		c.fail(field, "unknown id %.40q: the rules have %s", id, listOf(slices.Sorted(maps.Keys(x))))
	}
	return v
}

func listOf(words []string) string {
	const shown = 30
	switch {
	case len(words) == 0:
		return "none"
	case len(words) > shown:
		return strings.Join(words[:shown], ", ") + " and more"
	}
	return strings.Join(words, ", ")
}
