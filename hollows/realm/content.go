package realm

import (
	"context"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/hollows"
)

// Content returns a copy of the content that the realm has now.
func (r *Realm) Content() hollows.Content {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.world.Content()
}

// ContentVersion returns a number that rises whenever [Realm.Content] may have
// changed, for a cache. Read it before the content.
func (r *Realm) ContentVersion() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.contentVersion
}

// ChangeContent swaps, amends or resets the content while play goes on, as
// [hollows.World.ChangeContent] does. Bad content is refused whole, with an error
// that matches [hollows.ErrBadContent]. Every watcher gets a [NoticeChanged].
//
// The change is stored. After a restart, amendments apply again on top of
// [Config.Content], and a swap takes its place until a reset.
func (r *Realm) ChangeContent(ctx context.Context, change hollows.ContentChange) error {
	return r.do(ctx, func(s *state) error {
		result, err := s.world.ChangeContent(change)
		if err != nil {
			return err
		}
		r.contentVersion++
		s.queueEvents(noAgent, result.Events)
		s.outbox = append(s.outbox, eventBatch{resumed: true})
		return nil
	})
}

// SetContent is [Realm.ChangeContent] with new content.
func (r *Realm) SetContent(ctx context.Context, content hollows.Content) error {
	return r.ChangeContent(ctx, hollows.ContentChange{Content: &content})
}

// Amend is [Realm.ChangeContent] with a file of changes, in the form that
// [hollows.Content.Amend] reads.
func (r *Realm) Amend(ctx context.Context, from io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(from, hollows.MaxAmendmentBytes+1))
	if err != nil {
		return fmt.Errorf("realm: reading the amendment: %w", err)
	}
	return r.ChangeContent(ctx, hollows.ContentChange{Amendment: string(text)})
}

// logLiveContent tells the host when a stored realm does not play Config.Content as it is.
func (r *Realm) logLiveContent(ctx context.Context, world *hollows.World) {
	switch swapped, amendments := world.LiveContent(); {
	case swapped:
		r.config.Logger.WarnContext(ctx, "realm: stored content replaces the configured content, until it is reset", "amendments", amendments)
	case amendments > 0:
		r.config.Logger.InfoContext(ctx, "realm: stored amendments apply on top of the configured content", "amendments", amendments)
	}
}
