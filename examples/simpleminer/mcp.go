package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
)

const instructions = `You control agents in a world of blocks, where z is up. Spawn one at (0, 0, 70).
Read the recipes with get_catalog, and see the ground with get_map. Then send whole plans to run: GATHER finds, mines
and collects blocks, CRAFT takes a count, and FILL builds a floor, walls or a roof.`

// serveMCP serves the client that started the program. Claude Desktop starts a
// server twice and uses one copy, so the files and the -watch port are left
// alone until the first tool call.
func serveMCP(ctx context.Context, config simpleminer.Config, specs []tool.Spec) error {
	if *watch != "" {
		if _, err := net.ResolveTCPAddr("tcp", *watch); err != nil {
			return fmt.Errorf("-watch: %w", err)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	game := &lazyGame{ctx: ctx, config: config}
	tools, err := game.tools(specs)
	if err != nil {
		return err
	}
	server, err := mcpbridge.NewServer(tools, mcpbridge.Config{Name: "simpleminer", Instructions: instructions})
	if err != nil {
		return err
	}
	defer server.Close()
	slog.Info("serving MCP on standard input and output; the world opens at the first tool call")
	if err = server.ServeStdio(ctx); errors.Is(err, syscall.EPIPE) {
		err = nil // the client has gone
	}
	stop()
	return errors.Join(err, game.wait())
}

// A lazyGame opens the game at the first tool call, and runs it until ctx ends.
type lazyGame struct {
	ctx    context.Context
	config simpleminer.Config
	group  errgroup.Group

	mu        sync.Mutex
	game      *simpleminer.Game // nil until it has been opened
	closeGame func() error
}

// tools returns tools that start the game and pass their calls to it.
func (l *lazyGame) tools(specs []tool.Spec) (*tool.Set, error) {
	var tools []*tool.Tool
	for _, spec := range specs {
		t, err := tool.NewRaw(spec, func(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
			game, err := l.start()
			if err != nil {
				return nil, err
			}
			return game.Tools().Call(ctx, spec.Name, input)
		})
		if err != nil {
			return nil, err
		}
		tools = append(tools, t)
	}
	return tool.NewSet(tools...)
}

// start returns the running game. After a failure, the next call tries again.
func (l *lazyGame) start() (*simpleminer.Game, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.ctx.Err(); err != nil || l.game != nil {
		return l.game, err
	}
	game, closeGame, err := openGame(l.ctx, l.config)
	if err != nil {
		return nil, err
	}
	l.game, l.closeGame = game, closeGame
	slog.Info("the game is running", "seed", game.Seed())
	l.group.Go(func() error { return game.Run(l.ctx) })
	l.group.Go(func() error { watchWhenFree(l.ctx, game); return nil })
	return game, nil
}

// wait closes the game, if it was started, once it has stopped. Call it after ctx has ended.
func (l *lazyGame) wait() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.game == nil {
		return nil
	}
	err := l.group.Wait()
	return cmp.Or(l.closeGame(), err)
}

// watchWhenFree serves the -watch page as soon as it can listen on the port.
func watchWhenFree(ctx context.Context, game *simpleminer.Game) {
	page := minerview.NewHandler(game, viewer.Config{})
	for first := true; ; first = false {
		err := program.ServeSpectators(ctx, *watch, page)
		if err != nil && first {
			slog.Warn("the game goes on, and tries its spectator page again every second", "error", err)
		}
		if err == nil || retry.Sleep(ctx, time.Second) != nil {
			return
		}
	}
}
