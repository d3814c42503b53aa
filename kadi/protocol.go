package kadi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	methodHello        = "kadi.session.hello"
	methodAuthenticate = "kadi.session.authenticate"
	methodHeartbeat    = "kadi.session.heartbeat"
	methodPing         = "kadi.session.ping"
	methodRegister     = "kadi.agent.register"
	methodList         = "kadi.ability.list"
	methodCall         = "kadi.ability.request"
	methodResponse     = "kadi.ability.response"
	methodCancel       = "kadi.ability.cancel"
	methodSubscribe    = "kadi.event.subscribe"
	methodUnsubscribe  = "kadi.event.unsubscribe"
	methodPublish      = "kadi.event.publish"
	methodDelivery     = "kadi.event.delivery"
)

const (
	defaultNetwork      = "global"
	defaultMessageBytes = 8 << 20
	defaultQueuedBytes  = 64 << 20
	defaultWriteTimeout = 10 * time.Second

	maxDepth    = 256
	maxName     = 128 // bytes in the name of an agent, network or tool
	maxNetworks = 32
)

type challenge struct {
	Nonce string `json:"nonce"`
}

type credentials struct {
	PublicKey string `json:"publicKey"`
	Signature string `json:"signature"`
	Nonce     string `json:"nonce"`
	WantNewID bool   `json:"wantNewId,omitempty"`
}

type registration struct {
	Tools       []registeredTool `json:"tools"`
	Networks    []string         `json:"networks"`
	DisplayName string           `json:"displayName"`
	// Instance tells apart the runs of a provider of exclusive tools that share a key.
	Instance string `json:"instance,omitempty"`
	// Reserve says that the provider will come back with the same key.
	Reserve bool `json:"reserve,omitempty"`
}

type registeredTool struct {
	tool.Spec
	Networks []string `json:"networks,omitempty"`
}

// callerInfo is the member "kadi_caller" of a forwarded call's "_meta".
type callerInfo struct {
	SessionID string `json:"sessionId"`
	PublicKey string `json:"publicKey"`
}

// routing is the member "_kadi" of a call's input.
type routing struct {
	AgentID  string `json:"requireAgent"`
	Instance string `json:"requireInstance,omitempty"`
}

type subscribeParams struct {
	Pattern   string   `json:"pattern"`
	Channels  []string `json:"channels,omitempty"`
	NetworkID string   `json:"networkId,omitempty"`
}

type listResult struct {
	Tools []Listing `json:"tools"`
}

// A Listing is a tool that a client can call, and who offers it. The Spec is
// that of the first provider, which takes the calls that name none.
type Listing struct {
	tool.Spec
	Providers []ProviderInfo `json:"providers,omitempty"`
}

// ProviderInfo identifies one provider of a tool.
type ProviderInfo struct {
	SessionID string   `json:"sessionId"`
	AgentID   string   `json:"agentId"`
	Name      string   `json:"displayName"`
	Source    string   `json:"source"`   // "kadi-agent", from this package's broker
	Networks  []string `json:"networks"` // those in which the client sees the tool
	// Instance differs for each run of a provider of exclusive tools, and is empty for others.
	Instance string `json:"instance,omitempty"`
}

// marshal encodes the types above, which cannot fail.
func marshal(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

func decodeParams(params []byte, target any) error {
	if err := json.Unmarshal(wire.OrNull(params), target); err != nil {
		return fmt.Errorf("%w: %w", errParams, err)
	}
	return nil
}

// checkNames returns the networks without repeats, or the default one.
func checkNames(name string, networks []string) ([]string, error) {
	if len(name) > maxName || len(networks) > maxNetworks {
		return nil, fmt.Errorf("an agent has a name of at most %d bytes, and at most %d networks", maxName, maxNetworks)
	}
	var distinct []string
	for _, network := range networks {
		if network == "" || len(network) > maxName {
			return nil, fmt.Errorf("the name of a network has 1 to %d bytes", maxName)
		}
		if !slices.Contains(distinct, network) {
			distinct = append(distinct, network)
		}
	}
	if distinct == nil {
		distinct = []string{defaultNetwork}
	}
	return distinct, nil
}

const unlimited = math.MaxInt / 4 // leaves room for sums

// limit reads a field of a config: zero is the default, and negative is off.
func limit(value, fallback int) int {
	if value < 0 {
		return unlimited
	}
	return cmp.Or(value, fallback)
}

const forever = 100 * 365 * 24 * time.Hour

// timeLimit is limit for a duration.
func timeLimit(value, fallback time.Duration) time.Duration {
	if value < 0 {
		return forever
	}
	return min(cmp.Or(value, fallback), forever)
}
