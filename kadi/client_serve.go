package kadi

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// inHandler marks the context of a tool's handler.
type inHandler struct{}

// handleCall starts a handler, and returns without waiting for it.
func (cc *clientConn) handleCall(m wire.Message) {
	c := cc.client
	if m.ID == nil {
		return
	}
	r, err := readCall(m.Params, 0)
	if m.Err != nil {
		err = m.Err
	}
	if most := c.config.MaxRunningCalls; err == nil && c.running.Load() >= int64(most) {
		err = fmt.Errorf("%w: the provider is running %d", tool.ErrBusy, most)
	}
	if err != nil {
		cc.send(errorReply(m.ID, err))
		return
	}

	id, name, input := bytes.Clone(m.ID), string(r.tool), bytes.Clone(r.input)
	ctx, cancel := context.WithCancel(context.WithValue(cc.ctx, inHandler{}, true))
	ctx = withMeta(ctx, r.meta)
	cc.pendingMu.Lock()
	cc.handlers[string(id)] = cancel
	cc.pendingMu.Unlock()
	c.running.Add(1)
	go func() {
		defer func() {
			cancel()
			cc.pendingMu.Lock()
			delete(cc.handlers, string(id))
			cc.pendingMu.Unlock()
			c.running.Add(-1)
		}()
		if reply := cc.runTool(ctx, id, name, input); ctx.Err() == nil {
			cc.sendWhenRoom(ctx, reply)
		}
	}()
}

// runTool returns the reply to a call.
func (cc *clientConn) runTool(ctx context.Context, id []byte, name string, input []byte) (reply []byte) {
	config := &cc.client.config
	// The Set recovers from the handler, but the methods of its error can panic too.
	defer func() {
		if cause := recover(); cause != nil {
			err := fmt.Errorf("%w: %s: %v", tool.ErrPanic, name, cause)
			config.Logger.Error("kadi: a handler panicked", "error", err)
			reply = errorReply(id, err)
		}
	}()
	result, err := config.Tools.Call(ctx, name, input)
	if _, nested := errors.AsType[*remoteError](err); nested {
		// Hide the code of a nested call's error: ErrBusy, say, would claim that this tool did not run.
		return wire.Error(id, codeToolFailed, errorText(err))
	}
	if errors.Is(err, tool.ErrPanic) {
		config.Logger.Error("kadi: a handler panicked", "error", err)
	}
	if err != nil {
		return errorReply(id, fromProvider(err))
	}
	reply = wire.Result(id, result)
	if err = cc.checkSize(reply); err == nil && !wire.Valid(result) {
		err = wire.ErrSyntax
	}
	if err != nil {
		return errorReply(id, fromProvider(fmt.Errorf("the result of %s: %w", name, err)))
	}
	return reply
}

func (cc *clientConn) handleCancel(m wire.Message) {
	cc.pendingMu.Lock()
	defer cc.pendingMu.Unlock()
	if cancel := cc.handlers[string(wire.Member(m.Params, "requestId"))]; cancel != nil {
		cancel()
	}
}
