package hollows

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on the amendments that a world keeps. A swap or a reset clears them.
const (
	// MaxAmendments is the most that it keeps.
	MaxAmendments = 1000
	// MaxAmendmentBytes is the most text that they have in all.
	MaxAmendmentBytes = 4 << 20
)

// A ContentChange changes the content of a world in play. It sets one of Content,
// Amendment and Reset.
//
// A world saves its changes. When it is restored, a swapped Content takes the
// place of [Config.Content], and later amendments are applied again on top.
type ContentChange struct {
	// Content replaces the whole content, and every earlier change.
	Content *Content `json:"content,omitzero"`
	// Amendment is the text of a file for [Content.Amend].
	Amendment string `json:"amendment,omitzero"`
	// Reset drops every earlier change, and returns to [Config.Content].
	Reset bool `json:"reset,omitzero"`
	// By and Reason say who asked and why, for the event.
	By     string `json:"by,omitzero"`
	Reason string `json:"reason,omitzero"`
}

// ContentChanged is a [ContentChange] that was accepted.
type ContentChanged struct {
	eventHeader
	How       string `json:"how"` // "swapped", "amended" or "reset"
	Amendment string `json:"amendment,omitzero"`
	By        string `json:"by,omitzero"`
	Reason    string `json:"reason,omitzero"`
}

// Agents implements [Event].
func (ContentChanged) Agents() []AgentRef { return nil }

// String implements [Event].
func (e ContentChanged) String() string {
	return "the content is " + e.How + describeRequester(e.By, e.Reason)
}

func (c *ContentChange) how() string {
	switch {
	case c == nil:
		return "left as it is"
	case c.Content != nil:
		return "swapped"
	case c.Reset:
		return "reset"
	default:
		return "amended"
	}
}

// liveContent is how a world's content differs from its Config's. It is
// replaced, never changed, so clones share it.
type liveContent struct {
	Swapped    *Content `json:"swapped,omitempty"`
	Amendments []string `json:"amendments,omitempty"`
}

func (l liveContent) isZero() bool { return l.Swapped == nil && len(l.Amendments) == 0 }

// LiveContent reports whether a swap has taken the place of [Config.Content], and
// how many amendments apply on top.
func (w *World) LiveContent() (swapped bool, amendments int) {
	return w.live.Swapped != nil, len(w.live.Amendments)
}

// SetContent replaces the content. See [World.ChangeContent].
func (w *World) SetContent(content Content) (Result, error) {
	return w.ChangeContent(ContentChange{Content: &content})
}

// Amend applies a file of changes to the content, as [Content.Amend] does. See
// [World.ChangeContent].
func (w *World) Amend(from io.Reader) (Result, error) {
	text, err := io.ReadAll(io.LimitReader(from, MaxAmendmentBytes+1))
	if err != nil {
		return Result{}, fmt.Errorf("hollows: reading the amendment: %w", err)
	}
	return w.ChangeContent(ContentChange{Amendment: string(text)})
}

// ChangeContent changes the content of a world in play. Content that is invalid,
// or lacks an id that the world names, is refused whole, with an error that
// matches [ErrBadContent].
//
// An open fight ends under the rules, stats and rewards that it began with. A
// world boss that is being fought keeps its max HP and rewards until it dies, or
// until the content changes again while no one fights it.
func (w *World) ChangeContent(change ContentChange) (Result, error) {
	return w.Apply(Input{Kind: InputContent, Change: &change})
}

func (w *World) changeContent(change *ContentChange) error {
	if change == nil {
		change = &ContentChange{}
	}
	if err := checkRequester(change.By, change.Reason); err != nil {
		return err
	}
	next, err := w.underContent(change)
	if err != nil {
		return &Error{Code: ErrContentRefused, Message: err.Error()}
	}
	w.emit(ContentChanged{eventHeader: w.eventHeader(EventContentChanged), How: change.how(), Amendment: change.Amendment, By: change.By, Reason: change.Reason})
	var calledOff []*agent
	for i, a := range w.agents {
		adapted := next.agents[i]
		if a.Fight != nil && adapted.Fight == nil {
			w.emit(w.fightEnded(a, FightCalledOff))
			calledOff = append(calledOff, adapted)
		}
		if adapted.HP != a.HP {
			w.emit(w.changedEvent(a, CauseContent, "", Delta{HP: adapted.HP - a.HP}))
		}
	}
	next.events, next.recorders = w.events, w.recorders
	*w = *next
	w.buildIndexes()
	for _, a := range calledOff {
		w.levelUp(a)
	}
	return nil
}

