package realm

import (
	"context"

	"github.com/agentworlds/agentworlds/hollows"
)

// ErrKicked is the code for an action of an agent whose watchers a kick has
// closed, until it authenticates or is watched again. So a request that was on
// its way cannot start a fight that no one is there to play.
const ErrKicked hollows.Code = "kicked"

// An Outcome is the answer to a batch of operations.
type Outcome struct {
	hollows.Receipt
	// Repeated means that the batch had been applied before, so nothing was done.
	Repeated bool `json:"repeated"`
	// Keys holds the API key of each agent in Enrolled. The realm keeps only their
	// hashes, so a repeat has none: use [Realm.ReplaceKey] if they were lost.
	Keys []string `json:"keys,omitempty"`
}

// Operate applies a batch of operations, together or not at all, as
// [hollows.World.Operate] does. After any failure, a crash included, it is safe to
// send the batch again within [hollows.BatchRetention]. Each operation is in history
// as a [hollows.Operated].
//
// The realm adds what the rules do not know. An enrolled agent gets a key. A
// kick, a ban or an erasure sends the agent's watchers [NoticeKicked], and a
// banned agent cannot authenticate. An erasure deletes the agent's key and owner,
// leaves its claim spent, and rewrites its history before Operate returns.
func (r *Realm) Operate(ctx context.Context, batch hollows.Batch) (Outcome, error) {
	return r.OperateFor(ctx, batch, "")
}

// OperateFor is [Realm.Operate] with an [Enrolment.Owner] for the agents that the
// batch enrols. The owner is not part of the batch, so history never holds it.
func (r *Realm) OperateFor(ctx context.Context, batch hollows.Batch, owner string) (Outcome, error) {
	if err := checkOwner(owner); err != nil {
		return Outcome{}, err
	}
	outcome, err := step(ctx, r, func(s *state) (Outcome, error) {
		result, err := s.world.Operate(batch)
		if err != nil {
			return Outcome{}, err
		}
		outcome := Outcome{Receipt: *result.Receipt, Repeated: result.Repeated}
		for _, event := range result.Events {
			if e, ok := event.(hollows.Operated); ok {
				outcome.Keys = append(outcome.Keys, r.updateAccount(e, owner)...)
			}
		}
		s.queueEvents(noAgent, result.Events)
		return outcome, nil
	})
	if err == nil && len(outcome.Erased) > 0 {
		if err := r.finishErasures(ctx); err != nil {
			return Outcome{}, fail(ErrResultUnknown, "The batch was applied, and its erasure has yet to reach all of the stored history. Send it again to wait for that.")
		}
	}
	return outcome, err
}

// updateAccount does the realm's part of an operation, and returns any key that
// it made. The caller holds r.mu.
func (r *Realm) updateAccount(e hollows.Operated, owner string) (keys []string) {
	s := &r.state
	switch a := s.accounts[e.Agent.ID]; e.Op.Op {
	case hollows.OpEnrol:
		keys = []string{newKey()}
		s.addAccount(e.Agent, owner, keys[0])
	case hollows.OpRename:
		a.agent.Name = e.Op.Name
		s.rekeyed = append(s.rekeyed, a)
	case hollows.OpKick:
		a.kicked = a.kicked || r.watchers.has(a.agent.ID)
	case hollows.OpErase:
		delete(s.keys, a.key)
		*a = account{agent: e.Agent, erased: true}
		s.rekeyed = append(s.rekeyed, a)
		s.log.Erasing, s.log.dirty = append(s.log.Erasing, a.agent.ID), true
	}
	return keys
}

// admit is the check on an agent that authenticates or is watched.
func (s *state) admit(a *account) error {
	switch sanctions := s.world.Sanctions(a.agent.ID); {
	case sanctions.Erased:
		return fail(hollows.ErrUnknownAgent, "Agent %d has been erased.", a.agent.ID)
	case !sanctions.Banned:
		a.kicked = false
		return nil
	case sanctions.BannedUntil.IsZero():
		return fail(hollows.ErrBanned, "The host has banned you.")
	default:
		err := fail(hollows.ErrBanned, "The host has banned you until %s.", sanctions.BannedUntil.Format("2006-01-02 15:04:05 MST"))
		err.RetryAfter = sanctions.BannedUntil.Sub(s.world.Now())
		return err
	}
}
