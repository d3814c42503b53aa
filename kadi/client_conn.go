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

// A clientConn is a client's side of one connection. When it ends, its pending
// requests fail and its handlers are cancelled.
type clientConn struct {
	*queuedConn
	client *Client
	lastID atomic.Uint64

	pendingMu sync.Mutex
	requests  map[string]*request           // by id, as JSON
	calls     map[string]*request           // by requestId, as JSON
	handlers  map[string]context.CancelFunc // by the broker's id, as JSON
}

// A request awaits its reply. A call then awaits its response too.
type request struct {
	id        string
	requestID string // empty unless it is a call
	done      chan struct{}
	result    []byte
	err       error
}

func newClientConn(ctx context.Context, c *Client, conn Conn) *clientConn {
	cc := &clientConn{
		queuedConn: newQueuedConn(ctx, conn, connLimits{defaultQueuedBytes, defaultWriteTimeout, 3 * c.config.Heartbeat}),
		client:     c,
		requests:   map[string]*request{},
		calls:      map[string]*request{},
		handlers:   map[string]context.CancelFunc{},
	}
	cc.reader.MaxBytes, cc.reader.MaxDepth = c.config.MaxMessageBytes+envelopeBytes, 2*maxDepth
	return cc
}

func (cc *clientConn) newID() []byte { return strconv.AppendUint(nil, cc.lastID.Add(1), 10) }

func (cc *clientConn) checkSize(text []byte) error {
	if most := cc.client.config.MaxMessageBytes; len(text) > most {
		return fmt.Errorf("%w: it has %d bytes, and the limit is %d", ErrTooLarge, len(text), most)
	}
	return nil
}

// addPending registers a request that is about to be sent.
func (cc *clientConn) addPending(id []byte, requestID string) *request {
	r := &request{id: string(id), requestID: requestID, done: make(chan struct{})}
	cc.pendingMu.Lock()
	defer cc.pendingMu.Unlock()
	cc.requests[r.id] = r
	if requestID != "" {
		cc.calls[requestID] = r
	}
	if cc.ctx.Err() != nil {
		cc.complete(r, nil, cc.disconnectError())
	}
	return r
}

// complete ends r, unless it has ended. The caller holds pendingMu.
func (cc *clientConn) complete(r *request, result []byte, err error) {
	select {
	case <-r.done:
	default:
		delete(cc.requests, r.id)
		delete(cc.calls, r.requestID)
		r.result, r.err = result, err
		close(r.done)
	}
}

func (cc *clientConn) await(ctx context.Context, r *request) ([]byte, error) {
	select {
	case <-r.done:
	case <-ctx.Done():
		cc.pendingMu.Lock()
		defer cc.pendingMu.Unlock()
		if cc.calls[r.requestID] == r {
			cc.trySend(wire.Request(nil, methodCancel, []byte(`{"requestId":`+r.requestID+`}`)))
		}
		cc.complete(r, nil, ctx.Err())
	}
	return r.result, r.err
}

// sendRequest sends a small request, without waiting.
func (cc *clientConn) sendRequest(method string, params []byte) *request {
	id := cc.newID()
	r := cc.addPending(id, "")
	cc.send(wire.Request(id, method, params))
	return r
}

func (cc *clientConn) roundTrip(ctx context.Context, method string, params []byte) ([]byte, error) {
	return cc.await(ctx, cc.sendRequest(method, params))
}

// disconnectError does not wrap the cause, which may be the end of Run's context and be
// mistaken for the end of the caller's.
func (cc *clientConn) disconnectError() error {
	return fmt.Errorf("%w: it was lost before the answer came (%s)", ErrDisconnected, context.Cause(cc.ctx).Error())
}

func (cc *clientConn) failAll() {
	cc.pendingMu.Lock()
	defer cc.pendingMu.Unlock()
	for _, r := range cc.requests {
		cc.complete(r, nil, cc.disconnectError())
	}
}

func (cc *clientConn) handle(m wire.Message) {
	switch string(m.Method) {
	case "":
		cc.handleReply(m)
	case methodResponse:
		cc.handleResponse(m)
	case methodCall:
		cc.handleCall(m)
	case methodCancel:
		cc.handleCancel(m)
	case methodDelivery:
		cc.client.deliver(m)
	default:
		if m.ID != nil {
			cc.send(errorReply(m.ID, fmt.Errorf("%w %.128q", errMethod, m.Method)))
		}
	}
}

func (cc *clientConn) handleReply(m wire.Message) {
	err := m.Err
	if m.Error != nil {
		err = readError(m.Error, nil)
	}
	cc.pendingMu.Lock()
	r := cc.requests[string(m.ID)]
	switch {
	case r == nil:
	case err != nil:
		cc.complete(r, nil, err)
	case r.requestID == "" || string(wire.Member(m.Result, "status")) != `"pending"`:
		cc.complete(r, bytes.Clone(wire.OrNull(m.Result)), nil)
	default:
		// A broker may answer under a requestId of its own.
		if given := wire.Member(m.Result, "requestId"); given != nil && string(given) != r.requestID {
			delete(cc.calls, r.requestID)
			r.requestID = string(given)
			cc.calls[r.requestID] = r
		}
	}
	cc.pendingMu.Unlock()
	if r == nil && err != nil {
		cc.client.config.Logger.Warn("kadi: a message was refused or unreadable", "reason", err)
	}
}

func (cc *clientConn) handleResponse(m wire.Message) {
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
	cc.pendingMu.Lock()
	defer cc.pendingMu.Unlock()
	switch r := cc.calls[string(requestID)]; {
	case r == nil:
	case m.Err != nil:
		cc.complete(r, nil, fmt.Errorf("the result: %w", m.Err))
	case !wire.IsNull(failure):
		cc.complete(r, nil, readError(failure, code))
	default:
		cc.complete(r, wire.OrNull(result), nil)
	}
}
