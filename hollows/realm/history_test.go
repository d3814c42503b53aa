package realm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/realm/storetest"
)

func (g *game) operate(id string, ops ...hollows.Op) realm.Outcome {
	g.tb.Helper()
	outcome, err := g.Operate(g.ctx, hollows.Batch{ID: id, By: "support", Reason: "a ticket", Ops: ops})
	require.NoError(g.tb, err)
	return outcome
}

func grant(id hollows.AgentID, gold int) hollows.Op {
	return hollows.Op{Op: hollows.OpGrant, Agent: id, Gold: gold}
}

func (g *game) page(q realm.Query) realm.Page {
	g.tb.Helper()
	page, err := g.History(g.ctx, q)
	require.NoError(g.tb, err)
	return page
}

func (g *game) historyLines(q realm.Query) (lines []string) {
	g.tb.Helper()
	for _, entry := range g.page(q).Entries {
		lines = append(lines, entry.Event.String())
	}
	return lines
}

func (g *game) historyJSON() string {
	g.tb.Helper()
	page := g.page(realm.Query{Limit: realm.MaxPage})
	require.False(g.tb, page.More)
	text, err := json.Marshal(page)
	require.NoError(g.tb, err)
	return string(text)
}

var changes = []hollows.EventKind{hollows.EventChanged}

func TestHistoryIsQueriedByAgentKindAndTime(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada, bob := g.enrol("Ada"), g.enrol("Bob")
		g.operate("a", grant(ada, 1), grant(bob, 2))
		pass(time.Hour)
		later := time.Now()
		g.operate("b", grant(ada, 3))

		first, second := "Ada: +1 gold (operation a)", "Ada: +3 gold (operation b)"
		assert.Equal(t, []string{first, second}, g.historyLines(realm.Query{Agent: ada, Kinds: changes}))
		assert.Equal(t, []string{second}, g.historyLines(realm.Query{Kinds: changes, Since: later}))
		assert.Equal(t, []string{first}, g.historyLines(realm.Query{Agent: ada, Kinds: changes, Until: later}))

		page := g.page(realm.Query{Limit: 5})
		assert.True(t, page.More)
		operated := page.Entries[2].Event.(hollows.Operated)
		assert.Equal(t, [2]string{"support", "a ticket"}, [2]string{operated.By, operated.Reason})
		page = g.page(realm.Query{From: page.Next, Limit: 3})
		assert.EqualValues(t, 6, page.Entries[0].Seq)
		assert.False(t, page.More)
		assert.EqualValues(t, 9, page.Next)
	})
}

func TestBadQueriesAreRefusedByName(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		g.enrol("Ada")
		for says, q := range map[string]realm.Query{
			"use 0 for the oldest":   {From: -1},
			"has only reached 2":     {From: 3},
			"use 1 to 1000":          {Limit: realm.MaxPage + 1},
			`no kind of event "buy"`: {Kinds: []hollows.EventKind{"buy"}},
			`"round_played"`:         {Kinds: []hollows.EventKind{hollows.EventRoundPlayed}},
			"until is before since":  {Since: time.Now(), Until: time.Now().Add(-time.Hour)},
		} {
			_, err := g.History(g.ctx, q)
			assert.ErrorIs(t, err, realm.ErrBadQuery)
			assert.ErrorContains(t, err, says)
		}
		_, err := g.History(g.ctx, realm.Query{Agent: 2})
		assert.ErrorIs(t, err, hollows.ErrUnknownAgent)
	})
}

func TestHistoryIsBoundedByCount(t *testing.T) {
	play(t, realm.Config{Retention: realm.Retention{Events: 100}}, func(t *testing.T, g *game) {
		ada, _ := g.enrol("Ada"), g.enrolRich("Bob")
		for i := range 500 {
			g.operate(fmt.Sprint(i), grant(ada, 1))
			if kept := len(g.page(realm.Query{Limit: realm.MaxPage}).Entries); i > 50 {
				require.InDelta(t, 116, kept, 16)
			}
		}
		storetest.AssertBalances(t, g.Realm)
		_, err := g.History(g.ctx, realm.Query{From: 1})
		assert.ErrorIs(t, err, realm.ErrCursorExpired)
		for _, err := range g.Follow(g.ctx, realm.Query{From: 1}) {
			assert.ErrorIs(t, err, realm.ErrCursorExpired)
		}
	})
}

