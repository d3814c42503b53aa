package gate

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// StrongPlay is the best play that was found against a mob. Its sample is of the
// mob as it is.
type StrongPlay struct {
	Play
	// Limit is the largest factor on both the mob's HP and its ATK at which the
	// player still wins half of its fights or drives the mob off. It runs from 1/16
	// to 64. Better play may exist, so it is a lower bound.
	Limit float64
	// Plain is the same player with no tactic but the intended one, in the stance
	// and gear that cost it least HP.
	Plain Play

	atLimit Play // shows what the tactic relies on, which a short fight may not
}

// measureStrong sets the strong play of a fight, unless it cannot have changed.
func (c *checker) measureStrong(ctx context.Context, f Fight) error {
	after := c.newOptimizer(ctx, c.after, f.Mob, f.After)
	if f.Before == nil {
		after.start()
		after.improve(2)
		f.After.Strong = after.result()
		return after.err
	}
	before := c.newOptimizer(ctx, c.before, f.Mob, f.Before)
	everything := hollows.Loadout{Skills: after.kit.skills, Gear: slices.Concat(after.kit.gear[:]...)}
	changed := !reflect.DeepEqual(before.kit, after.kit) || c.isEdited(f.Mob, everything, after.matchup(build{}, 0).Player)
	if !changed && !c.after.isWorldBoss(f.Mob) {
		return nil
	}
	before.start()
	before.improve(2)
	if !changed {
		f.Before.Strong = before.result()
		f.After.Strong = f.Before.Strong
		return before.err
	}
	// Each side tries the other's build, so that a lucky search does not pass for a change.
	after.start()
	after.try(before.best)
	after.improve(1)
	before.try(after.best)
	if easing := after.grade.factor() / before.grade.factor(); exceeds(easing, c.MaxEasing) && easing < c.MaxEasing*c.MaxEasing {
		before.improve(1) // a near thing deserves a second look
	}
	after.try(before.best)
	f.Before.Strong, f.After.Strong = before.result(), after.result()
	return errors.Join(before.err, after.err)
}
