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

// A call is pending from its acknowledgement until finish, and is in its
// caller's and its provider's tables for just that long.
type call struct {
	serial           uint64 // its id towards the provider
	requestID        string // its id towards the caller, as JSON
	tool             string
	caller, provider *session
	request          []byte // for the provider, until sent
	timeout, release *time.Timer
	ended            bool
}

func (c *call) providerID() []byte {
	return append(strconv.AppendUint(append(make([]byte, 0, 24), '"'), c.serial, 10), '"')
}

// A callRequest points into the message that asked for it.
type callRequest struct {
	tool, agentID, instance, target []byte // text
	input, requestID                []byte // JSON
	timeout                         time.Duration
	overMCP                         bool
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
			r.overMCP = isMCP(value)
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

func isMCP(meta []byte) bool { return string(wire.Member(meta, "callerProtocol")) == `"mcp"` }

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
	if err := o.shape.Check(r.input); err != nil {
		return fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	meta := []byte(`,"_meta":{"callerProtocol":"kadi"`)
	if r.overMCP {
		meta = []byte(`,"_meta":{"callerProtocol":"mcp"`)
	}
	c := &call{serial: b.lastCall.Add(1), requestID: string(r.requestID), tool: o.spec.Name, caller: s, provider: o.session}
	c.request = wire.Request(c.providerID(), methodCall,
		[]byte(`{"toolName":`), o.quotedName, []byte(`,"toolInput":`), r.input, meta, s.profile.callStamps[network])
	pending := slices.Concat([]byte(`{"status":"pending","requestId":`), r.requestID, []byte(`}`))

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
		return 0, fmt.Errorf("%w %q: its provider has just left", tool.ErrUnknown, c.tool)
	case s.calls[c.requestID] != nil:
		return 0, fmt.Errorf("%w: a call with the requestId %s is still pending", errParams, c.requestID)
	case len(s.calls) >= config.MaxPendingCalls:
		return 0, fmt.Errorf("%w: a session has at most %d pending", tool.ErrBusy, config.MaxPendingCalls)
	case s.throttle == nil:
		return 0, nil
	}
	now := time.Now()
	turn := s.throttle.ReserveN(now, 1)
	delay := turn.DelayFrom(now)
	if delay > config.MaxCallDelay || delay > 0 && s.heldBytes > config.MaxQueuedBytes {
		turn.CancelAt(now)
		return 0, fmt.Errorf("%w: the limit is %g a second, and %d are waiting", tool.ErrBusy, config.CallRate, len(s.held))
	}
	return delay, nil
}

func (b *Broker) start(c *call, delay, timeout time.Duration) {
	b.stats.Calls++
	b.stats.Pending++
	s := c.caller
	s.calls[c.requestID], c.provider.serves[c.serial] = c, c
	c.timeout = time.AfterFunc(timeout, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.abandon(c, &remoteError{fmt.Sprintf("%s timed out after %v", c.tool, timeout), context.DeadlineExceeded})
	})
	s.held = append(s.held, c)
	s.heldBytes += len(c.request)
	if delay == 0 {
		b.forward(c)
		return
	}
	b.stats.Delayed++
	c.release = time.AfterFunc(delay, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.forward(c)
	})
}

// forward sends last to its provider, after any earlier call of its caller
// whose timer is late, so that calls keep their order.
func (b *Broker) forward(last *call) {
	for last.request != nil {
		c := last.caller.held[0]
		if !c.provider.offer(c.unhold()) {
			b.fail(c, fmt.Errorf("%w: the provider of %s is not keeping up", tool.ErrBusy, c.tool))
		}
	}
}

// unhold takes c out of its caller's queue, and returns its request.
func (c *call) unhold() (request []byte) {
	s := c.caller
	i := slices.Index(s.held, c)
	s.held = slices.Delete(s.held, i, i+1)
	s.heldBytes -= len(c.request)
	request, c.request = c.request, nil
	return request
}

// finish reports whether it was this that ended c.
func (b *Broker) finish(c *call) bool {
	if c.ended {
		return false
	}
	c.ended = true
	b.stats.Pending--
	delete(c.caller.calls, c.requestID)
	delete(c.provider.serves, c.serial)
	c.timeout.Stop()
	if c.release != nil {
		c.release.Stop()
	}
	if c.request != nil {
		c.unhold()
	}
	return true
}

// fail gives the error as a string, which is all that older clients can read,
// and its code beside it.
func (b *Broker) fail(c *call, err error) {
	if b.finish(c) {
		b.stats.Failed++
		c.caller.send(wire.Request(nil, methodResponse,
			fmt.Appendf(nil, `{"requestId":%s,"error":%s,"code":%d}`, c.requestID, wire.Quote(errorText(err)), codeOf(err))))
	}
}

// abandon fails c, and tells a provider that is working on it to stop.
func (b *Broker) abandon(c *call, err error) {
	if !c.ended && c.request == nil && !c.provider.paced.Load() {
		c.provider.offer(wire.Request(nil, methodCancel, []byte(`{"requestId":`), c.providerID(), []byte(`}`)))
	}
	b.fail(c, err)
}

func (s *session) cancel(m wire.Message) {
	requestID := wire.Member(m.Params, "requestId")
	s.broker.mu.Lock()
	defer s.broker.mu.Unlock()
	s.reply(m, statusOK)
	if c := s.calls[string(requestID)]; c != nil {
		s.broker.abandon(c, context.Canceled)
	}
}

// answer takes a provider's response, and reports whether that is the end of
// it. A session can answer only what it was sent. Any other response is most
// likely late, and is dropped.
func (s *session) answer(m wire.Message) bool {
	b := s.broker
	serial, _ := strconv.ParseUint(string(wire.Text(m.ID)), 10, 64)
	b.mu.Lock()
	c := s.serves[serial]
	sent := c != nil && c.request == nil
	b.mu.Unlock()
	if !sent {
		return m.Fault == nil
	}

	var (
		response []byte
		err      error
	)
	switch {
	case m.Fault != nil:
		err = fromProvider(fmt.Errorf("the result of %s: %w", c.tool, m.Fault))
	case m.Error != nil:
		err = fromProvider(readError(m.Error, nil))
	default:
		response = wire.Request(nil, methodResponse,
			[]byte(`{"requestId":`), []byte(c.requestID), []byte(`,"result":`), wire.OrNull(m.Result), []byte(`}`))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case c.ended:
	case err != nil:
		b.fail(c, err)
	case c.caller.offer(response):
		b.finish(c)
	default:
		b.fail(c, fmt.Errorf("%w: %s ran, but too many results are waiting for this client to read them", ErrTooLarge, c.tool))
	}
	return true
}
