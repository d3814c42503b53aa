package kadi

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// envelopeBytes allows for what a broker adds to a message that it passes on.
const envelopeBytes = 4 << 10

// An uplink is a client's side of one connection. Nothing pending on it
// outlives it.
type uplink struct {
	*link
	client *Client
	lastID atomic.Uint64

	tables   sync.Mutex
	requests map[string]*request           // by id, as JSON
	calls    map[string]*request           // by requestId, as JSON
	handlers map[string]context.CancelFunc // by the broker's id, as JSON
}

// A request awaits its reply. A call then awaits its response too.
type request struct {
	id        string
	requestID string // empty unless it is a call
	done      chan struct{}
	result    []byte
	err       error
}

func newUplink(ctx context.Context, c *Client, conn Conn) *uplink {
	up := &uplink{
		link:     newLink(ctx, conn, linkLimits{defaultQueuedBytes, defaultWriteTimeout, 3 * c.config.Heartbeat}),
		client:   c,
		requests: map[string]*request{},
		calls:    map[string]*request{},
		handlers: map[string]context.CancelFunc{},
	}
	up.reader.MaxBytes, up.reader.MaxDepth = c.config.MaxMessageBytes+envelopeBytes, 2*maxDepth
	return up
}

func (up *uplink) newID() []byte { return strconv.AppendUint(nil, up.lastID.Add(1), 10) }

func (up *uplink) checkSize(text []byte) error {
	if most := up.client.config.MaxMessageBytes; len(text) > most {
		return fmt.Errorf("%w: it has %d bytes, and the limit is %d", ErrTooLarge, len(text), most)
	}
	return nil
}

// expect files a request that is about to be sent.
func (up *uplink) expect(id []byte, requestID string) *request {
	r := &request{id: string(id), requestID: requestID, done: make(chan struct{})}
	up.tables.Lock()
	defer up.tables.Unlock()
	up.requests[r.id] = r
	if requestID != "" {
		up.calls[requestID] = r
	}
	if up.ctx.Err() != nil {
		up.settle(r, nil, up.lost())
	}
	return r
}

// settle ends r, unless it has ended. The tables must be locked.
func (up *uplink) settle(r *request, result []byte, err error) {
	select {
	case <-r.done:
	default:
		delete(up.requests, r.id)
		delete(up.calls, r.requestID)
		r.result, r.err = result, err
		close(r.done)
	}
}

func (up *uplink) await(ctx context.Context, r *request) ([]byte, error) {
	select {
	case <-r.done:
	case <-ctx.Done():
		up.tables.Lock()
		defer up.tables.Unlock()
		if up.calls[r.requestID] == r {
			up.offer(wire.Request(nil, methodCancel, []byte(`{"requestId":`+r.requestID+`}`)))
		}
		up.settle(r, nil, ctx.Err())
	}
	return r.result, r.err
}

// post sends a small request, without waiting.
func (up *uplink) post(method string, params []byte) *request {
	id := up.newID()
	r := up.expect(id, "")
	up.send(wire.Request(id, method, params))
	return r
}

func (up *uplink) ask(ctx context.Context, method string, params []byte) ([]byte, error) {
	return up.await(ctx, up.post(method, params))
}

// lost does not wrap the cause, which may be the end of Run's context and would
// pass for the end of the caller's.
func (up *uplink) lost() error {
	return fmt.Errorf("%w: it was lost before the answer came (%s)", ErrDisconnected, context.Cause(up.ctx).Error())
}

func (up *uplink) failAll() {
	up.tables.Lock()
	defer up.tables.Unlock()
	for _, r := range up.requests {
		up.settle(r, nil, up.lost())
	}
}

func (up *uplink) handle(m wire.Message) {
	switch string(m.Method) {
	case "":
		up.takeReply(m)
	case methodResponse:
		up.takeResponse(m)
	case methodCall:
		up.takeCall(m)
	case methodCancel:
		up.takeCancel(m)
	case methodDelivery:
		up.client.deliver(m)
	default:
		if m.ID != nil {
			up.send(errorReply(m.ID, fmt.Errorf("%w %.128q", errMethod, m.Method)))
		}
	}
}

func (up *uplink) takeReply(m wire.Message) {
	err := m.Fault
	if m.Error != nil {
		err = readError(m.Error, nil)
	}
	up.tables.Lock()
	r := up.requests[string(m.ID)]
	switch {
	case r == nil:
	case err != nil:
		up.settle(r, nil, err)
	case r.requestID == "" || string(wire.Member(m.Result, "status")) != `"pending"`:
		up.settle(r, bytes.Clone(wire.OrNull(m.Result)), nil)
	default:
		// A broker may answer under a requestId of its own.
		if given := wire.Member(m.Result, "requestId"); given != nil && string(given) != r.requestID {
			delete(up.calls, r.requestID)
			r.requestID = string(given)
			up.calls[r.requestID] = r
		}
	}
	up.tables.Unlock()
	if r == nil && err != nil {
		up.client.config.Logger.Warn("kadi: a message was refused or unreadable", "reason", err)
	}
}

func (up *uplink) takeResponse(m wire.Message) {
	var requestID, result, failure, code []byte
	for key, value := range wire.Members(m.Params) {
		switch string(key) {
		case "requestId":
			requestID = value
		case "result":
			result = bytes.Clone(value)
		case "error":
			failure = value
		case "code":
			code = value
		}
	}
	up.tables.Lock()
	defer up.tables.Unlock()
	switch r := up.calls[string(requestID)]; {
	case r == nil:
	case m.Fault != nil:
		up.settle(r, nil, fmt.Errorf("the result: %w", m.Fault))
	case !wire.IsNull(failure):
		up.settle(r, nil, readError(failure, code))
	default:
		up.settle(r, wire.OrNull(result), nil)
	}
}
