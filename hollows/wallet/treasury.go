package wallet

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/internal/retry"
)

// errNoContract means that the address called has no contract.
var errNoContract = errors.New("no contract answers there")

// A TreasuryCheck admits one agent for each entry that a treasury contract's
// getAgentEntries(address) counts for a wallet, at the finalized block. It is
// safe for concurrent use.
type TreasuryCheck struct{ chain *chain }

// NewTreasuryCheck confirms the node's chain, and that the contract is there.
func NewTreasuryCheck(ctx context.Context, config Config) (*TreasuryCheck, error) {
	chain, err := connect(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("wallet: %w", err)
	}
	t := &TreasuryCheck{chain}
	if _, err := t.entries(ctx, ethrpc.Address{}, "latest"); err != nil {
		return nil, fmt.Errorf("wallet: ask the treasury %v for getAgentEntries: %w", chain.treasury, err)
	}
	if config.Fee == nil {
		return t, nil
	}
	switch fee, err := t.view(ctx, ethrpc.Data(ethrpc.EntryFee), "latest"); {
	case err != nil:
		return nil, fmt.Errorf("wallet: ask the treasury %v for entryFee: %w", chain.treasury, err)
	case fee.Cmp(config.Fee) != 0:
		return nil, fmt.Errorf("wallet: the treasury charges %s, not %s", ethrpc.FormatAmount(fee), ethrpc.FormatAmount(config.Fee))
	}
	return t, nil
}

// Price names the contract and its chain.
func (t *TreasuryCheck) Price() realm.Price {
	return realm.Price{Method: "contract", ChainID: t.chain.id, Treasury: t.chain.treasury.String()}
}

// CheckPayment returns a claim to as many agents as the wallet at address has
// ever paid for. The realm counts how many of them it has had. txHash is
// optional: it names a payment that was just sent, which is then waited for.
func (t *TreasuryCheck) CheckPayment(ctx context.Context, address, txHash string) (realm.Claim, error) {
	payer, err := parsePayer(address)
	if err != nil {
		return realm.Claim{}, err
	}
	deadline := time.Now().Add(t.chain.finalityWait)
	seen, err := t.expectedEntries(ctx, payer, txHash, deadline)
	if err != nil {
		return realm.Claim{}, err
	}
	if seen == 0 {
		return realm.Claim{}, refuse(entry.ErrUnpaid, "This wallet has not paid. Call enter() with the fee on the treasury %v, on chain %d.",
			t.chain.treasury, t.chain.id)
	}
	// The entries that are final may all be used, so wait for the newest too.
	var final int64
	err = awaitFinal(ctx, deadline, func() (err error) {
		final, err = t.entries(ctx, payer, "finalized")
		if err == nil && final < seen || errors.Is(err, errNoContract) { // the contract itself may not be final
			return notFinal()
		}
		return err
	})
	if final == 0 {
		return realm.Claim{}, err
	}
	// Stores keep this ID. Changing its format would make spent payments usable again.
	id := fmt.Sprintf("treasury:%d:%v:%v", t.chain.id, t.chain.treasury, payer)
	return realm.Claim{ID: id, Limit: final, Pending: final < seen}, nil
}

// expectedEntries counts a wallet's entries, final or not. Monad shows nothing
// of its mempool, so a named transaction that is in no block by the deadline
// counts as one more, and a wallet with no entry is checked a second time.
func (t *TreasuryCheck) expectedEntries(ctx context.Context, payer ethrpc.Address, txHash string, deadline time.Time) (int64, error) {
	var hash ethrpc.Hash
	if hash.UnmarshalText([]byte(txHash)) != nil {
		seen, err := t.entries(ctx, payer, "latest")
		if err != nil || seen > 0 || t.chain.finalityWait < 0 {
			return seen, err
		}
		if err := retry.Sleep(ctx, min(mempoolWait, t.chain.finalityWait)); err != nil {
			return 0, err
		}
		return t.entries(ctx, payer, "latest")
	}
	var receipt *ethrpc.Receipt
	err := awaitFinal(ctx, deadline, func() error {
		if err := t.chain.call(ctx, &receipt, "eth_getTransactionReceipt", hash); err != nil || receipt != nil {
			return err
		}
		return notFinal()
	})
	if err != nil && !errors.Is(err, entry.ErrNotFinal) {
		return 0, err
	}
	seen, err := t.entries(ctx, payer, "latest")
	if receipt == nil {
		seen++
	}
	return seen, err
}

func (t *TreasuryCheck) entries(ctx context.Context, payer ethrpc.Address, tag string) (int64, error) {
	count, err := t.view(ctx, append(ethrpc.Data(ethrpc.GetAgentEntries), payer.Word()...), tag)
	if err != nil {
		return 0, err
	}
	if !count.IsInt64() {
		return 0, fmt.Errorf("the treasury counts %v entries, which cannot be right", count)
	}
	return count.Int64(), nil
}

// view calls a function of the contract that returns one number.
func (t *TreasuryCheck) view(ctx context.Context, call ethrpc.Data, tag string) (*big.Int, error) {
	var word ethrpc.Data
	if err := t.chain.call(ctx, &word, "eth_call", ethrpc.Message{To: &t.chain.treasury, Data: call}, tag); err != nil {
		return nil, err
	}
	if len(word) != ethrpc.WordSize {
		return nil, errNoContract
	}
	return new(big.Int).SetBytes(word), nil
}
