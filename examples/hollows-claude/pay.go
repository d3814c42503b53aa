package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/agentworlds/agentworlds/examples/internal/payer"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

// pay answers the server's demand with a payment that is final. The transaction
// is on disk before the chain sees it, and a later run sends that same one, so
// no crash can make the agent pay twice.
func (e entrant) pay(ctx context.Context, saved *savedPayment, demand error) (*savedPayment, error) {
	if e.terms == nil {
		return nil, fmt.Errorf("%w\nNothing was sent. To pay, set TREASURY_ADDRESS and add -pay and -rpc", demand)
	}
	if err := e.terms.match(demand.Error()); err != nil {
		return nil, fmt.Errorf("%w\nNothing was sent: %w", demand, err)
	}
	wallet, err := payer.New(ctx, e.terms.rpc, e.game.ChainID, e.key)
	if err != nil {
		return nil, fmt.Errorf("-rpc: %w", err)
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

var (
	namedAddress = regexp.MustCompile(`\b0x[0-9a-fA-F]{40}\b`)
	namedFee     = regexp.MustCompile(`send ([\d.]+ MON)`)
)

// match looks for a mistake in the terms, by what the server's demand says. The
// demand can only stop a payment, and never decides where one goes.
func (t *terms) match(demand string) error {
	if named, err := ethrpc.ParseAddress(namedAddress.FindString(demand)); err == nil && named != t.treasury {
		return fmt.Errorf("TREASURY_ADDRESS is %v", t.treasury)
	}
	if named := namedFee.FindStringSubmatch(demand); named != nil && named[1] != ethrpc.FormatAmount(t.fee) {
		return fmt.Errorf("-fee is %s", ethrpc.FormatAmount(t.fee))
	}
	return nil
}
