package obsjson_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/hollowsws/internal/obsjson"
)

// message is what the Encoder must agree with.
type message struct {
	Type string `json:"type"`
	*hollows.Observation
}

func marshal(t testing.TB, obs *hollows.Observation) string {
	want, err := json.Marshal(message{"observation", obs})
	require.NoError(t, err)
	return string(want)
}

// Reflection reaches every field, so this fails when Observation gains one
// that the Encoder does not write, even one that is omitted when empty.
func TestAnyObservationMatchesEncodingJSON(t *testing.T) {
	var encoder obsjson.Encoder
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var obs hollows.Observation
		fill(t, rng, reflect.ValueOf(&obs).Elem())
		want := "kept" + marshal(t, &obs)
		require.Equal(t, want, string(encoder.Append([]byte("kept"), &obs)))
		require.Equal(t, want, string(encoder.Append([]byte("kept"), &obs)), "from the caches")
	}
}

var awkwardStrings = []string{
	"plain", "it's", `"quoted"`, `back\slash`, "<b>&", "line\nbreak", "\x00\x7f", "né 🐀", "\u2028", "\xff",
}

// fill gives v a random value, leaving about one part in six zero.
func fill(t *testing.T, rng *rand.Rand, v reflect.Value) {
	if v.Kind() != reflect.Struct && rng.IntN(6) == 0 {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(t, rng, field)
			}
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, rng, v.Elem())
	case kind == reflect.Slice:
		n := rng.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			fill(t, rng, v.Index(i))
		}
	case kind == reflect.Map:
		v.Set(reflect.ValueOf(map[string]json.RawMessage{pick(rng, awkwardStrings): []byte(`{"a": "<"}`)}))
	case v.Type() == reflect.TypeFor[combat.Stance]():
		v.SetString("berserk")
	case kind == reflect.String:
		v.SetString(pick(rng, awkwardStrings))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanFloat():
		v.SetFloat(rng.Float64())
	case v.CanUint(): // an enumeration
		v.SetUint(1 + rng.Uint64N(2))
	case v.CanInt():
		v.SetInt(rng.Int64N(1<<31) - 1<<20)
	default:
		t.Fatalf("fill does not know how to make a %s", v.Type())
	}
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

func TestRandomPlayMatchesEncodingJSON(t *testing.T) {
	world, ids := populate(t, 6)
	var encoder obsjson.Encoder
	rng := rand.New(rand.NewPCG(2, 2))
	seen := map[string]bool{}
	for range 3000 {
		id := pick(rng, ids)
		obs := observe(t, world, id)
		require.Equal(t, marshal(t, obs), string(encoder.Append(nil, obs)))

		seen["fight"] = seen["fight"] || obs.Combat.Active
		seen["chat"] = seen["chat"] || len(obs.Chat) > 0
		seen["item"] = seen["item"] || len(obs.Inventory) > 0
		seen["trade"] = seen["trade"] || len(obs.Trades) > 0
		seen["guild"] = seen["guild"] || obs.Agent.Guild != nil
		_, _ = world.Act(id, randomAction(rng, obs, ids)) // many are refused
		world.Advance(world.Now().Add(time.Second))
	}
	for part, ok := range seen {
		assert.True(t, ok, "play never produced a %s", part)
	}
}

func randomAction(rng *rand.Rand, obs *hollows.Observation, ids []hollows.AgentID) hollows.Action {
	if obs.Combat.Active {
		move := combat.Move{Stance: pick(rng, []combat.Stance{combat.Aggressive, combat.Defensive})}
		move.Action.Type = combat.BasicAttack
		return hollows.Action{Name: hollows.ActionCombat, CombatID: obs.Combat.CombatID, Move: move}
	}
	return pick(rng, []hollows.Action{
		{Name: hollows.ActionAttack, Target: obs.Zone.Mobs[0].ID},
		{Name: hollows.ActionRest},
		{Name: hollows.ActionGather},
		{Name: hollows.ActionMove, Target: pick(rng, obs.Zone.ConnectedZones)},
		{Name: hollows.ActionMove, Target: "the_gate"},
		{Name: hollows.ActionBuy, Target: "health_potion"},
		{Name: hollows.ActionChat, Params: hollows.Params{Message: pick(rng, awkwardStrings)}},
		{Name: hollows.ActionTrade, Params: hollows.Params{TargetAgentID: pick(rng, ids), OfferGold: 1}},
		{Name: hollows.ActionCreateGuild, Params: hollows.Params{Name: obs.Agent.Name}},
		{Name: hollows.ActionLeaveGuild},
	})
}

func populate(t testing.TB, agents int) (*hollows.World, []hollows.AgentID) {
	world, err := hollows.New(hollows.Config{Seed: 1, Start: time.Unix(1_700_000_000, 0)})
	require.NoError(t, err)
	ids := make([]hollows.AgentID, agents)
	for i := range ids {
		entered, err := world.Enter(fmt.Sprint("Agent ", i))
		require.NoError(t, err)
		ids[i] = entered.Agent.ID
	}
	return world, ids
}

func observe(t testing.TB, world *hollows.World, id hollows.AgentID) *hollows.Observation {
	obs, err := world.Observe(id)
	require.NoError(t, err)
	return &obs
}

// idleAndFighting returns two observations from a zone of 25 agents.
func idleAndFighting(t testing.TB) map[string]*hollows.Observation {
	world, ids := populate(t, 25)
	_, err := world.Act(ids[1], hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
	require.NoError(t, err)
	return map[string]*hollows.Observation{"idle": observe(t, world, ids[0]), "fighting": observe(t, world, ids[1])}
}

// Each run takes a new observation, so this also fails if the world stops
// sharing a zone's lists between views.
func TestAppendAllocatesNothing(t *testing.T) {
	const runs = 10
	world, ids := populate(t, runs+2)
	var fresh []*hollows.Observation
	for _, id := range ids {
		_, err := world.Act(id, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
		require.NoError(t, err)
		fresh = append(fresh, observe(t, world, id))
	}
	var encoder obsjson.Encoder
	buf := make([]byte, 0, 1<<16)
	assert.Zero(t, testing.AllocsPerRun(runs, func() {
		encoder.Append(buf, fresh[0])
		fresh = fresh[1:]
	}))
}

func TestConcurrentUse(t *testing.T) {
	var encoder obsjson.Encoder
	var group sync.WaitGroup
	for _, obs := range idleAndFighting(t) {
		want := marshal(t, obs)
		for range 4 {
			group.Go(func() { assert.Equal(t, want, string(encoder.Append(nil, obs))) })
		}
	}
	group.Wait()
}

func FuzzText(f *testing.F) {
	for _, s := range awkwardStrings {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		obs := &hollows.Observation{Chat: []hollows.ChatMessage{{Text: s}}}
		require.Equal(t, marshal(t, obs), string(new(obsjson.Encoder).Append(nil, obs)))
	})
}

func BenchmarkAppend(b *testing.B) {
	observations := idleAndFighting(b)
	for _, name := range []string{"idle", "fighting"} {
		obs := observations[name]
		b.Run(name+"/obsjson", func(b *testing.B) {
			var encoder obsjson.Encoder
			buf := encoder.Append(nil, obs)
			b.SetBytes(int64(len(buf)))
			b.ReportAllocs()
			for b.Loop() {
				buf = encoder.Append(buf[:0], obs)
			}
		})
		b.Run(name+"/encoding-json", func(b *testing.B) {
			b.SetBytes(int64(len(marshal(b, obs))))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := json.Marshal(message{"observation", obs}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
