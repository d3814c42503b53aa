package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/proctree"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// exitGrace is how long the AIs have after a game to write their output and exit.
const exitGrace = 200 * time.Millisecond

// play runs one game, and leaves nothing of it but its files. Whatever an AI does
// shows in the result. An error is the referee's own.
func play(ctx context.Context, o options, p pairing, orphans proctree.Orphans) (r result, err error) {
	stem := fmt.Sprintf("%04d", p.number)
	recording, err := create(o.dir, stem+".jsonl")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, recording.Close()) }()
	log, err := createLog(o.dir, stem+".log")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	logger := slog.New(slog.NewTextHandler(log, nil))

	game, err := newArena(o, p, recording, logger)
	if err != nil {
		return r, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	go func() { _ = game.Run(running) }() // Close returns the same error

	ref := referee{game: game, maxTicks: zappy.Tick(o.maxTicks)}
	for i, e := range p.entrants {
		t := &team{entrant: e, options: o, game: game, index: i}
		if err = t.open(running, stem+"."+e.name+".log", logger); err != nil {
			break
		}
		ref.teams = append(ref.teams, t)
	}
	if err == nil {
		r, err = ref.run(running)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	r.Seed, r.Recording = p.seed, stem+".jsonl"

	err = errors.Join(err, game.Close()) // first, so that the recording ends where the game did
	if game.Stats().RecordErrors > 0 {
		err = errors.Join(err, fmt.Errorf("cannot write %s", recording.Name()))
	}
	stop()
	grace, cancel := context.WithTimeout(ctx, exitGrace)
	defer cancel()
	for _, t := range ref.teams {
		t.kill(grace)
	}
	orphans.Kill()
	for i, t := range ref.teams {
		err = errors.Join(err, t.close())
		r.Teams[i].lastOutput = t.log.lastLine()
	}
	return r, err
}

// newArena starts from a save, since [arena.New] would take seed 0 to mean a random one.
func newArena(o options, p pairing, recording io.Writer, logger *slog.Logger) (*arena.Arena, error) {
	config := o.world
	config.Seed, config.Teams = p.seed, []string{p.entrants[0].name, p.entrants[1].name}
	world, err := zappy.New(config)
	if err != nil {
		return nil, err
	}
	var save bytes.Buffer
	if err := world.Save(&save); err != nil {
		return nil, err
	}
	return arena.Restore(arena.Config{Lockstep: true, ManualClock: true, Allowance: o.allowance, Record: recording, Logger: logger}, &save)
}
