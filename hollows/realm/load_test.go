package realm_test

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestARestartIsNoWayOutOfAFight(t *testing.T) {
	stored(t, func(t *testing.T, s *server, db *memstore.Database) {
		ada := s.enrol("Ada")
		want := s.do(ada, attack("reaper"))
		require.NoError(t, s.stop())
		pass(time.Hour)

		s = serve(t, db)
		want.Combat.DeadlineAt = time.Now().Add(roundTimeout).UnixMilli()
		assert.Equal(t, want, s.observe(ada))
		pass(roundTimeout)
		require.NoError(t, s.stop())
		assert.True(t, serve(t, db).observe(ada).Agent.IsDead, "a death that no one saw is stored too")
	})
}

func TestRestartsDoNotChangeTheDice(t *testing.T) {
	blows := func(restart bool) (enemyHP []int) {
		stored(t, func(t *testing.T, s *server, db *memstore.Database) {
			for _, name := range []string{"Ada", "Bo", "Cy"} {
				id := s.enrol(name)
				fight := s.do(id, attack("post")).Combat.CombatID
				for range 6 {
					if restart {
						require.NoError(t, s.stop())
						s = serve(t, db)
					}
					enemyHP = append(enemyHP, s.do(id, strike(fight)).Combat.Enemy.HP)
				}
			}
		})
		return enemyHP
	}
	want := blows(false)
	assert.NotEqual(t, want[:6], want[6:12], "the dice matter")
	assert.Equal(t, want, blows(true))
}

func TestKeysAndOwnersLastAndKeysAreNotStored(t *testing.T) {
	stored(t, func(t *testing.T, s *server, db *memstore.Database) {
		const owner = "not \xff UTF-8"
		old, err := s.Enrol(s.ctx, realm.Enrolment{Name: "Ada", Owner: owner})
		require.NoError(t, err)
		current, err := s.ReplaceKey(s.ctx, "ADA", owner)
		require.NoError(t, err)
		require.NoError(t, s.stop())
		for key, value := range dump(t, db) {
			assert.NotContains(t, value, current.Key, key)
		}

		s = serve(t, db)
		_, err = s.Authenticate(s.ctx, old.Key)
		assert.ErrorIs(t, err, realm.ErrUnknownKey)
		agent, err := s.Authenticate(s.ctx, current.Key)
		require.NoError(t, err)
		got, err := s.Owner(s.ctx, agent.ID)
		require.NoError(t, err)
		assert.Equal(t, owner, got)
	})
}

func TestASecondServerIsRefusedUntilTheFirstHasGone(t *testing.T) {
	stored(t, func(t *testing.T, s *server, db *memstore.Database) {
		_, err := realm.Open(t.Context(), db.Store("main"), storedConfig())
		require.ErrorIs(t, err, realm.ErrInUse)
		ada := s.enrol("Ada")
		require.NoError(t, s.stop())
		assert.Equal(t, "Ada", serve(t, db).observe(ada).Agent.Name)
	})
}

func TestAReloadAfterAnotherWriterClosesEveryChannel(t *testing.T) {
	stored(t, func(t *testing.T, s *server, db *memstore.Database) {
		ada := s.enrol("Ada")
		events, notices := s.Subscribe(s.ctx), s.watch(ada)
		s.faultyStore.set(failBefore)
		pass(time.Minute)
		require.NoError(t, s.faultyStore.Close())
		other := serve(t, db)
		other.do(ada, goDown)

		s.faultyStore.reconnect(db.Store("main"))
		pass(time.Minute)
		assert.ErrorIs(t, s.try(ada, goUp), realm.ErrUnavailable, "it waits its turn")
		require.NoError(t, other.stop())
		pass(time.Minute)
		assertClosed(t, events)
		assertClosed(t, notices)
		events = s.Subscribe(s.ctx)
		s.do(ada, goUp)
		assert.Len(t, unread(events), 1)
	})
}

func TestRunGivesUp(t *testing.T) {
	for name, spoil := range map[string]func(*server){
		"when its epoch is stale": func(s *server) { _, _ = s.faultyStore.Load(context.Background()) },
		"when the store has lost commits": func(s *server) {
			s.faultyStore.set(failBefore)
			pass(time.Minute)
			s.faultyStore.reconnect(memstore.New().Store("main"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
				ada := s.enrol("Ada")
				spoil(s)
				pass(time.Minute)
				assert.ErrorIs(t, s.try(ada, goDown), realm.ErrStopped)
				assert.ErrorIs(t, s.stop(), realm.ErrStale)
			})
		})
	}
}

