package zappy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Config describes a new [World]. The zero value is a game for one team.
type Config struct {
	// Width and Height are at most [MaxSide]. Zero means 10.
	Width, Height int
	// Teams are distinct names of 1 to 256 bytes of printable text with no
	// space. None may be GRAPHIC. Nil means one team, "team1".
	Teams []string
	// Slots is how many eggs each team starts with. Zero means 6.
	Slots int
	// MaxEggs is the most unused eggs that a team may have: beyond it, Fork is
	// answered with KO. Zero means 1,000 more than Slots, and a negative value
	// means no limit.
	MaxEggs int
	// Dialect is the version of the protocol that the players speak.
	Dialect Dialect
	// Rules are copied and validated. Nil means [DefaultRules].
	Rules *Rules
	// Seed decides every roll. Keep it from the players.
	Seed uint64
}

// MaxSide is the greatest width or height of a map.
const MaxSide = 1000

const (
	maxTeams    = 1000
	maxTeamName = 256
)

func (c Config) withDefaults() Config {
	c.Width, c.Height, c.Slots = cmp.Or(c.Width, 10), cmp.Or(c.Height, 10), cmp.Or(c.Slots, 6)
	c.MaxEggs = cmp.Or(c.MaxEggs, c.Slots+1000)
	if len(c.Teams) == 0 {
		c.Teams = []string{"team1"}
	}
	if c.Rules == nil {
		c.Rules = new(DefaultRules())
	}
	return c
}

func (c Config) validate() error {
	err := cmp.Or(
		within("Width", c.Width, 1, MaxSide),
		within("Height", c.Height, 1, MaxSide),
		within("Dialect", c.Dialect, Square, Classic),
		checkTeams(c.Teams),
		within("Slots", c.Slots, 1, maxNumber/len(c.Teams)),
	)
	if err == nil && c.MaxEggs > 0 && c.MaxEggs < c.Slots {
		err = errors.New("MaxEggs must be at least Slots")
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	return c.Rules.Validate()
}

func checkTeams(names []string) error {
	if err := within("the number of Teams", len(names), 1, maxTeams); err != nil {
		return err
	}
	invalid := func(r rune) bool { return r == ' ' || r == utf8.RuneError || !unicode.IsPrint(r) }
	for i, name := range names {
		switch {
		case name == "" || len(name) > maxTeamName || strings.ContainsFunc(name, invalid):
			return fmt.Errorf("the team name %.40q must be 1 to %d bytes of printable text with no space", name, maxTeamName)
		case name == "GRAPHIC":
			return errors.New(`the team name "GRAPHIC" is kept for spectators`)
		case slices.Contains(names[:i], name):
			return fmt.Errorf("the team name %.40q is given twice", name)
		}
	}
	return nil
}

// settings are what a Config fixes for the whole game. Clones share them.
type settings struct {
	torus   Torus
	dialect Dialect
	maxEggs int
	rules   Rules
	targets Stock
	vision  []Offset // of the top level
	costs   [numVerbs]Tick
	// Commands of equal cost share a timer queue.
	queueOf    [numVerbs]int
	queueCosts []Tick
}

func newSettings(c Config) *settings {
	s := &settings{torus: Torus{c.Width, c.Height}, dialect: c.Dialect, maxEggs: c.MaxEggs, rules: *c.Rules}
	s.rules.Rituals = slices.Clone(s.rules.Rituals)
	s.vision = s.dialect.Vision(s.rules.TopLevel())
	for r, density := range s.rules.Density {
		if density > 0 {
			s.targets[r] = max(1, int(int64(c.Width*c.Height)*int64(density)/1000))
		}
	}
	for v := range Incantation {
		cost := s.rules.Costs.Of(v)
		if cost > 0 && !slices.Contains(s.queueCosts, cost) {
			s.queueCosts = append(s.queueCosts, cost)
		}
		s.costs[v], s.queueOf[v] = cost, slices.Index(s.queueCosts, cost)
	}
	return s
}
