package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

// testKilling kills the program 40 times while a client spawns one agent after
// another, and every fourth time while it is opening the file. After each restart
// the client repeats its last acknowledged request and the one in flight. Agent n
// must always be the one from request n.
func testKilling(t *testing.T, program testenv.Program) {
	dir := t.TempDir()
	file := filepath.Join(dir, "world.json")
	random := rand.New(rand.NewPCG(1, 2))
	var acknowledged []string
	for round := range 40 {
		s := startMCP(t, program, "-world", file, "-speed", "100")
		first := max(1, len(acknowledged))
		killWithin := func(d time.Duration) {
			time.AfterFunc(time.Duration(random.Int64N(int64(d))), func() { _ = s.cmd.Process.Kill() })
		}
		whileOpening := round%4 == 3
		if whileOpening {
			killWithin(10 * time.Millisecond)
		}
		for n := first; ; n++ {
			name := fmt.Sprint(strings.Repeat("x", 50), n)
			text, ok := s.spawnOnce(name)
			if !ok {
				require.True(t, whileOpening || n > first, "the program did not answer")
				break
			}
			require.Contains(t, text, fmt.Sprintf(`{"agent_id":%d,"name":%q`, n, name))
			acknowledged = append(acknowledged[:n-1], name)
			if n == first {
				killWithin(30 * time.Millisecond)
			}
		}
		require.Error(t, s.cmd.Wait())
		saved := savedAgents(t, file)
		require.Contains(t, []int{0, 1}, len(saved)-len(acknowledged))
		require.Equal(t, acknowledged, saved[:len(acknowledged)])
	}
	t.Log(len(acknowledged), "calls were acknowledged")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(files), 3, "the world, its lock and at most one temporary file")
}

// spawnOnce calls spawn_agent with name as the request id too. It returns false if the program died.
func (s *session) spawnOnce(name string) (text string, ok bool) {
	_, _ = fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%[1]q,"method":"tools/call","params":`+
		`{"name":"simpleminer_spawn_agent","arguments":{"name":%[1]q,"x":0,"y":0,"z":70,"request_id":%[1]q}}}`+"\n", name)
	line, _ := s.lines.ReadBytes('\n')
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if json.Unmarshal(line, &reply) != nil || len(reply.Result.Content) == 0 {
		return "", false
	}
	return reply.Result.Content[0].Text, true
}
