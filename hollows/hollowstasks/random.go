package hollowstasks

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// playAtRandom picks evenly among the actions that the latest reply offers, and then among their targets.
func playAtRandom(ctx context.Context, p episode.Player) error {
	c := &client{ctx: ctx, caller: p}
	for c.err == nil {
		switch {
		case c.Fight != nil:
			c.call("hollows_combat", randomMove(p.Rand, c.Fight))
		case len(c.Can) == 0 || c.Outcome != "" || c.Zone != nil: // these replies leave targets out of "can"
			c.call("hollows_observe", map[string][]hollowstools.Part{"parts": {hollowstools.PartFight, hollowstools.PartCan}})
		default:
			action, targets, _ := strings.Cut(pick(p.Rand, c.Can), ": ")
			c.act(hollows.ActionName(action), pick(p.Rand, strings.Split(targets, ", ")))
		}
		if errors.Is(c.err, tool.ErrInvalidInput) { // an action that needs more than a target
			c.err = nil
		}
	}
	return c.err
}

func randomMove(rng *rand.Rand, f *hollowstools.Fight) combat.Move {
	actions := []combat.Action{{Type: combat.BasicAttack}, {Type: combat.Guard}, {Type: combat.Flee}}
	for _, ability := range slices.Sorted(maps.Keys(f.Abilities)) {
		actions = append(actions, combat.Action{Type: combat.UseAbility, Ability: ability})
	}
	for _, item := range slices.Sorted(maps.Keys(f.Consumables)) {
		actions = append(actions, combat.Action{Type: combat.UseConsumable, Item: item})
	}
	stances := []combat.Stance{combat.Aggressive, combat.Balanced, combat.Defensive, combat.Evasive}
	return combat.Move{Stance: pick(rng, stances), Action: pick(rng, actions)}
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }
