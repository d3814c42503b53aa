package episode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/internal/panics"
)

// exitGrace is how long an agent has to return once its episode has ended, and again once its context has.
const exitGrace = 5 * time.Second

// A Result is how one episode of a run went.
type Result struct {
	Seed uint64 `json:"seed"`
	// Status has the score that the agent had reached, even if it then stopped or failed.
	Status
	Calls int `json:"calls"`
	// Error is the cause, if End is [Failed].
	Error string `json:"error,omitempty"`
}

// An attempt stands between an agent and its episode, to time and log its calls.
type attempt struct {
	episode *Episode
	called  chan struct{} // signalled after each call that the episode accepts

	mu     sync.Mutex
	log    func(name string, input json.RawMessage, step Step) // may be nil
	closed bool
	broken error
}

func (a *attempt) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closed {
		return nil, ErrEnded
	}
	step, err := a.episode.Step(ctx, name, input)
	if err != nil {
		return nil, err
	}
	if step.End == Failed {
		a.broken = step.Err
	}
	if a.log != nil {
		a.log(name, input, step)
	}
	select {
	case a.called <- struct{}{}:
	default:
	}
	return step.Reply, step.Err
}

// play runs the agent until it returns or is given up on. No call reaches the episode after that.
func (a *attempt) play(ctx context.Context, agent Agent, seed uint64, silence time.Duration) Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var agentErr error
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		agentErr = panics.Catch(func() error { return agent(ctx, a.episode.task.NewPlayer(seed, a)) })
	}()
	err := a.await(ctx, returned, silence)
	if err == nil {
		err = agentErr
	}
	result := a.close(seed, err)
	cancel()
	select {
	case <-returned:
	case <-time.After(exitGrace):
	}
	return result
}

// await returns nil when the agent returns, and an error if it takes too long.
func (a *attempt) await(ctx context.Context, returned <-chan struct{}, silence time.Duration) error {
	timer := time.NewTimer(silence)
	defer timer.Stop()
	for {
		select {
		case <-returned:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-timer.C:
			return fmt.Errorf("the agent made no call for %v", silence)
		case <-a.called:
			if a.episode.Status().Done() {
				silence = exitGrace
			}
			timer.Reset(silence)
		}
	}
}

// close refuses further calls. What the agent does after the episode's end has no bearing on the result.
func (a *attempt) close(seed uint64, agentErr error) Result {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closed = true
	result := Result{Seed: seed, Status: a.episode.Status(), Calls: a.episode.Calls()}
	switch {
	case a.broken != nil:
		result.Error = a.broken.Error()
	case result.Done():
	case agentErr == nil && result.Calls == 0:
		result.End, result.Error = Failed, "the agent ended without a call"
	case agentErr == nil || errors.Is(agentErr, ErrEnded):
		result.End = Stopped
	default:
		result.End, result.Error = Failed, agentErr.Error()
	}
	return result
}
