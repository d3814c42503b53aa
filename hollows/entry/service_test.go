package entry_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
)

var publicURLs = []*url.URL{{Scheme: "https", Host: "hollows.test"}}

func TestPaidEntryNeedsAStore(t *testing.T) {
	inMemory, err := realm.New(realm.Config{})
	require.NoError(t, err)
	stored, err := realm.Open(t.Context(), memstore.New().Store("paid"), realm.Config{})
	require.NoError(t, err)
	for _, check := range []entry.PaymentChecker{new(wallet.TreasuryCheck), new(wallet.TransferCheck)} {
		config := entry.Config{Payments: check, PublicURLs: publicURLs}
		_, err = entry.New(inMemory, config)
		assert.ErrorContains(t, err, "needs a realm with a store")
		_, err = entry.New(stored, config)
		assert.NoError(t, err)
	}
}

// An adapter need not call CanRegister, CanRecover or Check first.
func TestServiceRefusesDisabledAndMalformedRequests(t *testing.T) {
	world, err := realm.New(realm.Config{})
	require.NoError(t, err)
	for want, config := range map[hollows.Code]entry.Config{
		hollows.ErrNotAllowed: {},
		hollows.ErrBadRequest: {Verifier: wallet.Verifier{}, PublicURLs: publicURLs},
	} {
		service, err := entry.New(world, config)
		require.NoError(t, err)
		_, err = service.Register(t.Context(), entry.Request{Name: "Ada"})
		assert.ErrorIs(t, err, want)
		_, err = service.Recover(t.Context(), entry.Request{Name: "Ada"})
		assert.ErrorIs(t, err, want)
	}
}
