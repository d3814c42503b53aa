package realm

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/agentworlds/agentworlds/hollows"
)

// checkVeto calls Config.Veto and stores its answer in req. The request is checked
// first, so that early or malformed ones never reach the host. The mutex is not
// held during the call, so the step that acts must check the request again.
func (r *Realm) checkVeto(ctx context.Context, req *request) error {
	err := r.do(ctx, func(s *state) error {
		if err := s.world.CheckRequest(req.agent, req.action); err != nil {
			s.stats.countAction(err)
			return err
		}
		req.action, req.resolved = s.world.Resolve(req.agent, req.action), true
		return nil
	})
	if err == nil {
		req.veto = r.callVeto(ctx, req.agent, req.action)
	}
	return err
}

// errTargetChanged refuses an action that had no default target when the host
// saw it, and has one now.
func errTargetChanged(name hollows.ActionName) error {
	if name == hollows.ActionAttack || name == hollows.ActionGather {
		return fail(hollows.ErrNotHere, "You have changed zone since you sent that. Name a target.")
	}
	return fail(hollows.ErrWhichTrade, "Your offers have changed since you sent that. Name one in params.tradeId.")
}

func (r *Realm) callVeto(ctx context.Context, id hollows.AgentID, action hollows.Action) (err error) {
	defer func() {
		if value := recover(); value != nil {
			r.config.Logger.ErrorContext(ctx, "veto panicked",
				"agent", id, "action", action.Name, "panic", value, "stack", string(debug.Stack()))
			err = ErrVetoPanicked
		}
	}()
	reason := r.config.Veto(ctx, id, action)
	if reason == nil {
		return nil
	}
	if _, ok := errors.AsType[*hollows.Error](reason); ok {
		return reason
	}
	return &vetoError{refusal: fail(hollows.ErrNotAllowed, "%v", reason), reason: reason}
}

// A vetoError matches both the refusal that the player sees and the host's error.
type vetoError struct {
	refusal *hollows.Error
	reason  error
}

func (e *vetoError) Error() string   { return e.refusal.Message }
func (e *vetoError) Unwrap() []error { return []error{e.refusal, e.reason} }
