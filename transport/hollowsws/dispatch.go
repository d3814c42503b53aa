package hollowsws

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A player answers an agent's requests, from a socket or from plain HTTP.
type player struct {
	handler *Handler
	agent   hollows.AgentRef
	ctx     context.Context // ends when the client has gone
	move    *waitingMove    // set by a request that is to be answered later
}

// answer returns the one answer that a request gets and, if that is an "error", its cause.
// For a move in a duel that must wait, it returns nil and sets s.move.
func (s *player) answer(message []byte) (out *bytes.Buffer, failed *hollows.Error) {
	s.handler.counts.requests.Add(1)
	var request envelope
	err := decode(message, &request)
	if err == nil {
		out, err = s.dispatch(request, message)
	}
	if err != nil {
		return s.errorAnswer(request.ID, err)
	}
	return out, nil
}

func (s *player) errorAnswer(id json.RawMessage, err error) (*bytes.Buffer, *hollows.Error) {
	s.handler.counts.errors.Add(1)
	failed := s.handler.clientError(s.ctx, err)
	return encode(errorMessage{Type: typeError, ID: id, Error: failed.Message, failure: failureOf(failed)}), failed
}

// dispatch returns an "action_result", or the reason for an "error".
func (s *player) dispatch(request envelope, message []byte) (out *bytes.Buffer, err error) {
	defer func() {
		// A socket's goroutine is not net/http's, so a panic here would end the host's process.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	var action hollows.Action
	switch request.Type {
	case typePing:
		return s.pong()
	case typeAction:
		action, err = decodeAction(message)
	case typeCombatAction:
		action, err = decodeCombatAction(message)
	case typeAuth:
		err = badRequest(`Already authenticated. Send "action", "combat_action" or "ping".`)
	default:
		err = badRequest(`"type" must be "action", "combat_action" or "ping".`)
	}
	if err != nil {
		return nil, err
	}
	return s.act(request.ID, action)
}

func decodeAction(message []byte) (action hollows.Action, err error) {
	err = decode(message, &action)
	if err == nil && action.Name == hollows.ActionCombat {
		err = badRequest(`A move in a fight is a message of its own: send "type": "combat_action".`)
	}
	return action, err
}

func decodeCombatAction(message []byte) (hollows.Action, error) {
	var fight struct {
		CombatID string      `json:"combatId"`
		Round    json.Number `json:"round"` // some languages write 2 as 2.0, and models as "2"
	}
	if err := decode(message, &fight); err != nil {
		return hollows.Action{}, err
	}
	round, err := cmp.Or(fight.Round, "0").Float64()
	if err != nil || round != math.Trunc(round) || math.Abs(round) > math.MaxInt32 {
		return hollows.Action{}, badRequest(`"round" must be a whole number. Copy it from the observation's combat.`)
	}
	action := hollows.Action{Name: hollows.ActionCombat, CombatID: fight.CombatID, Round: int(round)}
	if err := decode(message, &action.Move); err != nil {
		return action, badRequest(`%s. A move looks like "stance": "balanced", "action": {"type": "basic_attack"}.`,
			strings.TrimSuffix(err.Error(), "."))
	}
	return action, nil
}

func (s *player) act(id json.RawMessage, action hollows.Action) (*bytes.Buffer, error) {
	reply, err := s.handler.realm.Submit(s.ctx, s.agent.ID, action)
	if reply.Pending != nil {
		s.move = &waitingMove{id: id, pending: reply.Pending}
		return nil, nil
	}
	return s.result(id, &reply, err)
}

// result returns the "action_result" for the realm's answer, or the reason for an "error".
func (s *player) result(id json.RawMessage, reply *realm.Reply, err error) (*bytes.Buffer, error) {
	result := resultMessage{Type: typeResult, ID: id, Success: err == nil}
	if err == nil {
		result.Report = reply.Result.Report()
	} else if refusal, ok := errors.AsType[*hollows.Error](err); ok && refusal.Code.Refusal() {
		result.Message, result.failure = refusal.Message, failureOf(refusal)
	} else {
		return nil, err
	}
	return s.appendObservation(encode(result), &reply.Observation), nil
}

// pongResult is the same for every ping, so it is not encoded each time.
const pongResult = `{"type":"` + typeResult + `","id":"` + pong + `","success":true,"message":"` + pong + `"}`

func (s *player) pong() (*bytes.Buffer, error) {
	observation, err := s.handler.realm.Observe(s.ctx, s.agent.ID)
	if err != nil {
		return nil, err
	}
	out := outbound.get()
	out.WriteString(pongResult)
	return s.appendObservation(out, &observation), nil
}

// appendObservation adds an "observation" field to the JSON object that ends out.
func (s *player) appendObservation(out *bytes.Buffer, observation *hollows.Observation) *bytes.Buffer {
	out.Truncate(out.Len() - len("}"))
	out.WriteString(`,"observation":`)
	out.Write(s.handler.encoder.Append(out.AvailableBuffer(), observation))
	out.WriteByte('}')
	return out
}

func (s *session) sendObservation() (err error) {
	s.send(func() *bytes.Buffer {
		var observation hollows.Observation
		if observation, err = s.handler.realm.Observe(s.ctx, s.agent.ID); err != nil {
			return nil
		}
		out := outbound.get()
		out.Write(s.handler.encoder.Append(out.AvailableBuffer(), &observation))
		return out
	})
	return err
}

// relay forwards the realm's notices until the socket ends or the realm stops.
func (s *session) relay(feed feed) {
	for notice := range feed.notices {
		switch {
		case notice.Kind == realm.NoticeChat:
			said := notice.Chat
			line := hollows.ChatMessage{Author: said.Agent.Name, Text: said.Text, Time: said.When().UnixMilli()}
			s.send(func() *bytes.Buffer { return encode(chatMessage{Type: typeChat, ChatMessage: line, Zone: said.Zone}) })
		case notice.Kind == realm.NoticeKeyReplaced:
			s.close(closeUnknownKey, "This API key has been replaced by a new one.")
		case notice.Kind == realm.NoticeKicked:
			s.close(closeKicked, "The host has disconnected you.")
		case notice.Kind == realm.NoticeChanged && feed.push:
			// A realm that is unavailable sends another notice when it is back.
			if err := s.sendObservation(); err != nil && !errors.Is(err, realm.ErrUnavailable) {
				s.closeFor(err)
			}
		}
	}
	s.closeFor(realm.ErrStopped)
}

// encode returns one of this package's messages, in an outbound buffer.
func encode(message any) *bytes.Buffer {
	out := outbound.get()
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false) // or an echoed id could grow sixfold
	if err := encoder.Encode(message); err != nil {
		panic(err) // every message type can be encoded
	}
	out.Truncate(out.Len() - len("\n"))
	return out
}
