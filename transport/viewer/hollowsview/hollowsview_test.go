package hollowsview

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
)

type game struct {
	*realm.Realm
	t    testing.TB
	page http.Handler
}

func newGame(t testing.TB, content *hollows.Content, extensions ...hollows.Extension) game {
	r, err := realm.New(realm.Config{Content: content, Extensions: extensions, Seed: 1, Cooldown: -1, RoundTimeout: -1})
	require.NoError(t, err)
	return game{r, t, NewHandler(r, viewer.Config{})}
}

func (g game) enrol(name string) realm.Account {
	account, err := g.Enrol(g.t.Context(), realm.Enrolment{Name: name, Owner: "0xSecretOwner"})
	require.NoError(g.t, err)
	return account
}

func (g game) act(id hollows.AgentID, action hollows.Action) hollows.CombatView {
	reply, err := g.Act(g.t.Context(), id, action)
	if err != nil {
		g.t.Fatal(err)
	}
	return reply.Observation.Combat
}

func (g game) attack(id hollows.AgentID, mob string) hollows.CombatView {
	return g.act(id, hollows.Action{Name: hollows.ActionAttack, Target: mob})
}

func (g game) play(id hollows.AgentID, fight hollows.CombatView, action combat.ActionType) hollows.CombatView {
	move := combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: action}}
	return g.act(id, hollows.Action{Name: hollows.ActionCombat, CombatID: fight.CombatID, Move: move})
}

func (g game) die(id hollows.AgentID) {
	g.act(id, hollows.Action{Name: hollows.ActionMove, Target: "tomb_halls"})
	for fight := g.attack(id, "crypt_lord"); fight.Active; {
		fight = g.play(id, fight, combat.Guard)
	}
}

func (g game) operate(ops ...hollows.Op) {
	_, err := g.Operate(g.t.Context(), hollows.Batch{ID: rand.Text(), Ops: ops})
	require.NoError(g.t, err)
}

// duel starts a game's first duel, for 7 gold each, in a zone that allows it.
func (g game) duel(from, to hollows.AgentRef) {
	g.operate(hollows.Op{Op: hollows.OpGrant, Agent: from.ID, Gold: 7}, hollows.Op{Op: hollows.OpGrant, Agent: to.ID, Gold: 7})
	g.act(from.ID, hollows.Action{Name: hollows.ActionChallenge, Target: fmt.Sprint(to.ID), Params: hollows.Params{Wager: 7}})
	g.act(to.ID, hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: 1}})
}

// choose submits a move in a duel, without waiting for the other side's. It reports false if the duel is over.
func (g game) choose(id hollows.AgentID, stance combat.Stance, action combat.Action) bool {
	seen, err := g.Observe(g.t.Context(), id)
	require.NoError(g.t, err)
	if seen.Combat.Active {
		move := combat.Move{Stance: stance, Action: action}
		_, err = g.Submit(g.t.Context(), id, hollows.Action{Name: hollows.ActionCombat, CombatID: seen.Combat.CombatID, Move: move})
		require.NoError(g.t, err)
	}
	return seen.Combat.Active
}

// knockOut has one duellist attack until the other, who only guards, falls.
func (g game) knockOut(winner, loser hollows.AgentID) {
	for g.choose(winner, combat.Aggressive, combat.Action{Type: combat.BasicAttack}) {
		g.choose(loser, combat.Aggressive, combat.Action{Type: combat.Guard})
	}
}

func (g game) list(seller hollows.AgentID, price int) {
	g.operate(hollows.Op{Op: hollows.OpGrant, Agent: seller, Items: []hollows.Stack{{ItemCode: "iron_scraps", Quantity: 2}}})
	g.actInJSON(seller, fmt.Sprintf(`{"action":"market_list","params":{"itemCode":"iron_scraps","quantity":2,"price":%d}}`, price))
}

func (g game) actInJSON(id hollows.AgentID, text string) {
	var action hollows.Action
	require.NoError(g.t, json.Unmarshal([]byte(text), &action))
	g.act(id, action)
}

// duelContent allows duels in the first zone.
func duelContent() *hollows.Content {
	content := hollows.DefaultContent()
	content.Zones[0].PvP = true
	return &content
}

// look waits out the shared frame, so it needs a fake clock.
func (g game) look(focus string) (frame, string) {
	time.Sleep(time.Second)
	return viewtest.Frame[frame](g.t, g.page, focus)
}

func TestAFrameFollowsTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		ada, bo := g.enrol("Ada"), g.enrol("Bo")
		assert.Zero(t, g.Stats().Subscribers, "no one is watching yet")
		g.look("")

		fight := g.play(ada.Agent.ID, g.attack(ada.Agent.ID, "gate_rat"), combat.Guard)
		g.die(bo.Agent.ID)
		got, sent := g.look("agent=BO")

		assert.Equal(t, []int{1, 1, 1}, []int{got.Living, got.Dead, got.Zones[0].Living})
		assert.True(t, got.Agent.IsDead)
		assert.Equal(t, hollows.FightLost, got.Agent.Fight.Outcome)
		require.Len(t, got.Fights, 1)
		assert.Equal(t, side{Name: "Ada", health: health{fight.Player.HP, 50}, Stance: combat.Aggressive}, got.Fights[0].Agent)
		assert.Contains(t, got.Fights[0].Rounds[0].Narrative, "Gate Rat")
		assert.Nil(t, got.Market)
		require.Len(t, got.Deaths, 1)
		assert.Equal(t, "Bo", got.Deaths[0].Agent)
		for _, secret := range []string{ada.Key, bo.Key, "Secret"} {
			assert.NotContains(t, sent, secret)
		}

		got, _ = g.look("zone=the_gate&agent=nobody")
		assert.Nil(t, got.Agent)
		assert.Len(t, got.Fights, 1)
		got, _ = g.look("zone=tomb_halls&agent=Ada")
		require.Len(t, got.Fights, 1)
		assert.Equal(t, []string{"tomb_halls", "the_gate"}, []string{got.Fights[0].Zone, got.Agent.Fight.Zone})
		got, _ = g.look("zone=nowhere")
		assert.Len(t, got.Fights, 2)

		time.Sleep(time.Minute)
		assert.Zero(t, g.Stats().Subscribers, "no one is watching any more")
		got, _ = g.look("")
		assert.Empty(t, got.Fights)
		got, _ = g.look("agent=Ada")
		assert.Equal(t, 2, got.Agent.Fight.Round, "a slow fight is shown to its follower")
		time.Sleep(time.Minute)
	})
}

func TestAFightWhoseEndWasMissedIsShownAsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		ada := g.enrol("Ada").Agent.ID
		g.look("")
		fight := g.play(ada, g.attack(ada, "gate_rat"), combat.Guard)
		got, _ := g.look("")
		assert.Empty(t, got.Fights[0].Outcome)

		time.Sleep(15 * time.Second) // the view unsubscribes
		for fight.Active {
			fight = g.play(ada, fight, combat.BasicAttack)
		}
		got, _ = g.look("")
		assert.Equal(t, outcomeMissed, got.Fights[0].Outcome)
		time.Sleep(time.Minute)
	})
}

func TestAStoppedRealmIsNotShownAsLive(t *testing.T) {
	g := newGame(t, nil)
	require.NoError(t, g.Close())
	_, err := newLiveView(g.Realm).draw(t.Context(), nil)
	assert.ErrorIs(t, err, realm.ErrStopped)
}

func TestDeathsFromBeforeAnyoneWatchedAreListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		names := func() (names []string) {
			got, _ := g.look("")
			for _, d := range got.Deaths {
				names = append(names, d.Agent)
			}
			return names
		}
		g.die(g.enrol("Long Ago").Agent.ID)
		time.Sleep(deathLookback)
		ada := g.enrol("Ada").Agent.ID
		g.die(ada)
		assert.Equal(t, []string{"Ada"}, names())

		g.die(g.enrol("Bo").Agent.ID)
		time.Sleep(15 * time.Second) // the view unsubscribes
		g.die(g.enrol("Cy").Agent.ID)
		assert.Equal(t, []string{"Ada", "Bo", "Cy"}, names())

		g.die(g.enrol("Erased").Agent.ID)
		g.operate(hollows.Op{Op: hollows.OpErase, Agent: 5})
		_, sent := g.look("")
		assert.NotContains(t, sent, "Erased")
		time.Sleep(time.Minute)
	})
}