// underContent returns a copy of the state, adapted to the change as it would be
// by a restore. It has no indexes yet.
func (w *World) underContent(change *ContentChange) (*World, error) {
	live, content, err := w.planContent(change)
	if err != nil {
		return nil, err
	}
	stored, err := w.contentRecord()
	if err != nil {
		return nil, err
	}
	next := w.cloneState()
	if err := next.useContent(content); err != nil {
		return nil, err
	}
	if change.Content != nil {
		live.Swapped = &next.content
	}
	next.live, next.changed.live, next.changed.content, next.changed.header = live, true, true, true
	rules, err := next.combatJSON()
	if err != nil {
		return nil, err
	}
	if w.boss != nil {
		terms := w.bossTerms()
		stored.BossMaxHP, next.head.KeptBoss = terms.MaxHP, nil
		if slices.ContainsFunc(w.agents, (*agent).fightsBoss) {
			next.head.KeptBoss = &terms
		}
	}
	r := restorer{World: next, agentCount: len(w.agents), stored: &stored, maxHP: make(map[AgentID]int, len(w.agents))}
	for i, a := range w.agents {
		r.maxHP[a.ID] = a.maxHP()
		if a.Fight != nil {
			next.agents[i].Fight.keepRules(string(stored.Combat), string(rules))
			next.agents[i].Fight.Prize = w.keptPrize(a)
			next.changed.agent(a.ID)
		}
	}
	for _, z := range w.zoneList {
		if history := w.chat[z.number]; len(history) > 0 {
			if err := checkKnown(next.zones, "zone", z.ID); err != nil {
				return nil, fmt.Errorf("%w: a zone has chat: %w", ErrBadContent, err)
			}
			next.chat[next.zones[z.ID].number] = history
		}
	}
	if err := r.checkState(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadContent, err)
	}
	r.adaptToConfig()
	return next, nil
}

// planContent returns the world's list of changes after this one, and the content that they make.
func (w *World) planContent(change *ContentChange) (liveContent, *Content, error) {
	isSwap, isAmendment := change.Content != nil, change.Amendment != ""
	switch {
	case isSwap && !isAmendment && !change.Reset:
		return liveContent{}, change.Content, nil
	case change.Reset && !isSwap && !isAmendment:
		return liveContent{}, w.configContent, nil
	case isSwap || !isAmendment || change.Reset:
		return liveContent{}, nil, fmt.Errorf("%w: a change needs exactly one of a content, an amendment and a reset", ErrBadContent)
	}
	live := liveContent{Swapped: w.live.Swapped, Amendments: append(slices.Clip(w.live.Amendments), change.Amendment)}
	size := 0
	for _, text := range live.Amendments {
		size += len(text)
	}
	if len(live.Amendments) > MaxAmendments || size > MaxAmendmentBytes {
		return live, nil, fmt.Errorf("%w: a world keeps at most %d amendments, of %d bytes in all: swap in the whole content instead",
			ErrBadContent, MaxAmendments, MaxAmendmentBytes)
	}
	content := w.content.clone()
	if err := content.Amend(strings.NewReader(change.Amendment)); err != nil {
		return live, nil, err
	}
	if !utf8.ValidString(change.Amendment) {
		return live, nil, fmt.Errorf("%w: the amendment is not UTF-8", ErrBadContent)
	}
	return live, &content, nil
}

// useContent puts a world that has no indexes under other content, with no chat.
func (w *World) useContent(content *Content) error {
	x, err := newContentIndex(content.withScripts(w.scripts()))
	if err != nil {
		return err
	}
	w.contentIndex, w.chat = x, make([][]ChatMessage, len(x.zoneList))
	return nil
}

// keepRules notes the JSON of the combat rules that the fight began under, when
// the content's go from old to next.
func (f *fight) keepRules(old, next string) {
	if f.earlierRules == "" {
		f.earlierRules = old
	}
	if f.earlierRules == next {
		f.earlierRules = ""
	}
}

// readLiveContent applies the stored changes of content. It must come before any
// other record is read.
func (r *restorer) readLiveContent(records []Record) error {
	i := slices.IndexFunc(records, func(rec Record) bool { return rec.Key == liveKey && rec.Value != nil })
	if i < 0 {
		return nil
	}
	live, err := decode[liveContent](records[i].Value)
	if err != nil {
		return err
	}
	if len(live.Amendments) > MaxAmendments {
		return errors.New("it has too many amendments")
	}
	content := r.content
	if live.Swapped != nil {
		content = *live.Swapped
	}
	for n, text := range live.Amendments {
		if err := content.Amend(strings.NewReader(text)); err != nil {
			return fmt.Errorf("amendment %d, made in play, does not fit this content: %w", n+1, err)
		}
	}
	r.live = live
	return r.useContent(&content)
}
