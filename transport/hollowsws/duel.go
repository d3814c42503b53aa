package hollowsws

import (
	"bytes"
	"encoding/json"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A waitingMove is a request for a move in a duel whose round is not yet resolved.
type waitingMove struct {
	id      json.RawMessage
	pending *realm.PendingMove
}

// answerMove waits for the move's round, and returns what [player.answer] would.
func (s *player) answerMove(move *waitingMove) (*bytes.Buffer, *hollows.Error) {
	reply, err := move.pending.Wait(s.ctx)
	out, err := s.result(move.id, &reply, err)
	if err != nil {
		return s.errorAnswer(move.id, err)
	}
	return out, nil
}

// sendMoveAnswer answers a move when its round is resolved, unless the socket ends
// first. It waits outside sendMu, so that chat and pushes still go out.
func (s *session) sendMoveAnswer(move *waitingMove) {
	select {
	case <-move.pending.Done():
		s.send(func() *bytes.Buffer {
			out, _ := s.answerMove(move)
			return out
		})
	case <-s.ctx.Done():
	}
}
