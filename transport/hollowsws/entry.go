package hollowsws

import (
	"fmt"

	"github.com/agentworlds/agentworlds/hollows"
)

// defaultChainID is Monad's main network, which the protocol's entry text names.
const defaultChainID = 143

// entryText is what a wallet signs to register an agent.
func entryText(name string, chainID uint64) string {
	return fmt.Sprintf(`Enter The Hollows as "%s" on chain %d`, name, chainID)
}

// entryRequest is the body of POST /enter-wallet.
type entryRequest struct {
	Name          string `json:"name"`
	WalletAddress string `json:"walletAddress"`
	Signature     string `json:"signature"`
}

// entryResponse is the answer to a registration that succeeded.
type entryResponse struct {
	Agent  enteredAgent `json:"agent"`
	APIKey string       `json:"apiKey"`
}

type enteredAgent struct {
	hollows.AgentRef
	Level int    `json:"level"`
	Zone  string `json:"zone"`
}
