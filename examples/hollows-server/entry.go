package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"

	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var (
	entry        = flag.String("entry", "free", "`way` in: free, contract (counted by a treasury contract) or transfer (to your own address)")
	fee          = flag.String("fee", "", "price of an agent in `MON` (default 10 for a transfer; a contract's own, which this must match)")
	rpc          = flag.String("rpc", "", "`URL` of a node of the chain, for paid entry")
	treasury     = flag.String("treasury", "", "`address` that players pay, for paid entry")
	chainID      = flag.Uint64("chain-id", 143, "`id` of the chain that signatures name, and that the node must be on")
	startBlock   = flag.Uint64("start-block", 0, "`number` of the first block whose transfers count")
	publicURL    = flag.String("public-url", "", "`URL` at which players reach this server, for key recovery; commas separate several (default: from -addr)")
	requireNonce = flag.Bool("require-nonce", false, "refuse the plain entry signature, which can be replayed from another server")
)

// configureEntry sets who may register, and how.
func configureEntry(ctx context.Context, config *hollowsws.Config, listening *net.TCPAddr) (err error) {
	config.Verifier, config.ChainID, config.RequireNonce = wallet.Verifier{}, *chainID, *requireNonce
	if config.PublicURLs, err = publicURLs(listening); err != nil {
		return err
	}
	config.Payments, err = paymentCheck(ctx, strings.ToLower(*entry))
	return err
}

func paymentCheck(ctx context.Context, way string) (_ hollowsws.PaymentChecker, err error) {
	switch {
	case way == "free" && (*rpc != "" || *treasury != "" || *fee != "" || *startBlock != 0):
		return nil, errors.New("-fee, -rpc, -treasury and -start-block need -entry contract or -entry transfer")
	case way == "free":
		return nil, nil
	case way != "contract" && way != "transfer":
		return nil, fmt.Errorf("-entry is %q, and must be free, contract or transfer", way)
	case *rpc == "" || *treasury == "":
		return nil, fmt.Errorf("-entry %s needs -rpc and -treasury", way)
	case way == "contract" && *startBlock != 0:
		return nil, errors.New("-start-block needs -entry transfer: a contract counts every payment")
	}
	if *db == "memory" {
		slog.Warn("with -db memory, a restart loses every agent and makes every payment good again")
	}
	chain := wallet.Config{RPC: *rpc, ChainID: *chainID, Treasury: *treasury, StartBlock: *startBlock}
	if way == "transfer" || *fee != "" {
		if chain.Fee, err = ethrpc.ParseAmount(cmp.Or(*fee, "10")); err != nil {
			return nil, fmt.Errorf("-fee: %w", err)
		}
	}
	if way == "contract" {
		return wallet.NewTreasuryCheck(ctx, chain)
	}
	if *startBlock == 0 {
		slog.Warn("without -start-block, every transfer of the fee ever made to -treasury buys an agent")
	}
	return wallet.NewTransferCheck(ctx, chain)
}

func publicURLs(listening *net.TCPAddr) (urls []string, err error) {
	if *publicURL != "" {
		for raw := range strings.SplitSeq(*publicURL, ",") {
			u, err := url.Parse(strings.TrimSpace(raw))
			if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
				return nil, fmt.Errorf("-public-url has %q, and needs a URL such as https://hollows.example.com", raw)
			}
			urls = append(urls, u.String())
		}
		return urls, nil
	}
	if *behindProxy || listening.IP.IsUnspecified() {
		slog.Warn("without -public-url, only players on this machine can recover a lost key")
	}
	if listening.IP.IsUnspecified() {
		listening = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: listening.Port}
	}
	urls = []string{"http://" + listening.String()}
	if listening.IP.IsLoopback() {
		urls = append(urls, fmt.Sprintf("http://localhost:%d", listening.Port))
	}
	return urls, nil
}
