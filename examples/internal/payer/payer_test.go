package payer

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

func TestOnlyAnEmptyAnswerOrARevertMeansNoContract(t *testing.T) {
	for answer, noContract := range map[string]bool{
		`{"result":"0x"}`: true,
		`{"error":{"code":3,"message":"no such function"}}`:        true,
		`{"error":{"code":-32000,"message":"execution reverted"}}`: true,
		`{"error":{"code":-32000,"message":"overloaded"}}`:         false,
		`{"error":{"code":-32005,"message":"rate limit reached"}}`: false,
		`{"result":null}`: false,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer) }))
		node, err := ethrpc.New(server.URL, server.Client())
		require.NoError(t, err)
		fee, err := (&Payer{node: node}).EntryFee(t.Context(), ethrpc.Address{1})
		assert.Nil(t, fee, answer)
		assert.Equal(t, noContract, err == nil, "%s: %v", answer, err)
		server.Close()
	}
}