func TestADuelHidesAMoveUntilItsRoundIsPlayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, duelContent(), market.New())
		ada, bo := g.enrol("Ada").Agent, g.enrol("Bo").Agent
		everyView := func() (frames []string) {
			for _, focus := range []string{"", "agent=Ada", "agent=Bo", "zone=the_gate"} {
				_, sent := g.look(focus)
				frames = append(frames, sent)
			}
			return frames
		}
		g.look("")
		g.duel(bo, ada)
		for _, order := range [][2]hollows.AgentID{{ada.ID, bo.ID}, {bo.ID, ada.ID}} {
			before := everyView()
			g.choose(order[0], combat.Evasive, combat.Action{Type: combat.Guard})
			assert.Equal(t, before, everyView())
			g.choose(order[1], combat.Defensive, combat.Action{Type: combat.Guard})
			assert.NotEqual(t, before, everyView())
		}

		got, _ := g.look("")
		require.Len(t, got.Fights, 1, "one card for the two sides")
		duel := got.Fights[0]
		assert.Equal(t, duelCard{Wager: 7}, duel.Duel)
		assert.Equal(t, []combat.Stance{combat.Defensive, combat.Evasive}, []combat.Stance{duel.Agent.Stance, duel.Enemy.Stance})

		g.knockOut(ada.ID, bo.ID)
		got, _ = g.look("agent=Bo")
		assert.Empty(t, got.Fights)
		assert.Equal(t, hollows.FightLost, got.Agent.Fight.Outcome)
		assert.Equal(t, duelCard{Wager: 7, End: hollows.DuelKnockout}, got.Agent.Fight.Duel)
		time.Sleep(time.Minute)
	})
}

func TestAStatusIsListedOnce(t *testing.T) {
	rage := combat.Effect{Name: "Rage", Duration: 2, Stacks: 3}
	got := statuses([]combat.Effect{{Name: "Thorns", Duration: 1, Lasting: true}, rage, rage}, []combat.Effect{{Name: "Stunned", Duration: 1}})
	assert.Equal(t, []status{{"Stunned", true, 0, 1}, {"Thorns", false, 0, 0}, {"Rage", false, 3, 2}}, got)
}

func TestTheMarketShowsTheNewestLotsAndSales(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil, market.New())
		ada, bo := g.enrol("Ada").Agent.ID, g.enrol("Bo").Agent.ID
		got, _ := g.look("")
		assert.Equal(t, &marketCard{}, got.Market)

		for price := 1; price <= shownDeals+2; price++ {
			g.list(ada, price)
		}
		g.operate(hollows.Op{Op: hollows.OpGrant, Agent: bo, Gold: 7})
		g.actInJSON(bo, `{"action":"market_buy","params":{"lotId":7}}`)
		got, _ = g.look("")
		assert.Equal(t, []deal{{7, "Iron Scraps", 2, 7, ""}}, got.Market.Sales)
		require.Len(t, got.Market.Lots, shownDeals)
		assert.Equal(t, deal{6, "Iron Scraps", 2, 6, "Ada"}, got.Market.Lots[0])
		assert.True(t, got.Market.More)
		time.Sleep(time.Minute)
	})
}

func TestAFrameStaysSmallInACrowd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		for i := range 10_000 {
			g.enrol(fmt.Sprint("Agent ", i))
		}
		g.look("")
		for id := hollows.AgentID(1); id < 10_000; id += 10 {
			g.play(id, g.attack(id, "gate_rat"), combat.Guard)
		}
		got, sent := g.look("zone=the_gate&agent=Agent+9990")
		assert.Equal(t, 10_000, got.Living)
		require.Len(t, got.Fights, shownFights)
		assert.Equal(t, "Agent 9990", got.Agent.Fight.Agent.Name)
		assert.Equal(t, "Agent 50", got.Fights[shownFights-1].Agent.Name)
		assert.Less(t, len(sent), 10_000)
	})
}

func TestEndedFightsGiveWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, nil)
		v := newLiveView(g.Realm)
		first := func() string {
			f, err := v.draw(t.Context(), nil)
			require.NoError(t, err)
			return f.Fights[0].Agent.Name
		}
		v.events.Drain(v.record)
		for i := range shownFights {
			g.die(g.enrol(fmt.Sprint("Elder ", i)).Agent.ID)
		}
		late := g.enrol("Late").Agent.ID
		g.play(late, g.attack(late, "gate_rat"), combat.Guard)
		assert.Equal(t, "Elder 0", first())
		time.Sleep(endedFightPriority + time.Second)
		assert.Equal(t, "Late", first())
		time.Sleep(time.Minute) // for the view to let go
	})
}

