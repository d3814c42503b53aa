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
	failed := &statusError{url: u, status: resp.StatusCode}
	if err := decoder.Decode(&refusal); err == nil && refusal.Error != "" {
		failed.refusal = refusal.asError(refusal.Error)
		if refusal.Code == ErrUnpaid && refusal.Price != nil {
			failed.refusal = &PriceError{Price: *refusal.Price, refusal: failed.refusal}
		}
	}
	return failed
}

// A statusError is an answer other than 200.
type statusError struct {
	url     *url.URL
	status  int
	refusal error // nil if the body is not in the protocol's form, as a proxy's is not
}

func (e *statusError) Unwrap() error { return e.refusal }

func (e *statusError) Error() string {
	if e.refusal != nil {
		return e.refusal.Error()
	}
	return fmt.Sprintf("%s answered %d %s", e.url.Redacted(), e.status, http.StatusText(e.status))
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
