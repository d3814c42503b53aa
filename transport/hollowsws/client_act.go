package hollowsws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A Reply is the server's answer to an action.
type Reply struct {
	hollows.Report
	Observation hollows.Observation
}

// Act waits out the cooldown between actions, sends action, and returns the
// answer. It does not wait for the longer cooldowns of chat, rest and gather.
//
// The game's errors are [*hollows.Error], and a refusal by its rules comes with
// an Observation. After [ErrNoReply] the action may have happened.
//
// A move in a duel returns when its round is resolved. It waits past the Timeout
// for as long as the server answers WebSocket pings.
//
// accept_trade needs the trade's id. The server would take the only pending
// offer, which the caller may never have seen.
func (c *Client) Act(ctx context.Context, action hollows.Action) (Reply, error) {
	if err := action.Check(); err != nil {
		return Reply{}, err
	}
	if acceptsUnnamedTrade(action) {
		return c.refuseUnnamedTrade(ctx)
	}
	req, err := newActionRequest(c.lastID.Add(1), action)
	if err != nil {
		return Reply{}, &hollows.Error{Code: hollows.ErrBadRequest, Message: err.Error()}
	}
	for {
		cc, err := c.awaitConn(ctx)
		if err != nil {
			return Reply{}, err
		}
		roundTrip := cc.roundTripPaced
		if action.Name == hollows.ActionChat || action.Name == hollows.ActionCombat {
			roundTrip = cc.roundTrip
		}
		answer, err := roundTrip(ctx, req)
		if err == nil {
			return answer.reply()
		}
		if !errors.Is(err, errNotSent) {
			return Reply{}, fmt.Errorf("%w: %w", ErrNoReply, err)
		}
	}
}

// Observe returns the agent's state now. It asks again if the connection is
// lost, and for as long as the world is paused because its store is down.
func (c *Client) Observe(ctx context.Context) (hollows.Observation, error) {
	for {
		cc, err := c.awaitConn(ctx)
		if err != nil {
			return hollows.Observation{}, err
		}
		if answer, err := cc.roundTrip(ctx, pingRequest()); err == nil {
			reply, err := answer.reply()
			if !errors.Is(err, realm.ErrUnavailable) {
				return reply.Observation, err
			}
			cc.sleep(ctx, c.cfg.MinBackoff)
		}
	}
}

func acceptsUnnamedTrade(a hollows.Action) bool {
	return a.Name == hollows.ActionAcceptTrade && a.Target == "" && a.Params.Target == "" && a.Params.TradeID == 0
}

func (c *Client) refuseUnnamedTrade(ctx context.Context) (Reply, error) {
	obs, err := c.Observe(ctx)
	if err != nil {
		return Reply{}, err
	}
	const message = "Set Params.TradeID to the id of an offer in Observation.Trades."
	return Reply{Report: hollows.Report{Message: message}, Observation: obs},
		&hollows.Error{Code: hollows.ErrWhichTrade, Message: message}
}

// An outgoing is an encoded request, and the id that its answer will have.
type outgoing struct {
	id, body json.RawMessage
	mayWait  bool // for the other side of a duel
}

func pingRequest() outgoing {
	return outgoing{id: []byte(`"` + pong + `"`), body: []byte(`{"type":"` + typePing + `"}`)}
}

func newActionRequest(serial int64, action hollows.Action) (outgoing, error) {
	id := fmt.Appendf(nil, `"%d"`, serial)
	var message any = struct {
		envelope
		hollows.Action
	}{envelope{Type: typeAction, ID: id}, action}
	if action.Name == hollows.ActionCombat {
		if _, err := action.Move.Stance.MarshalText(); err != nil { // a Move's JSON would omit it
			return outgoing{}, err
		}
		message = struct {
			envelope
			CombatID string `json:"combatId"`
			Round    int    `json:"round,omitempty"`
			combat.Move
		}{envelope{Type: typeCombatAction, ID: id}, action.CombatID, action.Round, action.Move}
	}
	body, err := json.Marshal(message)
	if field, ok := errors.AsType[*json.MarshalerError](err); ok {
		err = field.Err // the player has no use for the name of a Go type
	}
	return outgoing{id: id, body: body, mayWait: action.Name == hollows.ActionCombat}, err
}

// An incoming is a decoded "action_result" or "error". Of other messages it has only the type.
type incoming struct {
	resultMessage
	Error       string              `json:"error"`
	Observation hollows.Observation `json:"observation"`
}

func (m *incoming) reply() (Reply, error) {
	if m.Type == typeError {
		return Reply{}, m.asError(m.Error)
	}
	reply := Reply{Report: m.Report, Observation: m.Observation}
	if !m.Success {
		return reply, m.asError(m.Message)
	}
	return reply, nil
}

func (f failure) asError(message string) *hollows.Error {
	return &hollows.Error{Code: f.Code, Message: message, RetryAfter: f.retryAfter()}
}

func (f failure) retryAfter() time.Duration { return time.Duration(f.RetryAfterMs) * time.Millisecond }
