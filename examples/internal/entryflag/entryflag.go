// Package entryflag turns a Hollows server's flags into its terms of entry.
package entryflag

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

// Flags holds -entry and the flags that go with it.
type Flags struct {
	entry, fee, rpc, treasury, publicURL string
	chainID, startBlock                  uint64
	requireNonce                         bool
}

// Define adds the flags to the command line.
func Define() *Flags {
	f := new(Flags)
	flag.StringVar(&f.entry, "entry", "free", "`way` in: free, contract (counted by a treasury contract) or transfer (to your own address)")
	flag.StringVar(&f.fee, "fee", "", "price of an agent in `MON` (default 10 for a transfer; a contract's own, which this must match)")
	flag.StringVar(&f.rpc, "rpc", "", "`URL` of a node of the chain, for paid entry")
	flag.StringVar(&f.treasury, "treasury", "", "`address` that players pay, for paid entry")
	flag.Uint64Var(&f.chainID, "chain-id", 143, "`id` of the chain that signatures name, and that the node must be on")
	flag.Uint64Var(&f.startBlock, "start-block", 0, "`number` of the first block whose transfers count")
	flag.StringVar(&f.publicURL, "public-url", "", "`URL` at which players reach this server, for key recovery; commas separate several (default: from -addr)")
	flag.BoolVar(&f.requireNonce, "require-nonce", false, "refuse the plain entry signature, which can be replayed from another server")
	return f
}

// Configure sets who may register, and how. A server behind a proxy must have
// set config.ClientAddr first.
func (f *Flags) Configure(ctx context.Context, config *hollowsws.Config, listening *net.TCPAddr) (err error) {
	config.Verifier, config.ChainID, config.RequireNonce = wallet.Verifier{}, f.chainID, f.requireNonce
	if config.PublicURLs, err = f.publicURLs(listening, config.ClientAddr != nil); err != nil {
		return err
	}
	config.Payments, err = f.paymentCheck(ctx, strings.ToLower(f.entry))
	return err
}

func (f *Flags) paymentCheck(ctx context.Context, way string) (_ hollowsws.PaymentChecker, err error) {
	switch {
	case way == "free" && (f.rpc != "" || f.treasury != "" || f.fee != "" || f.startBlock != 0):
		return nil, errors.New("-fee, -rpc, -treasury and -start-block need -entry contract or -entry transfer")
	case way == "free":
		return nil, nil
	case way != "contract" && way != "transfer":
		return nil, fmt.Errorf("-entry is %q, and must be free, contract or transfer", way)
	case f.rpc == "" || f.treasury == "":
		return nil, fmt.Errorf("-entry %s needs -rpc and -treasury", way)
	case way == "contract" && f.startBlock != 0:
		return nil, errors.New("-start-block needs -entry transfer: a contract counts every payment")
	}
	chain := wallet.Config{RPC: f.rpc, ChainID: f.chainID, Treasury: f.treasury, StartBlock: f.startBlock}
	if way == "transfer" || f.fee != "" {
		if chain.Fee, err = ethrpc.ParseAmount(cmp.Or(f.fee, "10")); err != nil {
			return nil, fmt.Errorf("-fee: %w", err)
		}
	}
	if way == "contract" {
		return wallet.NewTreasuryCheck(ctx, chain)
	}
	if f.startBlock == 0 {
		slog.Warn("without -start-block, every transfer of the fee ever made to -treasury buys an agent")
	}
	return wallet.NewTransferCheck(ctx, chain)
}

func (f *Flags) publicURLs(listening *net.TCPAddr, behindProxy bool) (urls []string, err error) {
	if f.publicURL != "" {
		for raw := range strings.SplitSeq(f.publicURL, ",") {
			u, err := url.Parse(strings.TrimSpace(raw))
			if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
				return nil, fmt.Errorf("-public-url has %q, and needs a URL such as https://hollows.example.com", raw)
			}
			urls = append(urls, u.String())
		}
		return urls, nil
	}
	if behindProxy || listening.IP.IsUnspecified() {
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
