package agentcmd_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// survey has a parameter of each kind that the built-in commands lack.
type survey struct {
	From  agentcmd.Cell
	To    agentcmd.Vec     `param:"end" doc:"the far corner"`
	Label string           `param:"label,optional"`
	Depth int              `param:",optional"`
	Seek  agentcmd.BlockID `param:"seek,optional"`
	Pay   agentcmd.ItemID  `param:"pay,optional"`
}

func (survey) Step(*agentcmd.Turn) agentcmd.Status { return agentcmd.Completed }

const surveyed = `"x":1,"y":2,"z":3,"end_x":4,"end_y":5,"end_z":6`

var wellFormed = []struct {
	kind, params string
	want         agentcmd.Command
}{
	{"MOVE", `{"x":1.25,"y":-2,"z":70}`, agentcmd.Move{To: vec(1.25, -2, 70)}},
	{" move", `{"X":"1","Y":" 2 ","Z":"3e1","speed":null}`, agentcmd.Move{To: vec(1, 2, 30)}},
	{"MOVE", `{"block_coords":{"x":-1,"y":2,"z":3},"speed":8}`, agentcmd.Move{To: vec(-0.5, 2.5, 3), Speed: 8}},
	{"MINE", `{"x":-0.5,"y":0.5,"z":255.9}`, agentcmd.Mine{At: cell(-1, 0, 255)}},
	{"MINE", `{"block_coords":{"x":1,"y":2,"z":3}}`, agentcmd.Mine{At: cell(1, 2, 3)}},
	{"PLACE", `{"x":1,"y":2,"z":3,"item_id":10.0}`, agentcmd.Place{At: cell(1, 2, 3), Item: planks}},
	{"PLACE", `{"block_coords":{"x":1,"y":2,"z":3},"item_id":"oak_PLANKS"}`, agentcmd.Place{At: cell(1, 2, 3), Item: planks}},
	{"CRAFT", `{"recipe_id":0}`, agentcmd.Craft{}},
	{"CRAFT", `{"recipe_id":"sticks"}`, agentcmd.Craft{Recipe: 1}},
	{"CRAFT", `{"recipe_id":"stick"}`, agentcmd.Craft{Recipe: 1}},
	{"WAIT", `{"duration":0.3}`, agentcmd.Wait{Duration: 300 * time.Millisecond}},
	{"WAIT", `{"duration":86399.999999999}`, agentcmd.Wait{Duration: 24*time.Hour - 1}},
	{"GOTO", `{"x":1,"y":2,"z":3,"dig":"True"}`, agentcmd.Goto{To: vec(1, 2, 3), Dig: true}},
	{"GOTO", `{"block_coords":{"x":1,"y":2,"z":3}}`, agentcmd.Goto{To: vec(1.5, 2.5, 3), Reach: true}},
	{"GOTO", `{"block_coords":{"x":1,"y":2,"z":3},"reach":false}`, agentcmd.Goto{To: vec(1.5, 2.5, 3)}},
	{"SURVEY", `{` + surveyed + `,"label":"<é>","depth":-2,"seek":"stone","pay":0}`, survey{cell(1, 2, 3), vec(4, 5, 6), "<é>", -2, stone, 0}},
}

func TestParse(t *testing.T) {
	book := newTestWorld(t, with[survey]("survey")).Rulebook()
	for _, tc := range wellFormed {
		cmd, err := book.Parse(tc.kind, []byte(tc.params))
		assert.NoError(t, err, tc.params)
		assert.Equal(t, tc.want, cmd)
	}
}

