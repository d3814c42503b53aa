package realm_test

import (
	"bytes"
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

func TestAnEnrolledAndRenamedAgentKeepsItsKeyAndOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		s := serve(t, db)
		batch := hollows.Batch{ID: "enrol", Ops: []hollows.Op{{Op: hollows.OpEnrol, Name: "Ada"}, {Op: hollows.OpEnrol, Name: "Bob"}}}
		first, err := s.OperateFor(s.ctx, batch, "user-1")
		require.NoError(t, err)
		s.operate("swap", hollows.Op{Op: hollows.OpRename, Agent: 1, Name: "Cy"}, hollows.Op{Op: hollows.OpRename, Agent: 2, Name: "Ada"})
		require.NoError(t, s.stop())

		s = serve(t, db)
		again, err := s.OperateFor(s.ctx, batch, "user-1")
		require.NoError(t, err)
		assert.Equal(t, realm.Outcome{Receipt: first.Receipt, Repeated: true}, again)
		agent, err := s.Authenticate(s.ctx, first.Keys[1])
		require.NoError(t, err)
		assert.Equal(t, hollows.AgentRef{ID: 2, Name: "Ada"}, agent)
		_, err = s.ReplaceKey(s.ctx, "Cy", "user-1")
		assert.NoError(t, err)
		assert.NotContains(t, s.historyJSON(), "user-1")
	})
}

func TestAKickOrBanEndsTheFightAndTheConnections(t *testing.T) {
	for op, refusal := range map[hollows.OpKind]error{hollows.OpKick: realm.ErrKicked, hollows.OpBan: hollows.ErrBanned} {
		play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
			account, err := g.Enrol(g.ctx, realm.Enrolment{Name: "Ada"})
			require.NoError(t, err)
			ada := account.Agent.ID
			notices := g.watch(ada)
			g.do(ada, attack("reaper"))

			g.operate("out", hollows.Op{Op: op, Agent: ada})
			assert.Equal(t, realm.NoticeKicked, (<-notices).Kind)
			assertClosed(t, notices)
			assert.ErrorIs(t, g.try(ada, attack("reaper")), refusal)
			pass(time.Hour)
			assert.False(t, g.observe(ada).Agent.IsDead)

			if op == hollows.OpBan {
				_, err = g.Authenticate(g.ctx, account.Key)
				assert.ErrorIs(t, err, hollows.ErrBanned)
				_, err = g.Watch(g.ctx, ada)
				assert.ErrorIs(t, err, hollows.ErrBanned)
				g.operate("in", hollows.Op{Op: hollows.OpLift, Agent: ada})
			}
			_, err = g.Authenticate(g.ctx, account.Key)
			require.NoError(t, err)
			g.do(ada, goDown)
		})
	}
}

func TestWatchersLearnOfOperations(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		ada, bob := g.enrol("Ada"), g.enrol("Bob")
		g.fight(ada, "reaper")
		notices := g.watch(ada)
		g.do(bob, say("unheard"))
		g.operate("news", hollows.Op{Op: hollows.OpAnnounce, Text: "Back at noon."})
		heard := unread(notices)
		require.Len(t, heard, 1)
		assert.Equal(t, [2]string{hollows.HostName, "Back at noon."}, [2]string{heard[0].Chat.Agent.Name, heard[0].Chat.Text})

		g.operate("back", hollows.Op{Op: hollows.OpRevive, Agent: ada}, hollows.Op{Op: hollows.OpTeleport, Agent: ada, Zone: "tomb_halls"})
		g.do(bob, goDown)
		g.do(bob, say("welcome"))
		heard = unread(notices)
		require.Len(t, heard, 2)
		assert.Equal(t, realm.NoticeChanged, heard[0].Kind)
		assert.Equal(t, "welcome", heard[1].Chat.Text)
	})
}

