// Package tool defines a tool: a named function from JSON to JSON, with a
// schema that its input is checked against. It knows no transport.
//
// Make tools with [New], [NewWithSchema] or [NewRaw], and gather them in a
// [Set]. Code that uses tools takes a [Caller], and so runs unchanged on a
// local Set or through a broker.
//
// Input is first converted from the forms that real clients send, such as "1" for
// 1 and null for an unused option. An error names every field that is still wrong.
//
// Integers that fit in 64 bits are checked and decoded exactly. A result is
// encoded once and never checked against a schema.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
)

// ErrFailed means that a tool ran and returned an error, as opposed to a failure
// on the way to it. Over KADI any error of a handler's own matches it. In the
// process, one does if it wraps ErrFailed.
var ErrFailed = errors.New("the tool failed")

// Errors of a call, beside those that its handler returns.
var (
	ErrUnknown      = errors.New("unknown tool")
	ErrInvalidInput = errors.New("invalid input")
	ErrPanic        = errors.New("the tool panicked")
)

// validName is what MCP allows, so that any Tool can be offered to a model.
var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// A Spec describes a tool to those who may call it.
type Spec struct {
	Name        string `json:"name"` // 1 to 128 letters, digits, '_', '-' or '.'
	Description string `json:"description"`
	// InputSchema is a JSON Schema of type "object". Nil accepts any object.
	InputSchema json.RawMessage `json:"inputSchema"`
	// OutputSchema is optional, and only documents.
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	// Exclusive marks a tool whose provider has state, such as a world, so that
	// no other can stand in for it. A broker lets one provider offer it in a network.
	Exclusive bool `json:"exclusive,omitempty"`
	// Effect tells clients what a call can do, so that they know when to ask their user first.
	Effect Effect `json:"effect,omitempty"`
}

// An Effect is the most that a call of a tool can do. MCP clients get it as
// annotations, and take a tool that states none to be destructive.
type Effect string

// The effects.
const (
	ReadOnly    Effect = "read-only"   // it changes nothing
	Additive    Effect = "additive"    // it makes changes, but destroys nothing
	Destructive Effect = "destructive" // it may delete or use up something for good
)

// A Tool is a Spec and its handler. It is immutable. Its handler may be called
// from many goroutines at once.
type Tool struct {
	spec   Spec
	schema *schema // nil if the handler checks the input
	run    func(context.Context, input) (json.RawMessage, error)
}

// New makes a tool from a typed function, and infers its schema from In, which
// must be a struct or a map. A field is required unless its json tag has
// omitempty or omitzero, and its jsonschema tag is its description. The schema
// accepts whatever encoding/json writes for In, and a type that it could not read
// back is refused.
//
// If Out is [json.RawMessage], the result is passed on as it is, unread.
func New[In, Out any](name, description string, handle func(context.Context, In) (Out, error)) (*Tool, error) {
	text, err := inferSchema(reflect.TypeFor[In]())
	if err != nil {
		return nil, fmt.Errorf("tool %q: %w", name, err)
	}
	return NewWithSchema(Spec{Name: name, Description: description, InputSchema: text}, handle)
}

// NewWithSchema is like [New], for a schema that says more than a Go type can,
// such as ranges and enums.
func NewWithSchema[In, Out any](spec Spec, handle func(context.Context, In) (Out, error)) (*Tool, error) {
	return build(spec, func(ctx context.Context, in input) (json.RawMessage, error) {
		var typed In
		if err := in.decode(&typed); err != nil {
			return nil, err
		}
		out, err := handle(ctx, typed)
		if err != nil {
			return nil, err
		}
		return encode(out)
	})
}

// NewRaw makes a tool whose handler gets the checked input: as it was sent,
// unless it had to be converted. The handler must return valid JSON, or nil for null.
func NewRaw(spec Spec, handle func(context.Context, json.RawMessage) (json.RawMessage, error)) (*Tool, error) {
	return build(spec, func(ctx context.Context, in input) (json.RawMessage, error) {
		return handle(ctx, in.text)
	})
}

func build(spec Spec, run func(context.Context, input) (json.RawMessage, error)) (*Tool, error) {
	if err := spec.normalize(); err != nil {
		return nil, err
	}
	compiled, err := compile(spec.InputSchema)
	if err != nil {
		return nil, fmt.Errorf("tool %q: input schema: %w", spec.Name, err)
	}
	if len(spec.OutputSchema) > 0 && !json.Valid(spec.OutputSchema) {
		return nil, fmt.Errorf("tool %q: the output schema is not JSON", spec.Name)
	}
	return &Tool{spec: spec.clone(), schema: compiled, run: run}, nil
}

// normalize checks the name, and fills in a missing input schema.
func (s *Spec) normalize() error {
	if !validName.MatchString(s.Name) {
		return fmt.Errorf("tool %q: a name is 1 to 128 letters, digits, '_', '-' or '.'", s.Name)
	}
	if len(s.InputSchema) == 0 {
		s.InputSchema = json.RawMessage(`{"type":"object"}`)
	}
	return nil
}

func (s Spec) clone() Spec {
	s.InputSchema, s.OutputSchema = slices.Clone(s.InputSchema), slices.Clone(s.OutputSchema)
	return s
}

// Spec returns a copy of the tool's description.
func (t *Tool) Spec() Spec { return t.spec.clone() }

// WithEffect returns a copy of t that states an effect.
func (t *Tool) WithEffect(effect Effect) *Tool {
	marked := *t
	marked.spec.Effect = effect
	return &marked
}

func (t *Tool) call(ctx context.Context, text json.RawMessage) (json.RawMessage, error) {
	if t.schema == nil {
		return t.invoke(ctx, input{text: text})
	}
	in, err := t.schema.check(text)
	if err != nil {
		return nil, err
	}
	return t.invoke(ctx, in)
}

func (t *Tool) invoke(ctx context.Context, in input) (result json.RawMessage, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("%w: %s: %v", ErrPanic, t.spec.Name, cause)
		}
	}()
	result, err = t.run(ctx, in)
	if err == nil && len(result) == 0 {
		result = json.RawMessage("null")
	}
	return result, err
}

// encode is json.Marshal, except that it does not read JSON text again.
func encode(value any) (json.RawMessage, error) {
	if text, ok := value.(json.RawMessage); ok {
		return text, nil
	}
	return json.Marshal(value)
}
