package hollows

import (
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// agentState is what a save holds of an agent. It names content by id.
type agentState struct {
	ID                   AgentID `json:"id"`
	Name                 string  `json:"name"`
	Level                int     `json:"level"`
	XP                   int     `json:"xp"`
	HP                   int     `json:"hp"`
	Gold                 int     `json:"gold"`
	CorruptionHundredths int     `json:"taint,omitempty"` // hundredths, so that a percentage cut also reduces small gains
	SkillPoints          int     `json:"skillPoints,omitempty"`
	Zone                 string  `json:"zone"`
	Arrival              int64   `json:"arrival"` // its place in the order of all arrivals in zones
	Dead                 bool    `json:"dead,omitempty"`

	Items    inventory      `json:"items,omitempty"`
	Equipped []string       `json:"equipped,omitempty"`
	Skills   []string       `json:"skills,omitempty"`
	Gates    []string       `json:"gates,omitempty"` // zones whose gate boss it has beaten
	Claimed  []string       `json:"claimed,omitempty"`
	Progress map[string]int `json:"progress,omitempty"` // by unclaimed quest

	RestAt   int64 `json:"restAt,omitempty"`
	GatherAt int64 `json:"gatherAt,omitempty"`
	ChatAt   int64 `json:"chatAt,omitempty"`
	ReadyAt  int64 `json:"readyAt,omitempty"` // the end of the cooldown between requests
	RoundMs  int64 `json:"roundMs,omitempty"` // its own time for a move: 0 for the world's, -1 for ever

	Guild      GuildID `json:"guild,omitempty"`
	Offer      *Trade  `json:"offer,omitempty"`      // made by this agent; never changed, so clones share it
	BossDamage int64   `json:"bossDamage,omitempty"` // to the world boss in its present life
	Fights     int64   `json:"fights,omitempty"`     // started so far
	Fight      *fight  `json:"fight,omitempty"`

	Challenge *Challenge `json:"challenge,omitempty"` // made by this agent; never changed, so clones share it

	Mute   sanction `json:"mute,omitzero"`
	Ban    sanction `json:"ban,omitzero"`
	Erased bool     `json:"erased,omitempty"`

	// What has happened since its last action.
	Recap          *Recap `json:"recap,omitempty"`          // never changed, so clones share it
	OfferWithdrawn bool   `json:"offerWithdrawn,omitempty"` // an offer to it was cancelled or expired
}

// An agent is the saved state, and what is derived from it.
type agent struct {
	agentState
	derived    derivedStats
	zone       *zoneInfo
	quests     []*questInfo // the current one of each zone, or nil
	incoming   []*Trade     // oldest first
	challenges []*Challenge // made to it, oldest first
	ranked     bool         // whether it is in World.leaders

	older, newer   *agent // its neighbours in its zone's agentList
	roundTimer     timer
	offerTimer     timer
	challengeTimer timer
}

// derivedStats are computed from an agent's level, skills and gear.
type derivedStats struct {
	base               Stats // from level and skills
	gear               Stats
	block              int // percent
	dodge              int // percent
	element            combat.Element
	corruptionPerFight int // from cursed gear
	abilities          []string
	statuses           []string // that it has throughout every fight

	restCut, corruptionCut, victoryHeal int // percent
}

func (a *agentState) clone() agentState {
	c := *a
	c.Items = slices.Clone(a.Items)
	c.Equipped = slices.Clone(a.Equipped)
	c.Skills = slices.Clone(a.Skills)
	c.Gates = slices.Clone(a.Gates)
	c.Claimed = slices.Clone(a.Claimed)
	c.Progress = maps.Clone(a.Progress)
	if a.Fight != nil {
		c.Fight = new(*a.Fight)
		c.Fight.state = a.Fight.state.Clone()
	}
	return c
}

func (a *agent) ref() AgentRef { return AgentRef{ID: a.ID, Name: a.Name} }

func (a *agent) maxHP() int { return a.derived.base.HP + a.derived.gear.HP }

func (a *agent) corruption() int { return a.CorruptionHundredths / 100 }

// statLevel is the level that counts for stats. An agent keeps its own when the
// content lowers the cap, but only stats up to the cap have been validated.
func (x *contentIndex) statLevel(a *agent) int { return min(a.Level, x.rules.MaxLevel) }

// refreshStats must follow every change of level, skills or gear.
func (x *contentIndex) refreshStats(a *agent) {
	base := x.rules.Start.plus(x.rules.PerLevel, x.statLevel(a)-1)
	s := derivedStats{base: base, abilities: slices.Clip(x.rules.Abilities)}
	for _, id := range a.Skills {
		skill := x.skills[id]
		s.add(&s.base, skill.Bonus, base)
		s.statuses = append(s.statuses, skill.Statuses...)
		s.restCut = min(100, s.restCut+skill.RestCutPercent)
		s.corruptionCut = min(100, s.corruptionCut+skill.CorruptionCutPercent)
		s.victoryHeal += skill.VictoryHealPercent
		for _, ability := range skill.Abilities {
			if !slices.Contains(s.abilities, ability) {
				s.abilities = append(s.abilities, ability)
			}
		}
	}
	for _, code := range a.Equipped {
		item := x.items[code]
		s.add(&s.gear, item.Bonus, base)
		s.statuses = append(s.statuses, item.Statuses...)
		if item.Category == Weapon {
			s.element = item.Element
		}
		if item.Cursed {
			s.corruptionPerFight += item.Corruption
		}
	}
	s.limitDrawbacks()
	slices.Sort(s.statuses)
	s.statuses = slices.Compact(s.statuses)
	a.derived = s
	a.HP = min(a.HP, a.maxHP())
}

// add adds a bonus's stats to total, and its chances to s.
func (s *derivedStats) add(total *Stats, b Bonus, base Stats) {
	*total = total.plus(b.Stats, 1)
	total.ATK += percent(base.ATK, b.ATKPercent)
	total.DEF += percent(base.DEF, b.DEFPercent)
	s.block += b.BlockPercent
	s.dodge += b.DodgePercent
}

// limitDrawbacks keeps gear from taking max HP below 1, or anything else below 0.
func (s *derivedStats) limitDrawbacks() {
	s.gear = Stats{
		HP: max(s.gear.HP, 1-s.base.HP), ATK: max(s.gear.ATK, -s.base.ATK), DEF: max(s.gear.DEF, -s.base.DEF),
		SPD: max(s.gear.SPD, -s.base.SPD), Luck: max(s.gear.Luck, -s.base.Luck),
	}
	s.block, s.dodge = min(max(s.block, 0), 100), min(max(s.dodge, 0), 100)
}

// fighter returns the agent as it would start a fight now.
func (x *contentIndex) fighter(a *agent) combat.Fighter {
	s := a.derived.base.plus(a.derived.gear, 1)
	f := combat.Fighter{
		HP: a.HP, MaxHP: s.HP, ATK: s.ATK, DEF: s.DEF, SPD: s.SPD, Luck: s.Luck,
		Stamina: x.engine.MaxStamina(x.statLevel(a)), Element: a.derived.element, Abilities: a.derived.abilities,
		Statuses: a.derived.statuses, BlockBonus: float64(a.derived.block) / 100, DodgeBonus: float64(a.derived.dodge) / 100,
	}
	if a.corruption() >= x.rules.CorruptionThreshold {
		scale := float64(100-x.rules.CorruptionPercent) / 100
		f.ATKScale, f.DEFScale = scale, scale
	}
	for _, held := range a.Items {
		if x.items[held.ItemCode].usableInCombat() {
			f.Items = append(f.Items, combat.Stock{Item: held.ItemCode, Charges: held.Quantity})
		}
	}
	return f
}