func TestHistoryIsBoundedByAge(t *testing.T) {
	const day = 24 * time.Hour
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		for i := range 200 {
			g.operate(fmt.Sprint(i), grant(ada, 1))
			pass(day)
		}
		age := time.Since(g.page(realm.Query{}).Entries[0].Event.When())
		assert.InDelta(t, 102, float64(age/day), 12)
		storetest.AssertBalances(t, g.Realm)
	})
}

func TestAFollowerMissesNothingAcrossFailuresAndRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		var followed []realm.Entry
		for round := range 3 {
			s := serve(t, db)
			ended := begin(func() error {
				for entry, err := range s.Follow(t.Context(), realm.Query{From: int64(len(followed) + 1), Limit: 2}) {
					if err != nil {
						return err
					}
					followed = append(followed, entry)
				}
				return nil
			})
			id := s.enrol(fmt.Sprint("Agent ", round))
			for i, f := range []fault{failBefore, failAfter} {
				batch := hollows.Batch{ID: fmt.Sprint(round, i), Ops: []hollows.Op{grant(id, 10)}}
				s.faultyStore.once(f)
				_, err := s.Operate(s.ctx, batch)
				require.ErrorIs(t, err, realm.ErrResultUnknown)
				pass(time.Second)
				outcome, err := s.Operate(s.ctx, batch)
				require.NoError(t, err)
				assert.Equal(t, i == 1, outcome.Repeated)
			}
			pass(time.Second)
			assert.Equal(t, 20, s.observe(id).Agent.Gold)
			assert.Equal(t, s.page(realm.Query{}).Entries, followed)
			require.NoError(t, s.stop())
			assert.ErrorIs(t, <-ended, realm.ErrStopped)
		}
		assert.Len(t, followed, 15)
	})
}

func TestADeathIsRetoldAfterARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		s := serve(t, db)
		ada := s.enrolRich("Ada")
		require.True(t, s.fight(ada, "reaper").Agent.IsDead)
		require.NoError(t, s.stop())

		s = serve(t, db)
		deaths, err := s.Deaths(s.ctx, ada)
		require.NoError(t, err)
		require.Len(t, deaths, 1)
		rounds, err := deaths[0].Log.Rounds()
		require.NoError(t, err)
		assert.Equal(t, "reaper", deaths[0].Mob)
		assert.Zero(t, rounds[len(rounds)-1].Player.HP)
	})
}

func TestAStoreWithNoHistoryStillPlays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		s := serve(t, db)
		ada := s.enrolRich("Ada")
		require.NoError(t, s.stop())

		for round := range 2 {
			store := db.Store("main")
			r, err := realm.Open(t.Context(), struct{ realm.Store }{store}, storedConfig())
			require.NoError(t, err)
			g := &game{r, t, t.Context()}
			assert.Equal(t, round == 1, g.operate("once", grant(ada, 5)).Repeated)
			_, err = r.History(t.Context(), realm.Query{})
			assert.ErrorIs(t, err, realm.ErrNoHistory)
			require.NoError(t, r.Close())
			require.NoError(t, store.Close())
		}
		storetest.AssertBalances(t, serve(t, db).Realm)
	})
}

func TestAnErasureCutShortIsHiddenAndThenFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		s := serve(t, db)
		ada := s.enrol("Adalind")
		for range 450 {
			s.do(ada, say("a secret"))
		}
		s.faultyStore.once(func(_ context.Context, _ string, call func() error) error {
			s.faultyStore.set(failBefore)
			return call()
		})
		_, err := s.Operate(s.ctx, hollows.Batch{ID: "erase", Ops: []hollows.Op{{Op: hollows.OpErase, Agent: ada}}})
		require.ErrorIs(t, err, realm.ErrResultUnknown)
		require.NoError(t, s.stop())

		store := db.Store("main")
		stored := func() (text string) {
			entries, err := store.ReadHistory(t.Context(), realm.Query{Limit: realm.MaxPage})
			require.NoError(t, err)
			for _, e := range entries {
				text += string(e.Value)
			}
			return text
		}
		r, err := realm.Open(t.Context(), store, storedConfig())
		require.NoError(t, err)
		require.Regexp(t, "Adalind", stored())
		assert.NotRegexp(t, "Adalind|secret", (&game{r, t, t.Context()}).historyJSON())

		ran := begin(func() error { return r.Run(t.Context()) })
		pass(time.Second)
		assert.NotRegexp(t, "Adalind|secret", stored())
		require.NoError(t, r.Close())
		assert.NoError(t, <-ran)
	})
}
