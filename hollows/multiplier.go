package hollows

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A RewardKind is what an [OpMultiply] multiplies.
type RewardKind string

// The kinds of reward. What the host grants is never multiplied.
const (
	RewardXP    RewardKind = "xp"    // from kills and quests
	RewardGold  RewardKind = "gold"  // from kills and quests
	RewardDrops RewardKind = "drops" // the chance of each, up to certainty
)

var rewardKinds = []RewardKind{RewardXP, RewardGold, RewardDrops}

const (
	// maxFactor is the largest factor of a multiplier.
	maxFactor = 100
	// maxMultipliers is the most that may be running or scheduled.
	maxMultipliers = 100
)

// A Multiplier scales one kind of reward from Start until just before End.
type Multiplier struct {
	Of     RewardKind `json:"of"`
	Factor float64    `json:"factor"`
	Start  time.Time  `json:"start"`
	End    time.Time  `json:"end"`
}

type multiplier struct {
	Of      RewardKind `json:"of"`
	Percent int        `json:"percent"`
	Start   int64      `json:"start"`
	End     int64      `json:"end"`
}

func (m *multiplier) runsAt(ms int64) bool { return m.Start <= ms && ms < m.End }

// multipliers is in order of start, and no two of one kind overlap. Clones of a
// world share it, so it is never changed in place.
type multipliers []multiplier

// after returns the list as an [OpMultiply] leaves it, without those that have ended.
func (list multipliers) after(op *Op, now int64) multipliers {
	added := multiplier{Of: op.Of, Percent: int(math.Round(op.Factor * 100)), Start: now, End: math.MaxInt64}
	if !op.Start.IsZero() {
		added.Start = op.Start.UnixMilli()
	}
	if op.Seconds > 0 {
		added.End = added.Start + int64(op.Seconds)*1000
	}
	var result multipliers
	for _, m := range list {
		if m.Of != added.Of {
			result = append(result, m)
			continue
		}
		before, after := m, m
		before.End, after.Start = min(m.End, added.Start), max(m.Start, added.End)
		result = append(result, before, after)
	}
	result = slices.DeleteFunc(append(result, added), func(m multiplier) bool {
		return m.Percent == 100 || m.End <= max(m.Start, now)
	})
	slices.SortStableFunc(result, func(a, b multiplier) int { return cmp.Compare(a.Start, b.Start) })
	return append(multipliers(nil), result...) // nil if empty, so that a save leaves it out
}

func (list multipliers) shifted(ms int64) multipliers {
	list = slices.Clone(list)
	for i := range list {
		list[i].Start += ms
		list[i].End += ms
	}
	return list
}

func (list multipliers) valid() bool {
	return len(list) <= maxMultipliers && !slices.ContainsFunc(list, func(m multiplier) bool {
		return !slices.Contains(rewardKinds, m.Of) || m.Percent < 1 || m.Percent > maxFactor*100
	})
}

// Multipliers returns those that are running or have yet to start, earliest first.
func (w *World) Multipliers() []Multiplier {
	list := []Multiplier{}
	for _, m := range w.head.Multipliers {
		if w.head.Time < m.End {
			list = append(list, Multiplier{Of: m.Of, Factor: float64(m.Percent) / 100, Start: gameTime(m.Start), End: gameTime(m.End)})
		}
	}
	return list
}

// A MultiplierView is a running [Multiplier] as an agent sees it.
type MultiplierView struct {
	Of     RewardKind `json:"of"`
	Factor float64    `json:"factor"`
	EndsAt int64      `json:"endsAt"` // Unix milliseconds
}

func (w *World) multiplierViews() (views []MultiplierView) {
	for _, m := range w.head.Multipliers {
		if m.runsAt(w.head.Time) {
			views = append(views, MultiplierView{Of: m.Of, Factor: float64(m.Percent) / 100, EndsAt: m.End})
		}
	}
	return views
}

// multiplied returns an amount under the running multiplier of its kind, rounded down.
func (w *World) multiplied(kind RewardKind, n int) int {
	for _, m := range w.head.Multipliers {
		if m.Of == kind && m.runsAt(w.head.Time) {
			return int(min(int64(n)*int64(m.Percent)/100, MaxGold))
		}
	}
	return n
}

func (d *draft) multiply(_ *agent, op *Op) error {
	now := d.world.head.Time
	endsAll := op.Factor == 1 && op.Seconds == 0 && op.Start.IsZero()
	switch {
	case !slices.Contains(rewardKinds, op.Of):
		return fail(ErrBadRequest, "of must be one of: %s.", joinNames(rewardKinds, asString))
	case !(op.Factor >= 0.01 && op.Factor <= maxFactor):
		return fail(ErrBadRequest, "factor must be from 0.01 to %d, and is %v.", maxFactor, op.Factor)
	case op.Seconds == 0 && !endsAll:
		return fail(ErrBadRequest, "multiply needs seconds, for how long it lasts.")
	case op.Start.IsZero():
	case !isGameTime(op.Start) || op.Start.UnixMilli() > now+maxStepMs:
		return fail(ErrWrongTime, "start must be within ten years of the game time, %s.", formatTime(now))
	case op.Start.UnixMilli()+int64(op.Seconds)*1000 <= now:
		return fail(ErrWrongTime, "That multiplier would be over by the game time, %s.", formatTime(now))
	}
	if d.multipliers = d.multipliers.after(op, now); len(d.multipliers) > maxMultipliers {
		return fail(ErrFull, "At most %d multipliers can be running or scheduled.", maxMultipliers)
	}
	return nil
}

func (r opRun) multiply(_ *agent, op *Op) {
	r.head.Multipliers = r.head.Multipliers.after(op, r.head.Time)
	r.changed.header = true
}
