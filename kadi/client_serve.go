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

// takeCall starts a handler, and returns without waiting for it.
func (up *uplink) takeCall(m wire.Message) {
	c := up.client
	if m.ID == nil {
		return
	}
	r, err := readCall(m.Params, 0)
	if m.Fault != nil {
		err = m.Fault
	}
	if most := c.config.MaxRunningCalls; err == nil && c.running.Load() >= int64(most) {
		err = fmt.Errorf("%w: the provider is running %d", tool.ErrBusy, most)
	}
	if err != nil {
		up.send(errorReply(m.ID, err))
		return
	}

	id, name, input := bytes.Clone(m.ID), string(r.tool), bytes.Clone(r.input)
	ctx, cancel := context.WithCancel(context.WithValue(up.ctx, inHandler{}, true))
	if r.overMCP {
		ctx = tool.WithMCP(ctx)
	}
	up.tables.Lock()
	up.handlers[string(id)] = cancel
	up.tables.Unlock()
	c.running.Add(1)
	go func() {
		defer func() {
			cancel()
			up.tables.Lock()
			delete(up.handlers, string(id))
			up.tables.Unlock()
			c.running.Add(-1)
		}()
		if reply := up.runTool(ctx, id, name, input); ctx.Err() == nil {
			up.sendWhenRoom(ctx, reply)
		}
	}()
}

// runTool returns the reply to a call.
func (up *uplink) runTool(ctx context.Context, id []byte, name string, input []byte) (reply []byte) {
	config := &up.client.config
	// The Set recovers from the handler, but the methods of its error can panic too.
	defer func() {
		if cause := recover(); cause != nil {
			err := fmt.Errorf("%w: %s: %v", tool.ErrPanic, name, cause)
			config.Logger.Error("kadi: a handler panicked", "error", err)
			reply = errorReply(id, err)
		}
	}()
	result, err := config.Tools.Call(ctx, name, input)
	if _, passedOn := errors.AsType[*remoteError](err); passedOn {
		// That a call made by the handler did not run says nothing of this one.
		return wire.Error(id, codeToolFailed, errorText(err))
	}
	if errors.Is(err, tool.ErrPanic) {
		config.Logger.Error("kadi: a handler panicked", "error", err)
	}
	if err != nil {
		return errorReply(id, fromProvider(err))
	}
	reply = wire.Result(id, result)
	if err = up.checkSize(reply); err == nil && !wire.Valid(result) {
		err = wire.ErrSyntax
	}
	if err != nil {
		return errorReply(id, fromProvider(fmt.Errorf("the result of %s: %w", name, err)))
	}
	return reply
}

func (up *uplink) takeCancel(m wire.Message) {
	up.tables.Lock()
	defer up.tables.Unlock()
	if cancel := up.handlers[string(wire.Member(m.Params, "requestId"))]; cancel != nil {
		cancel()
	}
}
