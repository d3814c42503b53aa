package hollows_test

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

//go:embed testdata/small-world.json
var smallWorldJSON string

// smallWorld returns content whose fights have no randomness: a balanced hit
// deals ATK less DEF, enemies only ever attack, and flight always works.
func smallWorld(tb testing.TB) *hollows.Content {
	tb.Helper()
	rules := combat.DefaultRules()
	rules.Damage = combat.DamageRules{Mitigation: 1, Min: 1}
	rules.Crit.Max, rules.Stances.Defensive.Block = 0, 0
	rules.Flee = combat.FleeRules{Base: 1, Min: 1, Max: 1}
	rules.Archetypes = append(rules.Archetypes, combat.Archetype{
		ID: "dummy", Phases: []combat.Phase{{Stances: combat.StanceWeights{Balanced: 1}}},
	})
	content := &hollows.Content{Combat: rules}
	require.NoError(tb, content.Amend(strings.NewReader(smallWorldJSON)))
	return content
}

// The agents of every game, in order of entry.
const (
	ann hollows.AgentID = iota + 1
	bob
	cat
	dan
)

// A game is a world under test, with shorthands that fail the test on an error.
type game struct {
	*hollows.World
	tb  testing.TB
	cfg hollows.Config
}

func newGame(tb testing.TB) *game {
	tb.Helper()
	return newGameWith(tb, hollows.Config{Content: smallWorld(tb)})
}

func newGameWith(tb testing.TB, cfg hollows.Config) *game {
	tb.Helper()
	world, err := hollows.New(cfg)
	require.NoError(tb, err)
	for _, name := range []string{"Ann", "Bob", "Cat", "Dan"} {
		_, err := world.Enter(name)
		require.NoError(tb, err)
	}
	return &game{World: world, tb: tb, cfg: cfg}
}

// command makes an action from "name", "name target" or "name {params}".
func command(tb testing.TB, text string) hollows.Action {
	tb.Helper()
	name, argument, _ := strings.Cut(text, " ")
	if !strings.HasPrefix(argument, "{") {
		return hollows.Action{Name: hollows.ActionName(name), Target: argument}
	}
	action := hollows.Action{Name: hollows.ActionName(name)}
	require.NoError(tb, json.Unmarshal([]byte(argument), &action.Params))
	return action
}

// do carries out commands, and returns the result of the last.
func (g *game) do(id hollows.AgentID, commands ...string) (result hollows.Result) {
	g.tb.Helper()
	for _, text := range commands {
		result = g.must(id, command(g.tb, text))
	}
	return result
}

func (g *game) must(id hollows.AgentID, action hollows.Action) hollows.Result {
	g.tb.Helper()
	result, err := g.Act(id, action)
	require.NoError(g.tb, err, "%+v", action)
	return result
}

// refuses checks that a command fails with the code, and changes nothing.
func (g *game) refuses(id hollows.AgentID, text string, code hollows.Code) hollows.Error {
	g.tb.Helper()
	return g.refusesAction(id, command(g.tb, text), code)
}

func (g *game) refusesAction(id hollows.AgentID, action hollows.Action, code hollows.Code) hollows.Error {
	g.tb.Helper()
	before := g.saved()
	_, err := g.Act(id, action)
	var failure *hollows.Error
	require.ErrorAs(g.tb, err, &failure, "%+v", action)
	assert.ErrorIs(g.tb, err, code, "%+v", action)
	assert.Equal(g.tb, before, g.saved())
	return *failure
}

func (g *game) see(id hollows.AgentID) hollows.Observation {
	seen, err := g.Observe(id)
	require.NoError(g.tb, err)
	return seen
}

func (g *game) agent(id hollows.AgentID) hollows.AgentView { return g.see(id).Agent }

// A bag is quantities by item code.
type bag map[string]int

func (g *game) bag(id hollows.AgentID) bag {
	held := bag{}
	for _, item := range g.see(id).Inventory {
		held[item.ItemCode] = item.Quantity
	}
	return held
}

