package balance

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

var matchupFormat = jsonfile.Format{
	Version: 1,
	Keys: map[string]string{
		"rules.abilities":    "id",
		"rules.consumables":  "id",
		"rules.archetypes":   "id",
		"rules.interactions": "id",
		"rules.chart":        "attacker,defender",
	},
}

// matchupFile is a matchup with the results that its author may keep beside it.
type matchupFile struct {
	Matchup
	Odds *Odds   `json:"odds"`
	Best float64 `json:"best"`
}

// ReadMatchup reads and checks a matchup file, which is a [Matchup] in JSON. Its
// "rules" list only what differs from the defaults, and an enemy's luck is 5
// unless given. Results kept in it as "odds" or "best" are ignored. An error says
// where the fault is. The result's Rules are never nil.
func ReadMatchup(r io.Reader) (Matchup, error) {
	m := Matchup{Enemy: combat.Fighter{Luck: 5}}
	if err := m.Amend(r); err != nil {
		return Matchup{}, err
	}
	return m, nil
}

// Amend applies a matchup file that gives only what is to change, and checks the
// result. Abilities, consumables, archetypes and interactions in its "rules" are
// matched by ID, and rows of the element chart by attacker and defender; any other
// list replaces the old one. After an error m is as it was, and otherwise it has
// Rules of its own, which no copy of it shares.
func (m *Matchup) Amend(r io.Reader) error {
	file := matchupFile{Matchup: *m}
	file.Rules = new(combat.Rules)
	rules, err := json.Marshal(m.rules())
	if err == nil {
		err = json.Unmarshal(rules, file.Rules)
	}
	if err == nil {
		err = matchupFormat.Decode(r, &file)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	file.Rules = file.rules()
	dropRowsOfRemovedElements(m.rules(), file.Rules)
	if _, err := file.prepare(); err != nil {
		return err
	}
	*m = file.Matchup
	return nil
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
