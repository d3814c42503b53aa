package hollowsbot

import (
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

const gearSlots = 4

var slots = [gearSlots]hollows.Category{hollows.Weapon, hollows.Armor, hollows.Shield, hollows.Accessory}

// A build is what decides how an agent fights. Forecasts last until it changes.
type build struct {
	level, skills int
	zones         int // within reach
	worn          [gearSlots]*item
	corrupted     bool
}

// A character is the agent as a fighter, as it is or as it might be.
type character struct {
	build
	hollows.Stats
	blockPercent, dodgePercent int
	element                    combat.Element
	actions                    []*action
	statuses                   []string // from skills and gear

	// The mobs that gear and skills are judged against, and the cost of
	// fighting them. Both are worked out when first needed.
	referenceMobs []*mob
	fightCost     float64
}

// A gain is the share of its fightCost that a change would save the agent.
type gain struct {
	generation int // the Bot.gearGeneration in which it was computed
	share      float64
}

// readInventory reads the agent's inventory and stats.
func (b *Bot) readInventory() {
	for _, it := range b.inventory {
		it.held = 0
	}
	b.inventory = b.inventory[:0]
	now := build{level: b.obs.Agent.Level, skills: len(b.obs.Agent.Skills), zones: len(b.reachable), corrupted: b.nearlyCorrupted()}
	for i := range b.obs.Inventory {
		view := &b.obs.Inventory[i]
		it := b.items[view.ItemCode]
		if it == nil {
			continue
		}
		b.inventory = append(b.inventory, it)
		if it.held = view.Quantity; view.Equipped && it.slot >= 0 {
			now.worn[it.slot] = it
			it.held--
		}
	}
	if now == b.character.build {
		return
	}
	if !now.isSimilar(b.character.build) {
		b.gearGeneration++
	}
	b.character = b.newCharacter(now)
}

// isSimilar reports whether two builds are near enough that a ranking of gear
// or mobs for one will do for the other.
func (bd *build) isSimilar(other build) bool {
	const levelsPerBand = 5
	return bd.level/levelsPerBand == other.level/levelsPerBand && bd.zones == other.zones && bd.worn == other.worn
}

func (b *Bot) newCharacter(now build) character {
	self := &b.obs.Agent
	h := character{build: now, Stats: hollows.Stats{
		HP: self.MaxHP, ATK: self.ATK + self.EquipBonuses.ATK, DEF: self.DEF + self.EquipBonuses.DEF,
		SPD: self.SPD, Luck: self.Luck,
	}}
	h.actions = append(make([]*action, 0, len(b.abilities)), b.common...)
	b.addAbilities(&h, b.content.Rules.Abilities)
	for _, id := range self.Skills {
		if skill := b.skills[id]; skill != nil {
			b.addAbilities(&h, skill.Abilities)
			h.addChances(skill.Bonus, 1)
		}
	}
	for _, it := range now.worn {
		if it != nil {
			h.addChances(it.Bonus, 1)
			if it.Category == hollows.Weapon {
				h.element = it.Element
			}
		}
	}
	h.statuses = b.statusesWith(now.worn, nil)
	return h
}

// statusesWith returns the statuses that the agent's skills and some gear give, with some more.
func (b *Bot) statusesWith(worn [gearSlots]*item, more []string) []string {
	statuses := slices.Clone(more)
	for _, id := range b.obs.Agent.Skills {
		if skill := b.skills[id]; skill != nil {
			statuses = append(statuses, skill.Statuses...)
		}
	}
	for _, it := range worn {
		if it != nil {
			statuses = append(statuses, it.Statuses...)
		}
	}
	slices.Sort(statuses)
	return slices.Compact(statuses)
}

// addAbilities gives h those of the abilities that it lacks.
func (b *Bot) addAbilities(h *character, ids []string) {
	for _, id := range ids {
		if a := b.abilities[strings.ToLower(id)]; !slices.Contains(h.actions, a) {
			h.actions = append(h.actions, a)
		}
	}
}

// fighter returns h as it would start a fight, at full HP and without its items.
func (b *Bot) fighter(h *character) combat.Fighter {
	share := func(percent int) float64 { return float64(min(max(percent, 0), 100)) / 100 }
	f := combat.Fighter{
		HP: max(h.HP, 1), ATK: max(h.ATK, 0), DEF: max(h.DEF, 0), SPD: max(h.SPD, 0), Luck: max(h.Luck, 0),
		Element: h.element, BlockBonus: share(h.blockPercent), DodgeBonus: share(h.dodgePercent),
		Abilities: make([]string, 0, len(h.actions)), Statuses: h.statuses,
	}
	for _, a := range h.actions[firstAbility:] {
		f.Abilities = append(f.Abilities, a.ID)
	}
	if h.corrupted {
		scale := share(100 - b.content.Rules.CorruptionPercent)
		f.ATKScale, f.DEFScale = scale, scale
	}
	return f
}

func (h *character) addChances(bonus hollows.Bonus, times int) {
	h.blockPercent += bonus.BlockPercent * times
	h.dodgePercent += bonus.DodgePercent * times
}

// addBonus gives h a bonus, or takes it away if times is -1.
func (b *Bot) addBonus(h *character, bonus hollows.Bonus, times int) {
	start, growth, levels := b.content.Rules.Start, b.content.Rules.PerLevel, h.level-1
	h.HP += bonus.HP * times
	h.ATK += (bonus.ATK + (start.ATK+growth.ATK*levels)*bonus.ATKPercent/100) * times
	h.DEF += (bonus.DEF + (start.DEF+growth.DEF*levels)*bonus.DEFPercent/100) * times
	h.SPD += bonus.SPD * times
	h.Luck += bonus.Luck * times
	h.addChances(bonus, times)
}

// referenceMobs returns the toughest mobs within reach that are meant for about the
// agent's level, and the bosses of the gates that it will soon be allowed to try.
func (b *Bot) referenceMobs(level int) []*mob {
	const lookAhead, ordinary = 2, 2
	var mobs, bosses []*mob
	for _, z := range b.reachable {
		for _, m := range z.mobs {
			if m.Level <= level+lookAhead {
				mobs = append(mobs, m)
			}
		}
		for _, next := range z.links {
			if next.via == nil && next.gateBoss != nil && next.Level <= level+lookAhead {
				bosses = append(bosses, next.gateBoss)
			}
		}
	}
	if len(mobs) == 0 {
		mobs = slices.Clone(b.here.mobs)
	}
	slices.SortStableFunc(mobs, func(m, n *mob) int { return m.Level - n.Level })
	return append(mobs[max(len(mobs)-ordinary, 0):], bosses...)
}

// fightCost measures the HP and time that the reference mobs would cost h.
func (b *Bot) fightCost(h *character) float64 {
	const roundCost = 0.01 // as a share of max HP
	total := roundCost
	for _, m := range b.character.referenceMobs {
		f := &b.scratch
		b.predict(f, h, m, 1)
		total += (f.loss+mul(float64(f.hpToEscape), 0.25))/float64(max(h.HP, 1)) + mul(f.rounds, roundCost)
	}
	return total
}

func (b *Bot) gainFrom(changed *character) float64 {
	if b.character.fightCost == 0 {
		b.character.referenceMobs = b.referenceMobs(b.character.level)
		b.character.fightCost = b.fightCost(&b.character)
	}
	return 1 - b.fightCost(changed)/b.character.fightCost
}

func (b *Bot) skillGain(skill *hollows.Skill) float64 {
	h := b.character
	h.actions = slices.Clip(h.actions)
	b.addAbilities(&h, skill.Abilities)
	b.addBonus(&h, skill.Bonus, 1)
	h.statuses = b.statusesWith(h.worn, skill.Statuses)
	// Getting HP back sooner is about as good as not losing it.
	return b.gainFrom(&h) + float64(skill.RestCutPercent+2*skill.VictoryHealPercent)/100
}

// gearGain returns the gain from wearing an item now in place of what is worn.
func (b *Bot) gearGain(it *item) float64 {
	if it.Level > b.character.level {
		return 0
	}
	if it.gain.generation != b.gearGeneration {
		it.gain = gain{b.gearGeneration, b.estimateGearGain(it)}
	}
	return it.gain.share
}

func (b *Bot) estimateGearGain(it *item) float64 {
	worn := b.character.worn[it.slot]
	if it.Cursed && b.caution > 0.5 || worn != nil && dominates(worn, it) {
		return 0
	}
	h := b.character
	if worn != nil {
		b.addBonus(&h, worn.Bonus, -1)
	}
	b.addBonus(&h, it.Bonus, 1)
	h.worn[it.slot] = it
	h.statuses = b.statusesWith(h.worn, nil)
	if it.Category == hollows.Weapon {
		h.element = it.Element
	}
	return b.gainFrom(&h)
}

// dominates reports whether one piece of gear is at least as good as another in every way.
func dominates(one, other *item) bool {
	a, b := &one.Bonus, &other.Bonus
	return one.Element == other.Element && slices.Equal(one.Statuses, other.Statuses) &&
		a.HP >= b.HP && a.ATK >= b.ATK && a.DEF >= b.DEF && a.SPD >= b.SPD && a.Luck >= b.Luck &&
		a.ATKPercent >= b.ATKPercent && a.DEFPercent >= b.DEFPercent &&
		a.BlockPercent >= b.BlockPercent && a.DodgePercent >= b.DodgePercent
}
