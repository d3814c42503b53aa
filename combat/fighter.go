package combat

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Fighter is one side as it enters a fight. Whole numbers run up to [MaxStat].
//
// An enemy is a fighter with an Archetype. It takes its abilities from that,
// has no items, and needs no stamina.
type Fighter struct {
	HP    int `json:"hp"`              // at least 1
	MaxHP int `json:"maxHp,omitempty"` // 0 means HP
	ATK   int `json:"atk"`
	DEF   int `json:"def"`
	SPD   int `json:"spd"`
	Luck  int `json:"luck"`
	// Stamina is both the starting and the maximum value: see [Engine.MaxStamina].
	Stamina   int      `json:"stamina,omitempty"`
	Element   Element  `json:"element,omitempty"`
	Abilities []string `json:"abilities,omitempty"`
	Archetype string   `json:"archetype,omitempty"`
	Items     []Stock  `json:"items,omitempty"`
	// Statuses are on the fighter from the start, with one stack, and do not run
	// out. One that absorbs still ends when it is spent.
	Statuses []string `json:"statuses,omitempty"`

	// BlockBonus and DodgeBonus add to the chance of a stance that has one.
	BlockBonus float64 `json:"blockBonus,omitempty"`
	DodgeBonus float64 `json:"dodgeBonus,omitempty"`
	// ATKScale and DEFScale multiply those stats for the whole fight, without
	// rounding them. 0 means 1.
	ATKScale float64 `json:"atkScale,omitempty"`
	DEFScale float64 `json:"defScale,omitempty"`
}

// Stock is a supply of one of [Rules.Consumables].
type Stock struct {
	Item    string `json:"item"`
	Charges int    `json:"charges"`
}

// Check returns an error that wraps [ErrInvalidFighter] if f could not fight:
// as an enemy if it has an archetype, and otherwise as a player.
func (e *Engine) Check(f Fighter) error {
	c := newChecker()
	e.stats(c, f)
	return c.err(ErrInvalidFighter)
}

func (e *Engine) stats(c checker, f Fighter) engine.Stats {
	hp := c.whole("hp", f.HP, 1, MaxStat)
	s := engine.Stats{
		MaxHP:      c.whole("maxHp", cmp.Or(f.MaxHP, hp), hp, MaxStat),
		ATK:        c.stat("atk", f.ATK),
		DEF:        c.stat("def", f.DEF),
		SPD:        c.stat("spd", f.SPD),
		Luck:       c.stat("luck", f.Luck),
		MaxStamina: int32(c.stat("stamina", f.Stamina)),
		Element:    e.element(c, "element", f.Element),
		BlockBonus: c.share("blockBonus", f.BlockBonus),
		DodgeBonus: c.share("dodgeBonus", f.DodgeBonus),
		Statuses:   findAll(c, "statuses", e.statuses, f.Statuses, MaxStatuses),
		ATKScale:   c.ratio("atkScale", cmp.Or(f.ATKScale, 1), 1, engine.MaxRatio),
		DEFScale:   c.ratio("defScale", cmp.Or(f.DEFScale, 1), 1, engine.MaxRatio),
	}
	if f.Archetype == "" {
		s.Abilities = findAll(c, "abilities", e.abilities, f.Abilities, MaxAbilities)
		s.Items = e.items(c, f.Items)
		return s
	}
	if len(f.Abilities) > 0 || len(f.Items) > 0 {
		c.fail("archetype", "an enemy has no abilities or items of its own: add tries to its archetype")
	}
	if s.Archetype = e.archetypes.find(c, "archetype", f.Archetype); s.Archetype != nil {
		s.Abilities = s.Archetype.Abilities
	}
	s.MaxStamina = 0
	return s
}

func (e *Engine) items(c checker, stocks []Stock) []*engine.Ability {
	ids := make([]string, len(stocks))
	for i, stock := range stocks {
		ids[i] = stock.Item
		c.entry("items", i, stock.Item).whole("charges", stock.Charges, 0, MaxCharges)
	}
	return findAll(c, "items", e.consumables, ids, MaxItems)
}

func findAll[T any](c checker, field string, known index[T], ids []string, limit int) []*T {
	if len(ids) > limit {
		c.fail(field, "there are %d, and the limit is %d", len(ids), limit)
		return nil
	}
	found := make([]*T, 0, len(ids))
	for _, id := range ids {
		a := known.find(c, field, id)
		if a != nil && slices.Contains(found, a) {
			c.fail(field, "%q is listed twice", id)
		}
		found = append(found, a)
	}
	return found
}
