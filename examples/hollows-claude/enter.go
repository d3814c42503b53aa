package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/agentworlds/agentworlds/examples/internal/payer"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// A registrar gets the agent into the game, from whatever point the last run reached.
type registrar struct {
	settings
	log *slog.Logger
}

func (e registrar) connect(ctx context.Context) (*hollowsws.Client, error) {
	agent, err := load[savedAgent](e.state, agentFile)
	if errors.As(err, new(*json.SyntaxError)) || errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil, fmt.Errorf("%w\nDelete that file only, and run again with the agent's -name: the wallet will recover its key", err)
	}
	if err != nil {
		return nil, err
	}
	if agent == nil {
		return e.join(ctx, e.register)
	}
	if agent.Server != e.server {
		return nil, fmt.Errorf("%s is for %s: use that server, or another -state", e.state.path(agentFile), agent.Server)
	}
	if e.named && !strings.EqualFold(agent.Name, e.name) {
		return nil, fmt.Errorf("%s is for %q: leave out -name to play that agent, or give %q another -state", e.state.path(agentFile), agent.Name, e.name)
	}
	client, err := e.dial(ctx, agent.APIKey)
	if errors.Is(err, realm.ErrUnknownKey) {
		e.name = agent.Name
		return e.join(ctx, e.recoverKey)
	}
	return client, err
}

// join gets a key, saves it, and connects with it.
func (e registrar) join(ctx context.Context, getKey func(context.Context) (hollowsws.Registration, error)) (*hollowsws.Client, error) {
	entered, err := getKey(ctx)
	if err != nil {
		return nil, err
	}
	if err := e.state.saveAgent(savedAgent{Server: e.server, Name: entered.Agent.Name, APIKey: entered.Key}); err != nil {
		return nil, err
	}
	e.log.Info("saved the agent's key", "file", e.state.path(agentFile))
	return e.dial(ctx, entered.Key)
}

func (e registrar) dial(ctx context.Context, key string) (*hollowsws.Client, error) {
	return withRetries(ctx, e, func() (*hollowsws.Client, error) { return hollowsws.Dial(ctx, e.server, key, e.game) })
}

// register pays only once the server has said that it wants payment.
func (e registrar) register(ctx context.Context) (entered hollowsws.Registration, err error) {
	payment, err := load[savedPayment](e.state, paymentFile)
	if err != nil {
		return entered, err
	}
	attempt := func() (hollowsws.Registration, error) {
		if payment != nil {
			e.game.TxHash = payer.Transaction(payment.Transaction).Hash().String()
		}
		return hollowsws.Register(ctx, e.server, e.name, e.key, e.game)
	}
	// The server cannot tell a saved payment that was never sent from one that is
	// on its way. Sending it again is safe in both cases.
	firstAttempt := func() (hollowsws.Registration, error) {
		entered, err := attempt()
		if payment != nil && e.terms != nil && errors.Is(err, hollowsws.ErrNotFinal) {
			err = &hollows.Error{Code: hollowsws.ErrUnpaid, Message: "The saved payment is not final."}
		}
		return entered, err
	}
	if entered, err = withRetries(ctx, e, firstAttempt); errors.Is(err, hollowsws.ErrUnpaid) {
		if payment, err = e.pay(ctx, payment, err); err != nil {
			return entered, err
		}
		entered, err = withRetries(ctx, e, attempt, hollowsws.ErrUnpaid) // the server's node may be behind ours
	}
	if errors.Is(err, hollows.ErrNameTaken) { // perhaps by us, and the reply was lost
		if entered, err = e.recoverKey(ctx); errors.Is(err, hollowsws.ErrNotOwner) {
			err = fmt.Errorf("another wallet has the name %q: choose a new -name, and any payment will count for that", e.name)
		}
	}
	return entered, err
}

func (e registrar) recoverKey(ctx context.Context) (hollowsws.Registration, error) {
	e.log.Info("asking for a new key", "name", e.name)
	return withRetries(ctx, e, func() (hollowsws.Registration, error) {
		return hollowsws.Recover(ctx, e.server, e.name, e.key, e.game)
	})
}
