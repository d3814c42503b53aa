package zappytcp

import (
	"errors"

	"github.com/agentworlds/agentworlds/zappy"
)

// maxHeld bounds the lines that can wait behind a ritual's result.
const maxHeld = 1 << 16

// ErrOutOfStep means that a server's replies cannot be those of the commands
// sent, taken in order.
var ErrOutOfStep = errors.New("zappytcp: the replies do not match the commands")

// needsMarker reports whether a command must be followed by a Connect_nbr.
//
// In the classic dialect, joining another player's ritual produces the same
// lines as starting one, so they do not show whether an Incantation has run.
// Connect_nbr takes no game time and is the only command answered by a number,
// so the result just before that number is the Incantation's.
func needsMarker(d zappy.Dialect, v zappy.Verb) bool {
	return d == zappy.Classic && v == zappy.Incantation
}

// A replyMatcher matches replies to commands, and delivers them in the order received.
type replyMatcher struct {
	dialect zappy.Dialect
	sent    <-chan pendingCommand
	window  <-chan struct{}
	deliver func(zappy.Reply, *Call)

	oldest   *pendingCommand
	inRitual bool
	held     []zappy.Reply // a result that may be the Incantation's, and what came after it
}

func (p *replyMatcher) match(r zappy.Reply) error {
	marked := p.peek() && needsMarker(p.dialect, p.oldest.verb)
	switch r.Kind {
	case zappy.Message, zappy.Ejected, zappy.Dead:
		return p.deliverOrHold(r)
	case zappy.Underway:
		p.flushHeld()
		p.inRitual = true
		return p.deliverOrHold(r)
	case zappy.KO, zappy.CurrentLevel:
		p.matchResult(r, marked)
	default:
		if marked {
			return p.matchMarker(r)
		}
		p.answer(r)
	}
	return nil
}

func (p *replyMatcher) matchResult(r zappy.Reply, marked bool) {
	endsRitual := p.inRitual
	p.inRitual = false
	switch {
	case marked:
		p.flushHeld()
		p.held = append(p.held, r)
	case endsRitual && p.dialect == zappy.Classic, !endsRitual && r.Kind == zappy.CurrentLevel:
		p.deliver(r, nil) // the result of another player's ritual
	default:
		p.answer(r)
	}
}

func (p *replyMatcher) matchMarker(r zappy.Reply) error {
	if r.Kind != zappy.Slots || len(p.held) == 0 {
		return ErrOutOfStep
	}
	p.resolveHeld()
	if !p.peek() {
		return ErrOutOfStep
	}
	p.pop()
	return nil
}

// resolveHeld delivers the held result, if any, as the Incantation's answer.
func (p *replyMatcher) resolveHeld() {
	if len(p.held) > 0 {
		p.answer(p.held[0])
		p.held = p.held[1:]
		p.flushHeld()
	}
}

func (p *replyMatcher) flushHeld() {
	for _, r := range p.held {
		p.deliver(r, nil)
	}
	p.held = nil
}

func (p *replyMatcher) deliverOrHold(r zappy.Reply) error {
	switch len(p.held) {
	case 0:
		p.deliver(r, nil)
	case maxHeld:
		return ErrOutOfStep
	default:
		p.held = append(p.held, r)
	}
	return nil
}

// answer gives a reply to the oldest command, if there is one.
func (p *replyMatcher) answer(r zappy.Reply) {
	var call *Call
	if r.Done = p.oldest != nil; r.Done {
		call = p.pop()
	}
	p.deliver(r, call)
}

func (p *replyMatcher) peek() bool {
	if p.oldest == nil && len(p.sent) > 0 {
		p.oldest = new(<-p.sent)
	}
	return p.oldest != nil
}

func (p *replyMatcher) pop() *Call {
	call := p.oldest.call
	p.oldest = nil
	<-p.window
	return call
}
