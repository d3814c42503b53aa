package combat_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/worldtest"
)

func assertSurvivesJSON[T any](t *testing.T, value T) {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	var got T
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, value, got)
}

// playRandomFights plays seeded random legal moves against each archetype, and
// calls visit after each round.
func playRandomFights(t *testing.T, fightsEach int, visit func(*combat.Fight, combat.Round)) {
	rules, rng := richRules(), rand.New(rand.NewPCG(1, 2))
	for _, archetype := range rules.Archetypes {
		for range fightsEach {
			enemy := combat.Fighter{HP: 90, ATK: 14, DEF: 4, SPD: hero().SPD - 1 + rng.IntN(3), Luck: 20, Archetype: archetype.ID}
			fight := start(t, rules, hero(), enemy)
			fight.Reseed(rng.Uint64())
			for fight.Outcome() == combat.Ongoing && fight.Round() <= 20 {
				moves := fight.LegalMoves()
				round, err := fight.Step(moves[rng.IntN(len(moves))])
				require.NoError(t, err)
				visit(fight, round)
			}
		}
	}
}

// The transcript pins the order of random draws, on which saved fights depend.
func TestGoldenFights(t *testing.T) {
	var transcript strings.Builder
	playRandomFights(t, 3, func(f *combat.Fight, r combat.Round) {
		fmt.Fprintf(&transcript, "%d %v/%v HP %d/%d: %s\n", r.Number, r.Player.Stance, r.Enemy.Stance,
			f.Player().HP, f.Enemy().HP, r.Resolution(f.Enemy().Archetype()).Narrative)
	})
	worldtest.Golden(t, "testdata/fights.golden", transcript.String())
}

func TestRoundsAndMovesSurviveJSON(t *testing.T) {
	playRandomFights(t, 5, func(_ *combat.Fight, r combat.Round) { assertSurvivesJSON(t, r) })
	assertSurvivesJSON(t, combat.Round{})
	assertSurvivesJSON(t, combat.Move{})
	assertSurvivesJSON(t, combat.Move{Action: combat.Action{Ability: "heal"}})
	assertSurvivesJSON(t, combat.Tactic{Priority: []string{"heal"}})
	assertSurvivesJSON(t, combat.Escaped<<1-1)

	data, err := json.Marshal(combat.Acted | combat.Cured | combat.Escaped)
	require.NoError(t, err)
	assert.JSONEq(t, `["acted", "cured", "escaped"]`, string(data))
	assert.ErrorContains(t, json.Unmarshal([]byte(`["tickled"]`), new(combat.Events)), "tickled")
}

func TestUnmarshallingAFightPointsToRestore(t *testing.T) {
	data, err := json.Marshal(start(t, steadyRules(attack), hero(), dummy()))
	require.NoError(t, err)
	err = json.Unmarshal(data, new(combat.Fight))
	require.ErrorIs(t, err, combat.ErrInvalidSave)
	assert.ErrorContains(t, err, "Engine.Restore")
}

func TestClonedRulesShareNoMemory(t *testing.T) {
	rules := richRules()
	clone := rules.Clone()
	assert.Equal(t, rules, clone)
	assertDisjoint(t, "Rules", reflect.ValueOf(rules), reflect.ValueOf(clone))
}

// assertDisjoint uses reflection so that it also covers fields added later.
func assertDisjoint(t *testing.T, path string, a, b reflect.Value) {
	switch a.Kind() {
	case reflect.Struct:
		for i := range a.NumField() {
			assertDisjoint(t, path+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	case reflect.Slice:
		for i := range a.Len() {
			assert.NotEqual(t, a.Pointer(), b.Pointer(), path)
			assertDisjoint(t, path, a.Index(i), b.Index(i))
		}
	case reflect.Map, reflect.Pointer:
		assert.True(t, a.IsNil() || a.Pointer() != b.Pointer(), path)
	}
}
