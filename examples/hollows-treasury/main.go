// Hollows-treasury puts Treasury.sol on a chain, and collects what it has been
// paid. The contract has not been audited.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/agentworlds/agentworlds/examples/internal/payer"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

const about = `Deploys an unaudited treasury contract for hollows-server, or withdraws from one.
Either costs gas. The wallet whose key is in PRIVATE_KEY pays, and is the owner.`

var (
	rpc      = flag.String("rpc", "", "`URL` of a node of the chain")
	chainID  = flag.Uint64("chain-id", 143, "`id` of the chain that the node must be on")
	deploy   = flag.Bool("deploy", false, "create a treasury, and print its address")
	fee      = flag.String("fee", "10", "a new treasury's price for an agent, in `MON`")
	withdraw = flag.String("withdraw", "", "send the owner all that the treasury at this `address` holds")
)

// bytecode is Treasury.sol, as internal/e2e/node/compile-treasury.js compiles it.
//
//go:embed Treasury.bin
var bytecode string

const withdrawSelector = "\x3c\xcf\xd6\x0b"

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	message, err := chosenMessage()
	if err != nil {
		return err
	}
	key, err := wallet.ParseKey(os.Getenv("PRIVATE_KEY"))
	if err != nil {
		return fmt.Errorf("PRIVATE_KEY: %w", err)
	}
	owner, err := payer.New(ctx, *rpc, *chainID, key)
	if err != nil {
		return fmt.Errorf("-rpc: %w", err)
	}
	if !*deploy { // the call would succeed at any plain address, and collect nothing
		if fee, err := owner.EntryFee(ctx, *message.To); err != nil || fee == nil {
			return cmp.Or(err, fmt.Errorf("-withdraw: there is no treasury contract at %v", message.To))
		}
	}
	tx, err := owner.Sign(ctx, message)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Sending", tx.Hash())
	receipt, err := owner.Settle(ctx, tx)
	if err == nil && *deploy {
		fmt.Println(receipt.ContractAddress)
	}
	return err
}

func chosenMessage() (m ethrpc.Message, err error) {
	if *deploy == (*withdraw != "") {
		return m, errors.New("give either -deploy or -withdraw")
	}
	if !*deploy {
		treasury, err := payer.ParseRecipient(*withdraw)
		if err != nil {
			return m, fmt.Errorf("-withdraw: %w", err)
		}
		return ethrpc.Message{To: &treasury, Data: ethrpc.Data(withdrawSelector)}, nil
	}
	wei, err := ethrpc.ParseAmount(*fee)
	if err != nil {
		return m, fmt.Errorf("-fee: %w", err)
	}
	err = m.Data.UnmarshalText(fmt.Appendf(nil, "0x%s%064x", strings.TrimSpace(bytecode), wei))
	return m, err
}
