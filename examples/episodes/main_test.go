//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

const duel = "hollows/duel"

// TestMain lets the test binary stand in for an agent's program.
func TestMain(m *testing.M) {
	if url := os.Getenv("EPISODE_URL"); url != "" {
		if err := playStockOverMCP(&mcp.StreamableClientTransport{Endpoint: url}, os.Getenv("EPISODE_PROMPT")); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		fmt.Println("The agent has finished.")
		return
	}
	os.Exit(m.Run())
}

type mcpCaller struct{ *mcp.ClientSession }

func (c mcpCaller) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: input})
	if err != nil {
		return nil, err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return nil, errors.New(text)
	}
	return json.RawMessage(text), nil
}

func playStockOverMCP(transport mcp.Transport, prompt string) error {
	ctx := context.Background()
	task, err := findTask(duel)
	if err != nil {
		return err
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	if prompt != task.Prompt || session.InitializeResult().Instructions != prompt {
		return errors.New("the prompt was not passed on")
	}
	return task.Stock(ctx, task.NewPlayer(0, mcpCaller{session}))
}

type cli struct{ testenv.Program }

func (c cli) output(t *testing.T, args ...string) (stdout, stderr string) {
	var progress strings.Builder
	cmd := c.Command(t, args...)
	cmd.Stderr = &progress
	out, err := cmd.Output()
	require.NoError(t, err, progress.String())
	return string(out), progress.String()
}

func (c cli) report(t *testing.T, args ...string) episode.Report {
	out, _ := c.output(t, append([]string{"run", "-task", duel, "-json"}, args...)...)
	report, err := episode.ReadReport(strings.NewReader(out))
	require.NoError(t, err, out)
	return report
}

func TestProgram(t *testing.T) {
	c := cli{testenv.Build(t, "examples/episodes")}
	for name, test := range map[string]func(*testing.T){
		"list": c.testList, "errors": c.testErrors, "command": c.testCommand, "failures": c.testFailures,
		"resume": c.testResume, "compare": c.testCompare, "mcp": c.testMCP, "python": c.testPython,
		"tutorial": c.testTutorial,
	} {
		t.Run(name, test)
	}
}

func (c cli) testList(t *testing.T) {
	out, _ := c.output(t, "list")
	assert.Regexp(t, `(?m)^hollows/level-5 +300 calls +Reach level 5 alive$`, out)
	_, help := c.output(t, "help")
	assert.Contains(t, help, "Usage: episodes COMMAND")
	out, _ = c.output(t, "list", "-task", duel)
	assert.Contains(t, out, "Your goal: Win a duel")
}

func (c cli) testErrors(t *testing.T) {
	for args, want := range map[string]string{
		"":                                     "Usage: episodes COMMAND",
		"walk":                                 `unknown command "walk"`,
		"run":                                  "give -task",
		"run -task hollows/dual":               duel,
		"run -task hollows/duel -seeds 0":      "at least 1",
		"run -task hollows/duel -agent smart":  "stock or random",
		"run -task hollows/duel -- ./missing":  "./missing",
		"serve -task none":                     "unknown task",
		"run -task hollows/duel -retry-failed": "needs the -keep folder",
		"compare . .":                          "is a folder",
		"compare /dev/null /dev/null":          `the output of "run -json"`,
		"compare a.json":                       "give two reports",
	} {
		out, err := c.Command(t, strings.Fields(args)...).CombinedOutput()
		assert.Error(t, err, args)
		assert.Contains(t, string(out), want, args)
	}
}

func (c cli) testCommand(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	assert.Equal(t, c.report(t, "-seeds", "2").Episodes, c.report(t, "-seeds", "2", "--", self).Episodes)
}

func (c cli) testFailures(t *testing.T) {
	assert.Equal(t, "exit status 3", c.report(t, "-seeds", "2", "--", "sh", "-c", "exit 3").Episodes[1].Error)
	silent := c.report(t, "-seeds", "1", "-silence", "50ms", "--", "sh", "-c", "sleep 600 & wait")
	assert.Equal(t, "the agent made no call for 50ms", silent.Episodes[0].Error)
}

func (c cli) testResume(t *testing.T) {
	dir := t.TempDir()
	hanging := c.Start(t, "run", "-task", duel, "-seeds", "1", "-keep", t.TempDir(), "--", "sh", "-c", "sleep 600 & echo child $!.; wait")
	child, err := strconv.Atoi(hanging.Await(t, regexp.MustCompile(`child (\d+)\.`))[1])
	require.NoError(t, err)
	assert.Error(t, hanging.Stop(t, os.Interrupt))
	assert.Contains(t, hanging.Output(), "the same command resumes the run")
	assert.ErrorIs(t, syscall.Kill(child, 0), syscall.ESRCH, "the agent's child has gone")

	c.report(t, "-seeds", "2", "-keep", dir)
	assert.Equal(t, c.report(t, "-seeds", "3"), c.report(t, "-seeds", "3", "-keep", dir))
	recording, err := os.Open(filepath.Join(dir, "2.recording.jsonl"))
	require.NoError(t, err)
	defer recording.Close()
	replay, err := hollows.NewReplay(recording, hollows.Config{})
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	checked, _ := replay.Hashes()
	assert.Positive(t, checked)
}

func (c cli) testCompare(t *testing.T) {
	save := func(agent string) string {
		out, progress := c.output(t, "run", "-task", "hollows/level-5", "-seeds", "10", "-json", "-agent", agent)
		assert.Contains(t, progress, "10/10 episodes")
		path := filepath.Join(t.TempDir(), "run.json")
		require.NoError(t, os.WriteFile(path, []byte(out), 0o600))
		return path
	}
	stock, random := save("stock"), save("random")
	for want, pair := range map[string][2]string{"A is better.": {stock, random}, "B is better.": {random, stock}, "No difference is shown.": {stock, stock}} {
		out, _ := c.output(t, "compare", pair[0], pair[1])
		assert.Contains(t, out, want)
	}
	out, _ := c.output(t, "compare", "-json", stock, stock)
	assert.Contains(t, out, `"difference": 0,`)
}

func (c cli) testMCP(t *testing.T) {
	task, err := findTask(duel)
	require.NoError(t, err)
	var log strings.Builder
	cmd := c.Command(t, "mcp", "-task", duel, "-seed", "1")
	cmd.Stderr = &log
	require.NoError(t, playStockOverMCP(&mcp.CommandTransport{Command: cmd}, task.Prompt))
	want := c.report(t, "-first-seed", "1", "-seeds", "1").Episodes[0]
	assert.Equal(t, fmt.Sprintf("%s scored %.3f in %d calls.\n", duel, want.Score, want.Calls), log.String())
}

func (c cli) testPython(t *testing.T) {
	server := c.Start(t, "serve", "-addr", "127.0.0.1:0")
	out, err := testenv.Python(t, "examples/episodes/train.py", "ws://"+server.Addr(t)+"/ws", "5").Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Log(string(failure.Stderr))
	}
	require.NoError(t, err)
	assert.Regexp(t, `^(\w+ +[01]\.\d{3}\n){4}best: (aggressive|evasive)\n$`, string(out))
	assert.NoError(t, server.Stop(t, syscall.SIGTERM))
}

func (c cli) testTutorial(t *testing.T) {
	agent := testenv.Python(t, filepath.Join(testenv.Root(t), "docs/tutorials/agent/agent.py"))
	out, _ := c.output(t, append(strings.Fields("run -task zappy/level-2 -first-seed 1 -seeds 1 --"), agent.Args...)...)
	assert.Contains(t, out, "Ends: goal 1")
}
