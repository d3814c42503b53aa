// Package ethrpc speaks the little of Ethereum's JSON-RPC that checking and
// making a payment need. The client in go-ethereum would add 17 modules.
package ethrpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// maxAnswerBytes has room for a full block's list of transaction hashes.
const maxAnswerBytes = 8 << 20

// A Client calls one node. A node's URL often holds an access key, so no error
// quotes more of it than the host.
type Client struct {
	url  string
	http *http.Client
}

// New returns a client for the node at an http or https URL.
func New(nodeURL string, client *http.Client) (*Client, error) {
	u, err := url.Parse(nodeURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("the chain node needs an http or https URL, such as http://127.0.0.1:8545")
	}
	return &Client{url: nodeURL, http: client}, nil
}

// An Error is a node's refusal of a call.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("the node answered %.200q", e.Message) }

// Reverted reports whether the node ran the call and the contract refused it.
// Any other Error, such as an overload, says nothing about the contract.
func (e *Error) Reverted() bool {
	const executionReverted = 3
	return e.Code == executionReverted || strings.HasPrefix(strings.ToLower(e.Message), "execution reverted")
}

// Call decodes a method's result into result, which may be nil.
func (c *Client) Call(ctx context.Context, result any, method string, params ...any) error {
	if err := c.call(ctx, result, method, params); err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

func (c *Client) call(ctx context.Context, result any, method string, params []any) error {
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the node answered HTTP %d", response.StatusCode)
	}
	var answer struct {
		Result json.RawMessage
		Error  *Error
	}
	switch err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer); {
	case err != nil:
		return fmt.Errorf("the answer is not JSON-RPC: %w", err)
	case answer.Error != nil:
		return answer.Error
	case answer.Result == nil:
		return errors.New("the answer has no result")
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer.Result, result)
}

// CheckChain fails unless the node is on the chain with that id.
func (c *Client) CheckChain(ctx context.Context, want uint64) error {
	var id Quantity
	if err := c.Call(ctx, &id, "eth_chainId"); err != nil {
		return err
	}
	if !id.IsUint64() || id.Uint64() != want {
		return fmt.Errorf("the node is on chain %v, not chain %d", &id.Int, want)
	}
	return nil
}
