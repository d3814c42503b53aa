package realm_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// eitherWay runs test on a realm that is only in memory, and on a stored one.
func eitherWay(t *testing.T, test func(*testing.T, *game)) {
	t.Run("in memory", func(t *testing.T) { play(t, storedConfig(), test) })
	t.Run("stored", func(t *testing.T) {
		stored(t, func(t *testing.T, s *server, _ *memstore.Database) { test(t, s.game) })
	})
}

func (g *game) pay(name, id string, limit int64) error {
	_, err := g.Enrol(g.ctx, realm.Enrolment{Name: name, Claim: realm.Claim{ID: id, Limit: limit}})
	return err
}

func TestOnlyAnEnrolmentThatSucceedsSpendsAClaim(t *testing.T) {
	eitherWay(t, func(t *testing.T, g *game) {
		g.enrol("Ada")
		assert.ErrorIs(t, g.pay("ADA", "wallet", 1), hollows.ErrNameTaken)
		assert.ErrorIs(t, g.pay("!", "wallet", 1), hollows.ErrBadName)
		assert.ErrorIs(t, g.pay("Bo", "wallet", 0), realm.ErrClaimSpent)
		assert.NoError(t, g.pay("Bo", "wallet", 1))
		assert.ErrorIs(t, g.pay("Cy", "wallet", 1), realm.ErrClaimSpent)
		assert.NoError(t, g.pay("Cy", "wallet", 2))
		for _, id := range []string{"", "a\x00", "é", strings.Repeat("a", 257)} {
			assert.ErrorContains(t, g.pay("Di", id, 1), "printable ASCII")
		}
	})
}

func TestConcurrentEnrolmentsKeepToAClaimsLimit(t *testing.T) {
	eitherWay(t, func(t *testing.T, g *game) {
		var racers sync.WaitGroup
		for i := range 50 {
			racers.Go(func() {
				if err := g.pay(fmt.Sprint("Agent ", i), "wallet", 3); err != nil {
					assert.ErrorIs(t, err, realm.ErrClaimSpent)
				}
			})
		}
		racers.Wait()
		assert.Equal(t, 3, g.Stats().Agents)
		assert.Zero(t, g.Stats().StoreFailures)
	})
}

func TestOnlyTheOwnerCanReplaceAKey(t *testing.T) {
	eitherWay(t, func(t *testing.T, g *game) {
		old, err := g.Enrol(g.ctx, realm.Enrolment{Name: "Ada", Owner: "user-17"})
		require.NoError(t, err)
		notices := g.watch(old.Agent.ID)
		_, err = g.ReplaceKey(g.ctx, "Ada", "user-18")
		assert.ErrorIs(t, err, realm.ErrNotOwner)
		_, err = g.ReplaceKey(g.ctx, "Bo", "")
		assert.ErrorIs(t, err, realm.ErrNotOwner)
		assert.Empty(t, notices)

		_, err = g.ReplaceKey(g.ctx, "Ada", "user-17")
		require.NoError(t, err)
		assert.Equal(t, realm.NoticeKeyReplaced, (<-notices).Kind)
		assertClosed(t, notices)
		_, err = g.Authenticate(g.ctx, old.Key)
		assert.ErrorIs(t, err, realm.ErrUnknownKey)
	})
}

func TestOnePaymentBuysEntryToOneRealm(t *testing.T) {
	stored(t, func(t *testing.T, north *server, db *memstore.Database) {
		south, err := tryServe(t, &faultyStore{Store: db.Store("south")}, storedConfig())
		require.NoError(t, err)
		require.NoError(t, north.pay("Ada", "first", 1))
		assert.ErrorIs(t, south.pay("Ada", "first", 1), realm.ErrClaimSpent)
		assert.Zero(t, south.Stats().StoreFailures, "a payment that is known to be used costs no reload")

		release := make(chan struct{})
		south.faultyStore.set(commits(until(release, nil)))
		loser := begin(func() error { return south.pay("Bo", "second", 1) })
		require.NoError(t, north.pay("Bo", "second", 1))
		close(release)
		assert.ErrorIs(t, <-loser, realm.ErrClaimSpent)
		pass(time.Second)
		assert.NoError(t, south.pay("Bo", "third", 1), "the name is still free")
	})
}