func TestParseNamesTheFieldAtFault(t *testing.T) {
	book := newTestWorld(t, with[survey]("SURVEY")).Rulebook()
	for _, tc := range [][3]string{
		{"MOVE", ``, "MOVE: x is missing; y is missing; z is missing; it takes x, y, z, speed (optional)"},
		{"MOVE", `{"x":1,"y":2,"z":null}`, "z is missing"},
		{"MOVE", `[1,2,3]`, "params is not a JSON object"},
		{"MOVE", `{"x":"NaN","y":2,"z":3}`, "x is not a finite number"},
		{"MOVE", `{"x":1,"y":1e999,"z":3}`, "y is not a finite number"},
		{"MOVE", `{"x":1,"y":2,"z":256}`, "z is 256: the world runs from 0 to 255"},
		{"MOVE", `{"x":1,"y":2,"z":3,"speed":9}`, "speed is 9: it must be from 0 to 8"},
		{"MOVE", `{"x":1,"X":1,"y":2,"z":3}`, `"x" is given twice`},
		{"MINE", `{"x":-1e18,"y":2,"z":3}`, "x is -1e+18"},
		{"MINE", `{"x":1,"y":2,"z":-0.5}`, "z is -0.5"},
		{"MINE", `{"x":true,"y":2,"z":3}`, `x is "true": it must be a number`},
		{"MINE", `{"block_coords":{"x":1,"y":2}}`, "block_coords.z is missing"},
		{"MINE", `{"block_coords":5}`, "block_coords is not a JSON object"},
		{"MINE", `{"x":1,"block_coords":{"x":1,"y":2,"z":3}}`, "give x or block_coords, not both"},
		{"PLACE", `{"x":1,"y":2,"z":3}`, "item_id is missing"},
		{"PLACE", `{"x":1,"y":2,"z":3,"item_id":0}`, "item_id is 0: the catalog has no such item"},
		{"PLACE", `{"x":1,"y":2,"z":3,"item_id":65537}`, "item_id is 65537"},
		{"PLACE", `{"x":1,"y":2,"z":3,"item_id":1.5}`, "item_id is 1.5"},
		{"PLACE", `{"x":1,"y":2,"z":3,"item_id":"Marble"}`, `item_id is "Marble": the catalog has no such item`},
		{"CRAFT", `{"recipe_id":65536}`, "recipe_id is 65536: the catalog has no such recipe"},
		{"CRAFT", `{"recipe":1}`, `"recipe" is not a parameter; recipe_id is missing; it takes recipe_id`},
		{"WAIT", `{"duration":-1}`, "duration is -1: it must be from 0 to 86400 seconds"},
		{"WAIT", `{"duration":1e30}`, "duration is 1e+30"},
		{"WAIT", `{"duration":1` + strings.Repeat(" ", 1<<16) + `}`, "params is longer than"},
		{"GOTO", `{"x":1,"y":2,"z":3,"dig":"maybe"}`, `dig is "maybe": it must be true or false`},
		{"SURVEY", `{` + surveyed + `,"depth":1.5}`, "depth is 1.5: it must be a whole number"},
		{"SURVEY", `{` + surveyed + `,"label":7}`, "label must be a string"},
		{"SURVEY", `{` + surveyed + `,"label":"` + strings.Repeat("a", 1025) + `"}`, "label must be at most 1024 bytes"},
		{"SURVEY", `{` + surveyed + `,"seek":3}`, "seek is 3: the catalog has no such block"},
	} {
		_, err := book.Parse(tc[0], []byte(tc[1]))
		assert.ErrorIs(t, err, agentcmd.ErrBadInput)
		assert.ErrorContains(t, err, tc[2])
	}
	_, err := book.Parse("JUMP", nil)
	assert.ErrorIs(t, err, agentcmd.ErrUnknownCommand)
	assert.ErrorContains(t, err, `"JUMP" is not one of MOVE, MINE, PLACE, CRAFT, WAIT, GOTO, GATHER, FILL, GIVE, DROP, SURVEY`)
}

func TestActChecksValuesAsParseDoes(t *testing.T) {
	y := newTestWorld(t)
	before := y.saved()
	for want, cmd := range map[string]agentcmd.Command{
		"MOVE: y is not a finite":     agentcmd.Move{To: vec(0, math.Inf(1), 0)},
		"MOVE: speed is not a finite": agentcmd.Move{Speed: math.NaN()},
		"GOTO: x is not a finite":     agentcmd.Goto{To: vec(math.NaN(), 0, 0)},
		"MINE: x is 1000001":          agentcmd.Mine{At: cell(1_000_001, 0, 0)},
		"PLACE: item_id is 0":         agentcmd.Place{},
		"CRAFT: recipe_id is 99":      agentcmd.Craft{Recipe: 99},
		"WAIT: duration is -1e-09":    agentcmd.Wait{Duration: -1},
	} {
		_, err := y.Act(y.id, cmd)
		assert.ErrorIs(t, err, agentcmd.ErrBadInput)
		assert.ErrorContains(t, err, want)
	}
	for _, cmd := range []agentcmd.Command{nil, survey{}, &agentcmd.Wait{}} {
		_, err := y.Act(y.id, cmd)
		assert.ErrorIs(t, err, agentcmd.ErrUnknownCommand)
	}
	assert.Equal(t, before, y.saved())
}

