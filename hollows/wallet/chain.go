package wallet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"golang.org/x/time/rate"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/internal/retry"
)

const (
	pollInterval = 500 * time.Millisecond
	maxQueueWait = 2 * time.Second
	// rateMargin is the share of CallsPerSecond that is used. Calls reach the node
	// with varying delay, so at the full rate it would count too many in some seconds.
	rateMargin = 0.9
	// mempoolWait is about three of Monad's blocks: time for a transaction that
	// was just sent to get into one.
	mempoolWait = time.Second
)

// Config configures a [TreasuryCheck] or a [TransferCheck]. A zero field takes
// its default, and a negative limit is off.
type Config struct {
	// RPC is the URL of a node's JSON-RPC endpoint, and is required. The check
	// believes what that node says. No error quotes the URL's path or password.
	RPC string
	// ChainID is the chain that the node must be on. Default 143.
	ChainID uint64
	// Treasury is the address that players pay, and is required. If it has both
	// letter cases, they must be the checksum of EIP-55.
	Treasury string
	// Fee is the price of one agent, in wei. A TransferCheck requires it. A
	// contract sets its own price, and a TreasuryCheck only confirms at the
	// start that this one, if given, is the same.
	Fee *big.Int
	// StartBlock is the first block whose transfers a TransferCheck counts, which
	// requires it. For a new world take it from [NextBlock], and store it: a
	// higher one would void payments that are not yet used. 1 counts them all.
	StartBlock uint64

	// FinalityWait is how long to wait for a payment that is named or seen, but
	// not yet final. Default 5 s; if it is negative, there is no wait.
	FinalityWait time.Duration
	// Timeout limits each call to the node. Default 5 s.
	Timeout time.Duration
	// CallsPerSecond limits the calls to the node, which are spaced evenly at 90%
	// of it. A call that would queue for over 2 s is refused. Default 20.
	CallsPerSecond float64
	// HTTPClient makes the calls. Default [http.DefaultClient].
	HTTPClient *http.Client
}

// chain is what both checks need of a node.
type chain struct {
	id           uint64
	treasury     ethrpc.Address
	node         *ethrpc.Client
	limiter      *rate.Limiter
	timeout      time.Duration
	finalityWait time.Duration
}

type block struct {
	Number ethrpc.Quantity
	Hash   ethrpc.Hash
}

// connect confirms that the node is on the right chain, and knows finality.
func connect(ctx context.Context, config Config) (*chain, error) {
	treasury, err := parseTreasury(config.Treasury)
	if err != nil {
		return nil, err
	}
	node, err := ethrpc.New(config.RPC, cmp.Or(config.HTTPClient, http.DefaultClient))
	if err != nil {
		return nil, err
	}
	c := &chain{
		id:           cmp.Or(config.ChainID, entry.DefaultChainID),
		treasury:     treasury,
		node:         node,
		limiter:      rate.NewLimiter(rate.Inf, 1),
		timeout:      cmp.Or(config.Timeout, 5*time.Second),
		finalityWait: cmp.Or(config.FinalityWait, 5*time.Second),
	}
	if config.CallsPerSecond >= 0 {
		c.limiter = rate.NewLimiter(rate.Limit(rateMargin*cmp.Or(config.CallsPerSecond, 20)), 1)
	}
	c.limiter.Reserve() // for CheckChain
	attempt, cancel := c.withTimeout(ctx)
	defer cancel()
	if err := node.CheckChain(attempt, c.id); err != nil {
		return nil, err
	}
	_, err = c.block(ctx, "finalized")
	return c, err
}

// NextBlock returns the number of the first block that the chain has not made
// yet. As Config.StartBlock, it leaves out every transfer made so far.
func NextBlock(ctx context.Context, config Config) (uint64, error) {
	chain, err := connect(ctx, config)
	if err != nil {
		return 0, fmt.Errorf("wallet: %w", err)
	}
	head, err := chain.block(ctx, "latest")
	if err != nil {
		return 0, fmt.Errorf("wallet: %w", err)
	}
	return head.Number.Uint64() + 1, nil
}

// parseTreasury is strict, since money sent to a mistyped address is gone.
func parseTreasury(text string) (ethrpc.Address, error) {
	address, err := ethrpc.ParseAddress(text)
	if err != nil || address == (ethrpc.Address{}) {
		return address, fmt.Errorf("%w: the treasury must be 0x and 40 hexadecimal digits, not all 0", ErrBadAddress)
	}
	digits := text[2:]
	if digits != strings.ToLower(digits) && digits != strings.ToUpper(digits) && digits != common.Address(address).Hex()[2:] {
		return address, fmt.Errorf("%w: the treasury's letter case fails its checksum, so check for a typing error", ErrBadAddress)
	}
	return address, nil
}

func parsePayer(text string) (ethrpc.Address, error) {
	address, err := ethrpc.ParseAddress(text)
	if err != nil {
		return address, refuse(hollows.ErrBadRequest, "A wallet's address is 0x and 40 hexadecimal digits.")
	}
	return address, nil
}

func (c *chain) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if c.timeout < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, c.timeout)
}

// call asks the node, within the rate limit.
func (c *chain) call(ctx context.Context, result any, method string, params ...any) error {
	reservation := c.limiter.Reserve()
	wait := reservation.Delay()
	if wait > maxQueueWait {
		reservation.Cancel()
		return &hollows.Error{Code: hollows.ErrTooEarly, Message: "Too many payments are being checked. Try again soon.", RetryAfter: wait}
	}
	if err := retry.Sleep(ctx, wait); err != nil {
		reservation.Cancel()
		return err
	}
	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	return c.node.Call(ctx, result, method, params...)
}

// block takes a block's number, or a tag such as "finalized".
func (c *chain) block(ctx context.Context, which any) (*block, error) {
	var b *block
	err := c.call(ctx, &b, "eth_getBlockByNumber", which, false)
	if err == nil && b == nil {
		err = fmt.Errorf("the node has no block %v", which)
	}
	return b, err
}

// awaitFinal repeats check while it fails with [entry.ErrNotFinal] and time remains.
func awaitFinal(ctx context.Context, deadline time.Time, check func() error) error {
	for {
		err, left := check(), time.Until(deadline)
		if !errors.Is(err, entry.ErrNotFinal) || left <= 0 {
			return err
		}
		if err := retry.Sleep(ctx, min(pollInterval, left)); err != nil {
			return err
		}
	}
}

func notFinal() error {
	return refuse(entry.ErrNotFinal, "The payment is not final yet. Try again in a few seconds, and do not pay again.")
}

func refuse(code hollows.Code, format string, args ...any) error {
	return &hollows.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
