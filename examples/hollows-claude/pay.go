package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/claude"
	"github.com/agentworlds/agentworlds/examples/internal/payer"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// pay answers the server's unpaid refusal with a payment that is final. The transaction
// is on disk before the chain sees it, and a later run sends that same one, so
// no crash can make the agent pay twice.
func (e registrar) pay(ctx context.Context, saved *savedPayment, demand error) (*savedPayment, error) {
	if e.terms == nil {
		return nil, fmt.Errorf("%w\nNothing was sent. To pay, set TREASURY_ADDRESS and add -pay and -rpc", demand)
	}
	if err := e.terms.match(demand); err != nil {
		return nil, fmt.Errorf("%w\nNothing was sent: %w", demand, err)
	}
	wallet, err := payer.New(ctx, e.terms.rpc, e.game.ChainID, e.key)
	if err != nil {
		return nil, fmt.Errorf("-rpc: %w", err)
	}
	if err := e.tryModel(ctx); err != nil {
		return nil, fmt.Errorf("nothing was sent, since the model cannot play: %w", err)
	}
	if saved == nil {
		tx, err := wallet.SignEntry(ctx, e.terms.treasury, e.terms.fee)
		if err != nil {
			return nil, fmt.Errorf("nothing was sent: %w", err)
		}
		if saved, err = e.state.savePayment(savedPayment{Treasury: e.terms.treasury, Transaction: ethrpc.Data(tx)}); err != nil {
			return nil, fmt.Errorf("nothing was sent: %w", err)
		}
	}
	file, tx := e.state.path(paymentFile), payer.Transaction(saved.Transaction)
	if saved.Treasury != e.terms.treasury {
		return nil, fmt.Errorf("%s holds a payment to %v, and a folder pays only once", file, saved.Treasury)
	}
	e.log.Info("paying", "treasury", saved.Treasury, "transaction", tx.Hash(), "file", file)
	if _, err = wallet.Settle(ctx, tx); errors.Is(err, payer.ErrReverted) {
		err = fmt.Errorf("%w, and cost only gas: delete %s to pay afresh", err, file)
	}
	return saved, err
}

// tryModel asks for a move in the same form as in play, so that a wrong key, a
// retired model or a spent budget is found before the fee is paid.
func (e registrar) tryModel(ctx context.Context) error {
	prompt, err := promptOf([]string{"The game has not begun. Call wait."}, hollows.Observation{}, time.Now())
	if err != nil {
		return err
	}
	e.log.Info("trying the model before paying", "model", e.model.Model)
	_, err = withRetries(ctx, e, func() (claude.Call, error) {
		ctx, cancel := context.WithTimeout(ctx, maxThinking)
		defer cancel()
		return e.model.Choose(ctx, system, prompt, worldTools)
	})
	return err
}

// match looks for a mistake in the terms, if the server's demand names a price.
// The demand can only stop a payment, and never decides where one goes.
func (t *terms) match(demand error) error {
	asked, ok := errors.AsType[*hollowsws.PriceError](demand)
	if !ok {
		return nil
	}
	if !strings.EqualFold(asked.Price.Treasury, t.treasury.String()) {
		return fmt.Errorf("TREASURY_ADDRESS is %v, and the server's is %.42q", t.treasury, asked.Price.Treasury)
	}
	if fee := asked.Price.FeeWei; fee != "" && fee != t.fee.String() {
		return fmt.Errorf("-fee is %s, which is not the server's fee", ethrpc.FormatAmount(t.fee))
	}
	return nil
}
