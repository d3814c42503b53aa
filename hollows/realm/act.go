package realm

import (
	"cmp"
	"context"
	"errors"

	"github.com/agentworlds/agentworlds/hollows"
)

// A Reply is the answer to an action.
type Reply struct {
	Result hollows.Result
	// Observation is what the agent sees straight afterwards.
	Observation hollows.Observation
	// Pending is set by [Realm.Submit] for a move in a duel that waits for the other side.
	Pending *PendingMove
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
// A move in a duel returns when its round is resolved: see [PendingMove.Wait].
func (r *Realm) Act(ctx context.Context, id hollows.AgentID, action hollows.Action) (reply Reply, err error) {
	if reply, err = r.Submit(ctx, id, action); reply.Pending != nil {
		return reply.Pending.Wait(ctx)
	}
	return reply, err
}

// Submit is [Realm.Act], except that it does not wait for the other side of a duel.
// It sets [Reply.Pending] instead.
func (r *Realm) Submit(ctx context.Context, id hollows.AgentID, action hollows.Action) (reply Reply, err error) {
	req := request{agent: id, action: action}
	if r.config.Veto != nil {
		if err := r.checkVeto(ctx, &req); err != nil {
			return Reply{}, err
		}
	}
	// A Reply is large: passed up by value, it would double the caller's stack.
	answered, err := step(ctx, r, func(s *state) (bool, error) {
		err := s.act(&req, &reply)
		s.stats.countAction(err)
		if reply.Result.Waiting() {
			reply.Pending = r.watchers.addMove(r, id, reply.Result, &reply.Observation.Combat)
		}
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
	// resolved is set once Config.Veto has been shown the action, which must then
	// be carried out exactly as shown.
	resolved bool
	veto     error // the host's objection, if it has one
}

func (s *state) act(req *request, reply *Reply) error {
	if a := s.accounts[req.agent]; a != nil && a.kicked {
		return fail(ErrKicked, "The host has disconnected you. Connect again.")
	}
	input := hollows.Input{Kind: hollows.InputRequest, Agent: req.agent, Action: req.action}
	objection := req.veto
	if req.resolved {
		if err := s.world.CheckRequest(req.agent, req.action); err != nil {
			return err
		}
		if objection != nil {
			s.stats.Vetoes++
		} else if s.world.Resolve(req.agent, req.action).Target != req.action.Target {
			objection = errTargetChanged(req.action.Name)
		}
	}
	if objection != nil {
		if !isRefusal(objection) {
			return objection
		}
		input.Veto, _ = errors.AsType[*hollows.Error](objection)
	}
	result, err := s.world.Apply(input)
	if err != nil {
		return err
	}
	s.changed = true
	s.queueEvents(req.agent, result.Events)
	if reply.Observation, err = s.world.Observe(req.agent); err != nil {
		return err
	}
	if result.Refusal != nil {
		return cmp.Or(objection, error(result.Refusal)) // a veto keeps the host's own error
	}
	reply.Result = result
	return nil
}

func isRefusal(err error) bool {
	failure, ok := errors.AsType[*hollows.Error](err)
	return ok && failure.Code.Refusal()
}
