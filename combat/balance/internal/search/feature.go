package search

import (
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// exception is an entry of a tactic's When, with the position at which to insert it.
type exception struct {
	engine.When
	position int
}

// feature is something about a state that an exception can test, as a number
// from 0 to mostValue.
type feature struct {
	value func(*engine.Fight) int
	// require makes an exception apply only where the value is at least some number above 0.
	require func(e *exception, least int)
}

const mostValue = 100

// percent is the step of the thresholds on HP.
const percent = engine.Whole / 100

func measure(features []feature, f *engine.Fight) []uint8 {
	values := make([]uint8, len(features))
	for i := range features {
		values[i] = uint8(min(max(features[i].value(f), 0), mostValue))
	}
	return values
}

// features lists every kind of condition that can tell apart the states that the incumbent reaches.
func (s *searcher) features() []feature {
	hp := func(f *engine.Fight, side engine.Side) int { return 100 * f.HP.Of(side) / f.Match.Fighters[side].MaxHP }
	share := func(percentage int) engine.Ratio { return engine.Ratio(percentage) * percent }
	features := []feature{{
		s.deciding, func(e *exception, least int) { e.position = max(e.position, least) },
	}, {
		func(f *engine.Fight) int { return 100 - hp(f, engine.Enemy) },
		func(e *exception, least int) { e.OpponentHPBelow = share(101 - least) },
	}, {
		func(f *engine.Fight) int { return 100 - hp(f, engine.Player) },
		func(e *exception, least int) { e.HPBelow = share(101 - least) },
	}, {
		func(f *engine.Fight) int { return hp(f, engine.Enemy) },
		func(e *exception, least int) { e.OpponentHPAtLeast = share(least) },
	}, {
		func(f *engine.Fight) int { return hp(f, engine.Player) },
		func(e *exception, least int) { e.HPAtLeast = share(least) },
	}}
	features = append(features, s.statusFeatures(engine.Player, func(e *exception) (has, lacks *string) { return &e.Has, &e.Lacks })...)
	features = append(features, s.statusFeatures(engine.Enemy, func(e *exception) (has, lacks *string) { return &e.OpponentHas, &e.OpponentLacks })...)
	for slot := range engine.Slot(len(s.player.Actions)) {
		cooldown := min(int(s.player.Actions[slot].Cooldown), mostValue)
		features = append(features, feature{
			func(f *engine.Fight) int { return cooldown - int(f.State.Sides[engine.Player].Cooldowns.Left(slot)) },
			func(e *exception, least int) { e.Ready, e.ReadyWithin = slot, uint8(cooldown-least) },
		})
	}
	for stance := engine.Stance(1); int(stance) < s.stances; stance++ {
		features = append(features, feature{
			func(f *engine.Fight) int { return oneIf(f.State.Sides[engine.Enemy].Bound == stance) },
			func(e *exception, _ int) { e.OpponentStance = stance },
		})
	}
	features = append(features, s.threatFeatures()...)
	staminaStep := int(s.player.MaxStamina)/mostValue + 1
	features = append(features, feature{
		func(f *engine.Fight) int { return int(f.State.Sides[engine.Player].Stamina) / staminaStep },
		func(e *exception, least int) { e.StaminaAtLeast = int32(least * staminaStep) },
	}, feature{
		func(f *engine.Fight) int { return f.Round - 1 },
		func(e *exception, least int) { e.FromRound = least + 1 },
	})
	return slices.DeleteFunc(features, func(f feature) bool {
		return !slices.ContainsFunc(s.seen, func(at *engine.Fight) bool { return f.value(at) != f.value(s.seen[0]) })
	})
}

// statusFeatures tests for each status that a side has been seen with, and for its absence.
func (s *searcher) statusFeatures(side engine.Side, fields func(*exception) (has, lacks *string)) (features []feature) {
	ids := []string{engine.StunID, engine.RiposteID}
	for _, at := range s.seen {
		for _, active := range at.Match.Places(&at.State, side) {
			id := at.Match.Fighters[side].Effects[active.Effect].ConditionID()
			if active.Rounds > 0 && !slices.Contains(ids, id) && at.Match.Rules.ConditionIDs[strings.ToLower(id)] != nil {
				ids = append(ids, id)
			}
		}
	}
	for _, id := range ids {
		features = append(features, eitherWay(id, fields, func(f *engine.Fight) bool { return f.Match.Has(&f.State, side, id) })...)
	}
	return features
}

// threatFeatures tests whether each of the enemies' abilities is ready.
func (s *searcher) threatFeatures() (features []feature) {
	var known []*engine.Ability
	fields := func(e *exception) (yes, no *string) { return &e.OpponentReady, &e.OpponentNotReady }
	for _, at := range s.seen {
		for _, a := range at.Match.Fighters[engine.Enemy].Abilities {
			if !slices.Contains(known, a) {
				known = append(known, a)
				features = append(features, eitherWay(a.ID, fields, func(f *engine.Fight) bool { return f.Match.IsReady(&f.State, engine.Enemy, a.ID) })...)
			}
		}
	}
	return features
}

// eitherWay returns the features of a pair of opposite conditions that name an ID.
func eitherWay(id string, fields func(*exception) (yes, no *string), holds func(*engine.Fight) bool) (features []feature) {
	for _, wanted := range [...]bool{true, false} {
		features = append(features, feature{
			func(f *engine.Fight) int { return oneIf(holds(f) == wanted) },
			func(e *exception, _ int) {
				field, opposite := fields(e)
				if !wanted {
					field, opposite = opposite, field
				}
				if *field = id; strings.EqualFold(*opposite, id) {
					*opposite = ""
				}
			},
		})
	}
	return features
}

// deciding returns the position of the entry that decides the incumbent's choice in a state.
func (s *searcher) deciding(f *engine.Fight) int {
	t := &s.incumbent
	for i := range t.When {
		if t.When[i].Applies(f) {
			return i
		}
	}
	if i := slices.Index(t.Priority, t.Choose(f).Slot); i >= 0 {
		return len(t.When) + i
	}
	return len(t.When) + len(t.Priority)
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// withoutOne lists each way to drop one of some conditions.
func withoutOne(c engine.Conditions) []engine.Conditions {
	all := slices.Repeat([]engine.Conditions{c}, 14)
	all[0].HPBelow, all[1].OpponentHPBelow, all[2].HPAtLeast, all[3].OpponentHPAtLeast = 0, 0, 0, 0
	all[4].Has, all[5].Lacks, all[6].OpponentHas, all[7].OpponentLacks = "", "", "", ""
	all[8].FromRound, all[9].StaminaAtLeast, all[10].OpponentStance = 0, 0, 0
	all[11].Ready, all[11].ReadyWithin = engine.Idle, 0
	all[12].OpponentReady, all[13].OpponentNotReady = "", ""
	return slices.DeleteFunc(all, func(other engine.Conditions) bool { return other == c })
}
