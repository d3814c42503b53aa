package storetest

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var payment = realm.Claim{ID: "payment", Limit: 1}

func checkEpochs(t *testing.T, db Database) {
	w := open(t, db, "north")
	assert.Empty(t, w.load())
	assert.Equal(t, [2]int64{1, 0}, [2]int64{w.epoch, w.seq})
	require.NoError(t, w.commit(nil))
	require.NoError(t, w.commit(nil))
	w.load()
	assert.Equal(t, [2]int64{2, 2}, [2]int64{w.epoch, w.seq})
}

func checkRecords(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	want := contents{"agent/1": "old", "Agent/1": "\x00\xff\xfe", "chat/é '; --": "007", "gone": "soon"}
	require.NoError(t, w.commit(want.records()))
	require.NoError(t, w.commit([]hollows.Record{{Key: "gone"}, {Key: "agent/1", Value: []byte("new")}, {Key: "never there"}}))
	want["agent/1"] = "new"
	delete(want, "gone")
	assert.Equal(t, want, w.load())
}

func checkLargeCommit(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	want := contents{"large": strings.Repeat("0123456789", 100_000)}
	for i := range 2000 {
		want[fmt.Sprint("agent/", i)] = fmt.Sprint(i)
	}
	require.NoError(t, w.commit(want.records()))
	assert.True(t, assert.ObjectsAreEqual(want, w.load()), "the records loaded are not those committed")
}

func checkStale(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	require.NoError(t, w.commit(contents{"a": "kept"}.records()))
	w.load()
	for name, spoil := range map[string]func(*realm.Commit){
		"an earlier epoch":           func(c *realm.Commit) { c.Epoch-- },
		"a later epoch":              func(c *realm.Commit) { c.Epoch++ },
		"a repeated sequence number": func(c *realm.Commit) { c.Seq-- },
		"a skipped sequence number":  func(c *realm.Commit) { c.Seq++ },
	} {
		commit := w.next(contents{"a": "lost", "b": "lost"}.records(), payment)
		spoil(&commit)
		assert.ErrorIs(t, w.Commit(t.Context(), commit), realm.ErrStale, name)
	}
	assert.Equal(t, contents{"a": "kept"}, w.load())
	assert.EqualValues(t, 1, w.seq)
	assert.Zero(t, w.spent(payment.ID))
}

func checkSpentClaim(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	require.NoError(t, w.commit(contents{"a": "kept"}.records(), payment))
	other := realm.Claim{ID: "another payment", Limit: 1}
	assert.ErrorIs(t, w.commit([]hollows.Record{{Key: "a"}, {Key: "b", Value: []byte("lost")}}, other, payment), realm.ErrClaimSpent)
	assert.Equal(t, contents{"a": "kept"}, w.load())
	assert.EqualValues(t, 1, w.seq)
	assert.Zero(t, w.spent(other.ID))
}

func checkClaimLimits(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	upTo := func(limit int64) realm.Claim { return realm.Claim{ID: "wallet", Limit: limit} }
	assert.ErrorIs(t, w.commit(nil, upTo(0)), realm.ErrClaimSpent)
	assert.ErrorIs(t, w.commit(nil, upTo(1), upTo(1)), realm.ErrClaimSpent)
	assert.Zero(t, w.spent("wallet"))
	assert.NoError(t, w.commit(nil, upTo(1), upTo(2)))
	assert.ErrorIs(t, w.commit(nil, upTo(2)), realm.ErrClaimSpent)
	assert.NoError(t, w.commit(nil, upTo(math.MaxInt64)))
	assert.EqualValues(t, 3, w.spent("wallet"))
	assert.Zero(t, w.spent("WALLET"))
}

func checkSharing(t *testing.T, db Database) {
	north, south := loaded(t, db, "north"), loaded(t, db, "south")
	require.NoError(t, north.commit(contents{"a": "north", "b": "north"}.records(), payment))
	require.NoError(t, south.commit([]hollows.Record{{Key: "a", Value: []byte("south")}, {Key: "b"}}))
	assert.EqualValues(t, 1, south.spent(payment.ID))
	assert.ErrorIs(t, south.commit(nil, payment), realm.ErrClaimSpent)
	assert.Equal(t, contents{"a": "north", "b": "north"}, north.load())
	assert.Equal(t, contents{"a": "south"}, south.load())
}

func checkClaimRace(t *testing.T, db Database) {
	const payments = 20
	var racers sync.WaitGroup
	var wins [payments]atomic.Int64
	writers := []*writer{loaded(t, db, "north"), loaded(t, db, "south"), loaded(t, db, "west")}
	for _, w := range writers {
		racers.Go(func() {
			for i := range payments {
				if err := w.commit(nil, realm.Claim{ID: fmt.Sprint(i), Limit: 1}); err == nil {
					wins[i].Add(1)
				} else {
					assert.ErrorIs(t, err, realm.ErrClaimSpent)
				}
			}
		})
	}
	racers.Wait()
	for i := range payments {
		assert.EqualValues(t, 1, wins[i].Load(), "realms that spent payment %d", i)
	}
}

func checkOneWriter(t *testing.T, db Database) {
	first, second := loaded(t, db, "north"), open(t, db, "north")
	_, err := second.Load(t.Context())
	require.ErrorIs(t, err, realm.ErrInUse)
	require.NoError(t, first.commit(contents{"a": "first"}.records()), "a refused writer must not disturb the first")

	require.NoError(t, first.Close())
	assert.Equal(t, contents{"a": "first"}, second.load())
	assert.Equal(t, first.epoch+1, second.epoch)
	assert.Error(t, first.commit(contents{"a": "too late"}.records()))
	assert.Equal(t, contents{"a": "first"}, second.load())
}

func checkCancelled(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	all := contents{"a": "1", "b": "2"}
	err := w.Commit(ctx, w.next(all.records(), payment))
	found := w.load()
	if err == nil || w.seq == 1 {
		assert.Equal(t, all, found)
	} else {
		assert.Empty(t, found)
	}
	assert.Equal(t, w.seq, w.spent(payment.ID))
	assert.NoError(t, w.commit(nil))
}

func checkRestart(t *testing.T, db Database) {
	ctx := t.Context()
	store := open(t, db, "north")
	before, err := realm.Open(ctx, store, realm.Config{})
	require.NoError(t, err)
	account, err := before.Enrol(ctx, realm.Enrolment{Name: "Ada", Claim: payment})
	require.NoError(t, err)
	reply, err := before.Act(ctx, account.Agent.ID, hollows.Action{Name: hollows.ActionAttack})
	require.NoError(t, err)
	require.NoError(t, store.Close())

	after, err := realm.Open(ctx, open(t, db, "north"), realm.Config{})
	require.NoError(t, err)
	agent, err := after.Authenticate(ctx, account.Key)
	require.NoError(t, err)
	seen, err := after.Observe(ctx, agent.ID)
	require.NoError(t, err)
	assert.Equal(t, reply.Observation.Combat.CombatID, seen.Combat.CombatID)
	_, err = after.Enrol(ctx, realm.Enrolment{Name: "Bob", Claim: payment})
	assert.ErrorIs(t, err, realm.ErrClaimSpent)
}
