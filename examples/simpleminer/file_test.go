package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

// A session is the program with its standard input and output in a test's hands.
type session struct {
	cmd   *exec.Cmd
	in    io.WriteCloser
	out   io.ReadCloser
	lines *bufio.Reader
}

func startSession(t *testing.T, program testenv.Program, args ...string) *session {
	t.Helper()
	s := &session{cmd: program.Command(t, args...)}
	var err error
	s.in, err = s.cmd.StdinPipe()
	require.NoError(t, err)
	s.out, err = s.cmd.StdoutPipe()
	require.NoError(t, err)
	s.lines = bufio.NewReader(s.out)
	require.NoError(t, s.cmd.Start())
	return s
}

func startMCP(t *testing.T, program testenv.Program, args ...string) *session {
	t.Helper()
	s := startSession(t, program, append(args, "-mcp")...)
	s.send(t, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":`+
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	s.read(t)
	s.send(t, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	s.send(t, `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	require.Contains(t, s.read(t), "simpleminer_spawn_agent")
	return s
}

func (s *session) send(t *testing.T, line string) {
	t.Helper()
	_, err := fmt.Fprintln(s.in, line)
	require.NoError(t, err)
}

func (s *session) read(t *testing.T) string {
	t.Helper()
	line, err := s.lines.ReadString('\n')
	require.NoError(t, err)
	return line
}

// spawn calls spawn_agent over MCP, and returns the text of the result.
func (s *session) spawn(t *testing.T, name string) string {
	t.Helper()
	s.send(t, fmt.Sprintf(`{"jsonrpc":"2.0","id":%[1]q,"method":"tools/call","params":`+
		`{"name":"simpleminer_spawn_agent","arguments":{"name":%[1]q,"x":0,"y":0,"z":70}}}`, name))
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	require.NoError(t, json.Unmarshal([]byte(s.read(t)), &reply))
	require.NotEmpty(t, reply.Result.Content)
	return reply.Result.Content[0].Text
}

func (s *session) quit(t *testing.T) {
	t.Helper()
	require.NoError(t, s.in.Close())
	require.NoError(t, s.cmd.Wait())
}

func savedAgents(t *testing.T, path string) (names []string) {
	t.Helper()
	game, _, err := open(path, simpleminer.Config{})
	require.NoError(t, err)
	for _, agent := range game.Agents() {
		names = append(names, agent.Name)
	}
	return names
}

func testSharedFile(t *testing.T, program testenv.Program) {
	file := filepath.Join(t.TempDir(), "world.json")
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	args := []string{"-world", file, "-watch", busy.Addr().String()}
	idle, first, second := startMCP(t, program, args...), startMCP(t, program, args...), startMCP(t, program, args...)

	assert.Contains(t, second.spawn(t, "Ada"), `"agent_id":1`)
	console := program.Start(t, "-world", file)
	assert.Contains(t, first.spawn(t, "Refused"), "world.json is in use by another process")
	require.Error(t, console.Wait(t))
	assert.Contains(t, console.Output(), "world.json is in use by another process")

	require.NoError(t, busy.Close())
	require.Eventually(t, func() bool {
		page, err := http.Get("http://" + busy.Addr().String())
		return err == nil && page.Body.Close() == nil
	}, time.Minute, 20*time.Millisecond, "the copy in use takes the port once it is free")

	second.quit(t)
	assert.Contains(t, first.spawn(t, "Bob"), `"agent_id":2`)
	first.quit(t)
	idle.quit(t)
	assert.Equal(t, []string{"Ada", "Bob"}, savedAgents(t, file))
}

func testStopping(t *testing.T, program testenv.Program) {
	signal := func(signal os.Signal) func(*testing.T, *session) {
		return func(t *testing.T, s *session) { require.NoError(t, s.cmd.Process.Signal(signal)) }
	}
	for name, stop := range map[string]func(*testing.T, *session){
		"SIGINT": signal(os.Interrupt), "SIGTERM": signal(syscall.SIGTERM), "SIGHUP": signal(syscall.SIGHUP),
		"closed output": func(t *testing.T, s *session) {
			require.NoError(t, s.out.Close())
			s.send(t, `{"jsonrpc":"2.0","id":3,"method":"ping"}`) // the console answers it too, with an error
		},
	} {
		t.Run(name, func(t *testing.T) {
			file, link := filepath.Join(t.TempDir(), "world.json"), filepath.Join(t.TempDir(), "link.json")
			require.NoError(t, os.Symlink(file, link))

			server := startMCP(t, program, "-world", link)
			server.spawn(t, "Ada")
			stop(t, server)
			require.NoError(t, server.cmd.Wait())

			console := startSession(t, program, "-world", link)
			console.read(t)
			console.send(t, "/spawn_agent Bob 0 0 70")
			console.read(t)
			stop(t, console)
			require.NoError(t, console.cmd.Wait())

			assert.Equal(t, []string{"Ada", "Bob"}, savedAgents(t, file))
		})
	}
}
