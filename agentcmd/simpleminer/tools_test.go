package simpleminer_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestEveryToolsResult(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	const (
		ada = `"agent_id":1,"name":"Ada","position":{"x":0.5,"y":0.5,"z":64}`
		bob = `"name":"Bob","position":{"x":-2.5,"y":0,"z":70}`
	)
	expect := func(name, input, want string) { t.Helper(); assert.JSONEq(t, want, r.call(name, input), name) }

	expect("spawn_agent", `{"name":"Bob","x":-2.5,"y":0,"z":70,"_kadi":{}}`, `{"agent_id":2,`+bob+`}`)
	expect("get_agent_inventory", `{"agent_id":1.0}`, `{"slots":[],"slot_count":36}`)
	expect("get_agent_status", `{"agent_id":1}`, `{`+ada+`,"queue_size":0,"is_executing":false,"current_command":"NONE","recent":[]}`)
	expect("get_nearby_blocks", `{"agent_id":1,"radius":1}`,
		`{"blocks":[{"block_coords":{"x":0,"y":0,"z":63},"block_id":16,"block_name":"Grass"}],"count":1}`)
	expect("get_nearby_entities", `{"agent_id":1,"radius":10}`, `{"entities":[{"type":"agent","id":2,`+bob+`}],"count":1}`)

	assert.JSONEq(t, `{"success":true,"queue_size":1,"command_id":1}`, r.queue("MINE", `{"block_coords":{"x":0,"y":0,"z":63}}`))
	r.queue("MINE", `{"x":-0.5,"y":9,"z":63}`)
	r.queue("WAIT", `{"duration":60}`)
	r.queue("PLACE", `{"x":0,"y":0,"z":63,"item_id":"dirt"}`)
	r.advance(3 * time.Second)
	expect("get_nearby_blocks", `{"agent_id":1,"radius":1}`, `{"blocks":[],"count":0}`)
	expect("get_agent_inventory", `{"agent_id":1}`,
		`{"slots":[{"slot_index":27,"item_id":2,"item_name":"Dirt","quantity":1,"durability":0}],"slot_count":36}`)
	status := r.call("get_agent_status", `{"agent_id":1}`)
	assert.Contains(t, status, `"queue_size":1,"is_executing":true,"current_command":"WAIT"`)
	assert.Contains(t, status, `{"command_id":1,"type":"MINE","status":"COMPLETED","reason":"","dropped":"Dirt"}`)
	assert.Contains(t, status, `{"command_id":2,"type":"MINE","status":"FAILED","reason":"Block out of range: (-1, 9, 63)`)
	assert.NotContains(t, r.call("get_agent_status", `{"agent_id":1,"since":2}`), "COMPLETED")

	expect("despawn_agent", `{"agent_id":2}`, `{"success":true,"agent_id":2}`)
	expect("list_agents", `{}`, `{"agents":[{`+ada+`,"queue_size":1}],"count":1}`)
	expect("clear_queue", `{"agent_id":1}`, `{"success":true,"agent_id":1,"cancelled":2}`)
	expect("clear_queue", `{"agent_id":1}`, `{"success":true,"agent_id":1,"cancelled":0}`)
	r.call("despawn_agent", `{"agent_id":1}`)
	expect("list_agents", ``, `{"agents":[],"count":0}`)

	var catalog agentcmd.Catalog
	require.NoError(t, json.Unmarshal([]byte(r.call("get_catalog", `{}`)), &catalog))
	assert.Equal(t, agentcmd.DefaultCatalog(), catalog)
}

