package zappytcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// answerLinesPerToken is how many lines of an answer cost as much as a request.
const answerLinesPerToken = 16

var errGUIBehind = errors.New("the GUI fell too far behind the game")

// A spectator serves one GUI. A single goroutine writes both its events and its
// answers, in the game's order, so that stale state never overwrites newer.
type spectator struct {
	*Server
	conn    *serverConn
	encoder wire.GUI
	world   *zappy.World // compared to detect a restart
	events  <-chan arena.Event
	// Until the snapshot is complete, only changes to tiles are sent.
	snapshotSent bool
	answer       []byte // held until the events that precede it are sent
	out          []byte
}

type request struct {
	wire.Request
	err error // from parsing it
}

func (s *Server) serveGUI(ctx context.Context, p *serverConn) error {
	release, err := s.counter.admitGUI(&s.config)
	if err != nil {
		return refusal{err}
	}
	defer release()

	var (
		requests = make(chan request, 64)
		readErr  error // set before requests is closed
	)
	p.reader.Go(func() {
		readErr = s.readRequests(ctx, p, requests)
		close(requests)
	})

	sp := &spectator{Server: s, conn: p, encoder: wire.GUI{BareIDs: s.config.BareIDs}}
	for err = sp.sendSnapshot(ctx); err == nil; {
		if len(requests) == 0 && len(sp.events) == 0 {
			if err := sp.flush(); err != nil {
				return err
			}
		}
		select {
		case e, open := <-sp.events:
			if open {
				err = sp.sendEvent(e)
			} else {
				err = sp.unsubscribeCause(ctx)
			}
		case r, open := <-requests:
			if open {
				err = sp.respond(ctx, r)
			} else {
				err = readErr
			}
		}
	}
	return cmp.Or(sp.sendQueuedEvents(len(sp.events)), sp.flush(), err)
}

func (s *Server) readRequests(ctx context.Context, p *serverConn, requests chan<- request) error {
	for {
		line, err := p.readLine()
		if err != nil {
			return err
		}
		s.counter.lines.Add(1)
		var r request
		r.Request, r.err = wire.ParseRequest(line)
		select {
		case requests <- r:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// unsubscribeCause returns errGUIBehind if the event channel closed because the
// GUI was too slow, and io.EOF if the game stopped or restarted.
func (sp *spectator) unsubscribeCause(ctx context.Context) error {
	cause := io.EOF
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sp.arena.View(func(w *zappy.World) {
		select {
		case <-sp.arena.Subscribe(ctx): // closed at once, so the arena or the server is stopping
		default:
			if w == sp.world {
				cause = errGUIBehind
			}
		}
	})
	return cause
}

// withWorld calls read under the arena's lock. It then sends the events that
// were queued at that moment, followed by the answer that read appended.
func (sp *spectator) withWorld(ctx context.Context, read func(*zappy.World)) error {
	var (
		earlier   int
		restarted bool
	)
	sp.viewMu.Lock()
	sp.arena.View(func(w *zappy.World) {
		if sp.world == nil {
			sp.world, sp.events = w, sp.arena.Subscribe(ctx)
		}
		if restarted = w != sp.world; !restarted {
			earlier = len(sp.events)
			read(w)
		}
	})
	sp.viewMu.Unlock()
	if restarted {
		return io.EOF
	}
	if err := sp.sendQueuedEvents(earlier); err != nil {
		return err
	}
	return sp.sendAnswer(ctx)
}

// sendAnswer moves the answer to the output, and counts it against the rate limit.
func (sp *spectator) sendAnswer(ctx context.Context) error {
	if err := sp.buffer(append(sp.out, sp.answer...)); err != nil {
		return err
	}
	cost := 1 + bytes.Count(sp.answer, []byte("\n"))/answerLinesPerToken
	sp.answer = sp.answer[:0]
	if sp.conn.mustWait(cost) {
		if err := sp.flush(); err != nil {
			return err
		}
	}
	return sp.conn.waitForTokens(ctx, cost)
}

func (sp *spectator) sendQueuedEvents(count int) error {
	for range count {
		if err := sp.sendEvent(<-sp.events); err != nil {
			return err
		}
	}
	return nil
}

func (sp *spectator) sendEvent(e arena.Event) error {
	out := sp.out
	switch {
	case e.Frequency != 0:
		out = sp.encoder.AppendUpdate(out, wire.Update{Tag: wire.Frequency, Frequency: e.Frequency})
	case e.Note != "":
		out = sp.encoder.AppendUpdate(out, wire.Update{Tag: wire.Note, Text: e.Note})
	case sp.snapshotSent:
		out = sp.encoder.AppendEvent(out, e.Event)
	case e.Kind == zappy.Took, e.Kind == zappy.Dropped, e.Kind == zappy.Respawned, e.Kind == zappy.RitualEnded:
		out = sp.encoder.AppendUpdate(out, wire.Update{Tag: wire.TileContent, At: e.At, Stock: e.Ground})
	}
	return sp.buffer(out)
}

// buffer replaces the pending output with out, and flushes it if it is large.
func (sp *spectator) buffer(out []byte) error {
	if sp.out = out; len(out) < flushSize {
		return nil
	}
	return sp.flush()
}

func (sp *spectator) flush() error {
	out := sp.out
	sp.out = out[:0]
	return sp.conn.write(out)
}