// uncheckedCaller runs built-in commands with parameters that were never checked.
type uncheckedCaller struct{ Which int }

func (r uncheckedCaller) Step(t *agentcmd.Turn) agentcmd.Status {
	return []agentcmd.Command{
		agentcmd.Move{To: vec(math.NaN(), 0, 0)}, agentcmd.Move{Speed: -1}, agentcmd.Goto{To: vec(0, 0, 1e9)},
		agentcmd.Place{Item: 999}, agentcmd.Place{At: cell(0, 0, -1), Item: dirtItem}, agentcmd.Craft{Recipe: 999},
	}[r.Which].Step(t)
}

func TestACommandCannotSmuggleBadParameters(t *testing.T) {
	y := newTestWorld(t, with[uncheckedCaller]("RECKLESS"))
	for which := range 6 {
		assert.Contains(t, y.failure(uncheckedCaller{which}), "Invalid command: agentcmd: bad input")
	}
}

type (
	inert   struct{}
	private struct{ inert }
	listed  struct{ Cells []agentcmd.Cell }
	twice   struct{ A, B agentcmd.Cell }
	vague   struct {
		At agentcmd.Cell `param:",optional"`
	}
)

func (inert) Step(*agentcmd.Turn) agentcmd.Status  { return agentcmd.Completed }
func (listed) Step(*agentcmd.Turn) agentcmd.Status { return agentcmd.Completed }
func (twice) Step(*agentcmd.Turn) agentcmd.Status  { return agentcmd.Completed }
func (vague) Step(*agentcmd.Turn) agentcmd.Status  { return agentcmd.Completed }

func TestDefineFaults(t *testing.T) {
	for want, kind := range map[string]agentcmd.CommandType{
		"not made by Define":                {Name: "A"},
		"is not a struct":                   agentcmd.Define[*inert]("A", ""),
		"field inert: it is not exported":   agentcmd.Define[private]("A", ""),
		"field Cells: a parameter cannot":   agentcmd.Define[listed]("A", ""),
		"field B: the parameter name x is":  agentcmd.Define[twice]("A", ""),
		"coordinates cannot be optional":    agentcmd.Define[vague]("A", ""),
		`command "MOVE": the name is taken`: agentcmd.Define[inert]("move", ""),
		"a name must be a letter":           agentcmd.Define[inert]("TWO WORDS", ""),
		"agentcmd.Wait is already WAIT":     agentcmd.Define[agentcmd.Wait]("REST", ""),
	} {
		_, err := agentcmd.New(&testWorld{}, agentcmd.Config{Commands: []agentcmd.CommandType{kind}})
		assert.ErrorIs(t, err, agentcmd.ErrBadConfig)
		assert.ErrorContains(t, err, want)
	}
}

func TestCommandsDescribeTheirParameters(t *testing.T) {
	params := newTestWorld(t, with[survey]("SURVEY")).Rulebook().Commands()[10].Params
	require.Len(t, params, 10)
	assert.EqualExportedValues(t, agentcmd.Param{Name: "end_y", Description: "the far corner", Kind: agentcmd.CoordinateParam}, params[4])
	assert.EqualExportedValues(t, agentcmd.Param{Name: "depth", Kind: agentcmd.IntegerParam, Optional: true}, params[7])
}

// Whatever parses must come back the same from Format, as it does from a save.
func FuzzParse(f *testing.F) {
	for _, tc := range wellFormed {
		f.Add(tc.kind, tc.params)
	}
	book := newTestWorld(f, with[survey]("SURVEY")).Rulebook()
	f.Fuzz(func(t *testing.T, kind, params string) {
		cmd, err := book.Parse(kind, []byte(params))
		if err != nil {
			return
		}
		kind, formatted, err := book.Format(cmd)
		require.NoError(t, err)
		again, err := book.Parse(kind, formatted)
		require.NoError(t, err)
		require.Equal(t, cmd, again)
	})
}
