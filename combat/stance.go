package combat

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Stance is how a fighter stands for a round: one of the four below, or a key of
// [Stances.Custom]. Letter case does not matter. The zero value is invalid.
type Stance string

// The stances that all rules have. [Rules.Stances] says what each does.
const (
	Aggressive Stance = "aggressive"
	Balanced   Stance = "balanced"
	Defensive  Stance = "defensive"
	Evasive    Stance = "evasive"
)

var standardStances = [...]Stance{Aggressive, Balanced, Defensive, Evasive}

// String returns the stance's ID.
func (s Stance) String() string { return string(s) }

// MarshalText refuses a stance that no rules could have.
func (s Stance) MarshalText() ([]byte, error) {
	if err := s.checkSpelling(); err != nil {
		return nil, err
	}
	return []byte(s), nil
}

// UnmarshalText lowers the case, and refuses a stance that no rules could have.
func (s *Stance) UnmarshalText(text []byte) error {
	if err := Stance(text).checkSpelling(); err != nil {
		return err
	}
	*s = Stance(strings.ToLower(string(text)))
	return nil
}

func (s Stance) checkSpelling() error {
	const (
		longest = 40
		allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	)
	if s == "" {
		return errors.New("missing or unknown stance: use one of aggressive, balanced, defensive, evasive, or one that the rules add")
	}
	if len(s) > longest || strings.Trim(string(s), allowed) != "" {
		return fmt.Errorf("unknown stance %.40q: use one of aggressive, balanced, defensive, evasive,"+
			" or one that the rules add, which has up to %d letters, digits, _ and -", string(s), longest)
	}
	return nil
}

// Stances say what each stance does.
type Stances struct {
	Aggressive StanceRules `json:"aggressive"`
	Balanced   StanceRules `json:"balanced"`
	Defensive  StanceRules `json:"defensive"`
	Evasive    StanceRules `json:"evasive"`
	// Custom holds your own stances, whose ATK and DEF must be above 0. In JSON
	// they stand beside the other four.
	Custom map[Stance]StanceRules `json:"-" jsonfile:"rest"`
}

// All lists the four standard stances, and then the custom ones in order of ID.
func (s Stances) All() []Stance {
	return append(slices.Clone(standardStances[:]), slices.Sorted(maps.Keys(s.Custom))...)
}

func (s *Stances) fields() stanceFields[StanceRules] {
	return stanceFields[StanceRules]{[...]*StanceRules{&s.Aggressive, &s.Balanced, &s.Defensive, &s.Evasive}, &s.Custom}
}

// MarshalJSON writes one object, with a member for each stance.
func (s Stances) MarshalJSON() ([]byte, error) { return json.Marshal(s.fields().toMap()) }

// UnmarshalJSON reads what MarshalJSON writes. What it leaves out keeps its value.
func (s *Stances) UnmarshalJSON(data []byte) error { return s.fields().unmarshal(data) }

// StanceRules say what one stance does.
type StanceRules struct {
	// ATK and DEF are multipliers in the damage formula.
	ATK float64 `json:"atk"`
	DEF float64 `json:"def"`
	// Crit is added to the chance of a critical hit.
	Crit float64 `json:"crit"`
	// Block and Dodge are base chances. At 0 the stance never blocks or dodges,
	// whatever the fighter's speed and bonuses.
	Block float64 `json:"block"`
	Dodge float64 `json:"dodge"`
}

// StanceWeights are the relative odds of each stance.
type StanceWeights struct {
	Aggressive int `json:"aggressive,omitempty"`
	Balanced   int `json:"balanced,omitempty"`
	Defensive  int `json:"defensive,omitempty"`
	Evasive    int `json:"evasive,omitempty"`
	// Custom is for those of [Stances.Custom]. In JSON they stand beside the other four.
	Custom map[Stance]int `json:"-" jsonfile:"rest"`
}

func (w *StanceWeights) fields() stanceFields[int] {
	return stanceFields[int]{[...]*int{&w.Aggressive, &w.Balanced, &w.Defensive, &w.Evasive}, &w.Custom}
}

