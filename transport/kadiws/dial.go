package kadiws

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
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
	header := config.Header.Clone()
	return func(ctx context.Context) (kadi.Conn, error) {
		client := *cmp.Or(config.HTTPClient, http.DefaultClient)
		capture := &socketCapture{transport: client.Transport}
		if capture.transport == nil {
			capture.transport = http.DefaultTransport
		}
		client.Transport = capture
		ws, _, err := websocket.Dial(ctx, target.String(), &websocket.DialOptions{HTTPClient: &client, HTTPHeader: header})
		if err != nil {
			return nil, err
		}
		return newConn(ws, capture.socket), nil
	}, nil
}

// A socketCapture is a RoundTripper that keeps the upgraded connection, so that
// conn.drop can close it.
type socketCapture struct {
	transport http.RoundTripper
	socket    io.Closer
}

func (u *socketCapture) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := u.transport.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if socket, upgraded := response.Body.(io.ReadWriteCloser); upgraded {
		u.socket = socket
	}
	return response, nil
}
