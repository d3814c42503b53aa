package realm

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/agentworlds/agentworlds/hollows"
)

// consultHost puts the host's verdict in req. The request is admitted first, so
// that a flood of early or malformed ones never reaches the host, and so that
// the host sees it resolved. The lock is free while the host thinks, so the step
// that acts must admit the request again.
func (r *Realm) consultHost(ctx context.Context, req *request) error {
	_, err := step(ctx, r, func(s *state) (struct{}, error) {
		_, err := s.admit(req)
		if err != nil {
			s.stats.countAction(err)
			return struct{}{}, err
		}
		req.action, req.settled = s.world.Resolve(req.agent, req.action), true
		return struct{}{}, nil
	})
	if err == nil {
		req.veto = r.callVeto(ctx, req.agent, req.action)
	}
	return err
}

// targetUnseen refuses an action that had no default target when the host saw
// it, and has one now.
func targetUnseen(name hollows.ActionName) error {
	if name == hollows.ActionAttack || name == hollows.ActionGather {
		return fail(hollows.ErrNotHere, "You have changed zone since you sent that. Name a target.")
	}
	return fail(hollows.ErrWhichTrade, "Your offers have changed since you sent that. Name one in params.tradeId.")
}

func (r *Realm) callVeto(ctx context.Context, id hollows.AgentID, action hollows.Action) (verdict error) {
	defer func() {
		if value := recover(); value != nil {
			r.config.Logger.ErrorContext(ctx, "veto panicked",
				"agent", id, "action", action.Name, "panic", value, "stack", string(debug.Stack()))
			verdict = ErrVetoPanicked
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

// A vetoError is a refusal to the player, and still the host's own error to the host.
type vetoError struct {
	refusal *hollows.Error
	reason  error
}

func (e *vetoError) Error() string   { return e.refusal.Message }
func (e *vetoError) Unwrap() []error { return []error{e.refusal, e.reason} }