func TestRefusalsNameTheField(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	command := func(commandType, params string) string {
		return `{"agent_id":1,"command_type":"` + commandType + `","params":` + params + `}`
	}
	for _, c := range []struct {
		tool, input, message string
		kind                 error
	}{
		{"spawn_agent", `{"name":"A","x":0,"y":0}`, `"z"`, tool.ErrInvalidInput},
		{"spawn_agent", `{"name":"A","x":1e999,"y":0,"z":70}`, "x", tool.ErrInvalidInput},
		{"spawn_agent", `{"name":"A","x":1e9,"y":0,"z":70}`, "Failed to spawn agent: x is", agentcmd.ErrBadInput},
		{"spawn_agent", `{"name":"","x":0,"y":0,"z":70}`, "name", agentcmd.ErrBadInput},
		{"spawn_agent", `{"name":"A","x":0,"y":0,"z":60}`, "nearest free position", agentcmd.ErrBlocked},
		{"queue_command", command("FLY", `{}`), "command_type: ", tool.ErrInvalidInput},
		{"queue_command", command("MOVE", `[]`), "params", tool.ErrInvalidInput},
		{"queue_command", command("MOVE", `{"x":1,"y":2}`), "Failed to queue command: MOVE: z is missing", agentcmd.ErrBadInput},
		{"queue_command", command("MINE", `{"x":1,"y":2,"z":256}`), "z is 256", agentcmd.ErrBadInput},
		{"queue_command", command("WAIT", `{"duration":-1}`), "duration is -1", agentcmd.ErrBadInput},
		{"queue_command", command("CRAFT", `{"recipe_id":65536}`), "recipe_id", agentcmd.ErrBadInput},
		{"queue_command", command("PLACE", `{"x":1,"y":2,"z":3,"item_id":"Cheese"}`), "item_id", agentcmd.ErrBadInput},
		{"get_nearby_blocks", `{"agent_id":1,"radius":1000}`, "radius", tool.ErrInvalidInput},
		{"get_nearby_blocks", `{"agent_id":1,"radius":5,"names":["Cheese"]}`, `names has "Cheese"`, agentcmd.ErrBadInput},
		{"get_nearby_entities", `{"agent_id":1,"radius":5,"limit":0}`, "limit", tool.ErrInvalidInput},
		{"get_agent_status", `{"agent_id":1.5}`, "agent_id", tool.ErrInvalidInput},
		{"get_agent_status", `{"agent_id":1,"wait_seconds":31}`, "wait_seconds", tool.ErrInvalidInput},
	} {
		_, err := r.try(c.tool, c.input)
		assert.ErrorIs(t, err, c.kind, c.input)
		assert.ErrorContains(t, err, c.message, c.input)
	}
	assert.Equal(t, []agentcmd.Summary{{ID: 1, Name: "Ada", Position: agentcmd.Vec{X: 0.5, Y: 0.5, Z: 64}}}, r.Agents())

	for name := range strings.FieldsSeq("queue_command get_nearby_blocks get_agent_inventory get_agent_status despawn_agent clear_queue get_nearby_entities") {
		_, err := r.try(name, `{"agent_id":18446744073709551615,"radius":1,"command_type":"WAIT","params":{"duration":1}}`)
		assert.EqualError(t, err, "Agent not found", name)
	}
	for range 100 {
		r.queue("WAIT", `{"duration":1}`)
	}
	_, err := r.try("queue_command", command("WAIT", `{"duration":1}`))
	assert.ErrorIs(t, err, agentcmd.ErrQueueFull)
}

func TestSchemasDescribeEveryCommandType(t *testing.T) {
	r := newTestGame(t, withShout())
	specs := r.Tools().Specs()
	require.Len(t, specs, 12)
	for _, spec := range specs {
		assert.Contains(t, string(spec.InputSchema), `"properties":{`, spec.Name)
	}
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(specs[1].InputSchema, &schema))
	assert.Equal(t, []any{"MOVE", "MINE", "PLACE", "CRAFT", "WAIT", "GOTO", "GATHER", "FILL", "GIVE", "DROP", "SHOUT"}, schema.Properties["command_type"].Enum)
	alternatives := schema.Properties["params"].AnyOf
	assert.Equal(t, []string{"x", "y", "z", "item_id"}, alternatives[2].Required)
	shout, err := json.Marshal(alternatives[10])
	require.NoError(t, err)
	assert.JSONEq(t, `{"title":"SHOUT","description":"Say something loudly.","type":"object","required":["words"],
		"properties":{"words":{"type":"string","description":"what to say"},"times":{"type":"integer"}}}`, string(shout))

	r.queue("SHOUT", `{"words":"hello"}`)
	r.call("queue_command", `{"agent_id":1,"command_type":"WAIT","params":{"duration":0},"chain":true}`)
	r.advance(time.Second)
	assert.Regexp(t, `"Hoarse: hello".*"Skipped`, r.call("get_agent_status", `{"agent_id":1}`))
}

