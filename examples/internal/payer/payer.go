// Package payer signs and sends transactions for the example programs. Signing
// and sending are separate, so that a program can store a transaction between
// them: sending the same one again can never pay twice.
package payer

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"

	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

const (
	patience     = 2 * time.Minute
	pollInterval = 300 * time.Millisecond
	feeMarketTx  = 2 // the type of an EIP-1559 transaction
)

// maxGasCost, 1 MON, keeps a node's wrong estimate from emptying the wallet.
var maxGasCost = big.NewInt(1e18)

// A Payer spends from one wallet.
type Payer struct {
	node    *ethrpc.Client
	chainID uint64
	key     *wallet.Key
}

// New confirms that the node at rpc is on the chain.
func New(ctx context.Context, rpc string, chainID uint64, key *wallet.Key) (*Payer, error) {
	node, err := ethrpc.New(rpc, &http.Client{Timeout: 30 * time.Second})
	if err != nil {
		return nil, err
	}
	return &Payer{node, chainID, key}, node.CheckChain(ctx, chainID)
}

// ParseRecipient reads an address that is to be paid, and tests its EIP-55
// checksum if it has one.
func ParseRecipient(text string) (ethrpc.Address, error) {
	to, err := ethrpc.ParseAddress(text)
	if err != nil || to == (ethrpc.Address{}) {
		return to, errors.New("want 0x and 40 hexadecimal digits, not all 0")
	}
	if digits := text[2:]; digits != strings.ToLower(digits) && digits != strings.ToUpper(digits) && digits != common.Address(to).Hex()[2:] {
		return to, errors.New("its letter case fails its checksum, so look for a typing error")
	}
	return to, nil
}

// A Transaction is signed, and ready to send.
type Transaction ethrpc.Data

// Hash returns the transaction's hash.
func (tx Transaction) Hash() ethrpc.Hash { return ethrpc.Hash(crypto.Keccak256Hash(tx)) }

// EntryFee returns a treasury contract's price, or nil if the address has no entryFee().
func (p *Payer) EntryFee(ctx context.Context, treasury ethrpc.Address) (*big.Int, error) {
	var word ethrpc.Data
	err := p.node.Call(ctx, &word, "eth_call", ethrpc.Message{To: &treasury, Data: ethrpc.Data(ethrpc.EntryFee)}, "latest")
	if refusal, ok := errors.AsType[*ethrpc.Error](err); ok && refusal.Reverted() { // as a contract wallet does
		return nil, nil
	}
	if err != nil || len(word) != ethrpc.WordSize {
		return nil, err
	}
	return new(big.Int).SetBytes(word), nil
}

// SignEntry signs the payment of exactly fee for one agent: a call of enter()
// if the treasury is a contract that has an entryFee(), and otherwise a transfer.
func (p *Payer) SignEntry(ctx context.Context, treasury ethrpc.Address, fee *big.Int) (Transaction, error) {
	payment := ethrpc.Message{To: &treasury, Value: ethrpc.QuantityOf(fee)}
	price, err := p.EntryFee(ctx, treasury)
	if err != nil {
		return nil, err
	}
	if price != nil {
		if price.Cmp(fee) != 0 {
			return nil, fmt.Errorf("the treasury charges %s, not %s", ethrpc.FormatAmount(price), ethrpc.FormatAmount(fee))
		}
		payment.Data = ethrpc.Data(ethrpc.Enter)
	}
	return p.Sign(ctx, payment)
}

