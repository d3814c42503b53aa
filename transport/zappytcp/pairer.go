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
// In the classic dialect another's ritual brings the same lines as one's own,
// so nothing in them says whether an Incantation has had its turn. The marker
// takes no time and has an answer like no other: the result just before that
// answer ends the Incantation.
func needsMarker(d zappy.Dialect, v zappy.Verb) bool {
	return d == zappy.Classic && v == zappy.Incantation
}

// A pairer works out which replies answer commands. It keeps their order.
type pairer struct {
	dialect zappy.Dialect
	sent    <-chan order
	window  <-chan struct{}
	deliver func(zappy.Reply, *Call)

	oldest   *order
	inRitual bool
	held     []zappy.Reply // a result that may be the Incantation's, and what came after it
}

func (p *pairer) take(r zappy.Reply) error {
	marked := p.peek() && needsMarker(p.dialect, p.oldest.verb)
	switch r.Kind {
	case zappy.Message, zappy.Ejected, zappy.Dead:
		return p.pass(r)
	case zappy.Underway:
		p.release()
		p.inRitual = true
		return p.pass(r)
	case zappy.KO, zappy.CurrentLevel:
		p.takeResult(r, marked)
	default:
		if marked {
			return p.takeMarker(r)
		}
		p.answer(r)
	}
	return nil
}

func (p *pairer) takeResult(r zappy.Reply, marked bool) {
	endsRitual := p.inRitual
	p.inRitual = false
	switch {
	case marked:
		p.release()
		p.held = append(p.held, r)
	case endsRitual && p.dialect == zappy.Classic, !endsRitual && r.Kind == zappy.CurrentLevel:
		p.deliver(r, nil) // of another's ritual
	default:
		p.answer(r)
	}
}

func (p *pairer) takeMarker(r zappy.Reply) error {
	if r.Kind != zappy.Slots || len(p.held) == 0 {
		return ErrOutOfStep
	}
	p.settle()
	if !p.peek() {
		return ErrOutOfStep
	}
	p.pop()
	return nil
}

// settle takes the held result, if any, as the Incantation's.
func (p *pairer) settle() {
	if len(p.held) > 0 {
		p.answer(p.held[0])
		p.held = p.held[1:]
		p.release()
	}
}

func (p *pairer) release() {
	for _, r := range p.held {
		p.deliver(r, nil)
	}
	p.held = nil
}

func (p *pairer) pass(r zappy.Reply) error {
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
func (p *pairer) answer(r zappy.Reply) {
	var call *Call
	if r.Done = p.oldest != nil; r.Done {
		call = p.pop()
	}
	p.deliver(r, call)
}

func (p *pairer) peek() bool {
	if p.oldest == nil && len(p.sent) > 0 {
		p.oldest = new(<-p.sent)
	}
	return p.oldest != nil
}

func (p *pairer) pop() *Call {
	call := p.oldest.call
	p.oldest = nil
	<-p.window
	return call
}
