package hollows_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestLegalActionsAreThoseThatActAccepts(t *testing.T) {
	g := newGameWith(t, hollows.Config{Content: randomWorld(t)})
	dice, content, listed := rand.New(rand.NewPCG(1, 0)), g.Content(), map[hollows.ActionName]bool{}
	for range 1500 {
		in := randomInput(dice, &content, g)
		if in.Agent == 0 {
			_, _ = g.Apply(in)
			continue
		}
		legal, err := g.LegalActions(in.Agent)
		require.NoError(t, err)
		for _, action := range legal {
			listed[action.Name] = true
			_, err := g.Clone().Act(in.Agent, action)
			require.NoError(t, err, "%+v", action)
		}
		sent := g.Resolve(in.Agent, in.Action)
		if _, err := g.Act(in.Agent, in.Action); err != nil {
			continue
		}
		switch sent.Name {
		case hollows.ActionChat, hollows.ActionCreateGuild, hollows.ActionTrade:
		default:
			require.True(t, slices.ContainsFunc(legal, func(a hollows.Action) bool {
				return a.Name == sent.Name && (a.Target == "" || a.Target == sent.Target) && (a.CombatID == "" || a.Move == sent.Move)
			}), "%+v is not in %+v", sent, legal)
		}
	}
	assert.Len(t, listed, len(everyAction)+1-3, "every action and the combat move, less the three left out")

	_, err := g.LegalActions(0)
	assert.ErrorIs(t, err, hollows.ErrUnknownAgent)
}

func TestAReseededCloneKnowsNothingOfTheDice(t *testing.T) {
	fighting := func(seed uint64) *game {
		g := newGameWith(t, hollows.Config{Seed: seed})
		g.do(ann, "attack gate_rat")
		return g
	}
	g, other := fighting(1), fighting(2)
	before, rounds := g.saved(), map[string]bool{}
	for seed := range uint64(20) {
		clone := &game{World: g.CloneWithSeed(seed), tb: t}
		assert.Equal(t, clone.saved(), (&game{World: other.CloneWithSeed(seed), tb: t}).saved())
		rounds[fmt.Sprint(clone.play(ann, combat.Action{Type: combat.BasicAttack}).Events)] = true
	}
	assert.Greater(t, len(rounds), 3, "the open fight gets new dice too")
	assert.Equal(t, before, g.saved())
}