// Sign makes a transaction of m's To, Value and Data, if the node expects it to succeed.
func (p *Payer) Sign(ctx context.Context, m ethrpc.Message) (_ Transaction, err error) {
	if m.From, err = ethrpc.ParseAddress(p.key.Address()); err != nil {
		return nil, err
	}
	var gas, price, tip, nonce, balance ethrpc.Quantity
	if err := p.node.Call(ctx, &gas, "eth_estimateGas", m); err != nil {
		return nil, fmt.Errorf("a transaction from %v would fail: %w", p.key, err)
	}
	if err := errors.Join(
		p.node.Call(ctx, &price, "eth_gasPrice"),
		p.node.Call(ctx, &tip, "eth_maxPriorityFeePerGas"),
		p.node.Call(ctx, &nonce, "eth_getTransactionCount", m.From, "pending"),
		p.node.Call(ctx, &balance, "eth_getBalance", m.From, "latest"),
	); err != nil {
		return nil, err
	}
	// Monad charges for the whole gas limit, so its margin is small: an eighth.
	limit := new(big.Int).Add(&gas.Int, new(big.Int).Rsh(&gas.Int, 3))
	maxPrice := new(big.Int).Lsh(&price.Int, 1)
	value, to := new(big.Int), []byte(nil)
	if m.Value != nil {
		value = &m.Value.Int
	}
	if m.To != nil {
		to = m.To[:]
	}
	gasCost := new(big.Int).Mul(limit, maxPrice)
	if gasCost.Cmp(maxGasCost) > 0 {
		return nil, fmt.Errorf("gas could cost %s, and the limit is %s", ethrpc.FormatAmount(gasCost), ethrpc.FormatAmount(maxGasCost))
	}
	if total := new(big.Int).Add(gasCost, value); balance.Cmp(total) < 0 {
		return nil, fmt.Errorf("%v holds %s, and needs %s with gas", p.key, ethrpc.FormatAmount(&balance.Int), ethrpc.FormatAmount(total))
	}
	noAccessList := []any{}
	return p.signFields(p.chainID, &nonce.Int, &tip.Int, maxPrice, limit, to, value, []byte(m.Data), noAccessList)
}

// signFields signs the fields of an EIP-1559 transaction.
func (p *Payer) signFields(fields ...any) (Transaction, error) {
	private, err := crypto.HexToECDSA(p.key.Secret()[2:])
	if err != nil {
		return nil, err
	}
	unsigned, err := rlp.EncodeToBytes(fields)
	if err != nil {
		return nil, err
	}
	sig, err := crypto.Sign(crypto.Keccak256([]byte{feeMarketTx}, unsigned), private)
	if err != nil {
		return nil, err
	}
	r, s, parity := new(big.Int).SetBytes(sig[:32]), new(big.Int).SetBytes(sig[32:64]), sig[64]
	signed, err := rlp.EncodeToBytes(append(fields, parity, r, s))
	return append(Transaction{feeMarketTx}, signed...), err
}

// ErrReverted means that a transaction is final, and cost only its gas.
var ErrReverted = errors.New("the transaction was reverted")

// Settle sends tx unless it is already in a block, and waits up to two minutes
// for it to be final.
func (p *Payer) Settle(ctx context.Context, tx Transaction) (*ethrpc.Receipt, error) {
	for deadline := time.Now().Add(patience); ; {
		receipt, err := p.trySettle(ctx, tx)
		switch {
		case err == nil && receipt.Succeeded():
			return receipt, nil
		case err == nil:
			return nil, fmt.Errorf("%v: %w", tx.Hash(), ErrReverted)
		case time.Now().After(deadline):
			return nil, fmt.Errorf("%v is not final after %v: %w", tx.Hash(), patience, err)
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// trySettle sends tx if needed, and returns its final receipt or why there is none yet.
func (p *Payer) trySettle(ctx context.Context, tx Transaction) (*ethrpc.Receipt, error) {
	var final struct{ Number ethrpc.Quantity }
	if err := p.node.Call(ctx, &final, "eth_getBlockByNumber", "finalized", false); err != nil {
		return nil, err
	}
	var receipt *ethrpc.Receipt
	if err := p.node.Call(ctx, &receipt, "eth_getTransactionReceipt", tx.Hash()); err != nil {
		return nil, err
	}
	if receipt == nil {
		if err := p.node.Call(ctx, nil, "eth_sendRawTransaction", ethrpc.Data(tx)); err != nil {
			return nil, err
		}
		return nil, errors.New("it is in no block")
	}
	if receipt.BlockNumber.Cmp(&final.Number.Int) > 0 {
		return nil, fmt.Errorf("it is in block %v", &receipt.BlockNumber.Int)
	}
	return receipt, nil
}