func (g *game) wait(d time.Duration) []hollows.Event { return g.Advance(g.Now().Add(d)) }

var (
	swing   = combat.Action{Type: combat.BasicAttack}
	runAway = combat.Action{Type: combat.Flee}
)

func consume(code string) combat.Action { return combat.Action{Type: combat.UseConsumable, Item: code} }

// move is an action in the agent's open fight, in the balanced stance.
func (g *game) move(id hollows.AgentID, action combat.Action) hollows.Action {
	return hollows.Action{
		Name: hollows.ActionCombat, CombatID: g.see(id).Combat.CombatID,
		Move: combat.Move{Stance: combat.Balanced, Action: action},
	}
}

func (g *game) play(id hollows.AgentID, actions ...combat.Action) (result hollows.Result) {
	g.tb.Helper()
	for _, action := range actions {
		result = g.must(id, g.move(id, action))
	}
	return result
}

// finish swings until the agent's fight ends, and returns the last round.
func (g *game) finish(id hollows.AgentID) (result hollows.Result) {
	g.tb.Helper()
	for g.see(id).Combat.Active {
		result = g.play(id, swing)
	}
	return result
}

// fight plays out the fight that a command starts.
func (g *game) fight(id hollows.AgentID, text string) hollows.Result {
	g.tb.Helper()
	g.do(id, text)
	return g.finish(id)
}

func (g *game) saved() string {
	var save bytes.Buffer
	require.NoError(g.tb, g.Save(&save))
	return save.String()
}

// patched returns the game's save with some fields of one record replaced.
func (g *game) patched(key string, patches ...string) string {
	g.tb.Helper()
	var file struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
		Records map[string]struct {
			Version int             `json:"version"`
			Data    json.RawMessage `json:"data"`
		} `json:"records"`
	}
	require.NoError(g.tb, json.Unmarshal([]byte(g.saved()), &file))
	record, data := file.Records[key], map[string]json.RawMessage{}
	require.NoError(g.tb, json.Unmarshal(record.Data, &data))
	for _, fields := range patches {
		require.NoError(g.tb, json.Unmarshal([]byte(fields), &data))
	}
	record.Data = json.RawMessage(jsonText(g.tb, data))
	file.Records[key] = record
	return jsonText(g.tb, file)
}

func (g *game) restore(save string) {
	g.tb.Helper()
	world, err := hollows.Restore(g.cfg, strings.NewReader(save))
	require.NoError(g.tb, err)
	g.World = world
}

// set puts an agent straight into a state, by way of a save.
func (g *game) set(id hollows.AgentID, fields string) {
	g.tb.Helper()
	// With no stored max HP, a change of level or gear does not rescale the agent's HP.
	g.restore(g.patched(fmt.Sprint("agent/", id), fields, `{"maxHp":0}`))
}

// stock replaces an agent's inventory.
func (g *game) stock(id hollows.AgentID, held bag) {
	g.tb.Helper()
	var stacks []hollows.Stack
	for _, code := range slices.Sorted(maps.Keys(held)) {
		stacks = append(stacks, hollows.Stack{ItemCode: code, Quantity: held[code]})
	}
	g.set(id, `{"items":`+jsonText(g.tb, stacks)+`}`)
}

func jsonText(tb testing.TB, v any) string {
	data, err := json.Marshal(v)
	require.NoError(tb, err)
	return string(data)
}

// eventsOf picks out the events of one type.
func eventsOf[E hollows.Event](events []hollows.Event) []E {
	var picked []E
	for _, event := range events {
		if e, ok := event.(E); ok {
			picked = append(picked, e)
		}
	}
	return picked
}

func eventOf[E hollows.Event](tb testing.TB, events []hollows.Event) E {
	tb.Helper()
	picked := eventsOf[E](events)
	require.Len(tb, picked, 1)
	return picked[0]
}