func TestErasingReachesKeysOwnersAndHistoryAndNotPayments(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		s := serve(t, db)
		payment := realm.Claim{ID: "payment", Limit: 1}
		account, err := s.Enrol(s.ctx, realm.Enrolment{Name: "Adalind", Owner: "user-1", Claim: payment})
		require.NoError(t, err)
		ada, bob := account.Agent.ID, s.enrol("Bob")
		s.fight(ada, "pinata")
		s.do(ada, gift(bob))
		s.do(ada, say("a secret"))
		require.NoError(t, s.Advance(s.ctx, 15*24*time.Hour))
		require.NotEmpty(t, s.page(realm.Query{Agent: ada, Kinds: []hollows.EventKind{hollows.EventSeasonEnded}}).Entries)
		s.operate("rename", hollows.Op{Op: hollows.OpRename, Agent: ada, Name: "Adalind II"})
		notices := s.watch(ada)

		assert.NotEmpty(t, s.operate("erase", hollows.Op{Op: hollows.OpErase, Agent: ada}).Note)
		assert.Equal(t, realm.NoticeKicked, (<-notices).Kind)
		for range 2 {
			assert.NotRegexp(t, "Adalind|secret", s.historyJSON())
			_, err = s.Authenticate(s.ctx, account.Key)
			assert.ErrorIs(t, err, realm.ErrUnknownKey)
			_, err = s.ReplaceKey(s.ctx, hollows.ErasedName(ada), "")
			assert.ErrorIs(t, err, realm.ErrNotOwner)
			owner, err := s.Owner(s.ctx, ada)
			require.NoError(t, err)
			assert.Empty(t, owner)
			_, err = s.Enrol(s.ctx, realm.Enrolment{Name: "Adalind", Claim: payment})
			assert.ErrorIs(t, err, realm.ErrClaimSpent)
			require.NoError(t, s.stop())
			s = serve(t, db)
		}
	})
}

func TestContentChangesLiveAndLastsAcrossARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		s := serve(t, db)
		notices, version := s.watch(s.enrol("Ada")), s.ContentVersion()
		assert.ErrorIs(t, s.Amend(s.ctx, strings.NewReader(`{"rules":{"chatLength":-1}}`)), hollows.ErrBadContent)
		assert.Equal(t, version, s.ContentVersion())

		require.NoError(t, s.Amend(s.ctx, strings.NewReader(`{"rules":{"chatLength":7}}`)))
		assert.Greater(t, s.ContentVersion(), version)
		assert.Equal(t, realm.NoticeChanged, (<-notices).Kind)
		require.NoError(t, s.stop())

		s = serve(t, db)
		content := s.Content()
		assert.Equal(t, 7, content.Rules.ChatLength)
		content.Rules.ChatLength = 9
		require.NoError(t, s.SetContent(s.ctx, content))
		s.faultyStore.once(failBefore) // so the realm reloads
		require.Error(t, s.try(1, goDown))
		pass(time.Second)
		assert.Equal(t, 9, s.Content().Rules.ChatLength)

		require.NoError(t, s.ChangeContent(s.ctx, hollows.ContentChange{Reset: true}))
		assert.Equal(t, testContent().Rules.ChatLength, s.Content().Rules.ChatLength)
		assert.Len(t, s.page(realm.Query{Kinds: []hollows.EventKind{hollows.EventContentChanged}}).Entries, 3)
	})
}

func TestCloseEndsTheRecordingOfARealmThatNeverRan(t *testing.T) {
	var file bytes.Buffer
	r, err := realm.New(realm.Config{ManualClock: true, Record: &file})
	require.NoError(t, err)
	_, err = r.Enrol(t.Context(), realm.Enrolment{Name: "Ada"})
	require.NoError(t, err)
	require.NoError(t, r.Close())
	require.NoError(t, r.Close())
	assert.ErrorIs(t, r.Health(t.Context()), realm.ErrStopped)

	replay, err := hollows.NewReplay(&file, hollows.Config{})
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	assert.Equal(t, 1, replay.World().AgentCount())
}
