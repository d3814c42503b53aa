package balance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

// matchupVersion is the newest version of a matchup file. Version 2 added "replaceRules",
// duels, runs, and the rules' statuses, conditions and custom stances.
const matchupVersion = 2

var matchupFormat = jsonfile.Format{
	Version: matchupVersion,
	Keys: map[string]string{
		"rules.abilities":    "id",
		"rules.statuses":     "id",
		"rules.consumables":  "id",
		"rules.archetypes":   "id",
		"rules.interactions": "id",
		"rules.chart":        "attacker,defender",
	},
	EmptyClears: []string{"rules.chart"},
}

// fileHeader is embedded in Matchup to add two constant members to its JSON. A
// MarshalJSON method would not do: a struct that embeds a Matchup would inherit
// it, and lose its other fields.
type fileHeader struct {
	Version      versionMember `json:"version"`
	ReplaceRules trueMember    `json:"replaceRules"`
}

type (
	versionMember struct{}
	trueMember    struct{}
)

func (versionMember) MarshalJSON() ([]byte, error) { return json.Marshal(matchupVersion) }
func (*versionMember) UnmarshalJSON([]byte) error  { return nil }
func (trueMember) MarshalJSON() ([]byte, error)    { return json.Marshal(true) }
func (*trueMember) UnmarshalJSON([]byte) error     { return nil }

// matchupFile is a matchup with the results that its author may keep beside it.
type matchupFile struct {
	Matchup
	ReplaceRules bool            `json:"replaceRules"` // hides fileHeader's
	Then         []encounterFile `json:"then"`         // hides Matchup's
	Odds         *Odds           `json:"odds"`
	Best         float64         `json:"best"`
}

// defaultEnemyLuck is that of an enemy whose file gives none.
const defaultEnemyLuck = 5

// encounterFile is an Encounter whose enemy's luck may be left out.
type encounterFile struct {
	Enemy struct {
		combat.Fighter
		Luck *int `json:"luck"`
	} `json:"enemy"`
	Tactic *combat.Tactic `json:"policy"`
}

// matchup returns the matchup, with the file's encounters if it lists any.
func (f matchupFile) matchup() Matchup {
	m := f.Matchup
	if f.Then != nil {
		m.Then = nil
	}
	for _, e := range f.Then {
		e.Enemy.Fighter.Luck = *cmp.Or(e.Enemy.Luck, new(defaultEnemyLuck))
		m.Then = append(m.Then, Encounter{e.Enemy.Fighter, e.Tactic})
	}
	return m
}

// ReadMatchup reads and checks a matchup file, which is a [Matchup] in JSON. Its
// "rules" list only what differs from the defaults, and an enemy's luck is 5
// unless it is given or the matchup is a duel.
// Results kept in it as "odds" or "best" are ignored. An error says
// where the fault is. The result's Rules are never nil.
//
// With "replaceRules": true, the file's "rules" are complete and take nothing from
// the defaults. json.Marshal writes that, so a matchup reads back as it was.
func ReadMatchup(r io.Reader) (Matchup, error) {
	var text bytes.Buffer
	m := Matchup{Enemy: combat.Fighter{Luck: defaultEnemyLuck}}
	err := m.Amend(io.TeeReader(r, &text))
	if err == nil && m.Duel { // read it again, with a player's defaults
		m = Matchup{}
		err = m.Amend(&text)
	}
	if err != nil {
		return Matchup{}, err
	}
	return m, nil
}

// Amend applies a matchup file that gives only what is to change, and checks the
// result. Statuses, abilities, consumables, archetypes and interactions in its
// "rules" are matched by ID, and rows of the element chart by attacker and defender; any other
// list replaces the old one. After an error m is as it was, and otherwise it has
// Rules of its own, which no copy of it shares.
func (m *Matchup) Amend(r io.Reader) error {
	file, err := m.decode(r)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	amended := file.matchup()
	if _, err := amended.prepare(); err != nil {
		return err
	}
	*m = amended
	return nil
}

// decode returns a copy of m with a file applied to it.
func (m *Matchup) decode(r io.Reader) (matchupFile, error) {
	file := matchupFile{Matchup: *m}
	file.Rules = new(m.rules().Clone())
	var text bytes.Buffer
	if err := matchupFormat.Decode(io.TeeReader(r, &text), &file); err != nil {
		return file, err
	}
	if file.ReplaceRules { // decode it again, with no rules to merge into
		file.Rules = nil
		err := matchupFormat.Decode(&text, &file)
		file.Rules = file.rules()
		file.Rules.Scripts = maps.Clone(m.rules().Scripts)
		return file, err
	}
	file.Rules = file.rules()
	dropRowsOfRemovedElements(m.rules(), file.Rules)
	return file, nil
}

// dropRowsOfRemovedElements lets a file remove an element that the old chart names.
func dropRowsOfRemovedElements(old, amended *combat.Rules) {
	removed := func(e combat.Element) bool {
		return slices.Contains(old.Elements, e) && !slices.Contains(amended.Elements, e)
	}
	amended.Chart = slices.DeleteFunc(amended.Chart, func(row combat.Affinity) bool {
		return slices.Contains(old.Chart, row) && (removed(row.Attacker) || removed(row.Defender))
	})
}
