package kadiws

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/kadi"
)

// DialConfig configures a dialer. The zero DialConfig works.
type DialConfig struct {
	// HTTPClient makes the handshake. Default [http.DefaultClient].
	HTTPClient *http.Client
	// Header is sent with it, for a proxy or a host that wants credentials.
	Header http.Header
}

// NewDialer returns a dialer for [kadi.ClientConfig], given a URL such as
// "ws://127.0.0.1:8080/kadi". The schemes http and https stand for ws and wss.
func NewDialer(brokerURL string, config DialConfig) (kadi.Dialer, error) {
	target, err := url.Parse(strings.TrimSpace(brokerURL))
	if err != nil || target.Host == "" || !slices.Contains([]string{"ws", "wss", "http", "https"}, target.Scheme) {
		return nil, fmt.Errorf("the broker's URL must look like ws://127.0.0.1:8080/kadi, unlike %q", brokerURL)
	}
	options := &websocket.DialOptions{HTTPClient: config.HTTPClient, HTTPHeader: config.Header.Clone()}
	return func(ctx context.Context) (kadi.Conn, error) {
		var socket io.Closer = io.NopCloser(nil) // a custom transport may not show it
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) { socket = got.Conn }})
		ws, _, err := websocket.Dial(ctx, target.String(), options)
		if err != nil {
			return nil, err
		}
		return newConn(ws, socket, nil), nil
	}, nil
}
