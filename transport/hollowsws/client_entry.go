package hollowsws

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// errNoChallenge means that a server has no nonces for the origin that we dial.
var errNoChallenge = errors.New("the server offers no nonce")

// A Signer is a wallet that can sign the entry text. A *wallet.Key is one.
type Signer interface {
	Address() string
	// Sign returns an EIP-191 personal signature, in hex.
	Sign(message string) (string, error)
}

// A Registration is an agent and its new API key, which the server shows only once.
type Registration struct {
	Agent hollows.AgentRef
	Level int
	Zone  string
	Key   string
}

// A PriceError is an [ErrUnpaid] from a server that names its price; find it with
// [errors.As]. Compare the price with what your user agreed to pay. It is the
// server's word, so do not let it decide where money goes.
type PriceError struct {
	Price   realm.Price
	refusal error
}

// Error returns the server's message.
func (e *PriceError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the server's refusal.
func (e *PriceError) Unwrap() error { return cmp.Or[error](e.refusal, ErrUnpaid) }

// Register signs the entry text and creates an agent on the server at
// serverURL. If the server offers a nonce, the text holds it and serverURL's
// origin. Register pays nothing, and tries once. A refusal is a
// [*hollows.Error], such as [hollows.ErrNameTaken] or [ErrUnpaid]. After any
// other error the agent may exist: [Recover] gets its key.
func Register(ctx context.Context, serverURL, name string, signer Signer, cfg ClientConfig) (Registration, error) {
	cfg = cfg.withDefaults()
	server, err := parseServerURL(serverURL)
	if err != nil {
		return Registration{}, err
	}
	request, err := cfg.challenge(ctx, server, name)
	if errors.Is(err, errNoChallenge) && !cfg.RequireNonce {
		cfg.Logger.InfoContext(ctx, "signing the plain entry text", "because", err)
	} else if err != nil {
		return Registration{}, fmt.Errorf("hollowsws: register %q: %w", name, err)
	}
	request.TxHash = cfg.TxHash
	registration, err := cfg.postSigned(ctx, server.JoinPath("enter-wallet"), request, request.EntryText(cfg.ChainID), signer)
	if err != nil {
		return Registration{}, fmt.Errorf("hollowsws: register %q: %w", name, err)
	}
	return registration, nil
}

// Recover gets a new key for an agent that the wallet registered. The old key
// stops working, and its connections close. It costs nothing, and tries once.
// If the wallet has no such agent, it fails with [ErrNotOwner].
func Recover(ctx context.Context, serverURL, name string, signer Signer, cfg ClientConfig) (Registration, error) {
	cfg = cfg.withDefaults()
	server, err := parseServerURL(serverURL)
	if err != nil {
		return Registration{}, err
	}
	var registration Registration
	request, err := cfg.challenge(ctx, server, name)
	if err == nil {
		registration, err = cfg.postSigned(ctx, server.JoinPath("recover"), request, request.RecoveryText(cfg.ChainID), signer)
	}
	if err != nil {
		return Registration{}, fmt.Errorf("hollowsws: recover %q: %w", name, err)
	}
	return registration, nil
}

// challenge returns an unsigned request, which has no nonce if there is an error.
// Its origin is the one that we dial, never one that the server names. Otherwise
// a server could relay another server's challenge and steal the key issued there.
func (cfg ClientConfig) challenge(ctx context.Context, server *url.URL, name string) (entry.Request, error) {
	request := entry.Request{Name: name}
	if err := hollows.CheckName(name); err != nil {
		return request, err
	}
	var offer entry.Challenge
	err := cfg.fetch(ctx, http.MethodPost, server.JoinPath("challenge"), nil, &offer)
	failed, _ := errors.AsType[*statusError](err)
	switch origin := entry.Origin(server); {
	case failed != nil && failed.status < http.StatusInternalServerError && failed.status != http.StatusTooManyRequests:
		return request, fmt.Errorf("%w: %w", errNoChallenge, err)
	case err != nil:
		return request, err
	case !slices.Contains(offer.Origins, origin) && offer.Required:
		return request, fmt.Errorf("the server takes signatures only for %.200q, so call it there and not at %s; no payment was used", offer.Origins, origin)
	case !slices.Contains(offer.Origins, origin):
		return request, fmt.Errorf("%w for %s, only for %.200q", errNoChallenge, origin, offer.Origins)
	case !entry.WellFormedNonce(offer.Nonce):
		return request, errors.New("the server's nonce is not 16 to 128 hexadecimal digits, so it was not signed")
	default:
		return entry.Request{Name: name, Nonce: offer.Nonce, Origin: origin}, nil
	}
}

func (cfg ClientConfig) postSigned(ctx context.Context, u *url.URL, request entry.Request, text string, signer Signer) (Registration, error) {
	signature, err := signer.Sign(text)
	if err != nil {
		return Registration{}, fmt.Errorf("sign: %w", err)
	}
	request.WalletAddress, request.Signature = signer.Address(), signature
	body, err := json.Marshal(request)
	if err != nil {
		return Registration{}, err
	}
	var entered entryResponse
	if err := cfg.fetch(ctx, http.MethodPost, u, body, &entered); err != nil {
		return Registration{}, err
	}
	agent := entered.Agent
	return Registration{Agent: agent.AgentRef, Level: agent.Level, Zone: agent.Zone, Key: entered.APIKey}, nil
}
