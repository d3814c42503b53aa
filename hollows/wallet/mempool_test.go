package wallet_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
)

var sentHash = "0x" + strings.Repeat("1", 64)

// mempoolNode answers as Monad does for a payment from ada that gets into a
// block only after delay: until then it shows no sign of it.
func mempoolNode(delay time.Duration, earlierEntries int) *http.Client {
	minedAt := time.Now().Add(delay)
	return &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		call, _ := io.ReadAll(r.Body)
		transaction, entries := "null", earlierEntries
		if time.Now().After(minedAt) {
			transaction = fmt.Sprintf(`{"from":%q,"to":%q,"value":"%#x","status":"0x1","blockNumber":"0x1"}`, ada, host, fee)
			entries++
		}
		result := `{"number":"0x1"}`
		switch text := string(call); {
		case strings.Contains(text, "eth_chainId"):
			result = `"0x8f"`
		case strings.Contains(text, "eth_getTransaction"):
			result = transaction
		case strings.Contains(text, "eth_call"):
			result = fmt.Sprintf(`"0x%064x"`, entries)
		}
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"result":` + result + `}`))}, nil
	})}
}

func TestATransferInTheMempoolIsWaitedFor(t *testing.T) {
	for delay, want := range map[time.Duration]error{3 * time.Second: nil, time.Hour: entry.ErrNotFinal} {
		synctest.Test(t, func(t *testing.T) {
			config := wallet.Config{RPC: "http://node.test", Treasury: host, Fee: fee, StartBlock: 1, HTTPClient: mempoolNode(delay, 0)}
			check, err := wallet.NewTransferCheck(t.Context(), config)
			require.NoError(t, err)
			start := time.Now()
			_, err = check.CheckPayment(t.Context(), ada, sentHash)
			assert.ErrorIs(t, err, want)
			assert.Less(t, time.Since(start), 6*time.Second)
		})
	}
}

func TestAContractPaymentInTheMempoolIsWaitedFor(t *testing.T) {
	for name, c := range map[string]struct {
		hash    string
		delay   time.Duration
		earlier int
		want    realm.Claim
		err     error
	}{
		"not named":             {delay: 900 * time.Millisecond, want: realm.Claim{Limit: 1}},
		"never made":            {delay: time.Hour, err: entry.ErrUnpaid},
		"named":                 {hash: sentHash, delay: 3 * time.Second, want: realm.Claim{Limit: 1}},
		"named and slow":        {hash: sentHash, delay: time.Hour, err: entry.ErrNotFinal},
		"a second":              {hash: sentHash, delay: 3 * time.Second, earlier: 1, want: realm.Claim{Limit: 2}},
		"a second that is slow": {hash: sentHash, delay: time.Hour, earlier: 1, want: realm.Claim{Limit: 1, Pending: true}},
	} {
		synctest.Test(t, func(t *testing.T) {
			config := wallet.Config{RPC: "http://node.test", Treasury: host, HTTPClient: mempoolNode(c.delay, c.earlier)}
			check, err := wallet.NewTreasuryCheck(t.Context(), config)
			require.NoError(t, err)
			claim, err := check.CheckPayment(t.Context(), ada, c.hash)
			assert.ErrorIs(t, err, c.err, name)
			claim.ID = ""
			assert.Equal(t, c.want, claim, name)
		})
	}
}
