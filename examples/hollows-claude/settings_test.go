package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBadSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"ANTHROPIC_API_KEY", "", "set ANTHROPIC_API_KEY, in"},
		{"PRIVATE_KEY", "", "set PRIVATE_KEY, in"},
		{"PRIVATE_KEY", "0x12", "PRIVATE_KEY: "},
		{"API_URL", "hollows.test:4000", "API_URL must"},
		{"ACTION_DELAY", "2.5s", "ACTION_DELAY must"},
		{"TREASURY_ADDRESS", "", "-pay needs TREASURY_ADDRESS"},
		{"TREASURY_ADDRESS", "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92267", "checksum"},
	} {
		env := map[string]string{"ANTHROPIC_API_KEY": standInKey, "PRIVATE_KEY": strings.Repeat("1", 64), "TREASURY_ADDRESS": host}
		env[c.name] = c.value
		_, err := newSettings(flags{pay: true, fee: "10", rpc: "http://node.test"}, func(name string) string { return env[name] })
		assert.ErrorContains(t, err, c.want)
	}
}

func TestOnlyTheDefaultModelHasADefaultEffort(t *testing.T) {
	for _, c := range []struct{ model, effort, want string }{
		{"", "", "low"}, {"", "High", "high"}, {olderModel, "", ""}, {"another", "medium", "medium"},
	} {
		env := map[string]string{"ANTHROPIC_API_KEY": standInKey, "PRIVATE_KEY": strings.Repeat("1", 64), "CLAUDE_MODEL": c.model, "CLAUDE_EFFORT": c.effort}
		s, err := newSettings(flags{}, func(name string) string { return env[name] })
		require.NoError(t, err)
		assert.Equal(t, c.want, s.model.Effort)
	}
}

func TestASavedPaymentIsNeverReplaced(t *testing.T) {
	state := folder(t.TempDir())
	require.NoError(t, os.CopyFS(string(state), os.DirFS("testdata/v1")))
	kept, err := state.savePayment(savedPayment{Transaction: []byte("another")})
	require.NoError(t, err)
	assert.Equal(t, host+" 0x02c0", kept.Treasury.String()+" "+kept.Transaction.String())

	for text, want := range map[string]string{`{"version":2}`: "version is 2", "": paymentFile} {
		require.NoError(t, os.WriteFile(state.path(paymentFile), []byte(text), 0o600))
		_, err = state.savePayment(savedPayment{})
		assert.ErrorContains(t, err, want)
	}
}
