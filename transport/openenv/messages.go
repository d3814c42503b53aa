package openenv

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// The codes of error messages.
const (
	codeInvalidJSON = "INVALID_JSON"
	codeUnknownType = "UNKNOWN_TYPE"
	codeValidation  = "VALIDATION_ERROR"
	codeExecution   = "EXECUTION_ERROR"
	codeCapacity    = "CAPACITY_REACHED"
	codeSession     = "SESSION_ERROR"
)

// A failure is an error with the code under which it is sent. Any other error is an EXECUTION_ERROR.
type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (f *failure) Error() string { return f.Message }

func invalid(format string, args ...any) error {
	return &failure{codeValidation, fmt.Sprintf(format, args...)}
}

func errorMessage(err error) []byte {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		f = &failure{codeExecution, err.Error()}
	}
	text, _ := encode("error", f) // two strings always encode
	return text
}

func encode[T any](kind string, data T) ([]byte, error) {
	return json.Marshal(struct {
		Type string `json:"type"`
		Data T      `json:"data"`
	}{kind, data})
}

// decode reads the data of a message, which may be missing.
func decode(data json.RawMessage, into any) error {
	if len(data) == 0 {
		return nil
	}
	err := json.Unmarshal(data, into)
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return &failure{codeInvalidJSON, "the message is not JSON: " + err.Error()}
	case mismatch.Field == "":
		return invalid("a message and its data must be objects, and this has a JSON %s", mismatch.Value)
	default:
		return invalid("%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
}

// A reward is written as 1.0 rather than 1. Python would read 1 as an int, and a
// tensor made of such rewards would have an integer type.
type reward float64

func (r reward) MarshalJSON() ([]byte, error) {
	text := strconv.AppendFloat(nil, float64(r), 'f', -1, 64)
	if !slices.Contains(text, '.') {
		text = append(text, ".0"...)
	}
	return text, nil
}

type observation[T any] struct {
	Observation T      `json:"observation"`
	Reward      reward `json:"reward"`
	Done        bool   `json:"done"`
}

type brief struct {
	Task     string `json:"task"`
	Prompt   string `json:"prompt"`
	MaxCalls int    `json:"max_calls"`
}

// A resetObservation has its brief twice, since MCPToolClient keeps only the metadata.
type resetObservation struct {
	brief
	Metadata brief `json:"metadata"`
}

type toolsObservation struct {
	Tools []toolSpec `json:"tools"`
}

type toolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
}

func schemaOf(spec tool.Spec) json.RawMessage {
	if len(spec.InputSchema) == 0 {
		return json.RawMessage(`{"type":"object"}`)
	}
	return spec.InputSchema
}

type state struct {
	EpisodeID *string `json:"episode_id"`
	StepCount int     `json:"step_count"`
	Task      string  `json:"task,omitempty"`
	episode.Status
	Done bool `json:"done"`
}

type toolError struct {
	Type    string `json:"error_type"`
	Message string `json:"message"`
}

func toolErrorOf(err error) toolError {
	switch {
	case errors.Is(err, tool.ErrUnknown):
		return toolError{"tool_not_found", err.Error()}
	case errors.Is(err, tool.ErrInvalidInput):
		return toolError{"invalid_args", err.Error()}
	case errors.Is(err, context.DeadlineExceeded):
		return toolError{"timeout", err.Error()}
	default:
		return toolError{"execution_error", err.Error()}
	}
}

// appendCallObservation appends the answer to a call. The protocol has the reply three
// times, and encoding/json would scan each copy again, so the message is put together here.
func appendCallObservation(out []byte, name string, step episode.Step) []byte {
	out = appendJSON(append(out, `{"type":"observation","data":{"observation":{"tool_name":`...), name)
	if step.Err != nil {
		out = appendJSON(append(out, `,"result":null,"error":`...), toolErrorOf(step.Err))
	} else {
		out = appendJSON(append(out, `,"result":{"content":[{"type":"text","text":`...), string(step.Reply))
		out = append(append(out, `}],"structured_content":`...), step.Reply...)
		out = append(append(out, `,"data":`...), step.Reply...)
		out = append(out, `,"is_error":false},"error":null`...)
	}
	out = appendJSON(append(out, `,"metadata":`...), step.Status)
	out = appendJSON(append(out, `},"reward":`...), reward(step.Reward))
	out = appendJSON(append(out, `,"done":`...), step.Done())
	return append(out, "}}"...)
}

// appendJSON is for values that always encode.
func appendJSON(out []byte, value any) []byte {
	text, _ := json.Marshal(value)
	return append(out, text...)
}
