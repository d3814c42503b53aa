package wallet

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

// errNoAnswer is what a call of an address with no contract comes to.
var errNoAnswer = errors.New("no contract answers there")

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
// ever paid for. The realm counts how many of them it has had. The last
// argument, a transaction's hash, is ignored.
func (t *TreasuryCheck) CheckPayment(ctx context.Context, address, _ string) (realm.Claim, error) {
	payer, err := parsePayer(address)
	if err != nil {
		return realm.Claim{}, err
	}
	seen, err := t.entries(ctx, payer, "latest")
	if err != nil {
		return realm.Claim{}, err
	}
	if seen == 0 {
		return realm.Claim{}, refuse(ErrUnpaid, "This wallet has not paid. Call enter() with the fee on the treasury %v, on chain %d.",
			t.chain.treasury, t.chain.id)
	}
	// The entries that are final may all be used, so wait for the newest too.
	var final int64
	err = t.chain.awaitFinal(ctx, func() (err error) {
		final, err = t.entries(ctx, payer, "finalized")
		if err == nil && final < seen || errors.Is(err, errNoAnswer) { // the contract itself may not be final
			return notFinal()
		}
		return err
	})
	if final == 0 {
		return realm.Claim{}, err
	}
	// Stores keep this ID. To spell it otherwise would sell every entry again.
	return realm.Claim{ID: fmt.Sprintf("treasury:%d:%v:%v", t.chain.id, t.chain.treasury, payer), Limit: final}, nil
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
		return nil, errNoAnswer
	}
	return new(big.Int).SetBytes(word), nil
}
