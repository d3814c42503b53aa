package kadi

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A call is pending from its acknowledgement until finish. During that time it
// is in its caller's calls and its provider's serving.
type call struct {
	serial              uint64 // its id towards the provider
	requestID           string // its id towards the caller, as JSON
	tool                string
	caller              *session
	provider            *endpoint
	request             []byte // for the provider, until sent
	timeout, delayTimer *time.Timer
	ended               bool
}

// callID returns the id, as JSON, under which a provider gets a call.
func callID(serial uint64) []byte { return []byte(`"` + strconv.FormatUint(serial, 10) + `"`) }

// callSerial undoes callID. It returns 0, which no call has, for any other id.
func callSerial(id []byte) uint64 {
	serial, _ := strconv.ParseUint(string(wire.Text(id)), 10, 64)
	return serial
}

// A callRequest points into the message that asked for it.
type callRequest struct {
	tool, agentID, instance, target []byte // text
	input, requestID                []byte // JSON
	timeout                         time.Duration
	meta                            []byte // JSON
}

func readCall(params []byte, timeout time.Duration) (r callRequest, err error) {
	r.timeout = timeout
	for key, value := range wire.Members(params) {
		if wire.IsNull(value) {
			continue
		}
		switch string(key) {
		case "toolName":
			r.tool = wire.Text(value)
		case "toolInput":
			r.input = value
		case "requestId":
			r.requestID = value
		case "targetAgent":
			r.target = wire.Text(value)
		case "_meta":
			r.meta = value
		case "timeout":
			if !wire.IsNumber(value) {
				return r, fmt.Errorf("%w: timeout is a number of milliseconds", errParams)
			}
			if ms, _ := strconv.ParseFloat(string(value), 64); ms > 0 && ms*1e6 < float64(timeout) {
				r.timeout = time.Duration(ms * 1e6)
			}
		}
	}
	switch {
	case len(r.tool) == 0:
		return r, fmt.Errorf("%w: toolName must be a name", errParams)
	case len(wire.Member(r.meta, "callerUser")) > maxUserBytes:
		return r, fmt.Errorf("%w: callerUser has at most %d bytes", errParams, maxUserBytes)
	case r.requestID == nil:
		r.requestID = wire.Quote(rand.Text())
	case !wire.IsID(r.requestID):
		return r, fmt.Errorf("%w: requestId is a string of at most %d bytes", errParams, wire.MaxID)
	}
	if r.input == nil {
		r.input = []byte("{}")
	}
	if routing := wire.Member(r.input, "_kadi"); routing != nil {
		r.agentID = wire.Text(wire.Member(routing, "requireAgent"))
		r.instance = wire.Text(wire.Member(routing, "requireInstance"))
		r.input = wire.Without(r.input, "_kadi")
	}
	return r, nil
}

func (s *session) call(m wire.Message) error {
	b := s.broker
	r, err := readCall(m.Params, b.config.CallTimeout)
	if err != nil {
		return err
	}
	o, network, err := s.route(&r)
	if err != nil {
		return err
	}
	if r.input, err = o.shape.Fit(r.input); err != nil {
		return fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	meta := s.callMeta(o.session, network, r.meta)
	c := &call{serial: b.lastCall.Add(1), requestID: string(r.requestID), tool: o.spec.Name, caller: s, provider: o.session}
	params := wire.NewObject().With("toolName", wire.Quote(c.tool)).With("toolInput", r.input).With("_meta", meta)
	if c.provider.link != nil {
		params = relayParams(c.provider, c.tool, params)
	}
	c.request = wire.Request(callID(c.serial), methodCall, params)
	pending := wire.NewObject().With("status", []byte(`"pending"`)).With("requestId", r.requestID)

	b.mu.Lock()
	defer b.mu.Unlock()
	delay, err := s.accept(c)
	if err != nil {
		return err
	}
	s.reply(m, pending)
	b.start(c, delay, r.timeout)
	return nil
}

// accept applies the caller's limits, and returns how long c must be held back.
func (s *session) accept(c *call) (time.Duration, error) {
	config := &s.broker.config
	switch {
	case s.gone:
		return 0, ErrDisconnected
	case c.provider.gone:
		return 0, errJustLeft(c.tool)
	case s.calls[c.requestID] != nil:
		return 0, fmt.Errorf("%w: a call with the requestId %s is still pending", errParams, c.requestID)
	case len(s.calls) >= config.MaxPendingCalls:
		return 0, fmt.Errorf("%w: a session has at most %d pending", tool.ErrBusy, config.MaxPendingCalls)
	case s.throttle == nil:
		return 0, nil
	}
	now := time.Now()
	token := s.throttle.ReserveN(now, 1)
	delay := token.DelayFrom(now)
	if delay > config.MaxCallDelay || delay > 0 && s.delayedBytes > config.MaxQueuedBytes {
		token.CancelAt(now)
		return 0, fmt.Errorf("%w: the limit is %g a second, and %d are waiting", tool.ErrBusy, config.CallRate, len(s.delayed))
	}
	return delay, nil
}

func (b *Broker) start(c *call, delay, timeout time.Duration) {
	b.stats.Calls++
	b.stats.Pending++
	s := c.caller
	s.calls[c.requestID], c.provider.serving[c.serial] = c, c
	c.timeout = time.AfterFunc(timeout, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.abandon(c, &remoteError{fmt.Sprintf("%s timed out after %v", c.tool, timeout), context.DeadlineExceeded})
	})
	s.delayed = append(s.delayed, c)
	s.delayedBytes += len(c.request)
	if delay == 0 {
		b.forward(c)
		return
	}
	b.stats.Delayed++
	c.delayTimer = time.AfterFunc(delay, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.forward(c)
	})
}

