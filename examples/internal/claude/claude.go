// Package claude asks Anthropic's Messages API to choose a tool.
package claude

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxTokens      = 1024
	maxAnswerBytes = 1 << 20
)

// A redirect would take the API key with it.
func noRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// A Client uses one model.
type Client struct {
	BaseURL, APIKey, Model string
	Transport              http.RoundTripper // nil for the default
}

// A Tool is something that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
}

// A Call is the model's use of a tool. Nothing has checked its input.
type Call struct {
	Name  string
	Input json.RawMessage
}

// An Error is the API's refusal of a request.
type Error struct {
	Status     int
	Message    string
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	return fmt.Sprintf("the Messages API answered %d: %.300q", e.Status, e.Message)
}

// Lasting reports whether asking again is useless, as with a wrong key or model.
func (e *Error) Lasting() bool {
	return e.Status < http.StatusInternalServerError && e.Status != http.StatusTooManyRequests && e.Status != http.StatusRequestTimeout
}

// Choose sends one user message, and returns the tool call that the model must
// answer with. It tries once. The tools and system text are marked for caching.
func (c Client) Choose(ctx context.Context, system, prompt string, tools []Tool) (Call, error) {
	type object = map[string]any
	body, err := json.Marshal(object{
		"model":       c.Model,
		"max_tokens":  maxTokens,
		"system":      []object{{"type": "text", "text": system, "cache_control": object{"type": "ephemeral"}}},
		"messages":    []object{{"role": "user", "content": prompt}},
		"tools":       tools,
		"tool_choice": object{"type": "any", "disable_parallel_tool_use": true},
	})
	if err != nil {
		return Call{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(c.BaseURL, "/")+"/v1/messages", bytes.NewReader(body))
	if err != nil {
		return Call{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", "2023-06-01")
	request.Header.Set("X-Api-Key", c.APIKey)
	response, err := (&http.Client{Transport: c.Transport, CheckRedirect: noRedirect}).Do(request)
	if err != nil {
		return Call{}, err
	}
	defer response.Body.Close()
	return readCall(response)
}

func readCall(response *http.Response) (Call, error) {
	var answer struct {
		Content []struct {
			Type string
			Call
		}
		StopReason string `json:"stop_reason"`
		Error      struct{ Message string }
	}
	err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	switch {
	case response.StatusCode != http.StatusOK:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return Call{}, &Error{response.StatusCode, cmp.Or(answer.Error.Message, response.Status), time.Duration(seconds) * time.Second}
	case err != nil:
		return Call{}, fmt.Errorf("read the model's answer: %w", err)
	case answer.StopReason == "max_tokens":
		return Call{}, errors.New("the model's answer was cut short")
	}
	for _, block := range answer.Content {
		if block.Type == "tool_use" {
			return block.Call, nil
		}
	}
	return Call{}, errors.New("the model called no tool")
}
