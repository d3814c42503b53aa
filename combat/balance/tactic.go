package balance

import (
	"cmp"
	"math"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// compile resolves the IDs of a tactic that has passed its Check, for the side
// from which f is seen.
func compile(t combat.Tactic, f *engine.Fight) *engine.Tactic {
	rules, fighter := f.Match.Rules, &f.Match.Fighters[f.Viewer]
	share := func(x float64) engine.Ratio { return engine.Ratio(math.Round(x * float64(engine.Whole))) }
	out := &engine.Tactic{Stance: rules.Stance(string(cmp.Or(t.Stance, combat.Balanced)))}
	for _, id := range t.Priority {
		out.Priority = append(out.Priority, fighter.Slot(combat.UseAbility, id, ""))
	}
	for _, w := range t.When {
		out.When = append(out.When, engine.When{
			Conditions: engine.Conditions{
				HPBelow: share(w.HPBelow), OpponentHPBelow: share(w.OpponentHPBelow),
				HPAtLeast: share(w.HPAtLeast), OpponentHPAtLeast: share(w.OpponentHPAtLeast),
				Has: w.Has, Lacks: w.Lacks, OpponentHas: w.OpponentHas, OpponentLacks: w.OpponentLacks,
				OpponentReady: w.OpponentReady, OpponentNotReady: w.OpponentNotReady,
				FromRound: w.FromRound, StaminaAtLeast: int32(w.StaminaAtLeast), OpponentStance: rules.Stance(string(w.OpponentStance)),
				Ready: fighter.SlotNamed(w.Ready), ReadyWithin: uint8(w.ReadyWithin),
			},
			Choice: engine.Choice{Stance: rules.Stance(string(w.Stance)), Slot: fighter.SlotNamed(w.Use)},
		})
	}
	return out
}

// decompile is the inverse of compile.
func decompile(t engine.Tactic, f *engine.Fight) combat.Tactic {
	actions := f.Match.Fighters[f.Viewer].Actions
	stance := func(s engine.Stance) combat.Stance { return combat.Stance(f.Match.Rules.Stances[s].ID) }
	out := combat.Tactic{Stance: stance(t.Stance)}
	for _, slot := range t.Priority {
		out.Priority = append(out.Priority, actions[slot].ID)
	}
	for _, w := range t.When {
		out.When = append(out.When, combat.When{
			Conditions: combat.Conditions{
				HPBelow: w.HPBelow.Float(), OpponentHPBelow: w.OpponentHPBelow.Float(),
				HPAtLeast: w.HPAtLeast.Float(), OpponentHPAtLeast: w.OpponentHPAtLeast.Float(),
				Has: w.Has, Lacks: w.Lacks, OpponentHas: w.OpponentHas, OpponentLacks: w.OpponentLacks,
				OpponentReady: w.OpponentReady, OpponentNotReady: w.OpponentNotReady,
				FromRound: w.FromRound, StaminaAtLeast: int(w.StaminaAtLeast), OpponentStance: stance(w.OpponentStance),
			},
			Ready: actionID(actions[w.Ready].Ability), ReadyWithin: int(w.ReadyWithin),
			Use: actionID(actions[w.Slot].Ability), Stance: stance(w.Stance),
		})
	}
	return out
}

// actionID returns the name by which a tactic uses an action.
func actionID(a *engine.Ability) string {
	if a.Type == 0 {
		return ""
	}
	return cmp.Or(a.ID, a.Type.String())
}
