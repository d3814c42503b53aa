package hollowsws

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/agentworlds/agentworlds/hollows"
)

// A Signer is a wallet that can sign the entry text. A *wallet.Key is one.
type Signer interface {
	Address() string
	// Sign returns an EIP-191 personal signature, in hex.
	Sign(message string) (string, error)
}

// A Registration is a new agent and its API key, which the server shows only once.
type Registration struct {
	Agent hollows.AgentRef
	Level int
	Zone  string
	Key   string
}

// Register signs the entry text and creates an agent on the server at
// serverURL. It pays nothing, and tries once. A refusal is a [*hollows.Error],
// such as [hollows.ErrNameTaken].
func Register(ctx context.Context, serverURL, name string, signer Signer, cfg ClientConfig) (Registration, error) {
	cfg = cfg.withDefaults()
	server, err := parseServerURL(serverURL)
	if err != nil {
		return Registration{}, err
	}
	if err := hollows.CheckName(name); err != nil {
		return Registration{}, err
	}
	signature, err := signer.Sign(entryText(name, cfg.ChainID))
	if err != nil {
		return Registration{}, fmt.Errorf("hollowsws: sign the entry text: %w", err)
	}
	body, err := json.Marshal(entryRequest{Name: name, WalletAddress: signer.Address(), Signature: signature})
	if err != nil {
		return Registration{}, err
	}
	var entered entryResponse
	if err := cfg.fetch(ctx, http.MethodPost, server.JoinPath("enter-wallet"), body, &entered); err != nil {
		return Registration{}, fmt.Errorf("hollowsws: register %q: %w", name, err)
	}
	agent := entered.Agent
	return Registration{Agent: agent.AgentRef, Level: agent.Level, Zone: agent.Zone, Key: entered.APIKey}, nil
}

// Content fetches the server's rules, zones, items, recipes and skills.
func (c *Client) Content(ctx context.Context) (hollows.Content, error) {
	var content hollows.Content
	if err := c.cfg.fetch(ctx, http.MethodGet, c.server.JoinPath("catalog"), nil, &content); err != nil {
		return hollows.Content{}, fmt.Errorf("hollowsws: fetch the catalog: %w", err)
	}
	return content, nil
}

// fetch makes one request and decodes its JSON answer into result.
func (cfg ClientConfig) fetch(ctx context.Context, method string, u *url.URL, body []byte, result any) error {
	ctx, cancel := cfg.withTimeout(ctx)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := cfg.HTTPClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(resp.Body, maxAnswerBytes))
	if resp.StatusCode == http.StatusOK {
		return decoder.Decode(result)
	}
	var refusal errorBody
	if err := decoder.Decode(&refusal); err != nil || refusal.Error == "" {
		return fmt.Errorf("%s answered %s", u.Redacted(), resp.Status)
	}
	return refusal.asError(refusal.Error)
}

// parseServerURL returns the address of a Handler, with an HTTP scheme.
func parseServerURL(raw string) (*url.URL, error) {
	schemes := map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}
	u, err := url.Parse(raw)
	if err != nil || schemes[u.Scheme] == "" || u.Host == "" {
		return nil, fmt.Errorf("hollowsws: %q is not a server's URL, such as http://127.0.0.1:4000", raw)
	}
	u.Scheme = schemes[u.Scheme]
	return u, nil
}

func socketURL(server *url.URL) string {
	u, query := *server, server.Query()
	query.Set("mode", "agent")
	u.RawQuery = query.Encode()
	return u.String()
}
