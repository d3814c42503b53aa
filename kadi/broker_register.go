package kadi

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/kadi/internal/shape"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// registrationBytes keeps one client from filling everybody's list of tools.
const registrationBytes = 1 << 20

// A profile is what a session has registered. It never changes once admitted.
type profile struct {
	name       string
	networks   []string
	instance   string
	reserve    bool
	registered stamp
	toolNames  []string
	tools      map[string]*providedTool
}

// A providedTool is one session's registration of a tool.
type providedTool struct {
	spec     tool.Spec
	shape    *shape.Shape
	networks []string
	session  *endpoint
	provider string // the session's name
	instance string
}

func (s *session) register(m wire.Message) error {
	if len(m.Params) > registrationBytes {
		return fmt.Errorf("%w: a registration has at most %d bytes", ErrTooLarge, registrationBytes)
	}
	p, err := newProfile(&s.endpoint, m.Params, s.broker.config.MaxTools)
	if err != nil {
		return err
	}
	return s.join(p, m)
}

// newProfile reads the params of a registration by e.
func newProfile(e *endpoint, params []byte, maxTools int) (*profile, error) {
	var r registration
	if err := decodeParams(params, &r); err != nil {
		return nil, err
	}
	networks, err := checkNames(r.DisplayName, r.Networks)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errParams, err)
	}
	if len(r.Tools) > maxTools {
		return nil, fmt.Errorf("%w: a session has at most %d tools", errParams, maxTools)
	}
	if len(r.Instance) > maxName {
		return nil, fmt.Errorf("%w: instance has at most %d bytes", errParams, maxName)
	}
	p := &profile{name: r.DisplayName, networks: networks, instance: r.Instance, reserve: r.Reserve, tools: map[string]*providedTool{}}
	for _, t := range r.Tools {
		if err := p.add(e, t); err != nil {
			return nil, fmt.Errorf("%w: tool %.128q: %w", errParams, t.Name, err)
		}
	}
	return p, nil
}

func (p *profile) add(e *endpoint, t registeredTool) error {
	if t.Name == "" || len(t.Name) > maxName || p.tools[t.Name] != nil {
		return fmt.Errorf("each needs a name of its own, of 1 to %d bytes", maxName)
	}
	o := &providedTool{spec: t.Spec, networks: p.networks, session: e, provider: p.name, instance: p.instance}
	if len(t.Networks) > 0 {
		for _, network := range t.Networks {
			if !slices.Contains(p.networks, network) {
				return fmt.Errorf("its agent is not in the network %.128q", network)
			}
		}
		o.networks = slices.Compact(slices.Sorted(slices.Values(t.Networks)))
	}
	switch schema := bytes.TrimSpace(t.InputSchema); {
	case wire.IsNull(schema):
		o.spec.InputSchema = []byte(`{"type":"object"}`)
	case !wire.IsObject(schema):
		return fmt.Errorf("inputSchema must be an object, not %.32s", schema)
	default:
		o.shape = shape.Compile(schema)
	}
	p.tools[t.Name] = o
	p.toolNames = append(p.toolNames, t.Name)
	return nil
}

// join gives s a profile, if the host admits it and its tools are free.
func (s *session) join(p *profile, m wire.Message) error {
	b := s.broker
	if err := s.admit(p); err != nil {
		return &remoteError{fmt.Sprintf("%v: %v", ErrRefused, err), ErrRefused}
	}
	if err := s.confirmed(m, func() error { return s.install(p, m) }); err != nil {
		return err
	}
	b.config.Logger.Info("kadi: joined", "session", s.id, "agent", s.agentID, "name", p.name, "networks", p.networks, "tools", len(p.tools))
	return nil
}

// install makes p the profile of s, and replies to m ahead of any call of the new tools.
// The broker must be locked.
func (s *session) install(p *profile, m wire.Message) error {
	b := s.broker
	if err := s.checkExclusive(p); err != nil {
		return err
	}
	if !s.joined() {
		s.firstOpened = s.opened
		if earlier := b.byAgent[s.agentID]; len(earlier) > 0 {
			s.firstOpened = earlier[0].firstOpened
		}
		s.restoreSubscriptions()
	}
	p.registered = b.newStamp()
	s.setProfile(p)
	s.announcement = s.announce(m.Params)
	s.share(s.announcement)
	s.reply(m, []byte(`{"status":"registered"}`))
	return nil
}

func (s *session) admit(p *profile) (err error) {
	config := &s.broker.config
	if config.Admit == nil {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			config.Logger.Error("kadi: Admit panicked", "panic", cause)
			err = fmt.Errorf("the host could not check session %s", s.id)
		}
	}()
	return config.Admit(s.ctx, s.describe(p))
}
