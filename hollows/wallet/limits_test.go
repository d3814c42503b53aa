package wallet_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/wallet"
)

// stubNode is a client to whose calls a node on chain 143 answers. For an
// eth_call it asks entries, with the block's tag, for one hexadecimal digit.
func stubNode(entries func(ctx context.Context, finalized bool) string) *http.Client {
	return &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		call, _ := io.ReadAll(r.Body)
		result := `{"number":"0x1"}`
		switch text := string(call); {
		case strings.Contains(text, "eth_chainId"):
			result = `"0x8f"`
		case strings.Contains(text, "eth_call"):
			result = `"0x` + strings.Repeat("0", 63) + entries(r.Context(), strings.Contains(text, "finalized")) + `"`
		}
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"result":` + result + `}`))}, nil
	})}
}

func stubCheck(t *testing.T, entries func(context.Context, bool) string) *wallet.TreasuryCheck {
	check, err := wallet.NewTreasuryCheck(t.Context(), wallet.Config{RPC: "http://node.test", Treasury: host, HTTPClient: stubNode(entries)})
	require.NoError(t, err)
	return check
}

func TestAFloodStaysWithinTheNodesQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var calls []time.Time
		check := stubCheck(t, func(context.Context, bool) string {
			mu.Lock()
			defer mu.Unlock()
			calls = append(calls, time.Now())
			return "0"
		})
		var requests sync.WaitGroup
		for range 500 {
			time.Sleep(5 * time.Millisecond)
			requests.Go(func() {
				start := time.Now()
				if _, err := check.CheckPayment(t.Context(), ada, ""); !errors.Is(err, entry.ErrUnpaid) {
					assert.ErrorIs(t, err, hollows.ErrTooEarly)
				}
				assert.LessOrEqual(t, time.Since(start), 5*time.Second, "two queues and the pause between them")
			})
		}
		requests.Wait()
		slices.SortFunc(calls, time.Time.Compare)
		assert.Greater(t, len(calls), 80)
		for i := 20; i < len(calls); i++ {
			assert.GreaterOrEqual(t, calls[i].Sub(calls[i-20]), 1100*time.Millisecond, "a margin for the network's varying delay")
		}
	})
}

func TestWaitsEndAfterFiveSeconds(t *testing.T) {
	for want, final := range map[error]func(context.Context) string{
		entry.ErrNotFinal:        func(context.Context) string { return "0" },
		context.DeadlineExceeded: func(ctx context.Context) string { <-ctx.Done(); return "1" },
	} {
		synctest.Test(t, func(t *testing.T) {
			check := stubCheck(t, func(ctx context.Context, finalized bool) string {
				if finalized {
					return final(ctx)
				}
				return "1"
			})
			start := time.Now()
			_, err := check.CheckPayment(t.Context(), ada, "")
			assert.ErrorIs(t, err, want)
			assert.Equal(t, 5*time.Second, time.Since(start).Truncate(time.Second))
		})
	}
}
