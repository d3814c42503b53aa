package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// Activity is a way to earn gold.
type Activity string

// The activities. Each includes selling what it yields.
const (
	Killing   Activity = "killing"
	Gathering Activity = "gathering"
	Crafting  Activity = "crafting"
	BossPrize Activity = "the prize of"
	QuestPay  Activity = "the quest"
)

// isRate reports whether the activity is measured in gold a minute, or else in one payment.
func (a Activity) isRate() bool { return a != BossPrize && a != QuestPay }

// An Income is one source of gold.
type Income struct {
	Activity Activity `json:"activity"`
	Subject  string   `json:"subject"` // a mob, an item or a quest
	Level    int      `json:"level"`   // from which it is meant to be used
	// Gold is what it pays in a minute, at 2 seconds an action and 1 a round. For a
	// prize or a quest it is the one payment.
	Gold float64 `json:"gold"`
	// Before is the same figure in the baseline, or 0 if that lacks the source.
	Before float64 `json:"before"`
	// Best is that of the baseline's best comparable source, up to five levels higher.
	Best float64 `json:"best"`

	inputs []string // the entries that it reads
}

// Unit returns what Gold is measured in.
func (i Income) Unit() string {
	if i.Activity.isRate() {
		return "gold a minute"
	}
	return "gold"
}

const actionSeconds = 2

// incomes returns the content's sources of gold, each beside the baseline's.
func (c *checker) incomes(ctx context.Context, fights []Fight) ([]Income, error) {
	const lookAhead = 5
	was, is := map[string]*Play{}, map[string]*Play{}
	for _, f := range fights {
		if is[f.Mob] = &f.After.Intended; f.Before != nil {
			was[f.Mob] = &f.Before.Intended
		}
	}
	for _, mob := range c.before.Mobs {
		if was[mob.ID] == nil { // it was removed
			play, err := c.playIntended(ctx, c.before, mob.ID)
			if err != nil {
				return nil, err
			}
			was[mob.ID] = &play
		}
	}
	baseline, incomes := c.before.incomes(was), c.after.incomes(is)
	slices.SortStableFunc(baseline, func(a, b Income) int { return cmp.Compare(a.Level, b.Level) })
	for i := range incomes {
		in := &incomes[i]
		for _, old := range baseline {
			same := old.Activity == in.Activity && old.Subject == in.Subject
			if same {
				in.Before = max(in.Before, old.Gold)
			}
			// Gathering goes on beside fighting, so it is held to its own kind.
			alike := old.Activity == in.Activity || old.Activity.isRate() && in.Activity.isRate() && in.Activity != Gathering
			if same || alike && (old.Level <= in.Level+lookAhead || in.Best == 0) {
				in.Best = max(in.Best, old.Gold)
			}
		}
	}
	return incomes, nil
}

// A supply is what it takes to get one of an item.
type supply struct {
	seconds, gold float64
	level         int
	inputs        []string
}

// A ledger works out the incomes of one world.
type ledger struct {
	*world
	incomes  []Income
	supplies map[string]supply // the quickest way to each item
}

func (w *world) incomes(plays map[string]*Play) []Income {
	l := ledger{world: w, supplies: map[string]supply{}}
	for _, mob := range w.Mobs {
		l.addMob(mob, plays[mob.ID])
	}
	for _, zone := range w.Zones {
		l.addZone(zone)
	}
	for _, q := range w.Quests {
		level := w.bestiary.ZoneLevel(q.Zone)
		l.incomes = append(l.incomes, Income{Activity: QuestPay, Subject: q.ID, Level: level, Gold: float64(q.Gold), inputs: []string{entry("quests", q.ID)}})
	}
	l.addRecipes()
	return l.incomes
}

func (l *ledger) sale(code string) float64 {
	return float64(int64(l.items[code].Price) * int64(l.Rules.SellPercent) / 100)
}

func (l *ledger) addRate(activity Activity, subject string, gold float64, s supply) {
	l.incomes = append(l.incomes, Income{Activity: activity, Subject: subject, Level: s.level, Gold: 60 * (gold - s.gold) / s.seconds, inputs: s.inputs})
}

// offer records a way to get an item, and reports whether it is the quickest so far.
func (l *ledger) offer(code string, s supply) bool {
	old, known := l.supplies[code]
	if known && old.seconds <= s.seconds {
		return false
	}
	l.supplies[code] = s
	return true
}

