package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

// A session is the program with its standard input and output connected to the test.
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
	text, ok := s.spawnOnce(name)
	require.True(t, ok, "the program did not answer")
	return text
}

func (s *session) quit(t *testing.T) {
	t.Helper()
	require.NoError(t, s.in.Close())
	require.NoError(t, s.cmd.Wait())
}

func savedAgents(t *testing.T, path string) (names []string) {
	t.Helper()
	game, err := readWorld(path, simpleminer.Config{})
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
	record := filepath.Join(t.TempDir(), "game.jsonl")
	args := []string{"-world", file, "-record", record, "-watch", busy.Addr().String()}
	idle, first, second := startMCP(t, program, args...), startMCP(t, program, args...), startMCP(t, program, args...)

	assert.NoFileExists(t, record)
	assert.Contains(t, second.spawn(t, "Ada"), `"agent_id":1`)
	console := program.Start(t, "-world", file)
	assert.Contains(t, first.spawn(t, "Refused"), "game.jsonl is in use by another process")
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

	recording, err := os.Open(record)
	require.NoError(t, err)
	defer recording.Close()
	replay, err := voxel.NewReplay(recording, voxel.Config{})
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	assert.Len(t, replay.World().Agents(), 2)
}

func testStopping(t *testing.T, program testenv.Program) {
	if signal.Ignored(syscall.SIGHUP) {
		// Under nohup the program would inherit that and never stop. A handler is not inherited.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	send := func(sig os.Signal) func(*testing.T, *session) {
		return func(t *testing.T, s *session) { require.NoError(t, s.cmd.Process.Signal(sig)) }
	}
	for name, stop := range map[string]func(*testing.T, *session){
		"SIGINT": send(os.Interrupt), "SIGTERM": send(syscall.SIGTERM), "SIGHUP": send(syscall.SIGHUP),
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