// MarshalJSON writes one object, with a member for each stance that has a weight.
func (w StanceWeights) MarshalJSON() ([]byte, error) {
	weights := w.fields().toMap()
	maps.DeleteFunc(weights, func(_ Stance, weight int) bool { return weight == 0 })
	return json.Marshal(weights)
}

// UnmarshalJSON reads what MarshalJSON writes. What it leaves out keeps its value.
func (w *StanceWeights) UnmarshalJSON(data []byte) error { return w.fields().unmarshal(data) }

// stanceFields points into a struct that has a value for each stance.
type stanceFields[T any] struct {
	standard [len(standardStances)]*T
	custom   *map[Stance]T
}

func (f stanceFields[T]) toMap() map[Stance]T {
	all := map[Stance]T{}
	maps.Copy(all, *f.custom)
	for i, stance := range standardStances {
		all[stance] = *f.standard[i]
	}
	return all
}

func (f stanceFields[T]) unmarshal(data []byte) error {
	var members map[Stance]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	all := f.toMap()
	for _, stance := range slices.Sorted(maps.Keys(members)) {
		value := all[stance]
		if err := json.Unmarshal(members[stance], &value); err != nil {
			return fmt.Errorf("%s: %w", stance, err)
		}
		all[stance] = value
	}
	for i, stance := range standardStances {
		*f.standard[i] = all[stance]
		delete(all, stance)
	}
	if len(all) > 0 {
		*f.custom = all
	}
	return nil
}

func (e *Engine) loadStances(c checker, stances Stances) {
	e.rules.Stances = []engine.StanceRules{{}}
	ids, all := stances.All(), stances.fields().toMap()
	if len(ids) > MaxStances {
		c.fail("stances", "there are %d, and the limit is %d", len(ids), MaxStances)
		ids = ids[:MaxStances]
	}
	for i, id := range ids {
		s, at := all[id], c.in(fmt.Sprintf("stances.%.40s", id))
		switch err := id.checkSpelling(); {
		case err != nil:
			c.fail("stances", "%v", err)
		case e.rules.Stance(string(id)) != 0:
			c.fail("stances", "%q is listed twice", id)
		case i >= len(standardStances) && (s.ATK == 0 || s.DEF == 0):
			c.fail("stances."+string(id), "a new stance needs an atk and a def above 0; the standard ones are %v", standardStances)
		}
		e.rules.Stances = append(e.rules.Stances, engine.StanceRules{
			ID:    strings.ToLower(string(id)),
			ATK:   at.multiplier("atk", s.ATK),
			DEF:   at.multiplier("def", s.DEF),
			Crit:  at.share("crit", s.Crit),
			Block: at.share("block", s.Block),
			Dodge: at.share("dodge", s.Dodge),
		})
	}
}

func (e *Engine) weights(c checker, w StanceWeights) engine.Weights {
	out, all := make(engine.Weights, len(e.rules.Stances)), w.fields().toMap()
	for _, id := range slices.Sorted(maps.Keys(w.Custom)) {
		if slices.Contains(standardStances[:], id) {
			c.fail("stances."+string(id), "a standard stance has a field of its own")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if stance := c.stance("stances", &e.rules, id); stance != 0 {
			weight := uint32(c.stat("stances."+string(id), all[id]))
			out[stance] += weight
			out[0] += weight
		}
	}
	if out[0] == 0 {
		c.fail("stances", "give at least one stance a weight")
	}
	return out
}

// stance returns 0, and notes a problem, if the rules lack the stance.
func (c checker) stance(field string, r *engine.Rules, s Stance) engine.Stance {
	stance := r.Stance(string(s))
	if stance == 0 {
		c.fail(field, "%v", unknownStance(r, s))
	}
	return stance
}

func unknownStance(r *engine.Rules, s Stance) error {
	var ids []string
	for _, known := range r.Stances[1:] {
		ids = append(ids, known.ID)
	}
	if s == "" {
		return fmt.Errorf("missing or unknown stance: use one of %s", listOf(ids))
	}
	return fmt.Errorf("unknown stance %.40q: use one of %s", string(s), listOf(ids))
}

// stanceID returns "" for 0.
func stanceID(r *engine.Rules, s engine.Stance) Stance { return Stance(r.Stances[s].ID) }
