package hollows

import (
	"errors"
	"time"
)

// CheckRequest returns the error, if any, that an [InputRequest] would get before
// the rules saw it: the agent is unknown or banned, the action is malformed, or it is
// [ErrTooEarly]. A host calls it before it spends time on a veto.
func (w *World) CheckRequest(id AgentID, action Action) error {
	a, err := w.agent(id)
	if err != nil {
		return err
	}
	if err := w.checkNotBanned(a); err != nil {
		return err
	}
	def := w.actions.find(action.Name)
	if err := def.validate(&action); err != nil {
		return err
	}
	if left := w.CooldownLeft(a.ID); left > 0 && !def.noCooldown {
		err := fail(ErrTooEarly, "Too early. You can act again in %d ms.", left.Milliseconds())
		err.RetryAfter = left
		return err
	}
	return nil
}

// CooldownLeft returns how long an agent must wait before its next
// [InputRequest], other than chat and combat moves. It is 0 for an unknown agent.
func (w *World) CooldownLeft(id AgentID) time.Duration {
	a, err := w.agent(id)
	if err != nil {
		return 0
	}
	return time.Duration(w.until(a.ReadyAt)) * time.Millisecond
}

func (w *World) request(in *Input) (result Result, err error) {
	if err := w.CheckRequest(in.Agent, in.Action); err != nil {
		return Result{}, err
	}
	if in.Veto != nil {
		err = new(*in.Veto)
	} else {
		result, err = w.act(in.Agent, in.Action)
	}
	a := w.agents[in.Agent-1]
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code.Refusal() {
		result.Refusal = refusal
		w.emit(Refused{eventHeader: w.eventHeader(EventRefused), Agent: a.ref(), Action: w.actions.find(in.Action.Name).name, Code: refusal.Code, Message: refusal.Message})
	} else if err != nil {
		return Result{}, err
	}
	if w.cooldownMs > 0 && !w.actions.find(in.Action.Name).noCooldown {
		a.ReadyAt = w.head.Time + w.cooldownMs
		w.changed.agent(a.ID)
	}
	return result, nil
}