// forward sends last to its provider, after any earlier call of its caller
// whose timer is late, so that calls keep their order.
func (b *Broker) forward(last *call) {
	for last.request != nil {
		c := last.caller.delayed[0]
		if !c.provider.trySend(c.dequeue()) {
			b.fail(c, errNotKeepingUp(c.tool))
		}
	}
}

// dequeue takes c out of its caller's queue, and returns its request.
func (c *call) dequeue() (request []byte) {
	s := c.caller
	i := slices.Index(s.delayed, c)
	s.delayed = slices.Delete(s.delayed, i, i+1)
	s.delayedBytes -= len(c.request)
	request, c.request = c.request, nil
	return request
}

// finish removes c from the tables. It returns false if c had already ended.
func (b *Broker) finish(c *call) bool {
	if c.ended {
		return false
	}
	c.ended = true
	b.stats.Pending--
	delete(c.caller.calls, c.requestID)
	delete(c.provider.serving, c.serial)
	c.timeout.Stop()
	if c.delayTimer != nil {
		c.delayTimer.Stop()
	}
	if c.request != nil {
		c.dequeue()
	}
	return true
}

// fail sends err to the caller. The error is a string, since the TypeScript and
// C++ clients can read nothing else, and its code is a separate member.
func (b *Broker) fail(c *call, err error) {
	if b.finish(c) {
		b.stats.Failed++
		c.caller.send(wire.Request(nil, methodResponse,
			fmt.Appendf(nil, `{"requestId":%s,"error":%s,"code":%d}`, c.requestID, wire.Quote(errorText(err)), codeOf(err))))
	}
}

// abandon fails c, and tells a provider that is working on it to stop.
func (b *Broker) abandon(c *call, err error) {
	if !c.ended && c.request == nil {
		c.provider.sendCancel(c.serial)
	}
	b.fail(c, err)
}

func (e *endpoint) sendCancel(serial uint64) {
	cancel := wire.Request(nil, methodCancel, wire.NewObject().With("requestId", callID(serial)))
	switch {
	case e.link != nil:
		e.send(cancel) // the other broker keeps the call until it gets this
	case !e.paced.Load():
		e.trySend(cancel)
	}
}

func (s *session) cancelCall(m wire.Message) {
	requestID := wire.Member(m.Params, "requestId")
	s.broker.mu.Lock()
	defer s.broker.mu.Unlock()
	s.reply(m, statusOK)
	if c := s.calls[string(requestID)]; c != nil {
		s.broker.abandon(c, context.Canceled)
	}
}

// responseError returns the failure that a response reports, if any.
func responseError(m wire.Message, name string) error {
	switch {
	case m.Err != nil:
		return fmt.Errorf("the result of %s: %w", name, m.Err)
	case m.Error != nil:
		return readError(m.Error, nil)
	}
	return nil
}

// handleResponse passes a response to the caller, and reports whether it answered
// one of the calls in serving. Its error, if any, goes through filter.
func (b *Broker) handleResponse(serving map[uint64]*call, m wire.Message, filter func(error) error) bool {
	b.mu.Lock()
	c := serving[callSerial(m.ID)]
	sent := c != nil && c.request == nil
	b.mu.Unlock()
	if !sent {
		return false
	}

	var response []byte
	err := responseError(m, c.tool)
	if err == nil {
		response = wire.Request(nil, methodResponse,
			wire.NewObject().With("requestId", []byte(c.requestID)).With("result", wire.OrNull(m.Result)))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case c.ended:
	case err != nil:
		b.fail(c, filter(err))
	case c.caller.trySend(response):
		b.finish(c)
	default:
		b.fail(c, fmt.Errorf("%w: %s ran, but too many results are waiting for this client to read them", ErrTooLarge, c.tool))
	}
	return true
}
