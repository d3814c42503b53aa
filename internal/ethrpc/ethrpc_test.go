package ethrpc

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAmounts(t *testing.T) {
	for text, wei := range map[string]string{
		"10": "10000000000000000000", "0.25": "250000000000000000", ".5": "500000000000000000",
		"0.000000000000000001": "1",
	} {
		got, err := ParseAmount(" " + text + "\r\n")
		require.NoError(t, err)
		assert.Equal(t, wei, got.String())
	}
	for _, text := range []string{"", "0", "0.0", "-1", "1e18", "1,5", "0x10", "0.0000000000000000001", "10000000000000000000"} {
		_, err := ParseAmount(text)
		assert.ErrorContains(t, err, "such as 10", text)
	}
}

func FuzzAmount(f *testing.F) {
	f.Add("100")
	f.Add("0.250")
	f.Fuzz(func(t *testing.T, text string) {
		if wei, err := ParseAmount(text); err == nil {
			again, err := ParseAmount(strings.TrimSuffix(FormatAmount(wei), " MON"))
			require.NoError(t, err)
			assert.Equal(t, wei, again)
		}
	})
}

func FuzzMessage(f *testing.F) {
	f.Add(`{"to":"0x00000000000000000000000000000000000000Ab","value":"0x0A","data":"0xE97d"}`)
	f.Add(`{"value":"0x-1"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var first, second Message
		if json.Unmarshal([]byte(text), &first) != nil {
			return
		}
		written, err := json.Marshal(first)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(written, &second))
		rewritten, err := json.Marshal(second)
		require.NoError(t, err)
		assert.Equal(t, written, rewritten)
	})
}

func TestOddAnswersAreErrorsThatHideTheURL(t *testing.T) {
	for answer, want := range map[string]string{
		`<html>`:                       "not JSON-RPC",
		`{}`:                           "no result",
		`{"result":null}`:              "not a quantity",
		`{"result":143}`:               "not a quantity",
		`{"result":"0x1"}`:             "on chain 1, not chain 143",
		`{"error":{"message":"busy"}}`: "busy",
		``:                             "EOF",
	} {
		node := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if answer == "" {
				panic(http.ErrAbortHandler)
			}
			_, _ = io.WriteString(w, answer)
		}))
		client, err := New(node.URL+"/secret", node.Client())
		require.NoError(t, err)
		err = client.CheckChain(t.Context(), 143)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
		node.Close()
	}
}
