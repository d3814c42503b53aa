package minertools

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

const maxRequests = 32_768

// A RequestCache holds the results of the latest 32,768 calls that had a
// request_id, which is an idempotency key. Its zero value is empty.
//
// The tools use it only inside [Host.Update], so the host's mutex must guard it.
// To outlive a restart, its entries must be stored atomically with the world.
type RequestCache struct {
	order   []requestKey // oldest first
	results map[requestKey]json.RawMessage
	added   int // how many at the end of order TakeNew has yet to return
}

// A requestKey is the hash of a call's whole input.
type requestKey [sha256.Size]byte

// A Request is one entry of a [RequestCache].
type Request struct {
	Key    []byte          `json:"key"`
	Result json.RawMessage `json:"result"`
}

// All returns the entries, oldest first. Their results must not be changed.
func (c *RequestCache) All() []Request { return c.latest(len(c.order)) }

// TakeNew returns the entries that calls have added since it was last called.
func (c *RequestCache) TakeNew() []Request {
	added := c.latest(c.added)
	c.added = 0
	return added
}

// Restore adds stored entries, before the tools are in use.
func (c *RequestCache) Restore(requests []Request) error {
	for _, r := range requests {
		if len(r.Key) != sha256.Size || r.Result == nil {
			return errors.New("the result of a request is damaged")
		}
		c.add(requestKey(r.Key), r.Result)
	}
	c.added = 0
	return nil
}

func (c *RequestCache) latest(n int) []Request {
	requests := make([]Request, n)
	for i, key := range c.order[len(c.order)-n:] {
		requests[i] = Request{key[:], c.results[key]}
	}
	return requests
}

func (c *RequestCache) add(key requestKey, result json.RawMessage) {
	if c.results[key] != nil {
		return
	}
	if c.results == nil {
		c.results = map[requestKey]json.RawMessage{}
	}
	if len(c.order) == maxRequests {
		delete(c.results, c.order[0])
		c.order = c.order[1:]
	}
	c.order, c.results[key] = append(c.order, key), result
	c.added = min(c.added+1, maxRequests)
}

// updateOnce is update, except that if the same input with the same request id
// has succeeded before, it returns that result and changes nothing.
func updateOnce[In, Out any](ctx context.Context, s *server, requestID string, input In, change func(Agents) (Out, error)) (out Out, err error) {
	if requestID == "" {
		return update(s, change)
	}
	text, err := json.Marshal(input)
	if err != nil {
		return out, err
	}
	if s.owners != nil {
		text = append(text, tool.CallerOf(ctx)...) // so that no caller gets another's result
	}
	key := sha256.Sum256(text)
	err = s.host.Update(func(w Agents) error {
		if result := s.requests.results[key]; result != nil {
			return json.Unmarshal(result, &out)
		}
		if out, err = change(w); err != nil {
			return err
		}
		result, err := json.Marshal(out)
		s.requests.add(key, result)
		return err
	})
	return out, err
}
