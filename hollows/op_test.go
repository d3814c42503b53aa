package hollows_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

// batchOf reads operations, separated by commas, as a host would write them.
func batchOf(tb testing.TB, id, ops string) hollows.Batch {
	tb.Helper()
	batch := hollows.Batch{ID: id}
	require.NoError(tb, json.Unmarshal([]byte("["+ops+"]"), &batch.Ops))
	return batch
}

// operate applies operations under a fresh id, and checks that the world can still be restored.
func (g *game) operate(ops string) hollows.Result {
	g.tb.Helper()
	id, err := g.Hash()
	require.NoError(g.tb, err)
	result, err := g.Operate(batchOf(g.tb, id, ops))
	require.NoError(g.tb, err)
	restored := &game{tb: g.tb, cfg: g.cfg}
	restored.restore(g.saved())
	require.Equal(g.tb, g.everyone(), restored.everyone())
	return result
}

func (g *game) refusesBatch(batch hollows.Batch, code hollows.Code, says string) {
	g.tb.Helper()
	before := g.saved()
	_, err := g.Operate(batch)
	assert.ErrorIs(g.tb, err, code)
	assert.ErrorContains(g.tb, err, says)
	assert.Equal(g.tb, before, g.saved())
}

func TestABadOperationIsRefusedByNameAndUndoesItsBatch(t *testing.T) {
	g := newGame(t)
	g.operate(`{"op":"grant","agent":2,"items":["potion","coat"]}`)
	g.do(bob, "equip_item coat", "attack yeti")
	g.fight(cat, "attack ogre")
	g.operate(`{"op":"erase","agent":4}`)
	for _, c := range []struct {
		op   string
		code hollows.Code
		says string
	}{
		{`{"op":"smite","agent":1}`, hollows.ErrBadRequest, `"smite"`},
		{`{"op":"grant","agent":9,"gold":1}`, hollows.ErrUnknownAgent, "agent 9"},
		{`{"op":"grant","gold":1}`, hollows.ErrBadRequest, "grant needs an agent"},
		{`{"op":"grant","agent":1,"items":["ORE"]}`, hollows.ErrUnknownID, "Use the id ore."},
		{`{"op":"teleport","agent":1,"zone":"cav"}`, hollows.ErrUnknownID, "The nearest names are cave"},
		{`{"op":"grant","agent":4,"gold":1}`, hollows.ErrUnknownAgent, "erased"},
		{`{"op":"grant","agent":1}`, hollows.ErrBadRequest, "needs gold"},
		{`{"op":"grant","agent":1,"hp":5}`, hollows.ErrBadRequest, "does not take hp"},
		{`{"op":"grant","agent":1,"gold":-1}`, hollows.ErrBadRequest, "gold must be"},
		{`{"op":"take","agent":1,"xp":-1}`, hollows.ErrBadRequest, "xp must be"},
		{fmt.Sprintf(`{"op":"grant","agent":1,"gold":%d}`, math.MaxInt), hollows.ErrBadRequest, "gold must be"},
		{`{"op":"grant","agent":1,"gold":999999996}`, hollows.ErrFull, "Ann has 5 gold"},
		{`{"op":"grant","agent":1,"items":["air"]}`, hollows.ErrUnknownID, `"air"`},
		{`{"op":"grant","agent":1,"items":[{"itemCode":"ore","quantity":-2}]}`, hollows.ErrBadRequest, "ore"},
		{`{"op":"grant","agent":1,"items":[{"itemCode":"ore","quantity":9999},"ore"]}`, hollows.ErrFull, "ore"},
		{`{"op":"take","agent":1,"gold":6}`, hollows.ErrNoGold, "cannot lose 6"},
		{`{"op":"take","agent":1,"skillPoints":1}`, hollows.ErrNotHeld, "skill points"},
		{`{"op":"take","agent":2,"items":["coat"]}`, hollows.ErrNotHeld, "wearing"},
		{`{"op":"take","agent":2,"items":["coat"],"worn":true}`, hollows.ErrInCombat, "end_fight"},
		{`{"op":"take","agent":2,"items":["potion"]}`, hollows.ErrInCombat, "end_fight"},
		{`{"op":"heal","agent":2}`, hollows.ErrInCombat, "end_fight"},
		{`{"op":"heal","agent":3}`, hollows.ErrDead, "revive"},
		{`{"op":"revive","agent":1}`, hollows.ErrNotAllowed, "not dead"},
		{`{"op":"teleport","agent":1,"zone":"moon"}`, hollows.ErrUnknownID, `"moon"`},
		{`{"op":"teleport","agent":1}`, hollows.ErrBadRequest, "zone"},
		{`{"op":"rename","agent":1,"name":"BOB"}`, hollows.ErrNameTaken, "BOB"},
		{`{"op":"enrol","name":"[host]"}`, hollows.ErrBadName, "A name is"},
		{`{"op":"announce","text":"a\nb"}`, hollows.ErrBadRequest, "one line"},
		{`{"op":"ban","agent":1,"seconds":-1}`, hollows.ErrBadRequest, "seconds"},
		{`{"op":"multiply","of":"luck","factor":2,"seconds":1}`, hollows.ErrBadRequest, "xp, gold, drops"},
		{`{"op":"multiply","of":"xp","factor":2}`, hollows.ErrBadRequest, "seconds"},
		{`{"op":"multiply","of":"xp","factor":-2,"seconds":1}`, hollows.ErrBadRequest, "factor"},
		{`{"op":"multiply","of":"xp","factor":2,"seconds":1,"start":"1960-01-01T00:00:00Z"}`, hollows.ErrWrongTime, "over by the game time, 1970-01-01T00:00:00Z."},
	} {
		t.Run(c.op, func(t *testing.T) {
			g := &game{World: g.World, tb: t}
			batch := batchOf(t, "b", `{"op":"grant","agent":1,"gold":5},`+c.op)
			g.refusesBatch(batch, c.code, c.says)
			g.refusesBatch(batch, c.code, "ops[1]: ")
		})
	}
	kick := []hollows.Op{{Op: hollows.OpKick, Agent: ann}}
	g.refusesBatch(hollows.Batch{Ops: kick}, hollows.ErrBadRequest, "needs an id")
	g.refusesBatch(hollows.Batch{ID: strings.Repeat("x", 129), Ops: kick}, hollows.ErrBadRequest, "128")
	g.refusesBatch(hollows.Batch{ID: "b"}, hollows.ErrBadRequest, "1 to 1000")
	g.refusesBatch(hollows.Batch{ID: "b", Ops: slices.Repeat(kick, 1001)}, hollows.ErrBadRequest, "1 to 1000")
}

