package hollows

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// A contentRecord is the part of the content that is needed to read the stored
// state. It is written when a world is made, and again when the content changes,
// live or by a restore. Version 1 has none.
type contentRecord struct {
	Boss      string          `json:"boss,omitempty"`
	BossMaxHP int             `json:"bossMaxHp,omitempty"`
	Combat    json.RawMessage `json:"combat"` // for every fight that is not in Earlier
	Earlier   []earlierRules  `json:"earlier,omitempty"`
}

// earlierRules are combat rules that the content no longer has, and the fights
// that began under them.
type earlierRules struct {
	Combat json.RawMessage `json:"combat"`
	Fights []string        `json:"fights"`
}

func (w *World) contentRecord() (contentRecord, error) {
	var c contentRecord
	if w.boss != nil {
		c.Boss, c.BossMaxHP = w.boss.ID, w.boss.HP
	}
	for _, a := range w.agents {
		if a.Fight == nil || a.Fight.earlierRules == "" {
			continue
		}
		i := slices.IndexFunc(c.Earlier, func(e earlierRules) bool { return string(e.Combat) == a.Fight.earlierRules })
		if i < 0 {
			i, c.Earlier = len(c.Earlier), append(c.Earlier, earlierRules{Combat: []byte(a.Fight.earlierRules)})
		}
		c.Earlier[i].Fights = append(c.Earlier[i].Fights, a.Fight.ID)
	}
	var err error
	c.Combat, err = w.combatJSON()
	return c, err
}

// combatJSON returns the content's combat rules, with their entries in order of id.
func (x *contentIndex) combatJSON() ([]byte, error) {
	rules := x.content.CombatRules()
	abilityOrder := func(a, b combat.Ability) int { return cmp.Compare(a.ID, b.ID) }
	slices.SortFunc(rules.Abilities, abilityOrder)
	slices.SortFunc(rules.Consumables, abilityOrder)
	slices.SortFunc(rules.Archetypes, func(a, b combat.Archetype) int { return cmp.Compare(a.ID, b.ID) })
	return json.Marshal(rules)
}

// A ruleSet is combat rules under which stored fights began.
type ruleSet struct {
	engine  *combat.Engine
	earlier string // their JSON, unless they are the content's
}

// readContent must come before any agent is read. The value is nil if the world
// has no such record, and its fights then go on under the content's rules.
func (r *restorer) readContent(value []byte) error {
	r.storedRules = ruleSet{engine: r.engine}
	if value == nil {
		r.changed.content = true
		return nil
	}
	stored, err := decode[contentRecord](value)
	if err != nil {
		return err
	}
	current, err := r.contentRecord()
	if err != nil {
		return err
	}
	if r.storedRules, err = r.readRules(stored.Combat, current.Combat); err != nil {
		return err
	}
	r.stored, r.fightRules = &stored, map[string]ruleSet{}
	r.changed.content = r.storedRules.earlier != "" || stored.Boss != current.Boss || stored.BossMaxHP != current.BossMaxHP
	for _, earlier := range stored.Earlier {
		rules, err := r.readRules(earlier.Combat, current.Combat)
		if err != nil {
			return err
		}
		for _, id := range earlier.Fights {
			r.fightRules[id] = rules
		}
	}
	return nil
}

func (r *restorer) readRules(stored, current json.RawMessage) (ruleSet, error) {
	compact, err := json.Marshal(stored)
	if err != nil || string(compact) == string(current) {
		return ruleSet{engine: r.engine}, err
	}
	var rules combat.Rules
	if err := json.Unmarshal(compact, &rules); err != nil {
		return ruleSet{}, err
	}
	rules.Scripts = r.content.Combat.Scripts
	engine, err := combat.New(rules)
	return ruleSet{engine: engine, earlier: string(compact)}, err
}

// readFight restores a fight under the rules that it began with.
func (r *restorer) readFight(f *fight, saved []byte) (err error) {
	rules := cmp.Or(r.fightRules[f.ID], r.storedRules)
	f.earlierRules = rules.earlier
	if f.isDuel() {
		return f.readDuel(rules.engine, saved)
	}
	f.state, err = rules.engine.Restore(saved)
	return err
}
