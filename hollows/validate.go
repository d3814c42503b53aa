package hollows

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentworlds/agentworlds/combat"
)

// ErrBadContent is matched by every error from loading or validating [Content].
var ErrBadContent = errors.New("hollows: bad content")

// Limits on content. They keep every sum and product within 32 bits.
const (
	contentMaxLevel   = 1000
	contentMaxCount   = 1_000_000               // a price, an amount of corruption, a quest's target
	contentMaxSeconds = 10 * 365 * 24 * 60 * 60 // ten years
	contentMaxFaults  = 20                      // reported at once
)

var contentID = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

// Validate reports what would stop c from being played: a repeated or unknown
// id, a number out of range, a one-way link, a quest that cannot be done, or a
// way to make gold by buying, crafting and selling. The error matches
// [ErrBadContent], and lists up to 20 faults, each with its place.
func (c *Content) Validate() error {
	v := newValidator(c)
	v.checkRules()
	v.checkCombat()
	v.checkZones()
	v.checkMobs()
	v.checkWorldBoss()
	v.checkItems()
	v.checkRecipes()
	v.checkSkills()
	// These follow references and add numbers up, so they run only if both are valid.
	if v.count == 0 {
		v.checkStrongestAgent()
		v.checkStatusCounts()
		v.checkAnswers()
		v.checkEconomy()
	}
	v.checkQuests()
	return v.err()
}

// A validator collects the faults of one Content.
type validator struct {
	*Content
	zones      idTable[Zone]
	mobs       idTable[Mob]
	items      idTable[Item]
	recipes    idTable[Recipe]
	skills     idTable[Skill]
	abilities  idTable[combat.Ability]
	statuses   idTable[combat.Status]
	archetypes idTable[combat.Archetype]
	engine     *combat.Engine // nil if the combat rules are invalid

	faults []string
	count  int
}

func newValidator(c *Content) *validator {
	v := &validator{Content: c}
	v.zones = newIDTable(v, "zones", c.Zones, func(z *Zone) string { return z.ID })
	v.mobs = newIDTable(v, "mobs", c.Mobs, func(m *Mob) string { return m.ID })
	v.items = newIDTable(v, "items", c.Items, func(it *Item) string { return it.Code })
	v.recipes = newIDTable(v, "recipes", c.Recipes, func(r *Recipe) string { return r.Item })
	v.skills = newIDTable(v, "skills", c.Skills, func(s *Skill) string { return s.ID })
	v.abilities = newIDTable(v, "combat.abilities", c.Combat.Abilities, func(a *combat.Ability) string { return a.ID })
	v.statuses = newIDTable(v, "combat.statuses", c.Combat.Statuses, func(s *combat.Status) string { return s.ID })
	v.archetypes = newIDTable(v, "combat.archetypes", c.Combat.Archetypes, func(a *combat.Archetype) string { return a.ID })
	newIDTable(v, "quests", c.Quests, func(q *Quest) string { return q.ID })
	return v
}

func (v *validator) failf(place, format string, args ...any) {
	if v.count++; v.count <= contentMaxFaults {
		v.faults = append(v.faults, place+": "+fmt.Sprintf(format, args...))
	}
}

func (v *validator) err() error {
	if v.count == 0 {
		return nil
	}
	text := strings.Join(v.faults, "\n")
	if more := v.count - len(v.faults); more > 0 {
		text += fmt.Sprintf("\nand %d more", more)
	}
	return fmt.Errorf("%w: %s", ErrBadContent, text)
}

func (v *validator) within(place string, n, least, most int) {
	if n < least || n > most {
		v.failf(place, "is %d; want %d to %d", n, least, most)
	}
}

func (v *validator) checkName(place, name string) {
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > 100 || strings.ContainsFunc(name, unicode.IsControl) {
		v.failf(place+".name", "want 1 to 100 characters, with no control characters")
	}
}

// An idTable finds one kind of entry by id.
type idTable[T any] struct {
	v    *validator
	kind string
	byID map[string]*T
}

// newIDTable also checks that the ids are well formed and distinct.
func newIDTable[T any](v *validator, kind string, list []T, idOf func(*T) string) idTable[T] {
	c := idTable[T]{v: v, kind: kind, byID: make(map[string]*T, len(list))}
	for i := range list {
		id := idOf(&list[i])
		if !contentID.MatchString(id) {
			v.failf(fmt.Sprintf("%s[%d]", kind, i), "the id is %.70q; want 1 to 64 of a-z, 0-9 and _", id)
		}
		if c.byID[id] != nil {
			v.failf(c.place(id), "given twice; keep one")
		}
		c.byID[id] = &list[i]
	}
	return c
}

func (c idTable[T]) place(id string) string { return fmt.Sprintf("%s[%.64s]", c.kind, id) }

// need returns the entry that place refers to, or reports it and returns nil.
func (c idTable[T]) need(place, id string) *T {
	entry := c.byID[id]
	if entry == nil {
		c.v.failf(place, "%.70q is not in %s", id, c.kind)
	}
	return entry
}

// optional is need for a reference that may be empty.
func (c idTable[T]) optional(place, id string) *T {
	if id == "" {
		return nil
	}
	return c.need(place, id)
}

// needEach checks a list of references, none of which may be repeated.
func (c idTable[T]) needEach(place string, ids []string) {
	seen := make(map[string]bool, len(ids))
	for _, id := range ids {
		if c.need(place, id) != nil && seen[id] {
			c.v.failf(place, "%q is given twice; keep one", id)
		}
		seen[id] = true
	}
}