func TestEachOperationSeesThoseBeforeIt(t *testing.T) {
	g := newGame(t)
	g.fight(ann, "attack ogre")
	g.do(bob, "attack yeti")
	result := g.operate(`{"op":"grant","agent":1,"xp":100,"gold":9,"items":["ore","ore"]},
		{"op":"revive","agent":1,"hp":1}, {"op":"take","agent":1,"gold":4,"items":["ore"]},
		{"op":"end_fight","agent":2}, {"op":"teleport","agent":2,"zone":"peak"},
		{"op":"rename","agent":2,"name":"Rob"}, {"op":"enrol","name":"Bob","gold":3}, {"op":"grant","agent":5,"gold":4}`)
	assert.Equal(t, []hollows.AgentID{5}, result.Receipt.Enrolled)
	assert.Len(t, eventsOf[hollows.Operated](result.Events), 8)
	a := g.agent(ann)
	assert.Equal(t, []int{2, 110, 5, 1}, []int{a.Level, a.HP, a.Gold, a.SkillPoints})
	assert.Equal(t, bag{"ore": 1}, g.bag(ann))
	assert.Equal(t, []string{"Rob", "peak"}, []string{g.agent(bob).Name, g.agent(bob).Zone})
	assert.Equal(t, 7, g.agent(5).Gold)
	g.refusesBatch(batchOf(t, "b", `{"op":"enrol","name":"Eve"},{"op":"enrol","name":"EVE"}`), hollows.ErrNameTaken, "EVE")
}

func TestTakingGearAndXP(t *testing.T) {
	g := newGame(t)
	g.operate(`{"op":"grant","agent":4,"xp":150,"items":["coat"]}`)
	g.do(dan, "equip_item coat")
	g.operate(`{"op":"heal","agent":4}`)
	assert.Equal(t, 130, g.agent(dan).HP)
	g.operate(`{"op":"take","agent":4,"xp":150,"items":["coat"],"worn":true}`)
	assert.Equal(t, []int{2, 110}, []int{g.agent(dan).Level, g.agent(dan).HP})
	board, _ := g.Leaderboard(0)
	assert.Equal(t, []hollows.AgentID{ann, bob, cat}, []hollows.AgentID{board.Standings[0].ID, board.Standings[1].ID, board.Standings[2].ID})
}