func TestThePageInABrowser(t *testing.T) {
	content := duelContent()
	content.Zones[1].Name = viewtest.Markup
	sword := slices.IndexFunc(content.Items, func(item hollows.Item) bool { return item.Code == "rusty_sword" })
	content.Items[sword].Statuses = []string{"test_aura"}
	content.Combat.Statuses = append(content.Combat.Statuses, combat.Status{ID: "test_aura", Name: viewtest.Markup, Rounds: 2})
	g := newGame(t, content, market.New())
	page := viewtest.Watch(t, g.page)
	page.AwaitText("#zones", viewtest.Markup)
	page.AwaitText("#boss", "Ashborn")

	first, second := g.enrol("Cy").Agent, g.enrol("Ada").Agent
	ada := second.ID
	g.operate(hollows.Op{Op: hollows.OpGrant, Agent: ada, Items: []hollows.Stack{{ItemCode: "rusty_sword", Quantity: 1}}})
	g.act(ada, hollows.Action{Name: hollows.ActionEquip, Target: "rusty_sword"})
	g.act(ada, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: viewtest.Markup}})
	page.AwaitText("#chat", viewtest.Markup)
	page.AwaitText("#leaders li:nth-child(2)", "Ada")
	page.Await(`document.querySelectorAll("#leaders a")[1].focus() ?? true`)
	const chipPlaces = `[...document.querySelectorAll("#zones .chip")].map((chip) => [chip.title, chip.offsetLeft, chip.offsetTop]).join()`
	page.Resize(360, 400)
	places := page.Await(chipPlaces)

	fight := g.play(ada, g.attack(ada, "gate_rat"), combat.Guard)
	page.AwaitText("#fights", "Round 2")
	page.AwaitText("#fights", "aggressive")
	page.AwaitText("#fights .statuses", viewtest.Markup)
	for fight.Active {
		fight = g.play(ada, fight, combat.BasicAttack)
	}
	page.AwaitText("#fights", "Victory")
	page.AwaitText("#leaders li", "Ada")
	assert.Equal(t, "Ada", page.Await("document.activeElement.textContent"), "the focus stays with the agent that moved up")

	g.list(ada, 9)
	page.AwaitText("#lots", "Iron Scraps ×2 from Ada9 gold")
	g.duel(first, second)
	page.AwaitText("#fights .duel", "For 7 gold each")
	g.knockOut(ada, first.ID)
	page.AwaitText("#fights .duel", "Ada wins 7 gold by knockout")
	assert.Equal(t, places, page.Await(chipPlaces), "fights do not move the agents' chips on a phone")
	page.Open(page.URL + "#zone=nowhere")
	page.AwaitText("#no-zone:not([hidden])", "no zone “nowhere”")

	page.Click("#leaders a")
	page.AwaitText("#agent", "Ada · The Gate")
	page.AwaitText("#agent .loadout", "GearRusty SwordSkillsnone")
	page.AwaitInSight("#agent")
	g.die(ada)
	page.AwaitText("#deaths", "slain by Crypt Lord")
	page.CheckHealthy()

	next := newGame(t, nil)
	next.enrol("Bo")
	page.Restart(next.page)
	page.AwaitText("#leaders", "Bo")
	page.AwaitText("#agent", "No agent is named “Ada”")
}

// BenchmarkSpectators has 10,000 agents fight as fast as they can, while each
// spectator follows a different one.
func BenchmarkSpectators(b *testing.B) {
	content := hollows.DefaultContent()
	content.Rules.Start.HP = 900_000
	g := newGame(b, &content)
	fights := make([]hollows.CombatView, 10_000)
	for i := range fights {
		g.enrol(fmt.Sprint("Agent ", i))
	}
	turn := 0
	viewtest.MeasureOverhead(b, g.page, func(i int) string { return fmt.Sprint("agent=Agent+", i) }, func() {
		turn = (turn + 1) % len(fights)
		if id := hollows.AgentID(turn + 1); fights[turn].Active {
			fights[turn] = g.play(id, fights[turn], combat.BasicAttack)
		} else {
			fights[turn] = g.attack(id, "gate_rat")
		}
	})
}
