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
	return c.call(ctx, name, input, nil)
}

func (c *Client) call(ctx context.Context, name string, input, routing []byte) ([]byte, error) {
	input, err := withRouting(input, routing)
	if err != nil {
		return nil, err
	}
	ctx, cancel := c.withCallTimeout(ctx)
	defer cancel()
	cc, err := c.ready(ctx)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	requestID := `"` + rand.Text() + `"`
	params := wire.NewObject().With("toolName", wire.Quote(name)).With("toolInput", input).With("requestId", []byte(requestID))
	if deadline, has := ctx.Deadline(); has {
		params = params.With("timeout", wire.Int(max(time.Until(deadline).Milliseconds(), 0)+1))
	}
	if meta := requestMeta(ctx); meta != nil {
		params = params.With("_meta", meta)
	}
	id := cc.newID()
	text := wire.Request(id, methodCall, params)
	if err := cc.checkSize(text); err != nil {
		return nil, err
	}
	r := cc.addPending(id, requestID)
	cc.sendWhenRoom(ctx, text)
	result, err := cc.await(ctx, r)
	if _, remote := errors.AsType[*remoteError](err); err != nil && !remote {
		err = fmt.Errorf("calling %s: %w", name, err)
	}
	return result, err
}

// withRouting checks input and, given routing, adds it as the member "_kadi".
func withRouting(input, routing []byte) ([]byte, error) {
	if input = bytes.Trim(input, " \t\r\n"); len(input) == 0 || string(input) == "null" {
		input = []byte("{}")
	}
	if !wire.IsObject(input) || !wire.Valid(input) {
		return nil, fmt.Errorf("%w: it must be a JSON object, in UTF-8", tool.ErrInvalidInput)
	}
	if routing == nil {
		return input, nil
	}
	members := bytes.TrimSpace(input[:len(input)-1])
	key := `,"_kadi":`
	if len(members) == 1 {
		key = key[1:]
	}
	return slices.Concat(members, []byte(key), routing, []byte(`}`)), nil
}

// Tools lists the tools that c can call.
func (c *Client) Tools(ctx context.Context) ([]Listing, error) {
	ctx, cancel := c.withCallTimeout(ctx)
	defer cancel()
	cc, err := c.ready(ctx)
	if err != nil {
		return nil, err
	}
	result, err := cc.roundTrip(ctx, methodList, []byte(`{"includeProviders":true}`))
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
// agent that makes a new key each time. A Provider of exclusive tools is tied to
// one run of the agent too, since the next may have other state.
type Provider struct {
	client  *Client
	agentID string
	routing []byte // JSON
	specs   []tool.Spec
}

// Load finds a provider by its name or agent id, or returns [ErrNoProvider].
// Anyone can take any name, but an id is proved by its key. Of several with one
// name, it takes the first in [Client.Tools], unless one has exclusive tools:
// then they cannot stand in for each other, and it asks for an id.
func (c *Client) Load(ctx context.Context, name string) (*Provider, error) {
	listings, err := c.Tools(ctx)
	if err != nil {
		return nil, err
	}
	found, err := findProvider(listings, name)
	if err != nil {
		return nil, err
	}
	p := &Provider{client: c, agentID: found.AgentID, routing: marshal(routing{found.AgentID, found.Instance})}
	for _, listing := range listings {
		if slices.ContainsFunc(listing.Providers, found.sameAs) {
			p.specs = append(p.specs, listing.Spec)
		}
	}
	return p, nil
}

func findProvider(listings []Listing, name string) (ProviderInfo, error) {
	var byID, byName []ProviderInfo
	var names []string
	for _, listing := range listings {
		for _, info := range listing.Providers {
			if info.AgentID == name {
				byID = append(byID, info)
			} else if info.Name == name {
				byName = append(byName, info)
			}
			names = append(names, info.Name)
		}
	}
	matches := byID
	if matches == nil {
		matches = byName
	}
	if matches == nil {
		slices.Sort(names)
		names = slices.Compact(names)
		return ProviderInfo{}, fmt.Errorf("%w: %q is not among %q", ErrNoProvider, name, names[:min(len(names), 20)])
	}
	first := matches[0]
	for _, other := range matches {
		if (first.Instance != "" || other.Instance != "") && !first.sameAs(other) {
			return ProviderInfo{}, fmt.Errorf("%w: %q fits agents %s and %s; load one by its id, or join fewer networks",
				ErrNoProvider, name, first.AgentID, other.AgentID)
		}
	}
	return first, nil
}

func (p ProviderInfo) sameAs(other ProviderInfo) bool {
	return p.AgentID == other.AgentID && p.Instance == other.Instance
}

// AgentID returns the provider's id.
func (p *Provider) AgentID() string { return p.agentID }

// Specs describes the tools that the provider had when it was loaded.
func (p *Provider) Specs() []tool.Spec { return slices.Clone(p.specs) }

// Call is [Client.Call] for this provider. While it is away, its tools are unknown.
func (p *Provider) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return p.client.call(ctx, name, input, p.routing)
}
