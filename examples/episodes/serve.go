package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"syscall"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
	"github.com/agentworlds/agentworlds/transport/openenv"
)

func serve(ctx context.Context, args []string) error {
	flags := newFlags("serve [flags]", "Serves the tasks to OpenEnv clients, with no authentication. A reset's task and seed pick the episode.")
	var (
		addr    = flags.String("addr", "127.0.0.1:8700", "listen on `HOST:PORT`")
		task    = flags.String("task", "", "the `ID` of the task for a reset that names none (default: the first in the list)")
		sockets = flags.Int("max-sockets", 2000, "the most clients at once; 0 is no limit")
		idle    = flags.Duration("idle", time.Hour, "close a socket that sends nothing for this long; 0 is never")
	)
	parseOnlyFlags(flags, args)
	handler, err := openenv.NewHandler(allTasks(), openenv.Config{
		Task: *task, MaxSockets: program.ZeroIsOff(*sockets), IdleTimeout: program.ZeroIsOff(*idle), Logger: slog.Default(),
	})
	if err != nil {
		return err
	}
	return program.Server{Addr: *addr, Handler: handler, Adapters: []program.Adapter{handler}}.Run(ctx)
}

func serveMCP(ctx context.Context, args []string) error {
	flags := newFlags("mcp -task ID [-seed N]", "Serves one episode to the MCP client that started it, such as Claude Desktop.")
	id, seed := flags.String("task", "", "the task's `ID`"), flags.Uint64("seed", 0, "the episode's seed")
	parseOnlyFlags(flags, args)
	task, err := findTask(*id)
	if err != nil {
		return err
	}
	e, err := task.Start(*seed)
	if err != nil {
		return err
	}
	bridge, err := newBridge(task.NewPlayer(*seed, e))
	if err != nil {
		return err
	}
	defer bridge.Close()
	program.IgnoreBrokenPipe()
	if err := bridge.ServeStdio(ctx); err != nil && !errors.Is(err, syscall.EPIPE) {
		return err
	}
	fmt.Fprintf(os.Stderr, "%s scored %.3f in %d calls.\n", task.ID, e.Status().Score, e.Calls())
	return nil
}

// newBridge offers a player's tools over MCP, with its prompt as the server's instructions.
func newBridge(p episode.Player) (*mcpbridge.Server, error) {
	tools, err := tool.Forward(p, p.Tools)
	if err != nil {
		return nil, err
	}
	return mcpbridge.NewServer(tools, mcpbridge.Config{Name: "episode", Instructions: p.Prompt, SessionTimeout: -1})
}
