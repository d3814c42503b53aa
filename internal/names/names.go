// Package names finds what a person or a language model means by a name: an id
// or a display name, in any letter case, with spaces, hyphens or underscores.
package names

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const (
	maxListed  = 12 // choices that an error lists in full
	maxNearest = 5  // those that it picks from a longer list
	maxRunes   = 64 // of a name, when distances are measured
)

// An Entry is one thing that can be named.
type Entry struct {
	ID   string
	Name string // its display name, if it has one
}

// An Error says that a name fits no entry, or several.
type Error struct {
	Given     string
	Ambiguous bool
	// Choices are ids: those that fit, if Ambiguous, or else the nearest first.
	Choices []string
	// More says that there are valid names beyond Choices.
	More bool
}

func (e *Error) Error() string {
	given, choices := fmt.Sprintf("%.64q", e.Given), strings.Join(e.Choices, ", ")
	switch {
	case e.Ambiguous && e.More:
		return given + " could mean any of " + choices + " and others"
	case e.Ambiguous:
		return given + " could mean any of " + choices
	case len(e.Choices) == 0:
		return given + " is unknown, and there is nothing to choose from"
	case e.More:
		return given + " is unknown; the nearest are " + choices
	}
	return given + " is not one of " + choices
}

// Fold returns the form in which names are compared: in lower case, without
// white space, underscores, hyphens and apostrophes. A minus sign that starts
// the name is kept.
func Fold(name string) string {
	name = strings.TrimSpace(name)
	sign := ""
	if strings.HasPrefix(name, "-") {
		sign = "-"
	}
	return sign + strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// Match returns the id of the entry that given names. An exact id wins.
// Otherwise the ids and display names that fold as given does must all belong to
// one id. The error is an [*Error], and the order of entries has no effect on it.
func Match(given string, entries []Entry) (string, error) {
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.ID == given }) {
		return given, nil
	}
	folded := Fold(given)
	var fits []string
	for _, e := range entries {
		if folded != "" && (Fold(e.ID) == folded || Fold(e.Name) == folded) {
			fits = append(fits, e.ID)
		}
	}
	slices.Sort(fits)
	switch fits = slices.Compact(fits); len(fits) {
	case 0:
		return "", nearest(given, entries)
	case 1:
		return fits[0], nil
	}
	return "", &Error{Given: given, Ambiguous: true, Choices: fits[:min(len(fits), maxListed)], More: len(fits) > maxListed}
}

// MatchID is [Match] for things that have no display names.
func MatchID[S ~string](given string, ids []S) (S, error) {
	entries := make([]Entry, len(ids))
	for i, id := range ids {
		entries[i].ID = string(id)
	}
	id, err := Match(given, entries)
	return S(id), err
}

// nearest ranks the entries by their distance from given.
func nearest(given string, entries []Entry) *Error {
	folded := Fold(given)
	distances := map[string]int{}
	for _, e := range entries {
		d := distance(folded, Fold(e.ID))
		if e.Name != "" {
			d = min(d, distance(folded, Fold(e.Name)))
		}
		if known, seen := distances[e.ID]; !seen || d < known {
			distances[e.ID] = d
		}
	}
	ids := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	if len(ids) > maxListed {
		return &Error{Given: given, Choices: ids[:maxNearest], More: true}
	}
	return &Error{Given: given, Choices: ids}
}

// distance is the Levenshtein distance, but at most 1 if one name contains the
// other, so that "pickaxe" is near "wooden_pickaxe".
func distance(a, b string) int {
	if min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return 1
	}
	x, y := prefix(a), prefix(b)
	row := make([]int, len(y)+1)
	for j := range row {
		row[j] = j
	}
	for i := range x {
		diagonal := row[0]
		row[0] = i + 1
		for j := range y {
			if x[i] != y[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(y)]
}

func prefix(name string) []rune {
	runes := []rune(name[:min(len(name), 4*maxRunes)])
	return runes[:min(len(runes), maxRunes)]
}
