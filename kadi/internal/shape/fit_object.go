package shape

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// An edit replaces a member of an object or, if value is nil, drops it.
type edit struct {
	index int
	key   string
	value []byte
}

func (f *fitter) fitMembers(s *Shape, object []byte, depth int) []byte {
	var (
		edits []edit
		exact map[*property]bool // those given by their own name; made when first needed
		seen  = map[*property]bool{}
		first = len(f.problems)
		index = -1
	)
	for key, value := range wire.Members(object) {
		index++
		p, renamed := s.properties[string(key)], false
		if p == nil {
			if p = s.misspelled(string(key)); p != nil && exact == nil {
				exact = s.given(object)
			}
			if renamed = p != nil; exact[p] && !s.closed && f.check == nil {
				p, renamed = nil, false // it may be a member in its own right
			}
		}
		if s.drops(p, value) {
			edits = append(edits, edit{index: index})
			continue
		}

		before, name, order := len(f.problems), key, len(s.properties)
		var changed []byte
		switch {
		case p == nil && s.closed && f.check != nil:
			f.refuse("%s", s.explainUnknown(string(key)))
			name = nil
		case p == nil:
			changed = f.fit(s.others, value, depth-1)
		case seen[p]:
			f.refuse("is given twice")
		default:
			seen[p], changed = true, f.fit(p.shape, value, depth-1)
		}
		if renamed {
			if name = []byte(p.name); changed == nil {
				changed = value
			}
		}
		if changed != nil {
			edits = append(edits, edit{index, string(name), changed})
		}
		if len(f.problems) > before {
			if p != nil {
				order = p.order
			}
			if f.place(before, pathStep(name), order); f.full() {
				return nil
			}
		}
	}
	for _, p := range s.required {
		// Schemas made by zod list a property as required although it has a default.
		if !seen[p] && (!p.hasDefault || f.check != nil) {
			f.problems = append(f.problems, problem{text: fmt.Sprintf("%.64q is required", p.name), order: p.order})
		}
	}
	slices.SortStableFunc(f.problems[first:], func(a, b problem) int { return cmp.Compare(a.order, b.order) })
	return applyEdits(object, edits)
}

func pathStep(name []byte) string {
	if name == nil {
		return ""
	}
	return fmt.Sprintf(".%.64s", name)
}

// explainUnknown says what is wrong with a key that s does not have.
func (s *Shape) explainUnknown(key string) string {
	for _, name := range s.keys.list {
		if inner := s.properties[name].shape; inner != nil {
			if _, found := inner.keys.only(key); found {
				return fmt.Sprintf("%.64q belongs inside %.64q", key, name)
			}
		}
	}
	return notAmong(key, &s.keys)
}

// misspelled returns the property that a key stands for. The two may differ only in letter
// case if the key could be a member in its own right: one that additionalProperties
// describes, or metadata such as "_id" in an open object.
func (s *Shape) misspelled(key string) *property {
	couldBeOwn := s.others != nil || !s.closed && strings.HasPrefix(key, "_")
	if name, found := s.keys.only(key); found && (!couldBeOwn || strings.EqualFold(name, key)) {
		return s.properties[name]
	}
	return nil
}

func (s *Shape) given(object []byte) map[*property]bool {
	given := map[*property]bool{}
	for key := range wire.Members(object) {
		if p := s.properties[string(key)]; p != nil {
			given[p] = true
		}
	}
	return given
}

// drops reports whether a member is an option that was not used. p is nil for an unknown one.
func (s *Shape) drops(p *property, value []byte) bool {
	switch {
	case p == nil:
		return s.closed && wire.IsNull(value)
	case p.required && !p.hasDefault:
		return false
	case string(value) == `""` || string(value) == `"null"`:
		return !p.shape.takesText(string(wire.Text(value)))
	}
	return wire.IsNull(value) && !p.shape.takesNull()
}

// applyEdits returns a changed copy of object, or nil if there are no edits.
func applyEdits(object []byte, edits []edit) (edited []byte) {
	if edits == nil {
		return nil
	}
	index := 0
	for key, value := range wire.Members(object) {
		name := string(key)
		if len(edits) > 0 && edits[0].index == index {
			name, value, edits = edits[0].key, edits[0].value, edits[1:]
		}
		if index++; value != nil {
			edited = appendMember(edited, name, value)
		}
	}
	if edited == nil {
		return []byte("{}")
	}
	return append(edited, '}')
}
