package mcpbridge

import (
	"context"
	"errors"
	"net/http"

	"github.com/agentworlds/agentworlds/internal/bearer"
	"github.com/agentworlds/agentworlds/internal/loopback"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

var errToken = errors.New("the server does not accept this bearer token")

// socketTokenKey holds the token that opened a WebSocket, which each call checks again.
type socketTokenKey struct{}

// admit returns r with its caller in its context, or answers r and returns nil.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) *http.Request {
	caller, err := s.authenticate(r.Context(), bearer.Token(r))
	switch {
	case err != nil:
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "Send a valid token, as Authorization: Bearer TOKEN.", http.StatusUnauthorized)
	case caller != "":
		return r.WithContext(tool.WithCaller(r.Context(), caller))
	case loopback.Guard(w, r, s.config.Token):
		return r
	}
	return nil
}

// authenticate asks the host whose token this is. The host's own error is only logged.
func (s *Server) authenticate(ctx context.Context, token string) (caller string, err error) {
	if s.config.Authenticate == nil {
		return "", nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Logger.Error("mcpbridge: Authenticate panicked", "panic", cause)
			caller, err = "", errToken
		}
	}()
	if caller, err = s.config.Authenticate(ctx, token); err != nil {
		s.config.Logger.Debug("mcpbridge: refused a token", "reason", err)
		return "", errToken
	}
	return caller, nil
}

// checkSocketToken refuses a call on a WebSocket whose token has been revoked since it opened.
func (s *Server) checkSocketToken(ctx context.Context) error {
	token, named := ctx.Value(socketTokenKey{}).(string)
	if !named {
		return nil
	}
	caller, err := s.authenticate(ctx, token)
	if err != nil || caller != "" && caller != tool.CallerOf(ctx) {
		return errToken
	}
	return nil
}
