package realm

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// erasedValue is the value of an entry that an erasure has removed. The entry
// keeps its number, and queries skip it.
const erasedValue = "null"

// erasurePage is how many entries one commit rewrites, so that play goes on meanwhile.
const erasurePage = 200

// finishErasures rewrites the stored entries of every erased agent that is still
// listed in the history log. The list is stored, so Run finishes what a crash cut
// short, and until then queries redact what they read.
func (r *Realm) finishErasures(ctx context.Context) error {
	if r.history == nil {
		return nil
	}
	// One at a time, or two could each undo the other's change to an entry about both.
	if err := r.erasure.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.erasure.Release(1)
	erasing, err := step(ctx, r, func(s *state) ([]hollows.AgentID, error) { return slices.Clone(s.log.Erasing), nil })
	for _, id := range erasing {
		if err := r.rewriteHistory(ctx, id); err != nil {
			return err
		}
	}
	return err
}

func (r *Realm) rewriteHistory(ctx context.Context, id hollows.AgentID) error {
	for q, more := (Query{Agent: id, Limit: erasurePage}), true; more; {
		entries, err := r.readHistory(ctx, q)
		if err != nil {
			return err
		}
		for i, e := range entries {
			if entries[i].Value, err = redactEntry(e, id); err != nil {
				return err
			}
			q.From = e.Seq + 1
		}
		more = len(entries) == erasurePage
		err = r.do(ctx, func(s *state) error {
			s.replaced, s.changed = append(s.replaced, entries...), true
			if !more {
				s.log.Erasing = slices.DeleteFunc(s.log.Erasing, func(other hollows.AgentID) bool { return other == id })
				s.log.dirty = true
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// redactEntry returns an entry's value without an erased agent's name and chat.
func redactEntry(e StoredEntry, erased hollows.AgentID) ([]byte, error) {
	event, err := decodeEntry(e, []hollows.AgentID{erased})
	if event == nil {
		return []byte(erasedValue), err
	}
	return json.Marshal(event)
}

// resumeErasures finishes the erasures that a crash or a failed commit cut short.
func (r *Realm) resumeErasures(ctx context.Context) {
	if err := r.finishErasures(ctx); err != nil && ctx.Err() == nil {
		r.config.Logger.ErrorContext(ctx, "realm: could not finish erasing from history; will try again", "err", err)
	}
}

// hasIdleErasures reports whether an erasure is unfinished, and no one is working on it.
func (r *Realm) hasIdleErasures() bool {
	if r.history == nil || !r.erasure.TryAcquire(1) {
		return false
	}
	defer r.erasure.Release(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.state.log.Erasing) > 0
}
