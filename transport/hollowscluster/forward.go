package hollowscluster

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

// clientTimeout is how long a client has to send a body, or to accept one write.
// The owner's own deadlines end only the connection between the two nodes.
const clientTimeout = 30 * time.Second

var errMisdirected = errors.New("the node at that address does not serve the realm")

// forward passes a request to its owner. It reports false if the request is
// unanswered and is safe to send again.
func (n *Node) forward(w http.ResponseWriter, r *http.Request, to destination, owner *peer) (answered bool) {
	n.mu.Lock()
	n.stats.Forwards++
	n.mu.Unlock()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(owner.ctx, cancel)() // a frozen owner would never close the connection

	client := &timedWriter{ResponseWriter: w, control: http.NewResponseController(w)}
	in := r.WithContext(ctx)
	if r.ContentLength != 0 {
		in.Body = io.NopCloser(r.Body) // a failed dial must leave it open for the next attempt
		_ = client.control.SetReadDeadline(time.Now().Add(clientTimeout))
	}
	var failure error
	proxy := httputil.ReverseProxy{
		Rewrite:      func(p *httputil.ProxyRequest) { wrap(p.Out, p.In, to, owner) },
		Transport:    n.config.Transport,
		ErrorLog:     slog.NewLogLogger(n.config.Logger.Handler(), slog.LevelDebug),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { failure = err },
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusMisdirectedRequest {
				return errMisdirected
			}
			return nil
		},
	}
	proxy.ServeHTTP(client, in)
	if failure == nil || client.hijacked || r.Context().Err() != nil {
		return true
	}

	n.config.Logger.DebugContext(ctx, "hollowscluster: forwarding failed", "realm", to.realm, "owner", owner.url, "err", failure)
	op, isNetwork := errors.AsType[*net.OpError](failure)
	misdirected := errors.Is(failure, errMisdirected)
	switch {
	case isNetwork && op.Op == "dial", r.ContentLength == 0 && (misdirected || !isWrite(r)):
		return false
	case misdirected: // the body has been read, so it cannot be sent again
		n.refuse(w, realm.ErrUnavailable, noOwnerText)
	default:
		n.refuse(w, realm.ErrResultUnknown, "The realm's server did not answer, so that may or may not have happened. Check before you try again.")
	}
	return true
}

// A timedWriter gives up on a client that stops reading. The time is for each
// write, since a stream or a WebSocket may be idle for long.
type timedWriter struct {
	http.ResponseWriter
	control  *http.ResponseController
	hijacked bool
}

func (w *timedWriter) Write(p []byte) (int, error) {
	defer w.setDeadline()()
	return w.ResponseWriter.Write(p)
}

func (w *timedWriter) FlushError() error {
	defer w.setDeadline()()
	return w.control.Flush()
}

func (w *timedWriter) setDeadline() (reset func()) {
	_ = w.control.SetWriteDeadline(time.Now().Add(clientTimeout))
	return func() { _ = w.control.SetWriteDeadline(time.Time{}) }
}

func (w *timedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := w.control.Hijack()
	w.hijacked = err == nil
	return timedConn{conn}, buffered, err
}

// A timedConn is a [timedWriter]'s connection. It has no CloseWrite, so once the
// owner has closed its side, the proxy does not wait for the client to do so.
type timedConn struct{ net.Conn }

func (c timedConn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(clientTimeout))
	return c.Conn.Write(p)
}
