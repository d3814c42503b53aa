package main

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/proctree"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// commandAgent returns an agent that starts a program for each episode, and serves it
// the tools over MCP. When the episode is over, the program is killed with its children.
func commandAgent(command []string) (episode.Agent, error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, err
	}
	return func(ctx context.Context, p episode.Player) error {
		url, stop, err := servePlayer(p)
		if err != nil {
			return err
		}
		defer stop()
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Env = append(os.Environ(), "EPISODE_URL="+url, "EPISODE_PROMPT="+p.Prompt)
		cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr // standard output is for the report
		tree, err := proctree.Start(cmd)
		if err != nil {
			return err
		}
		defer tree.Kill()
		select {
		case <-tree.Exited():
			return tree.Wait()
		case <-ctx.Done():
			return ctx.Err()
		}
	}, nil
}

// servePlayer serves at a path that cannot be guessed, so that no program reaches another's episode.
func servePlayer(p episode.Player) (url string, stop func(), err error) {
	bridge, err := newBridge(p)
	if err != nil {
		return "", nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		_ = bridge.Close()
		return "", nil, err
	}
	path := "/" + rand.Text() + "/mcp"
	mux := http.NewServeMux()
	mux.Handle(path, bridge)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // if it fails, the program's calls do
	return "http://" + listener.Addr().String() + path, func() {
		_ = server.Close()
		_ = bridge.Close()
	}, nil
}
