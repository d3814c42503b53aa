package episodetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/kadi/episode"
)

// A script is the calls that an agent made in one episode, with their outcomes.
type script struct {
	task   *episode.Task
	config Config
	seed   uint64
	calls  []call
}

type call struct {
	name  string
	input json.RawMessage
	step  episode.Step
}

type callerFunc func(context.Context, string, json.RawMessage) (json.RawMessage, error)

func (f callerFunc) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return f(ctx, name, input)
}

// write lets an agent play, and keeps its calls.
func (s *script) write(ctx context.Context, agent episode.Agent) error {
	e, err := s.task.Start(s.seed)
	if err != nil {
		return err
	}
	err = agent(ctx, s.task.NewPlayer(s.seed, callerFunc(func(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
		step, err := e.Step(ctx, name, input)
		if err != nil {
			return nil, err
		}
		s.calls = append(s.calls, call{name, slices.Clone(input), step})
		return slices.Clone(step.Reply), step.Err
	})))
	switch status := e.Status(); {
	case status.End == episode.Failed:
		return s.calls[len(s.calls)-1].step.Err
	case !status.Done() && err != nil:
		return err
	case len(s.calls) == 0:
		return errors.New("the agent made no call")
	}
	return nil
}

// startAndReplay returns a new episode in which the first n calls have been made again.
func (s *script) startAndReplay(ctx context.Context, n int) (*episode.Episode, error) {
	e, err := s.task.Start(s.seed)
	if err != nil {
		return nil, err
	}
	return e, replay(ctx, e, s.calls[:n])
}

// replay makes calls again, and returns an error at the first outcome that differs.
func replay(ctx context.Context, e *episode.Episode, calls []call) error {
	for _, c := range calls {
		step, err := e.Step(ctx, c.name, c.input)
		if err != nil {
			return err
		}
		if !bytes.Equal(step.Reply, c.step.Reply) || fmt.Sprint(step.Err) != fmt.Sprint(c.step.Err) || step.Status != c.step.Status {
			return fmt.Errorf("call %d, %s %.200s, first gave %s and then %s", e.Calls(), c.name, c.input, describe(c.step), describe(step))
		}
	}
	return nil
}

// playOn makes calls whatever they give, until they run out or the episode ends, and returns their outcomes.
func playOn(ctx context.Context, e *episode.Episode, calls []call) (made []call, err error) {
	for _, c := range calls {
		if e.Status().Done() {
			break
		}
		if c.step, err = e.Step(ctx, c.name, c.input); err != nil {
			return nil, err
		} else if c.step.End == episode.Failed {
			return nil, c.step.Err
		}
		made = append(made, c)
	}
	return made, nil
}

func describe(step episode.Step) string {
	if step.Err != nil {
		return fmt.Sprintf("the error %q (score %g)", step.Err, step.Score)
	}
	return fmt.Sprintf("%.500s (score %g)", step.Reply, step.Score)
}
