package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"os"

	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/internal/recording"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
	"github.com/agentworlds/agentworlds/transport/viewer/zappyview"
)

// servePlayback serves the page for the recording from path, until ctx ends.
func servePlayback(ctx context.Context, addr, path string, r viewer.Recording) error {
	fmt.Fprintf(os.Stderr, "Checking %s…\n", path)
	page, err := newPlayback(ctx, r)
	if errors.Is(err, viewer.ErrUnfinished) && !r.Crashed {
		return fmt.Errorf("%s: %w: stop its server first or, if that crashed, pass -crashed", path, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return program.ServeSpectators(ctx, addr, page)
}

func newPlayback(ctx context.Context, r viewer.Recording) (http.Handler, error) {
	header, err := recording.ReadHeader(io.NewSectionReader(r.File, 0, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	config := viewer.Config{Logger: slog.Default()}
	switch header.World {
	case "hollows":
		return hollowsview.NewPlayback(ctx, r, hollowsCode(), config)
	case "zappy":
		return zappyview.NewPlayback(ctx, r, config)
	case "simpleminer":
		return minerview.NewPlayback(ctx, r, voxel.Config{}, config)
	}
	return nil, unknownWorld(header.World)
}
