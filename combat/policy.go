package combat

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Policy chooses the player's move in an ongoing fight, without changing it.
type Policy func(*Fight) Move

// Tactic is a simple way to play, as data. Its Move method is a [Policy]. The
// zero value makes basic attacks in the balanced stance.
type Tactic struct {
	Stance   Stance   `json:"stance,omitzero"`
	Priority []string `json:"priority,omitempty"` // ability IDs
	// When is read first. Its first entry whose conditions hold, and whose Use
	// is legal, decides the move.
	When []When `json:"when,omitempty"`
}

// When is an exception to a [Tactic].
type When struct {
	Conditions
	// Ready is one more condition. It names an ability or an item of the player's
	// whose cooldown must be over, or end within ReadyWithin rounds.
	Ready       string `json:"ready,omitempty"`
	ReadyWithin int    `json:"readyWithin,omitempty"`

	// Use is an ability, an item, "guard", "flee" or "basic_attack". If it is
	// empty, the tactic's priority decides.
	Use string `json:"use,omitempty"`
	// Stance, if set, replaces the tactic's for the round.
	Stance Stance `json:"stance,omitzero"`
}

// Move follows the first entry of t.When that applies. What that leaves open is
// the tactic's stance, and the first legal ability in its priority, even one that
// would do nothing, or else a basic attack.
//
// If it comes to an ID that the player does not have, it takes that, so that
// [Fight.Step] reports the mistake. [Tactic.Check] finds every mistake in advance.
func (t Tactic) Move(f *Fight) Move {
	in := f.inner()
	player, stance := f.fighter(), cmp.Or(t.Stance, Balanced)
	for i := range t.When {
		w := &t.When[i]
		conditions := w.convert(in.Match.Rules)
		if w.Ready != "" {
			conditions.Ready, conditions.ReadyWithin = player.SlotNamed(w.Ready), uint8(min(max(w.ReadyWithin, 0), MaxDuration))
			if conditions.Ready == engine.Idle {
				return Move{stance, Action{Type: UseAbility, Ability: w.Ready}}
			}
		}
		if !in.Match.Holds(&conditions, &in.State, in.Viewer, in.HP, in.Round) {
			continue
		}
		if w.Use == "" {
			stance = cmp.Or(w.Stance, stance)
			break
		}
		if action, ok := f.take(w.Use, player.SlotNamed(w.Use)); ok {
			return Move{cmp.Or(w.Stance, stance), action}
		}
	}
	for _, id := range t.Priority {
		if action, ok := f.take(id, player.Slot(UseAbility, id, "")); ok {
			return Move{stance, action}
		}
	}
	return Move{stance, Action{Type: BasicAttack}}
}

// take returns the action that a tactic names, and whether the tactic takes it.
func (f *Fight) take(id string, slot engine.Slot) (Action, bool) {
	if slot == engine.Idle {
		return Action{Type: UseAbility, Ability: id}, true
	}
	return actionOf(f.fighter().Actions[slot].Ability), f.legal(slot)
}

// Check returns an error that wraps [ErrInvalidTactic], with the JSON path of
// each fault, if the tactic names something that the fight's rules or its player
// lack, or has a condition that can never hold.
func (t Tactic) Check(f *Fight) error {
	c, rules, player := newChecker(), f.inner().Match.Rules, f.fighter()
	c.stance("stance", rules, cmp.Or(t.Stance, Balanced))
	for i, id := range t.Priority {
		if player.Slot(UseAbility, id, "") == engine.Idle {
			c.fail(entryName("priority", i, ""), "%.40q is not among the player's abilities %q", id, idsOf(player.Abilities))
		}
	}
	canFeint := slices.ContainsFunc(player.Actions, func(a engine.Action) bool { return a.Reveal })
	for i, w := range t.When {
		at := c.entry("when", i, "")
		w.check(at, rules, MaxStat)
		if w.Stance != "" {
			at.stance("stance", rules, w.Stance)
		}
		if w.OpponentStance != "" && !canFeint {
			at.fail("opponentStance", "the player has nothing that reveals a stance, such as feint")
		}
		at.rounds("readyWithin", w.ReadyWithin, 0)
		if (w.Ready != "" || w.ReadyWithin != 0) && player.SlotNamed(w.Ready) < engine.FirstAbility {
			at.fail("ready", "%.40q is not among the player's abilities and items %q", w.Ready, slices.Concat(idsOf(player.Abilities), idsOf(player.Items)))
		}
		switch {
		case w.Use == "" && w.Stance == "":
			at.fail("use", "missing: give a use, a stance or both")
		case w.Use != "" && player.SlotNamed(w.Use) == engine.Idle:
			known := slices.Concat([]string{"basic_attack", "guard", "flee"}, idsOf(player.Abilities), idsOf(player.Items))
			at.fail("use", "unknown action %.40q: the player has %s", w.Use, listOf(known))
		}
	}
	return c.err(ErrInvalidTactic)
}

func idsOf(abilities []*engine.Ability) (ids []string) {
	for _, a := range abilities {
		ids = append(ids, a.ID)
	}
	return ids
}