func (l *ledger) addMob(mob hollows.Mob, play *Play) {
	kill := supply{level: mob.Level, inputs: []string{entry("mobs", mob.ID)}}
	prize := float64(mob.Gold)
	for _, drop := range mob.Drops {
		prize += l.sale(drop.Item) * float64(drop.Percent) / 100
		kill.inputs = append(kill.inputs, entry("items", drop.Item))
	}
	if mob.Zone == "" {
		l.incomes = append(l.incomes, Income{Activity: BossPrize, Subject: mob.ID, Level: mob.Level, Gold: prize, inputs: kill.inputs})
	}
	rounds, wounded := play.roundsToKill()
	switch {
	case l.isWorldBoss(mob.ID) && wounded:
		kill.seconds, kill.inputs = rounds+float64(l.WorldBoss.RespawnSeconds), append(kill.inputs, "worldBoss")
	case mob.Zone != "" && play.Odds.Win > 0:
		kill.seconds = (actionSeconds + play.Odds.Rounds) / play.Odds.Win
	default:
		return
	}
	l.addRate(Killing, mob.ID, prize, kill)
	for _, drop := range mob.Drops {
		if drop.Percent > 0 {
			l.offer(drop.Item, supply{seconds: kill.seconds * 100 / float64(drop.Percent), level: mob.Level, inputs: kill.inputs[:1]})
		}
	}
}

func (l *ledger) addZone(zone hollows.Zone) {
	level, inputs := max(zone.Level, l.bestiary.ZoneLevel(zone.ID)), []string{entry("zones", zone.ID)}
	for _, r := range zone.Resources {
		s := supply{seconds: float64(max(r.Seconds, actionSeconds)), level: level, inputs: append(slices.Clip(inputs), entry("items", r.Item))}
		l.addRate(Gathering, r.Item, l.sale(r.Item), s)
		l.offer(r.Item, s)
	}
	for _, code := range zone.Shop {
		l.offer(code, supply{gold: float64(l.items[code].Price), level: zone.Level, inputs: append(slices.Clip(inputs), entry("items", code))})
	}
}

// addRecipes follows chains of recipes, with each material got in the quickest way.
func (l *ledger) addRecipes() {
	for quicker := true; quicker; {
		quicker = false
		for _, r := range l.Recipes {
			if s, ok := l.craft(r); ok && l.offer(r.Item, s) {
				quicker = true
			}
		}
	}
	for _, r := range l.Recipes {
		if s, ok := l.craft(r); ok && l.sale(r.Item) > s.gold {
			l.addRate(Crafting, r.Item, l.sale(r.Item), s)
		}
	}
}

func (l *ledger) craft(r hollows.Recipe) (supply, bool) {
	total := supply{seconds: actionSeconds, level: r.Level, inputs: []string{entry("recipes", r.Item), entry("items", r.Item)}}
	for _, material := range r.Materials {
		s, ok := l.supplies[material.ItemCode]
		if !ok {
			return total, false
		}
		n := float64(material.Quantity)
		total = supply{total.seconds + n*s.seconds, total.gold + n*s.gold, max(total.level, s.level), append(total.inputs, s.inputs...)}
	}
	slices.Sort(total.inputs)
	total.inputs = slices.Compact(total.inputs)
	return total, true
}

func (c *checker) judgeIncomes(incomes []Income) (faults []fault) {
	for _, in := range incomes {
		if in.Best == 0 || !exceeds(in.Gold/in.Best, c.MaxIncome) {
			continue
		}
		causes := slices.DeleteFunc(slices.Clone(c.edits), func(e Edit) bool {
			return e.Field == "name" || e.Field == "description" || !slices.Contains(in.inputs, e.Entry) && e.Entry != "rules.sellPercent"
		})
		summary := fmt.Sprintf("mints gold: %s %s pays %.0f %s, which is %.1f times the baseline's best at its level; the bound is %g times",
			in.Activity, in.Subject, in.Gold, in.Unit(), in.Gold/in.Best, c.MaxIncome)
		faults = append(faults, fault{Finding{Kind: MintsGold, Subject: in.Subject, Summary: summary, Causes: causes}, in.Gold / in.Best})
	}
	return faults
}
