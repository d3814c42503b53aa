package wallet

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

// A TransferCheck admits one agent for each transaction that sends the fee
// straight to the host's address. It cannot see a transfer that a contract
// makes, as a contract wallet's are. It is safe for concurrent use.
type TransferCheck struct {
	chain           *chain
	fee, startBlock *big.Int
}

// NewTransferCheck confirms the node's chain.
func NewTransferCheck(ctx context.Context, config Config) (*TransferCheck, error) {
	if config.Fee == nil || config.Fee.Sign() <= 0 {
		return nil, errors.New("wallet: a transfer's fee must be above 0")
	}
	if config.StartBlock == 0 {
		return nil, errors.New("wallet: set StartBlock, from NextBlock for a new world, or to 1 if every transfer ever made to the treasury is to buy an agent")
	}
	chain, err := connect(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("wallet: %w", err)
	}
	return &TransferCheck{chain, new(big.Int).Set(config.Fee), new(big.Int).SetUint64(config.StartBlock)}, nil
}

// Price names the treasury, its chain and the fee.
func (t *TransferCheck) Price() realm.Price {
	return realm.Price{Method: "transfer", ChainID: t.chain.id, Treasury: t.chain.treasury.String(), FeeWei: t.fee.String()}
}

// CheckPayment returns a claim to one agent if the transaction txHash came from
// the wallet at address, paid the treasury at least the fee, succeeded, is not
// older than the start block, and is final.
func (t *TransferCheck) CheckPayment(ctx context.Context, address, txHash string) (realm.Claim, error) {
	payer, err := parsePayer(address)
	if err != nil {
		return realm.Claim{}, err
	}
	if txHash == "" {
		return realm.Claim{}, t.unpaid("No payment is named.")
	}
	var hash ethrpc.Hash
	if hash.UnmarshalText([]byte(txHash)) != nil {
		return realm.Claim{}, refuse(hollows.ErrBadRequest, `"txHash" must be 0x and 64 hexadecimal digits.`)
	}
	deadline := time.Now().Add(t.chain.finalityWait)
	if err := awaitFinal(ctx, deadline, func() error { return t.checkTerms(ctx, hash, payer) }); err != nil {
		return realm.Claim{}, err
	}
	if err := awaitFinal(ctx, deadline, func() error { return t.checkOutcome(ctx, hash) }); err != nil {
		return realm.Claim{}, err
	}
	// Stores keep this ID. Changing its format would make spent payments usable again.
	return realm.Claim{ID: fmt.Sprintf("transfer:%d:%v", t.chain.id, hash), Limit: 1}, nil
}

// checkTerms checks the sender, recipient and amount, which do not depend on the block.
func (t *TransferCheck) checkTerms(ctx context.Context, hash ethrpc.Hash, payer ethrpc.Address) error {
	var tx *struct {
		From, To ethrpc.Address
		Value    ethrpc.Quantity
	}
	switch err := t.chain.call(ctx, &tx, "eth_getTransactionByHash", hash); {
	case err != nil:
		return err
	case tx == nil: // which is also Monad's answer for a transaction in its mempool
		return refuse(entry.ErrNotFinal, "No block of chain %d has that transaction yet. Try again in a few seconds, and do not pay again. "+
			"If this lasts, check the hash, and that the transaction was sent.", t.chain.id)
	case tx.From != payer:
		return t.unpaid("That transaction came from another wallet.")
	case tx.To != t.chain.treasury:
		return t.unpaid("That transaction went to another address.")
	case tx.Value.Cmp(t.fee) < 0:
		return t.unpaid("That transaction paid only " + ethrpc.FormatAmount(&tx.Value.Int) + ".")
	}
	return nil
}

func (t *TransferCheck) checkOutcome(ctx context.Context, hash ethrpc.Hash) error {
	var receipt *ethrpc.Receipt
	switch err := t.chain.call(ctx, &receipt, "eth_getTransactionReceipt", hash); {
	case err != nil:
		return err
	case receipt == nil:
		return notFinal()
	}
	// Until its block is final a receipt can change, even from failure to success.
	switch final, err := t.isFinal(ctx, receipt); {
	case err != nil:
		return err
	case !final:
		return notFinal()
	case !receipt.Succeeded():
		return t.unpaid("That transaction was reverted, and paid nothing.")
	case receipt.BlockNumber.Cmp(t.startBlock) < 0:
		return t.unpaid(fmt.Sprintf("That transaction is older than block %v, from which payments count.", t.startBlock))
	}
	return nil
}

// isFinal compares hashes too: after a reorganisation, the final block at
// the receipt's height is not the receipt's block.
func (t *TransferCheck) isFinal(ctx context.Context, receipt *ethrpc.Receipt) (bool, error) {
	head, err := t.chain.block(ctx, "finalized")
	if err != nil || head.Number.Cmp(&receipt.BlockNumber.Int) < 0 {
		return false, err
	}
	canonical, err := t.chain.block(ctx, &receipt.BlockNumber)
	return err == nil && canonical.Hash == receipt.BlockHash, err
}

func (t *TransferCheck) unpaid(reason string) error {
	return refuse(entry.ErrUnpaid, `%s To enter, send %s from this wallet to %v on chain %d, and give its hash as "txHash".`,
		reason, ethrpc.FormatAmount(t.fee), t.chain.treasury, t.chain.id)
}
