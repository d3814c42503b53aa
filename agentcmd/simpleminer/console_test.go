package simpleminer_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
)

// transcript types a script into a running game, and returns what the console wrote.
func transcript(t *testing.T, script string) string {
	var out strings.Builder
	synctest.Test(t, func(t *testing.T) {
		r := newTestGame(t, withShout())
		defer r.run()()
		require.NoError(t, r.Console(t.Context(), strings.NewReader(script), &out))
	})
	return out.String()
}

const script = `/spawn_agent MinerBot 100 100 70
/queue_command 2 MOVE 105 100 70
/queue_command 2 GOTO 105 100 62 true
/get_agent_status 2 30 2
/get_nearby_blocks 2 5 Stone,Sand 1
/queue_command 2 PLACE 0 0 70 Dirt
`

func TestConsoleSession(t *testing.T) {
	out := transcript(t, script)
	assert.True(t, strings.HasPrefix(out, `{"agent_id":2,"name":"MinerBot","position":{"x":100,"y":100,"z":70}}
{"success":true,"queue_size":1,"command_id":1}
{"success":true,"queue_size":2,"command_id":2}
{"agent_id":2,"name":"MinerBot","position":{"x":105,"y":100,"z":62},"queue_size":0,"is_executing":false,"current_command":"NONE","recent":[
  {"command_id":2,"type":"GOTO","status":"COMPLETED","reason":"","dropped":"Dirt"}]}
agent 2: command 1, MOVE: COMPLETED
agent 2: command 2, GOTO: COMPLETED, dropped Dirt
{"blocks":[
  {"block_coords":{"x":104,"y":99,"z":59},"block_id":6,"block_name":"Stone"}],"count":1,`), out)
	assert.Contains(t, out, "agent 2: command 3, PLACE: FAILED: Block position out of range", "the console waits for its commands after the input ends")
}

func TestAScriptAsPeopleSaveIt(t *testing.T) {
	want := transcript(t, script)
	for name, variant := range map[string]string{
		"BOM and CRLF":       "\ufeff" + strings.ReplaceAll(script, "\n", "\r\n"),
		"no final newline":   strings.TrimSpace(script),
		"blanks and remarks": strings.ReplaceAll(script, "\n", "  # why\n\n \t"),
		"tabs":               strings.ReplaceAll(script, " ", "\t\u00a0"),
		"letter case":        strings.ReplaceAll(strings.ToUpper(script), "MINERBOT", "MinerBot"),
		"tool names":         strings.ReplaceAll(script, "/", "simpleminer_"),
		"named values":       strings.NewReplacer("MinerBot 100", `X=100 "MinerBot"`, "2 GOTO", "dig=TRUE agent_id=2 GOTO", " true", " chain=true").Replace(script),
	} {
		assert.Equal(t, want, transcript(t, variant), name)
	}
}

func TestConsoleErrorsSayWhatToDo(t *testing.T) {
	for line, message := range map[string]string{
		"# mine\r/clear_queue 1":           "not CR alone",
		"/dance":                           `there is no command "/dance": /help lists them`,
		"/help dance":                      `there is no command "dance"`,
		"/spawn_agent Bob 0 0":             "z is missing; usage: /spawn_agent <name> <x> <y> <z>",
		"/spawn_agent Big Bob 0 0 70":      `x is "Bob": it must be a finite number`,
		"/spawn_agent Bob NaN 0 70":        `x is "NaN"`,
		`/spawn_agent "Bob 0 0 70`:         "no closing quote",
		"/spawn_agent Bob x=0 x=1 70":      `"x=1" is not expected`,
		"/list_agents all":                 `"all" is not expected; usage: /list_agents`,
		"/queue_command 1":                 "command_type is missing",
		"/queue_command 1 FLY":             "one of MOVE, MINE, PLACE, CRAFT, WAIT, GOTO, GATHER, FILL, GIVE, DROP, SHOUT",
		"/queue_command 1 move 1 2":        "z is missing; usage: MOVE <x> <y> <z> [speed]",
		"/queue_command 1 GOTO 1 2 3 deep": `dig is "deep": it must be true or false`,
		"/queue_command 9 WAIT 1":          "Agent not found",
		"\xff\xfe/\x00h\x00":               "not UTF-8",
		strings.Repeat("x", 1<<20):         "a line has at most 16384 bytes",
	} {
		out := transcript(t, line+"\n/list_agents")
		assert.Regexp(t, `^error: .*\n{"agents"`, out)
		assert.Contains(t, out, message)
	}
}

func TestHelpAndTextCoverAHostsCommand(t *testing.T) {
	help := transcript(t, "/help")
	for _, spec := range newTestGame(t, simpleminer.Config{}).Tools().Specs() {
		assert.Contains(t, help, strings.Replace(spec.Name, "simpleminer_", "/", 1))
	}
	assert.Contains(t, help, "SHOUT <words> [times]")
	assert.Contains(t, transcript(t, "/help shout"), "words: what to say")
	assert.Contains(t, transcript(t, `/queue_command 1 SHOUT "a=1 # b" 2`), "FAILED: Hoarse: a=1 # b\n")
	assert.Contains(t, transcript(t, `/spawn_agent "[{\"{" 0 0 70`+"\n/list_agents"), "\n"+`  {"agent_id":2,"name":"[{\"{","position":{"x"`)
}

func TestConsoleEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestGame(t, simpleminer.Config{})
		broken := errors.New("broken")
		in := io.MultiReader(strings.NewReader("/despawn_agent 1"), iotest.ErrReader(broken))
		assert.ErrorIs(t, r.Console(t.Context(), in, io.Discard), broken)
		assert.Len(t, r.Agents(), 1, "half a line is not run")

		silent, closed := io.Pipe()
		defer closed.Close()
		time.AfterFunc(time.Second, r.run())
		assert.NoError(t, r.Console(t.Context(), silent, io.Discard), "it ends when the game stops")
	})
}

func FuzzConsole(f *testing.F) {
	for line := range strings.Lines(script + "/help goto\n/queue_command 1 SHOUT words=\"\\x1b\"\n") {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, input string) {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var out strings.Builder
			require.NoError(t, newTestGame(t, withShout()).Console(ctx, strings.NewReader(input), &out))
			assert.NotContains(t, out.String(), "the tool panicked")
			assert.NotContains(t, out.String(), "\x1b")
		})
	})
}
