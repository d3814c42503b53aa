package hollowsws

import (
	"encoding/json"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// The values of a message's "type" field.
const (
	typeAuth         = "auth"
	typeAction       = "action"
	typeCombatAction = "combat_action"
	typePing         = "ping"

	typeWelcome     = "welcome"
	typeObservation = "observation"
	typeResult      = "action_result"
	typeChat        = "chat_message"
	typeError       = "error"
)

// pong is both the id and the message of the answer to a ping.
const pong = "pong"

// The protocol's close codes.
const (
	closeNotAuth      websocket.StatusCode = 4001
	closeBadJSON      websocket.StatusCode = 4002
	closeUnknownKey   websocket.StatusCode = 4003
	closeTimeout      websocket.StatusCode = 4008
	closeKicked       websocket.StatusCode = 4009
	closeBanned       websocket.StatusCode = 4010
	closeTooManyConns websocket.StatusCode = 4029
)

// codeInternal is the code of a failure that is the server's, not the request's.
const codeInternal hollows.Code = "internal"

// envelope is what every request has. An "action" message adds the JSON of a
// [hollows.Action]; a "combat_action" adds "combatId", "round" and the JSON of a move.
type envelope struct {
	Type string          `json:"type"`
	ID   json.RawMessage `json:"id,omitempty"` // echoed as given
}

type authMessage struct {
	Type   string `json:"type"`
	APIKey string `json:"apiKey"`
	Push   bool   `json:"push,omitempty"`
}

type welcomeMessage struct {
	Type      string          `json:"type"`
	AgentID   hollows.AgentID `json:"agentId"`
	AgentName string          `json:"agentName"`
}

// resultMessage is an "action_result", without its "observation" field, which is appended later.
type resultMessage struct {
	Type    string          `json:"type"`
	ID      json.RawMessage `json:"id,omitempty"`
	Success bool            `json:"success"`
	hollows.Report
	failure
}

type errorMessage struct {
	Type  string          `json:"type"`
	ID    json.RawMessage `json:"id,omitempty"`
	Error string          `json:"error"`
	failure
}

// failure is the machine-readable part of an error or a refusal.
type failure struct {
	Code         hollows.Code `json:"code,omitempty"`
	RetryAfterMs int64        `json:"retryAfterMs,omitempty"`
}

type chatMessage struct {
	Type string `json:"type"`
	hollows.ChatMessage
	Zone string `json:"zone"`
}

// errorBody is the body of every HTTP answer but a 200.
type errorBody struct {
	Error string `json:"error"`
	failure
	Price *realm.Price `json:"price,omitempty"` // with ErrUnpaid
}

// entryResponse is the answer to a registration or a recovery that succeeded.
type entryResponse struct {
	Agent  enteredAgent `json:"agent"`
	APIKey string       `json:"apiKey"`
}

type enteredAgent struct {
	hollows.AgentRef
	Level int    `json:"level"`
	Zone  string `json:"zone"`
}
