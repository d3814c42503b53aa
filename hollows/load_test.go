package hollows

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// smallestContent is a whole world.
const smallestContent = `{
	"version": 1,
	"rules": {"startZone": "cell", "start": {"hp": 10}, "maxLevel": 1, "tradeSeconds": 1, "maxGuildSize": 1, "chatLength": 1},
	"zones": [{"id": "cell", "name": "Cell"}]
}`

func TestLoadContentTakesOnlyCombatFromTheDefaults(t *testing.T) {
	c, err := LoadContent(strings.NewReader(smallestContent))
	require.NoError(t, err)
	assert.Equal(t, Content{
		Rules:  Rules{StartZone: "cell", Start: Stats{HP: 10}, MaxLevel: 1, TradeSeconds: 1, MaxGuildSize: 1, ChatLength: 1},
		Combat: combat.DefaultRules(),
		Zones:  []Zone{{ID: "cell", Name: "Cell"}},
	}, c)
}

func TestMarshalledContentReadsBack(t *testing.T) {
	edited := DefaultContent()
	edited.WorldBoss = nil
	edited.Mobs[0].Luck = new(0)
	edited.Combat.Stances.Defensive.Block = 0 // omitted from the JSON, and must not return to its default
	for _, want := range []Content{DefaultContent(), edited} {
		data, err := json.Marshal(want)
		require.NoError(t, err)
		got, err := LoadContent(bytes.NewReader(data))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestLoadContentIgnoresLetterCase(t *testing.T) {
	data, err := json.MarshalIndent(DefaultContent(), "", " ")
	require.NoError(t, err)
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		if !strings.Contains(line, `"name"`) && !strings.Contains(line, `"description"`) {
			lines[i] = strings.NewReplacer("TRUE", "true", "FALSE", "false", "NULL", "null").Replace(strings.ToUpper(line))
		}
	}
	got, err := LoadContent(strings.NewReader("\ufeff" + strings.Join(lines, "\r\n")))
	require.NoError(t, err)
	assert.Equal(t, DefaultContent(), got)
}

func TestAmendChangesOnlyWhatItNames(t *testing.T) {
	got := DefaultContent()
	require.NoError(t, got.Amend(strings.NewReader(`{
		"rules": {"restSeconds": 0, "start": {"luck": 9}},
		"worldBoss": {"respawnSeconds": 60},
		"mobs": [
			{"id": "newt", "name": "Newt", "zone": "The_Gate", "level": 1, "hp": 5, "archetype": "Coward"},
			{"id": "Gate_Rat", "hp": 25, "drops": [{"item": "herbs"}]}
		],
		"combat": {
			"stances": {"defensive": {"block": 0}},
			"abilities": [{"id": "power_strike", "cooldown": 1}],
			"archetypes": [{"id": "coward", "phases": [{"stances": {"evasive": 1}}]}]
		}
	}`)))

	want := DefaultContent()
	want.Rules.RestSeconds, want.Rules.Start.Luck, want.WorldBoss.RespawnSeconds = 0, 9, 60
	want.Mobs[0].HP, want.Mobs[0].Drops = 25, []Drop{{Item: "herbs"}}
	want.Mobs = append(want.Mobs, Mob{ID: "newt", Name: "Newt", Zone: "the_gate", Level: 1, HP: 5, Archetype: "coward"})
	rules := &want.Combat
	rules.Stances.Defensive.Block = 0
	rules.Abilities[slices.IndexFunc(rules.Abilities, func(a combat.Ability) bool { return a.ID == "power_strike" })].Cooldown = 1
	rules.Archetypes = append(rules.Archetypes, combat.Archetype{
		ID: "coward", Phases: []combat.Phase{{Stances: combat.StanceWeights{Evasive: 1}}},
	})
	assert.Equal(t, want, got)
}

func TestAmendSaysWhichLineIsWrong(t *testing.T) {
	for line, want := range map[string]string{
		`"version": 2`: "version: this release cannot read version 2",
		`"mobs": [{"id": "gate_rat", "hp": 9, "atk": "9"}]`:                     `mobs[gate_rat].atk: want a whole number`,
		`"mobs": [{"id": "gate_rat"}, {"id": "GATE_RAT"}]`:                      `mobs[gate_rat]: given twice`,
		`"recipes": [{"item": "bandage", "materials": [{"qty": 2}]}]`:           `recipes[bandage].materials[0]: unknown field "qty"`,
		`"combat": {"interactions": [{"id": "track", "player": "slouching!"}]}`: `combat.interactions[track].player: `,
	} {
		c := DefaultContent()
		err := c.Amend(strings.NewReader("{\n\"rules\": {\"restSeconds\": 1},\n" + line + "}"))
		require.ErrorIs(t, err, ErrBadContent)
		require.ErrorContains(t, err, "line 3: "+want)
		assert.Equal(t, DefaultContent(), c)
	}
}

// This walks the type, so that it fails when a new slice or pointer is not cloned.
func TestContentCloneSharesNoMemory(t *testing.T) {
	var original Content
	fillReferences(reflect.ValueOf(&original).Elem())
	copied := original.clone()
	require.Equal(t, original, copied)
	assertUnshared(t, "Content", reflect.ValueOf(original), reflect.ValueOf(copied))
}

func fillReferences(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillReferences(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillReferences(v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	case reflect.Struct:
		for _, field := range v.Fields() {
			fillReferences(field)
		}
	}
}

func assertUnshared(t *testing.T, path string, a, b reflect.Value) {
	t.Helper()
	switch a.Kind() {
	case reflect.Pointer:
		assert.NotEqual(t, a.Pointer(), b.Pointer(), path)
		assertUnshared(t, path, a.Elem(), b.Elem())
	case reflect.Slice:
		assert.NotEqual(t, a.Pointer(), b.Pointer(), path)
		assertUnshared(t, path, a.Index(0), b.Index(0))
	case reflect.Map:
		assert.NotEqual(t, a.Pointer(), b.Pointer(), path)
	case reflect.Struct:
		for i := range a.NumField() {
			assertUnshared(t, path+"."+a.Type().Field(i).Name, a.Field(i), b.Field(i))
		}
	}
}

// An amendment is refused and changes nothing, or gives content that can be saved and loaded.
func FuzzAmend(f *testing.F) {
	f.Add(smallestContent)
	f.Add(`{"worldBoss": null, "mobs": [{"id": "gate_rat", "luck": 0, "element": "ICE", "drops": []}]}`)
	f.Add(`{"items": [{"code": "herbs", "category": "consumable", "combat": {"stun": true}}], "recipes": [{"item": "herbs", "materials": ["gems"]}]}`)
	f.Add(`{"combat": {"archetypes": [{"id": "brute", "phases": [{"stances": {"balanced": 1}}]}]}, "skills": [{"id": "iron_skin", "requires": "pickpocket"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		c := DefaultContent()
		if err := c.Amend(strings.NewReader(text)); err != nil {
			require.ErrorIs(t, err, ErrBadContent)
			require.True(t, reflect.DeepEqual(*embeddedContent(), c))
			return
		}
		saved, err := json.Marshal(c)
		require.NoError(t, err)
		loaded, err := LoadContent(bytes.NewReader(saved))
		require.NoError(t, err)
		again, err := json.Marshal(loaded)
		require.NoError(t, err)
		require.Equal(t, string(saved), string(again))
	})
}
