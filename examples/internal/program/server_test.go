package program_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/examples/internal/program"
)

// part stands in for a world or an adapter.
type part func(context.Context) error

func (p part) Run(ctx context.Context) error      { return p(ctx) }
func (p part) Shutdown(ctx context.Context) error { return p(ctx) }

func server(world, adapter part) program.Server {
	return program.Server{
		Addr:     "127.0.0.1:0",
		Handler:  http.NotFoundHandler(),
		Worlds:   []program.World{world},
		Adapters: []program.Adapter{adapter},
	}
}

func TestWorldsOutliveAdapters(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	worldCtx := make(chan context.Context, 1)
	world := func(ctx context.Context) error {
		worldCtx <- ctx
		stop()
		<-ctx.Done()
		return nil
	}
	adapter := func(context.Context) error { return (<-worldCtx).Err() }

	assert.NoError(t, server(world, adapter).Run(ctx))
	assert.Empty(t, worldCtx, "the adapter was not shut down")
}

func TestFailedWorldStopsTheServer(t *testing.T) {
	broken := errors.New("broken")
	world := func(context.Context) error { return broken }
	adapter := func(context.Context) error { return nil }
	assert.ErrorIs(t, server(world, adapter).Run(t.Context()), broken)
}