func TestARepeatedBatchGetsTheFirstAnswerEvenAfterARestart(t *testing.T) {
	g, store := newGame(t), recordStore{}
	batch := batchOf(t, "order/17 é", `{"op":"grant","agent":1,"gold":500},{"op":"enrol","name":"Eve"}`)
	first, err := g.Operate(batch)
	require.NoError(t, err)
	assert.False(t, first.Repeated)
	store.apply(g)
	g = store.load(g)
	g.wait(time.Hour)

	before := g.saved()
	again, err := g.Operate(batch)
	require.NoError(t, err)
	assert.Equal(t, hollows.Result{Receipt: first.Receipt, Repeated: true}, again)
	assert.Equal(t, before, g.saved())
	batch.Ops[0].Gold++
	g.refusesBatch(batch, hollows.ErrReusedID, "order/17")
}

func TestTheDigestOfABatchNeverChanges(t *testing.T) {
	g := newGame(t)
	_, err := g.Operate(batchOf(t, "b", `{"op":"grant","agent":1,"gold":5,"items":["ore"]},{"op":"announce","text":"Hi"},
		{"op":"multiply","of":"xp","factor":1.5,"seconds":9,"start":"1970-01-02T00:00:00Z"}`))
	require.NoError(t, err)
	assert.Contains(t, g.saved(), `"digest":"5d0417c9dce2b1eda778f9cbe056275c"`, "stored batches could no longer be repeated")
}

func TestAKickOrBanNeverLeavesAnAgentToDie(t *testing.T) {
	for _, op := range []string{"end_fight", "kick", "ban"} {
		g := newGame(t)
		g.do(ann, "attack ogre")
		result := g.operate(`{"op":"` + op + `","agent":1}`)
		assert.Equal(t, hollows.FightCalledOff, eventOf[hollows.FightEnded](t, result.Events).Outcome)
		assert.Empty(t, g.wait(time.Hour))
		assert.Equal(t, 100, g.agent(ann).HP)
		assert.Contains(t, g.see(ann).Recap.Narrative[0], "called off")
	}
}

func TestMutesAndBansLastUntilTheyEndOrAreLifted(t *testing.T) {
	g := newGame(t)
	g.do(cat, `trade {"targetAgentId":2,"requestGold":1}`)
	g.operate(`{"op":"mute","agent":1},{"op":"ban","agent":2,"seconds":60}`)
	assert.Empty(t, g.see(cat).Trades)
	g.SetClock(g.Now().Add(time.Hour))
	assert.Equal(t, hollows.Sanctions{Banned: true, BannedUntil: g.Now().Add(time.Minute)}, g.Sanctions(bob))
	assert.Equal(t, time.Minute, g.refuses(bob, "rest", hollows.ErrBanned).RetryAfter)
	assert.Empty(t, g.see(bob).AvailableActions)
	g.wait(time.Minute)
	g.do(bob, "rest")

	g.refuses(ann, `chat {"message":"hi"}`, hollows.ErrNotAllowed)
	assert.NotContains(t, g.see(ann).AvailableActions, hollows.ActionChat)
	g.operate(`{"op":"lift","agent":1},{"op":"announce","text":"Be kind."}`)
	g.do(ann, `chat {"message":"hi"}`)
	assert.Equal(t, []string{hollows.HostName, "Ann"}, []string{g.see(dan).Chat[0].Author, g.see(dan).Chat[1].Author})
}

func TestErasingLeavesNoNameOrChatInTheWorldOrItsEvents(t *testing.T) {
	g, store := newGame(t), recordStore{}
	history := g.fight(ann, "attack rat").Events
	for _, text := range []string{`chat {"message":"my secret"}`, "create_guild Owls", `trade {"targetAgentId":2,"offerGold":1}`} {
		history = append(history, g.do(ann, text).Events...)
	}
	history = append(history, g.wait(25*time.Hour)...)
	history = append(history, g.operate(`{"op":"rename","agent":1,"name":"Annabel"}`).Events...)
	history = append(history, g.do(bob, `trade {"targetAgentId":1,"requestGold":1}`).Events...)
	g.do(ann, "attack yeti")
	store.apply(g)
	clone := g.Clone()

	result := g.operate(`{"op":"erase","agent":1}`)
	assert.Contains(t, result.Receipt.Note, "Backups")
	store.apply(g)
	kept := result.Events
	for _, event := range history {
		if redacted, keep := hollows.Redact(event, ann); keep {
			kept = append(kept, redacted)
		}
	}
	assert.Len(t, kept, len(result.Events)+len(history)-1)
	assert.Contains(t, jsonText(t, kept), "Bob")
	for _, text := range []string{g.saved(), fmt.Sprintf("%s", store), jsonText(t, kept)} {
		assert.NotRegexp(t, "Ann|secret", text)
	}
	past, _ := clone.Leaderboard(1)
	assert.Equal(t, "Ann", past.Standings[0].Name, "a clone is independent")
	assert.True(t, g.Sanctions(ann).Erased)
	g.refuses(ann, "rest", hollows.ErrDead)
	g.operate(`{"op":"erase","agent":1},{"op":"enrol","name":"Annabel"}`)
}