func TestAModelGetsShortReplies(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	look := func(name, input string) (reply struct {
		Count     int
		Truncated bool
		Counts    map[string]int
		Note      string
	},
	) {
		require.NoError(t, json.Unmarshal([]byte(r.call(name, input)), &reply))
		return reply
	}
	for range 60 {
		r.call("spawn_agent", `{"name":"Crowd","x":0,"y":0,"z":70}`)
	}
	const wide = `{"agent_id":1,"radius":20}`
	whole := look("get_nearby_blocks", wide)
	assert.False(t, whole.Truncated)
	assert.Equal(t, 60, look("get_nearby_entities", wide).Count)
	most := look("get_nearby_blocks", `{"agent_id":1,"radius":30,"limit":1000000}`)
	assert.Equal(t, 50_000, most.Count)
	assert.True(t, most.Truncated)

	r.ctx = tool.WithMCP(r.ctx)
	short := look("get_nearby_blocks", wide)
	assert.Equal(t, 50, short.Count)
	assert.Contains(t, short.Note, "nearest 50")
	assert.Equal(t, whole.Count, short.Counts["Grass"]+short.Counts["Dirt"]+short.Counts["Stone"])
	stone := look("get_nearby_blocks", `{"agent_id":1,"radius":20,"names":["STONE"],"limit":70}`)
	assert.Equal(t, 70, stone.Count)
	assert.Len(t, stone.Counts, 1)
	crowd := look("get_nearby_entities", wide)
	assert.Equal(t, 50, crowd.Count)
	assert.True(t, crowd.Truncated)
}

func TestARepeatedRequestActsOnce(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	spawn := func(name, id string) string {
		return r.call("spawn_agent", fmt.Sprintf(`{"name":%q,"x":0,"y":0,"z":70,"request_id":%q}`, name, id))
	}
	assert.Equal(t, spawn("Bob", "a"), spawn("Bob", "a")) //nolint:testifylint // two calls
	assert.Contains(t, spawn("Bob", "b"), `"agent_id":3`)
	assert.Contains(t, spawn("Cy", "b"), `"agent_id":4`, "other input is another request")

	const wait = `{"agent_id":5,"command_type":"WAIT","params":{"duration":0},"request_id":"a"}`
	_, err := r.try("queue_command", wait)
	require.ErrorIs(t, err, agentcmd.ErrUnknownAgent)
	spawn("Di", "")
	first := r.call("queue_command", wait)
	r.advance(time.Second)
	assert.Equal(t, first, r.call("queue_command", wait))
	r.advance(time.Second)
	assert.EqualValues(t, 1, r.Stats().Completed)
}

func TestARequestIsNotRepeatedAfterARestore(t *testing.T) {
	const spawn = `{"name":"Bob","x":0,"y":0,"z":70,"request_id":"a"}`
	r := newTestGame(t, simpleminer.Config{})
	first := r.call("spawn_agent", spawn)
	var save strings.Builder
	require.NoError(t, r.Save(&save))

	var err error
	r.Game, err = simpleminer.Restore(simpleminer.Config{}, strings.NewReader("\ufeff"+save.String()))
	require.NoError(t, err)
	assert.Equal(t, first, r.call("spawn_agent", spawn))
	assert.Len(t, r.Agents(), 2)

	_, err = voxel.Restore(voxel.Config{}, strings.NewReader(save.String()))
	require.NoError(t, err, "the save is still a world")
	_, err = simpleminer.Restore(simpleminer.Config{}, strings.NewReader(strings.Replace(save.String(), `"key":"`, `"key":"AAAA`, 1)))
	assert.ErrorIs(t, err, agentcmd.ErrBadSave)
}
