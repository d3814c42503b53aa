package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// A Caller calls tools by name. A [Set] is one, and so is a KADI client.
type Caller interface {
	// Call takes a JSON object, or nil for an empty one, and returns JSON.
	// An error may match [ErrUnknown] or [ErrInvalidInput].
	Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error)
}

// Call encodes input, calls the named tool, and decodes its result. If Out is
// [json.RawMessage], the result is returned unread.
func Call[Out any](ctx context.Context, c Caller, name string, input any) (Out, error) {
	var out Out
	text, err := encode(input)
	if err != nil {
		return out, fmt.Errorf("%w: %w", ErrInvalidInput, err)
	}
	result, err := c.Call(ctx, name, text)
	if err != nil {
		return out, err
	}
	if raw, ok := any(&out).(*json.RawMessage); ok {
		*raw = result
	} else if err := json.Unmarshal(result, &out); err != nil {
		return out, fmt.Errorf("the result of %s: %w", name, err)
	}
	return out, nil
}

// A Set is a fixed group of tools. The zero Set is empty.
type Set struct {
	tools  []*Tool
	byName map[string]*Tool
}

// NewSet groups tools, whose names must differ.
func NewSet(tools ...*Tool) (*Set, error) {
	s := &Set{tools: slices.Clone(tools), byName: make(map[string]*Tool, len(tools))}
	for i, t := range tools {
		if t == nil {
			return nil, fmt.Errorf("tool %d of the set is nil", i)
		}
		if s.byName[t.spec.Name] != nil {
			return nil, fmt.Errorf("tool %q is in the set twice", t.spec.Name)
		}
		s.byName[t.spec.Name] = t
	}
	return s, nil
}

// Join returns one set with the tools of all, in order. Their names must differ.
func Join(sets ...*Set) (*Set, error) {
	var tools []*Tool
	for i, s := range sets {
		if s == nil {
			return nil, fmt.Errorf("set %d is nil", i)
		}
		tools = append(tools, s.tools...)
	}
	return NewSet(tools...)
}

// Tools returns the tools in the order given, to build a larger Set from.
func (s *Set) Tools() []*Tool { return slices.Clone(s.tools) }

// Specs describes the tools, in the order given.
func (s *Set) Specs() []Spec {
	specs := make([]Spec, len(s.tools))
	for i, t := range s.tools {
		specs[i] = t.Spec()
	}
	return specs
}

// Call checks input and runs the named tool on the calling goroutine. It
// returns a handler's error as it is, and a panic as [ErrPanic].
func (s *Set) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	t := s.byName[name]
	if t == nil {
		return nil, fmt.Errorf("%w %.128q", ErrUnknown, name)
	}
	return t.call(ctx, input)
}
