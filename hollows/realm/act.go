package realm

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A Reply is the answer to an action.
type Reply struct {
	Result hollows.Result
	// Observation is what the agent sees straight afterwards.
	Observation hollows.Observation
}

// Act takes an action for an agent. It ends in one of three ways:
//
//   - The action is carried out, and the cooldown starts.
//   - The rules or the host refuse it, with a code for which
//     [hollows.Code.Refusal] is true. The cooldown starts all the same, and the
//     Reply has its Observation.
//   - It cannot be considered: it is malformed, say, or [hollows.ErrTooEarly].
//     Nothing changes, and the Reply is empty.
//
// A realm with a store may also fail with [ErrUnavailable] or [ErrResultUnknown].
//
// Chat and combat moves neither start the cooldown nor wait for it.
func (r *Realm) Act(ctx context.Context, id hollows.AgentID, action hollows.Action) (reply Reply, err error) {
	req := request{agent: id, action: action}
	if r.config.Veto != nil {
		if err := r.checkVeto(ctx, &req); err != nil {
			return Reply{}, err
		}
	}
	// A Reply is large: passed up by value, it would double the caller's stack.
	answered, err := step(ctx, r, func(s *state) (bool, error) {
		err := s.act(&req, r.config.Cooldown, &reply)
		s.stats.countAction(err)
		return err == nil || isRefusal(err), err
	})
	if !answered {
		reply = Reply{}
	}
	return reply, err
}

// A request is an action on its way through the realm.
type request struct {
	agent  hollows.AgentID
	action hollows.Action
	// settled is set once the host has been shown the action, so that what it
	// allows is what is done.
	resolved bool
	veto     error // the host's objection, if it has one
}

func (s *state) act(req *request, cooldown time.Duration, reply *Reply) error {
	a, err := s.checkRequest(req)
	if err != nil {
		return err
	}
	if reply.Result, err = s.attempt(req); err != nil && !isRefusal(err) {
		return err
	}
	if hasCooldown(req.action.Name) {
		a.readyAt = s.now.Add(cooldown)
	}
	var observeErr error
	reply.Observation, observeErr = s.world.Observe(req.agent)
	return cmp.Or(observeErr, err)
}

// admit checks that a request can be considered now.
func (s *state) checkRequest(req *request) (*account, error) {
	a, err := s.account(req.agent)
	if err != nil {
		return nil, err
	}
	if err := req.action.Check(); err != nil {
		return nil, err
	}
	if left := a.readyAt.Sub(s.now); left > 0 && hasCooldown(req.action.Name) {
		return nil, tooEarly(left)
	}
	return a, nil
}

// attempt puts an admitted request to the rules, unless the host objected.
func (s *state) attempt(req *request) (hollows.Result, error) {
	if req.veto != nil {
		s.stats.Vetoes++
		return hollows.Result{}, req.veto
	}
	if req.resolved && s.world.Resolve(req.agent, req.action).Target != req.action.Target {
		return hollows.Result{}, errTargetChanged(req.action.Name)
	}
	result, err := s.world.Act(req.agent, req.action)
	s.changed = err == nil
	s.queueEvents(req.agent, result.Events)
	return result, err
}

func hasCooldown(name hollows.ActionName) bool {
	return name != hollows.ActionChat && name != hollows.ActionCombat
}

// tooEarly rounds the wait up to the protocol's milliseconds, so that a client
// that waits as long as it is told is never early again.
func tooEarly(left time.Duration) error {
	left = (left + time.Millisecond - 1).Truncate(time.Millisecond)
	err := fail(hollows.ErrTooEarly, "Too early. You can act again in %d ms.", left.Milliseconds())
	err.RetryAfter = left
	return err
}

func isRefusal(err error) bool {
	failure, ok := errors.AsType[*hollows.Error](err)
	return ok && failure.Code.Refusal()
}
