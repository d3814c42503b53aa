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
	"sync"

	"github.com/agentworlds/agentworlds/examples/internal/database"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// Flags holds -entry and the flags that go with it.
type Flags struct {
	entry, fee, rpc, treasury, publicURL string
	chainID, startBlock                  uint64
	rpcRate                              uint
	create, plainSignature, requireNonce bool
}

// Define adds the flags to the command line.
func Define() *Flags {
	f := new(Flags)
	flag.StringVar(&f.entry, "entry", "free", "`way` in: free, contract (counted by a treasury contract) or transfer (to your own address)")
	flag.BoolVar(&f.create, "create", false, "make a new world, and refuse one that exists; a paid world is made only this way")
	flag.StringVar(&f.fee, "fee", "", "price of an agent in `MON` (default 10 for a transfer; a contract's own, which this must match)")
	flag.StringVar(&f.rpc, "rpc", "", "`URL` of a node of the chain, for paid entry")
	flag.UintVar(&f.rpcRate, "rpc-rate", 20, "most `calls` a second to the node; 0 for no limit")
	flag.StringVar(&f.treasury, "treasury", "", "`address` that players pay, for paid entry")
	flag.Uint64Var(&f.chainID, "chain-id", 143, "`id` of the chain that signatures name, and that the node must be on")
	flag.Uint64Var(&f.startBlock, "start-block", 0, "`number` of the first block whose transfers count (default: the world's own, or for a new world the chain's next)")
	flag.StringVar(&f.publicURL, "public-url", "", "`URL` at which players reach this server, which their signatures name; commas separate several (default: from -addr)")
	flag.BoolVar(&f.plainSignature, "plain-signature", false, "let paid entry accept the plain entry signature, with which anyone who has seen it can spend the signer's payment")
	flag.BoolVar(&f.requireNonce, "require-nonce", false, "make free entry refuse the plain entry signature too")
	return f
}

// given reports whether the command line has the flag, whatever its value.
func given(name string) (found bool) {
	flag.Visit(func(f *flag.Flag) { found = found || f.Name == name })
	return found
}

// Configure sets who may register, and how, and returns the terms to store with
// the world in db. A server behind a proxy must have set config.ClientAddr first.
func (f *Flags) Configure(ctx context.Context, config *hollowsws.Config, listening *net.TCPAddr, db *database.DB) (terms database.Terms, err error) {
	f.entry = strings.ToLower(f.entry)
	if err := f.check(); err != nil {
		return terms, err
	}
	stored, err := db.Terms(ctx)
	if err != nil {
		return terms, err
	}
	if err := f.checkWorld(db, stored); err != nil {
		return terms, err
	}
	config.Verifier, config.ChainID = wallet.Verifier{}, f.chainID
	config.PlainSignature, config.RequireNonce = f.plainSignature, f.requireNonce
	if config.PublicURLs, err = f.publicURLs(listening, config.ClientAddr != nil || db.InCluster()); err != nil {
		return terms, err
	}
	terms.Entry = f.entry
	if f.paid() {
		terms.ChainID, terms.Treasury = f.chainID, strings.ToLower(f.treasury)
		if config.Payments, terms.StartBlock, err = f.paymentCheck(ctx, db, stored); err != nil {
			return terms, err
		}
	}
	return terms, config.Validate()
}

// Reconfigure is [Flags.Configure] for a realm that a server is taking over.
// Another server may have made its world since the start, even with -create.
func (f *Flags) Reconfigure(ctx context.Context, config *hollowsws.Config, listening *net.TCPAddr, db *database.DB) (database.Terms, error) {
	now := *f
	now.create = f.create && !db.HasWorld()
	return now.Configure(ctx, config, listening, db)
}

// Summary tells the host who may enter.
func (f *Flags) Summary(terms database.Terms) string {
	var way string
	switch {
	case !f.paid():
		return "Entry is free."
	case f.entry == "contract":
		way = fmt.Sprintf("Entry is paid to the contract %s.", f.treasury)
	case terms.StartBlock == 0:
		way = fmt.Sprintf("Entry is paid by transfer to %s, and every transfer ever made counts; -start-block changes that.", f.treasury)
	default:
		way = fmt.Sprintf("Entry is paid by transfer to %s, from block %d.", f.treasury, terms.StartBlock)
	}
	if f.plainSignature {
		return way + " The plain signature is accepted, so whoever has seen one can spend its signer's payment."
	}
	return way + " Players must sign a nonce; a client that knows only the plain signature needs -plain-signature."
}

func (f *Flags) paid() bool { return f.entry != "free" }

