package career

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/exp/stats"
)

// Lives is a sample of lives.
type Lives []Life

// A Milestone is how many lives got somewhere, and at what age they did.
type Milestone struct {
	Share float64 // of all lives
	// Of those that got there, a tenth had by Early, half by Median and nine tenths by Late.
	Early, Median, Late time.Duration
}

// Level returns the milestone of reaching a level.
func (ls Lives) Level(level int) Milestone {
	return ls.milestone(func(l *Life) (time.Duration, bool) {
		if level > l.Level() {
			return 0, false
		}
		return l.Levels[max(level, 1)-1], true
	})
}

// Zone returns the milestone of entering a zone.
func (ls Lives) Zone(id string) Milestone {
	return ls.milestone(func(l *Life) (time.Duration, bool) {
		age, ok := l.Zones[id]
		return age, ok
	})
}

// Completion returns the milestone of completing the game.
func (ls Lives) Completion() Milestone {
	return ls.milestone(func(l *Life) (time.Duration, bool) { return l.Age, l.Complete })
}

func (ls Lives) milestone(reached func(*Life) (time.Duration, bool)) Milestone {
	var ages []float64
	for i := range ls {
		if age, ok := reached(&ls[i]); ok {
			ages = append(ages, float64(age))
		}
	}
	if len(ages) == 0 {
		return Milestone{}
	}
	q := stats.Quantiles(ages, 0.1, 0.5, 0.9)
	return Milestone{float64(len(ages)) / float64(len(ls)), time.Duration(q[0]), time.Duration(q[1]), time.Duration(q[2])}
}

// Share returns the share of lives, from 0 to 1, that pass a test.
func (ls Lives) Share(test func(Life) bool) float64 {
	count := 0
	for _, l := range ls {
		if test(l) {
			count++
		}
	}
	return float64(count) / float64(max(len(ls), 1))
}

// A Mean is the amount of something in the average life.
type Mean struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Killers returns the share of lives that each mob ended, the deadliest first.
func (ls Lives) Killers() []Mean {
	totals := map[string]int{}
	for _, l := range ls {
		if l.KilledBy != "" {
			totals[l.KilledBy]++
		}
	}
	return ls.means(totals)
}

// Gold returns the mean of each entry of [Life.Gold], from the largest income to the largest expense.
func (ls Lives) Gold() []Mean {
	totals := map[string]int{}
	for _, l := range ls {
		for source, gold := range l.Gold {
			totals[source] += gold
		}
	}
	return ls.means(totals)
}

func (ls Lives) means(totals map[string]int) []Mean {
	means := make([]Mean, 0, len(totals))
	for name, total := range totals {
		means = append(means, Mean{name, float64(total) / float64(len(ls))})
	}
	slices.SortFunc(means, func(a, b Mean) int { return cmp.Or(cmp.Compare(b.Value, a.Value), cmp.Compare(a.Name, b.Name)) })
	return means
}
