package hollowscluster

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// maxHops limits how often a request is forwarded. It takes more than one hop
// only if it reaches a node that has just given its realm up.
const maxHops = 3

const (
	noOwnerText     = "No server has this realm just now, so nothing was done. Try again shortly."
	unreachableText = "This server cannot reach the one that has the realm, so nothing was done. Try again shortly."
)

// A destination is the handler that a request is for.
type destination struct {
	realm string
	admin bool
	hops  int // made so far
}

// Public returns a handler for the named realm's Service.Public, on whichever
// node owns it. The request's path reaches it unchanged. The values of the
// request's context do not cross to another node.
//
// If the realm has no owner within Config.OwnerTimeout, the answer is 503 with
// the code "unavailable". If the owner fails before it answers a request that
// may have changed something, the code is "result_unknown".
func (n *Node) Public(name string) http.Handler { return n.handler(destination{realm: name}) }

// Admin is [Node.Public] for Service.Admin, which checks its own credentials.
func (n *Node) Admin(name string) http.Handler {
	return n.handler(destination{realm: name, admin: true})
}

func (n *Node) handler(to destination) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { n.serve(w, r, to) })
}

// Peer returns the handler that the host must serve at Config.PeerURL. It takes
// only requests with this node's token, which the others read from the database.
// They carry API keys, so serve it on a private network or over TLS.
func (n *Node) Peer() http.Handler {
	token := []byte(n.member.Self().Token)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get(tokenHeader)), token) != 1 {
			// Another node gets this if this one has started at the address of the former owner.
			http.Error(w, "The request reached a peer port without that server's token.", http.StatusMisdirectedRequest)
			return
		}
		n.reached.Store(true)
		if r.Header.Get(envelopeHeader) == "" { // a probe
			w.WriteHeader(http.StatusNoContent)
			return
		}
		original, to, err := unwrap(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		n.serve(w, original, to)
	})
}

func (n *Node) serve(w http.ResponseWriter, r *http.Request, to destination) {
	route := n.findRoute(to.realm)
	if route.local == nil {
		route = n.forwardOrWait(w, r, to, route)
	}
	if route.local == nil {
		return
	}
	defer route.local.requests.Done()
	handler := route.local.service.Public
	if to.admin {
		handler = route.local.service.Admin
	}
	if handler == nil {
		handler = http.NotFoundHandler()
	}
	handler.ServeHTTP(w, r)
}

// A route says where a realm is served now. If it is nowhere, wait for changed.
type route struct {
	local   *ownership // whose requests the caller has joined
	remote  *peer
	changed <-chan struct{} // nil if the node has stopped
}

func (n *Node) findRoute(name string) route {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch r := n.realms[name]; {
	case n.stopped:
		return route{}
	case r != nil && r.isServed() && n.hasFreshRoster():
		r.ownership.requests.Add(1)
		return route{local: r.ownership}
	default:
		return route{remote: n.peers[n.placement.Owners[name]], changed: n.changed}
	}
}

// forwardOrWait answers a request for a realm that is not served here. If this
// node takes the realm meanwhile, it returns that route and leaves r unanswered.
func (n *Node) forwardOrWait(w http.ResponseWriter, r *http.Request, to destination, via route) route {
	defer n.forwarded.Add(-1)
	if count, limit := n.forwarded.Add(1), n.config.MaxForwarded; limit > 0 && count > int64(limit) {
		n.refuse(w, realm.ErrUnavailable, "This server is forwarding all that it can, so nothing was done. Try again shortly.")
		return route{}
	}
	if !isStream(r) {
		n.awaited.Add(1)
		defer n.awaited.Add(-1)
	}
	waiting := r.Context()
	if n.config.OwnerTimeout > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(waiting, n.config.OwnerTimeout)
		defer cancel()
	}
	for ; via.local == nil; via = n.findRoute(to.realm) {
		if via.remote != nil && to.hops < maxHops && n.forward(w, r, to, via.remote) {
			return route{}
		}
		if via.changed != nil {
			select {
			case <-via.changed:
				continue
			case <-waiting.Done():
			}
		} else if to.hops > 0 { // the node that sent it can wait for the next owner
			http.Error(w, "This server has stopped.", http.StatusMisdirectedRequest)
			return route{}
		}
		text := noOwnerText
		if owner := via.remote; owner != nil && to.hops < maxHops && r.Context().Err() == nil {
			text = unreachableText
			n.forwardLog.Do(func() {
				n.config.Logger.ErrorContext(r.Context(), "hollowscluster: cannot reach a realm's owner", "realm", to.realm, "url", owner.url)
			})
		}
		n.refuse(w, realm.ErrUnavailable, text)
		return route{}
	}
	return via
}

func isWrite(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

// isStream reports whether r opens a WebSocket or an event stream, which may never end.
func isStream(r *http.Request) bool {
	return !isWrite(r) && (r.Header.Get("Upgrade") != "" || strings.Contains(r.Header.Get("Accept"), "text/event-stream"))
}

// refuse answers 503. The text is under both the name that the agent protocol
// gives it and the one that the admin API does.
func (n *Node) refuse(w http.ResponseWriter, code hollows.Code, text string) {
	n.mu.Lock()
	n.stats.Unavailable++
	n.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "1")
	w.WriteHeader(http.StatusServiceUnavailable)
	_ = json.NewEncoder(w).Encode(struct { // fails only if the client has gone
		Code    hollows.Code `json:"code"`
		Error   string       `json:"error"`
		Message string       `json:"message"`
	}{code, text, text})
}
