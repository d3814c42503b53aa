package hollows

import (
	"math"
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

// maxFactor is the largest factor of a multiplier.
const maxFactor = 100

// A Multiplier scales one kind of reward from Start until just before End.
type Multiplier struct {
	Of     RewardKind `json:"of"`
	Factor float64    `json:"factor"`
	Start  time.Time  `json:"start"`
	End    time.Time  `json:"end"`
}

type multiplier struct {
	Percent int   `json:"percent"`
	Start   int64 `json:"start"`
	End     int64 `json:"end"`
}

type multipliers struct {
	XP    multiplier `json:"xp,omitzero"`
	Gold  multiplier `json:"gold,omitzero"`
	Drops multiplier `json:"drops,omitzero"`
}

// of returns nil for an unknown kind.
func (m *multipliers) of(kind RewardKind) *multiplier {
	switch kind {
	case RewardXP:
		return &m.XP
	case RewardGold:
		return &m.Gold
	case RewardDrops:
		return &m.Drops
	}
	return nil
}

func (m *multipliers) shift(ms int64) {
	for _, kind := range rewardKinds {
		if one := m.of(kind); one.Percent != 0 {
			one.Start += ms
			one.End += ms
		}
	}
}

func (m *multipliers) valid() bool {
	return min(m.XP.Percent, m.Gold.Percent, m.Drops.Percent) >= 0 && max(m.XP.Percent, m.Gold.Percent, m.Drops.Percent) <= maxFactor*100
}

// Multipliers returns those that are running or have yet to start.
func (w *World) Multipliers() []Multiplier {
	list := []Multiplier{}
	for _, kind := range rewardKinds {
		if m := w.head.Multipliers.of(kind); m.Percent != 0 && w.head.Time < m.End {
			list = append(list, Multiplier{Of: kind, Factor: float64(m.Percent) / 100, Start: gameTime(m.Start), End: gameTime(m.End)})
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

func (m *multiplier) runsAt(ms int64) bool { return m.Percent != 0 && m.Start <= ms && ms < m.End }

func (w *World) multiplierViews() (views []MultiplierView) {
	for _, kind := range []RewardKind{RewardXP, RewardGold, RewardDrops} {
		if m := w.head.Multipliers.of(kind); m.runsAt(w.head.Time) {
			views = append(views, MultiplierView{Of: kind, Factor: float64(m.Percent) / 100, EndsAt: m.End})
		}
	}
	return views
}

// multiplied returns an amount under the running multiplier of its kind, rounded down.
func (w *World) multiplied(kind RewardKind, n int) int {
	m := w.head.Multipliers.of(kind)
	if !m.runsAt(w.head.Time) {
		return n
	}
	return int(min(int64(n)*int64(m.Percent)/100, MaxGold))
}

func (d *draft) multiply(_ *agent, op *Op) error {
	switch {
	case d.world.head.Multipliers.of(op.Of) == nil:
		return fail(ErrBadRequest, "of must be one of: %s.", joinNames(rewardKinds, asString))
	case !(op.Factor >= 0.01 && op.Factor <= maxFactor):
		return fail(ErrBadRequest, "factor must be from 0.01 to %d, and is %v.", maxFactor, op.Factor)
	case op.Factor == 1 && op.Seconds == 0 && op.Start.IsZero():
		return nil
	case op.Start.IsZero():
	case !isGameTime(op.Start) || op.Start.UnixMilli() > d.world.head.Time+maxStepMs:
		return fail(ErrWrongTime, "start must be within ten years of the game time, %v.", d.world.Now())
	case op.Seconds > 0 && op.Start.UnixMilli()+int64(op.Seconds)*1000 <= d.world.head.Time:
		return fail(ErrWrongTime, "That multiplier would be over by the game time, %v.", d.world.Now())
	}
	return checkAmount("seconds", op.Seconds, 1, MaxSeconds)
}

func (r opRun) multiply(_ *agent, op *Op) {
	start := r.head.Time
	if !op.Start.IsZero() {
		start = op.Start.UnixMilli()
	}
	m := multiplier{Percent: int(math.Round(op.Factor * 100)), Start: start, End: start + int64(op.Seconds)*1000}
	if m.Percent == 100 {
		m = multiplier{}
	}
	*r.head.Multipliers.of(op.Of) = m
	r.changed.header = true
}