// The fixture was written at the start of synctest's time, and is never changed.
func fixture(t *testing.T) map[string]string {
	data, err := os.ReadFile("testdata/records-v1.json")
	require.NoError(t, err)
	var values map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(data, &values))
	records := map[string]string{}
	for key, value := range values {
		records[key] = string(value)
	}
	return records
}

func TestVersion1Opens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := tryServe(t, &faultyStore{Store: filled(t, fixture(t)).Store("main")}, realm.Config{Cooldown: off})
		require.NoError(t, err)
		ada, err := s.Authenticate(s.ctx, "hol_YQQIHB57WNDTWQOR5QK2YBFWTL")
		require.NoError(t, err)
		owner, err := s.Owner(s.ctx, ada.ID)
		require.NoError(t, err)
		assert.Equal(t, "user-17", owner)

		seen := s.observe(ada.ID)
		assert.Equal(t, 3, seen.Agent.Gold)
		assert.Equal(t, "Rat Catchers", seen.Agent.Guild.Name)
		assert.Equal(t, "Mind the rats.", seen.Chat[0].Text)
		bo, cy := seen.Trades[0].To.ID, hollows.AgentID(3)
		s.observe(bo)
		assert.Equal(t, 1, s.do(bo, accept).Agent.Gold)
		fight := s.observe(cy).Combat
		assert.Equal(t, 2, fight.Round)
		s.do(cy, strike(fight.CombatID))
	})
}

func TestAWorldThatCannotBeRestoredIsLeftAsItWas(t *testing.T) {
	replace := func(key, from, to string) func(map[string]string) {
		return func(records map[string]string) { records[key] = strings.Replace(records[key], from, to, 1) }
	}
	for says, spoil := range map[string]func(map[string]string){
		`record "account/1": version 2 is newer`: replace("account/1", `"version":1`, `"version":2`),
		`record "agent/1": version 3 is newer`:   replace("agent/1", `"version":1`, `"version":3`),
		`record "account/2": its name`:           replace("account/2", `"Bo"`, `"Nobody"`),
		`record "account/3": invalid`:            replace("account/3", `{`, `}`),
		"account is missing":                     func(records map[string]string) { delete(records, "account/2") },
		`record "world" is missing`:              func(records map[string]string) { delete(records, "world") },
	} {
		records := fixture(t)
		spoil(records)
		db := filled(t, records)
		_, err := tryServe(t, &faultyStore{Store: db.Store("main")}, realm.Config{})
		assert.ErrorIs(t, err, hollows.ErrBadSave)
		assert.ErrorContains(t, err, says)
		assert.Equal(t, records, dump(t, db))
	}
}

func TestRemovedContentIsNamedAndCanBePutBack(t *testing.T) {
	stored(t, func(t *testing.T, s *server, db *memstore.Database) {
		ada := s.enrol("Ada")
		s.do(ada, attack("post"))
		require.NoError(t, s.stop())

		config := storedConfig()
		config.Content.Mobs = slices.DeleteFunc(config.Content.Mobs, func(m hollows.Mob) bool { return m.ID == "post" })
		_, err := tryServe(t, &faultyStore{Store: db.Store("main")}, config)
		assert.ErrorIs(t, err, hollows.ErrBadSave)
		assert.ErrorContains(t, err, `agent 1 ("Ada"): the content has no mob "post"`)
		assert.Equal(t, "post", serve(t, db).observe(ada).Combat.Enemy.ID)
	})
}

func filled(t *testing.T, records map[string]string) *memstore.Database {
	db := memstore.New()
	store := db.Store("main")
	defer store.Close()
	snapshot, err := store.Load(t.Context())
	require.NoError(t, err)
	commit := realm.Commit{Epoch: snapshot.Epoch, Seq: 1}
	for key, value := range records {
		commit.Records = append(commit.Records, hollows.Record{Key: key, Value: []byte(value)})
	}
	require.NoError(t, store.Commit(t.Context(), commit))
	return db
}

func dump(t *testing.T, db *memstore.Database) map[string]string {
	store := db.Store("main")
	defer store.Close()
	snapshot, err := store.Load(t.Context())
	require.NoError(t, err)
	records := map[string]string{}
	for _, record := range snapshot.Records {
		records[record.Key] = string(record.Value)
	}
	return records
}
