package hollowsws

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A feed holds the notices that a session forwards to its client.
type feed struct {
	notices <-chan realm.Notice
	push    bool // whether the client asked for an observation on each change
}

// authenticate reads "auth" and sends "welcome", or else closes the socket.
func (s *session) authenticate() (feed, bool) {
	auth, ok := s.readAuth()
	if !ok {
		return feed{}, false
	}
	var err error
	if s.agent, err = s.handler.realm.Authenticate(s.ctx, auth.APIKey); err != nil {
		s.closeFor(err)
		return feed{}, false
	}
	if !s.bindAgent() {
		s.close(closeTooManyConns, "This API key has too many connections. Close one first.")
		return feed{}, false
	}
	// Watching starts before the first observation, so no change falls between them.
	notices, err := s.handler.realm.Watch(s.ctx, s.agent.ID)
	if err == nil { // the key may have been replaced before Watch began
		_, err = s.handler.realm.Authenticate(s.ctx, auth.APIKey)
	}
	if err == nil {
		s.send(func() *bytes.Buffer {
			return encode(welcomeMessage{Type: typeWelcome, AgentID: s.agent.ID, AgentName: s.agent.Name})
		})
		err = s.sendObservation()
	}
	if err != nil {
		s.closeFor(err)
	}
	return feed{notices: notices, push: auth.Push}, err == nil
}

func (s *session) readAuth() (auth authMessage, ok bool) {
	const hint = `Send {"type":"auth","apiKey":"hol_..."} first.`
	defer s.closeAfter(s.handler.config.AuthTimeout, "No auth message came in time. "+hint).Stop()
	message, ok := s.read()
	if !ok {
		return auth, false
	}
	defer inbound.put(message)
	switch err := decode(message.Bytes(), &auth); {
	case errors.Is(err, errNotJSON):
		s.close(closeBadJSON, "That is not JSON. "+hint)
	case err != nil, auth.Type != typeAuth, auth.APIKey == "":
		s.close(closeNotAuth, "That is not a valid auth message. "+hint)
	default:
		return auth, true
	}
	return auth, false
}

// closeFor closes the socket because of an error from the realm.
func (s *session) closeFor(err error) {
	switch {
	case errors.Is(err, realm.ErrUnknownKey):
		s.close(closeUnknownKey, "Unknown API key. Use the one that registration returned.")
	case errors.Is(err, hollows.ErrBanned):
		s.close(closeBanned, err.Error())
	case errors.Is(err, realm.ErrStopped):
		s.close(websocket.StatusGoingAway, errShuttingDown.Message)
	case errors.Is(err, realm.ErrUnavailable):
		s.close(websocket.StatusTryAgainLater, "The world is paused, because it cannot be saved. Try again shortly.")
	default:
		s.handler.logFailure(s.ctx, err)
		s.close(websocket.StatusInternalError, "The server failed. Try again later.")
	}
}

// bindAgent makes s one of its agent's connections. If they are at the limit, it
// first closes dead ones, which would otherwise lock the agent out of a fight.
func (s *session) bindAgent() bool {
	config, sessions := &s.handler.config, s.handler.sessions
	others := sessions.bindAgent(s, s.agent.ID, config.MaxConnsPerKey)
	if others == nil || config.ProbeTimeout < 0 {
		return others == nil
	}
	var probes sync.WaitGroup
	for _, other := range others {
		probes.Go(other.probe)
	}
	probes.Wait()
	return sessions.bindAgent(s, s.agent.ID, config.MaxConnsPerKey) == nil
}

// probe pings the peer, and closes the session if there is no answer. A message
// counts as an answer: a busy client's pong may be queued behind many.
func (s *session) probe() {
	ctx, cancel := context.WithTimeout(s.ctx, s.handler.config.ProbeTimeout)
	defer cancel()
	before := s.received.Load()
	if s.conn.Ping(ctx) != nil && s.received.Load() == before {
		s.handler.sessions.unbindAgent(s)
		go s.close(closeTimeout, "No answer to a WebSocket ping, so a newer connection took this one's place.")
	}
}
