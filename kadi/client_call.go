package kadi

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Call calls a tool of the longest-connected provider that offers it. It makes
// a Client a [tool.Caller], so [tool.Call] gives it types. The package's
// documentation lists its errors.
func (c *Client) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return c.call(ctx, name, input, "")
}

func (c *Client) call(ctx context.Context, name string, input []byte, agentID string) ([]byte, error) {
	input, err := address(input, agentID)
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.bound(ctx)
	defer cancel()
	up, err := c.ready(ctx)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	requestID := `"` + rand.Text() + `"`
	rest := []byte(`,"requestId":` + requestID)
	if deadline, has := ctx.Deadline(); has {
		rest = fmt.Appendf(rest, `,"timeout":%d`, max(time.Until(deadline).Milliseconds(), 0)+1)
	}
	// What a handler calls in turn is for its own use, and not for the model's.
	if tool.OverMCP(ctx) && ctx.Value(inHandler{}) == nil {
		rest = append(rest, `,"_meta":{"callerProtocol":"mcp"}`...)
	}
	id := up.newID()
	text := wire.Request(id, methodCall, []byte(`{"toolName":`), wire.Quote(name), []byte(`,"toolInput":`), input, rest, []byte(`}`))
	if err := up.checkSize(text); err != nil {
		return nil, err
	}
	r := up.expect(id, requestID)
	up.sendWhenRoom(ctx, text)
	result, err := up.await(ctx, r)
	if _, explained := errors.AsType[*remoteError](err); err != nil && !explained {
		err = fmt.Errorf("calling %s: %w", name, err)
	}
	return result, err
}

// address checks input and, given an agent, adds the member that routes it there.
func address(input []byte, agentID string) ([]byte, error) {
	if input = bytes.Trim(input, " \t\r\n"); len(input) == 0 || string(input) == "null" {
		input = []byte("{}")
	}
	if !wire.IsObject(input) || !wire.Valid(input) {
		return nil, fmt.Errorf("%w: it must be a JSON object, in UTF-8", tool.ErrInvalidInput)
	}
	if agentID == "" {
		return input, nil
	}
	members := bytes.TrimSpace(input[:len(input)-1])
	key := `,"_kadi":{"requireAgent":`
	if len(members) == 1 {
		key = key[1:]
	}
	return slices.Concat(members, []byte(key), wire.Quote(agentID), []byte(`}}`)), nil
}

// Tools lists the tools that c can call.
func (c *Client) Tools(ctx context.Context) ([]Listing, error) {
	ctx, cancel := c.bound(ctx)
	defer cancel()
	up, err := c.ready(ctx)
	if err != nil {
		return nil, err
	}
	result, err := up.ask(ctx, methodList, []byte(`{"includeProviders":true}`))
	if err != nil {
		return nil, err
	}
	var list listResult
	if err := json.Unmarshal(result, &list); err != nil {
		return nil, fmt.Errorf("the broker's list of tools: %w", err)
	}
	return list.Tools, nil
}

// A Provider is a [tool.Caller] whose calls all go to one agent. It is tied to
// that agent's key, so it outlasts a restart of the broker, but not one of an
// agent that makes a new key each time.
type Provider struct {
	client  *Client
	agentID string
	specs   []tool.Spec
}

// Load finds a provider by its name or agent id, or returns [ErrNoProvider].
// Anyone can take any name, but an id is proved by its key.
func (c *Client) Load(ctx context.Context, name string) (*Provider, error) {
	listings, err := c.Tools(ctx)
	if err != nil {
		return nil, err
	}
	p := &Provider{client: c}
	var names []string
	for _, listing := range listings {
		for _, info := range listing.Providers {
			if info.AgentID == name || info.Name == name && p.agentID == "" {
				p.agentID = info.AgentID
			}
			names = append(names, info.Name)
		}
	}
	if p.agentID == "" {
		slices.Sort(names)
		names = slices.Compact(names)
		return nil, fmt.Errorf("%w: %q is not among %q", ErrNoProvider, name, names[:min(len(names), 20)])
	}
	for _, listing := range listings {
		if slices.ContainsFunc(listing.Providers, func(info ProviderInfo) bool { return info.AgentID == p.agentID }) {
			p.specs = append(p.specs, listing.Spec)
		}
	}
	return p, nil
}

// AgentID returns the provider's id.
func (p *Provider) AgentID() string { return p.agentID }

// Specs describes the tools that the provider had when it was loaded.
func (p *Provider) Specs() []tool.Spec { return slices.Clone(p.specs) }

// Call is [Client.Call] for this provider. While it is away, its tools are unknown.
func (p *Provider) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return p.client.call(ctx, name, input, p.agentID)
}
