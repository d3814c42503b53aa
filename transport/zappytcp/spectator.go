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

// answerLinesPerCharge is how many lines of an answer cost as much as a request.
const answerLinesPerCharge = 16

var errGUIBehind = errors.New("the GUI fell too far behind the game")

// A spectator serves one GUI. A single goroutine writes both its events and its
// answers, in the game's order, so that old news never follows new.
type spectator struct {
	*Server
	peer    *peer
	printer wire.GUI
	world   *zappy.World // only to tell this game from the next
	events  <-chan arena.Event
	// Until the GUI has met the players, it is told only of the ground.
	introduced bool
	answer     []byte // waits for the events that came before it
	out        []byte
}

type request struct {
	wire.Request
	err error // from parsing it
}

func (s *Server) serveGUI(ctx context.Context, p *peer) error {
	release, err := s.census.admitGUI(&s.config)
	if err != nil {
		return refusal{err}
	}
	defer release()

	var (
		requests = make(chan request, 64)
		inputEnd error // set before requests is closed
	)
	p.reader.Go(func() {
		inputEnd = s.passRequests(ctx, p, requests)
		close(requests)
	})

	sp := &spectator{Server: s, peer: p, printer: wire.GUI{BareIDs: s.config.BareIDs}}
	for err = sp.introduce(ctx); err == nil; {
		if len(requests) == 0 && len(sp.events) == 0 {
			if err := sp.flush(); err != nil {
				return err
			}
		}
		select {
		case e, open := <-sp.events:
			if open {
				err = sp.relay(e)
			} else {
				err = sp.whyUnsubscribed(ctx)
			}
		case r, open := <-requests:
			if open {
				err = sp.respond(ctx, r)
			} else {
				err = inputEnd
			}
		}
	}
	return cmp.Or(sp.relayUnread(len(sp.events)), sp.flush(), err)
}

func (s *Server) passRequests(ctx context.Context, p *peer, requests chan<- request) error {
	for {
		line, err := p.readLine()
		if err != nil {
			return err
		}
		s.census.lines.Add(1)
		var r request
		r.Request, r.err = wire.ParseRequest(line)
		select {
		case requests <- r:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// whyUnsubscribed tells a GUI that was cut off from one whose game has gone.
func (sp *spectator) whyUnsubscribed(ctx context.Context) error {
	why := io.EOF
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sp.arena.View(func(w *zappy.World) {
		select {
		case <-sp.arena.Subscribe(ctx): // closed at once, so the arena or the server is stopping
		default:
			if w == sp.world {
				why = errGUIBehind
			}
		}
	})
	return why
}

// consult sends what look adds to the answer, after the events that came before it.
func (sp *spectator) consult(ctx context.Context, look func(*zappy.World)) error {
	var (
		earlier   int
		restarted bool
	)
	sp.viewing.Lock()
	sp.arena.View(func(w *zappy.World) {
		if sp.world == nil {
			sp.world, sp.events = w, sp.arena.Subscribe(ctx)
		}
		if restarted = w != sp.world; !restarted {
			earlier = len(sp.events)
			look(w)
		}
	})
	sp.viewing.Unlock()
	if restarted {
		return io.EOF
	}
	if err := sp.relayUnread(earlier); err != nil {
		return err
	}
	return sp.sendAnswer(ctx)
}

// sendAnswer empties the answer, and charges the GUI for it.
func (sp *spectator) sendAnswer(ctx context.Context) error {
	if err := sp.gather(append(sp.out, sp.answer...)); err != nil {
		return err
	}
	cost := 1 + bytes.Count(sp.answer, []byte("\n"))/answerLinesPerCharge
	sp.answer = sp.answer[:0]
	if sp.peer.mustWait(cost) {
		if err := sp.flush(); err != nil {
			return err
		}
	}
	return sp.peer.charge(ctx, cost)
}

func (sp *spectator) relayUnread(count int) error {
	for range count {
		if err := sp.relay(<-sp.events); err != nil {
			return err
		}
	}
	return nil
}

func (sp *spectator) relay(e arena.Event) error {
	out := sp.out
	switch {
	case e.Frequency != 0:
		out = sp.printer.AppendUpdate(out, wire.Update{Tag: wire.Frequency, Frequency: e.Frequency})
	case e.Note != "":
		out = sp.printer.AppendUpdate(out, wire.Update{Tag: wire.Note, Text: e.Note})
	case sp.introduced:
		out = sp.printer.AppendEvent(out, e.Event)
	case e.Kind == zappy.Took, e.Kind == zappy.Dropped, e.Kind == zappy.Respawned, e.Kind == zappy.RitualEnded:
		out = sp.printer.AppendUpdate(out, wire.Update{Tag: wire.TileContent, At: e.At, Stock: e.Ground})
	}
	return sp.gather(out)
}

// gather takes the output, with something appended, and writes it if it is large.
func (sp *spectator) gather(out []byte) error {
	if sp.out = out; len(out) < flushSize {
		return nil
	}
	return sp.flush()
}

func (sp *spectator) flush() error {
	out := sp.out
	sp.out = out[:0]
	return sp.peer.write(out)
}
