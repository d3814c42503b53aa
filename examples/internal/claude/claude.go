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
	// maxTokens must cover the model's thinking as well as its answer.
	maxTokens      = 16_000
	maxAnswerBytes = 1 << 20
)

// ErrNoCall means that the model answered without calling a tool.
var ErrNoCall = errors.New("the model called no tool")

// A redirect would take the API key with it.
func noRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// A Client uses one model.
type Client struct {
	BaseURL, APIKey, Model string
	Effort                 string            // how hard the model thinks; empty for one that has no such setting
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
	Code       string // error.details.error_code, if there is one
	Message    string
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	return fmt.Sprintf("the Messages API answered %d: %.300q", e.Status, e.Message)
}

// Permanent reports whether asking again is useless, as with a wrong key or model,
// or a spending limit that holds for the rest of the month.
func (e *Error) Permanent() bool {
	if e.Code == "enforced_spend_limit_reached" {
		return true
	}
	return e.Status < http.StatusInternalServerError && e.Status != http.StatusTooManyRequests && e.Status != http.StatusRequestTimeout
}

// Choose sends one user message, and returns the model's tool call. It tries
// once. Models that think refuse a forced choice of tool, so the system text
// must ask for a call. The tools and system text are marked for caching.
func (c Client) Choose(ctx context.Context, system, prompt string, tools []Tool) (Call, error) {
	type object = map[string]any
	message := object{
		"model":       c.Model,
		"max_tokens":  maxTokens,
		"system":      []object{{"type": "text", "text": system, "cache_control": object{"type": "ephemeral"}}},
		"messages":    []object{{"role": "user", "content": prompt}},
		"tools":       tools,
		"tool_choice": object{"type": "auto", "disable_parallel_tool_use": true},
	}
	if c.Effort != "" {
		message["output_config"] = object{"effort": c.Effort}
	}
	body, err := json.Marshal(message)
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
		Error      struct {
			Message string
			Details struct {
				Code string `json:"error_code"`
			}
		}
	}
	err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	switch {
	case response.StatusCode != http.StatusOK:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return Call{}, &Error{
			Status:     response.StatusCode,
			Code:       answer.Error.Details.Code,
			Message:    cmp.Or(answer.Error.Message, response.Status),
			RetryAfter: time.Duration(seconds) * time.Second,
		}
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
	return Call{}, ErrNoCall
}