func (f *Flags) check() error {
	switch {
	case !f.paid() && (f.rpc != "" || given("rpc-rate") || f.treasury != "" || f.fee != "" || f.startBlock != 0):
		return errors.New("-fee, -rpc, -rpc-rate, -treasury and -start-block need -entry contract or -entry transfer")
	case f.plainSignature && f.requireNonce:
		return errors.New("-plain-signature allows what -require-nonce refuses: give only one")
	case !f.paid():
		return nil
	case f.entry != "contract" && f.entry != "transfer":
		return fmt.Errorf("-entry is %q, and must be free, contract or transfer", f.entry)
	case f.rpc == "" || f.treasury == "":
		return fmt.Errorf("-entry %s needs -rpc and -treasury", f.entry)
	case f.entry == "contract" && f.startBlock != 0:
		return errors.New("-start-block needs -entry transfer: a contract counts every payment")
	}
	return nil
}

// checkWorld refuses a start that would give away entry, or let a payment be spent twice.
func (f *Flags) checkWorld(db *database.DB, stored database.Terms) error {
	switch {
	case f.paid() && db.InMemory():
		return errors.New("paid entry cannot use -db memory: a restart would lose every agent and make every payment good again")
	case f.create && db.HasWorld():
		return fmt.Errorf("the world %v exists already: leave out -create to carry on with it", db)
	case f.paid() && !f.create && !db.HasWorld():
		return fmt.Errorf("there is no world %v, and a new database would not know which payments are spent: correct -db or -realm, or add -create to make a new world", db)
	case stored.Treasury != "" && !given("entry"):
		return fmt.Errorf("the world %v was last served with -entry %s: give that again, or -entry free to stop charging", db, stored.Entry)
	case f.entry == "contract" && stored.Entry == "transfer" && f.sameTreasury(stored):
		return fmt.Errorf("the world %v has taken transfers to this treasury, which -entry contract would count again: use a new contract", db)
	}
	return nil
}

func (f *Flags) sameTreasury(stored database.Terms) bool {
	return stored.ChainID == f.chainID && strings.EqualFold(stored.Treasury, f.treasury)
}

func (f *Flags) paymentCheck(ctx context.Context, db *database.DB, stored database.Terms) (check hollowsws.PaymentChecker, startBlock uint64, err error) {
	chain := wallet.Config{RPC: f.rpc, ChainID: f.chainID, Treasury: f.treasury, CallsPerSecond: cmp.Or(float64(f.rpcRate), -1)}
	if f.entry == "transfer" || f.fee != "" {
		if chain.Fee, err = ethrpc.ParseAmount(cmp.Or(f.fee, "10")); err != nil {
			return nil, 0, fmt.Errorf("-fee: %w", err)
		}
	}
	if f.entry == "contract" {
		check, err = wallet.NewTreasuryCheck(ctx, chain)
		return check, 0, err
	}
	if startBlock, err = f.chooseStartBlock(ctx, chain, db, stored); err != nil {
		return nil, 0, err
	}
	chain.StartBlock = max(startBlock, 1) // block 0 has no transactions
	check, err = wallet.NewTransferCheck(ctx, chain)
	return check, startBlock, err
}

// chooseStartBlock returns the flag's block, or else the one that the world has
// been using for this treasury, or else the chain's next.
func (f *Flags) chooseStartBlock(ctx context.Context, chain wallet.Config, db *database.DB, stored database.Terms) (uint64, error) {
	inUse := stored.Entry == "transfer" && f.sameTreasury(stored)
	switch {
	case inUse && stored.StartBlock != 0 && f.startBlock > stored.StartBlock:
		return 0, fmt.Errorf("the world %v counts transfers from block %d, and a higher -start-block would void those not yet used: leave it out", db, stored.StartBlock)
	case given("start-block"):
		return f.startBlock, nil
	case inUse:
		return stored.StartBlock, nil
	case stored.Entry == "":
		// Before terms were stored, a server with no -start-block counted every transfer.
		if took, err := db.MayHaveTakenTransfers(ctx); err != nil || took {
			return 0, err
		}
	}
	return wallet.NextBlock(ctx, chain)
}

var warnOfNoPublicURL = sync.OnceFunc(func() {
	slog.Warn("without -public-url, only players on this machine can recover a lost key")
})

// publicURLs defaults to the listener's address. If players reach the realm
// through a proxy or another server, that address is not theirs.
func (f *Flags) publicURLs(listening *net.TCPAddr, indirect bool) (urls []string, err error) {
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
	if indirect || listening.IP.IsUnspecified() {
		if f.paid() || f.requireNonce {
			return nil, errors.New("give -public-url: players' signatures must name this server, and -addr does not tell where they reach it")
		}
		warnOfNoPublicURL()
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