func TestAMultiplierRunsFromItsStartToItsEnd(t *testing.T) {
	content := smallWorld(t)
	content.Mobs[0].Drops[0].Percent = 1
	g := newGameWith(t, hollows.Config{Content: content})
	g.operate(`{"op":"multiply","of":"xp","factor":2,"seconds":60,"start":"1970-01-01T00:01:00Z"},
		{"op":"multiply","of":"gold","factor":1.5,"seconds":120},{"op":"multiply","of":"drops","factor":100,"seconds":120}`)
	kill := func() hollows.Rewards { return *g.fight(ann, "attack rat").Report().Data.Rewards }
	pelt := []hollows.Stack{{ItemCode: "pelt", Quantity: 1}}
	assert.Equal(t, hollows.Rewards{XP: 10, Gold: 45, Loot: pelt}, kill())
	g.SetClock(g.Now().Add(time.Hour))
	g.wait(time.Minute)
	assert.Equal(t, hollows.Rewards{XP: 20, Gold: 45, Loot: pelt}, kill())
	assert.Equal(t, 40, g.do(ann, "claim_quest rats").Report().Data.Rewards.XP)
	g.operate(`{"op":"multiply","of":"gold","factor":1}`)
	assert.Len(t, g.Multipliers(), 2)
	g.wait(time.Minute)
	assert.Equal(t, hollows.Rewards{XP: 10, Gold: 30, Loot: []hollows.Stack{}}, kill())
	assert.Empty(t, g.Multipliers())
}

func TestTheReasonForErasingDoesNotKeepTheName(t *testing.T) {
	g := newGame(t)
	result, err := g.Operate(hollows.Batch{ID: "b", By: "Ann", Reason: "ANN asked Joanna", Ops: []hollows.Op{{Op: hollows.OpErase, Agent: ann}}})
	require.NoError(t, err)
	event := eventOf[hollows.Operated](t, result.Events)
	assert.Equal(t, []string{"[erased 1]", "[erased 1] asked Joanna"}, []string{event.By, event.Reason})
}

func TestAMisspeltFieldOfAnOperationIsAnError(t *testing.T) {
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"op":"ban","agent":1,"secs":60}`), new(hollows.Op)), "secs")
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"op":"grant","items":[{"itemCode":"ore","qty":5}]}`), new(hollows.Op)), "qty")
}

func FuzzBatch(f *testing.F) {
	f.Add(`[{"op":"grant","agent":1,"xp":900,"items":["coat"]},{"op":"take","agent":1,"items":["coat"]},{"op":"erase","agent":1}]`)
	f.Add(`[{"op":"enrol","name":"Eve"},{"op":"ban","agent":5},{"op":"kick","agent":2},{"op":"multiply","of":"xp","factor":2,"seconds":9}]`)
	start := newGame(f)
	start.do(bob, "attack yeti")
	f.Fuzz(func(t *testing.T, ops string) {
		batch, g := hollows.Batch{ID: "b"}, &game{World: start.Clone(), tb: t, cfg: start.cfg}
		if json.Unmarshal([]byte(ops), &batch.Ops) != nil {
			return
		}
		before := g.saved()
		if _, err := g.Operate(batch); err != nil {
			assert.Equal(t, before, g.saved())
		}
		g.restore(g.saved())
	})
}

// BenchmarkHost measures the host's inputs in a world of 10,000 agents.
func BenchmarkHost(b *testing.B) {
	g := newGameWith(b, hollows.Config{})
	for i := range 10_000 {
		_, err := g.Enter(fmt.Sprint("Agent ", i))
		require.NoError(b, err)
	}
	b.Run("amend", func(b *testing.B) {
		for b.Loop() {
			g.amendLive(`{"rules":{"restSeconds":30}}`)
			if _, kept := g.LiveContent(); kept == hollows.MaxAmendments {
				_, err := g.ChangeContent(hollows.ContentChange{Reset: true})
				require.NoError(b, err)
			}
		}
	})
	batches := 0
	b.Run("grant", func(b *testing.B) {
		for b.Loop() {
			batches++
			_, err := g.Operate(hollows.Batch{ID: fmt.Sprint(batches), Ops: []hollows.Op{{Op: hollows.OpGrant, Agent: ann, Gold: 1}}})
			require.NoError(b, err)
		}
	})
}
