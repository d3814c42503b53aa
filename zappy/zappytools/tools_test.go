package zappytools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

// A client calls the tools as one caller.
type client struct {
	t   testing.TB
	ctx context.Context
	set *tool.Set
}

func (c client) as(caller string) client { return client{c.t, tool.WithCaller(c.ctx, caller), c.set} }

func (c client) try(name, input string) (zappytools.Reply, error) {
	return tool.Call[zappytools.Reply](c.ctx, c.set, "zappy_"+name, json.RawMessage(input))
}

func (c client) call(name, input string) zappytools.Reply {
	c.t.Helper()
	reply, err := c.try(name, input)
	require.NoError(c.t, err)
	return reply
}

func (c client) act(player string, commands ...string) zappytools.Reply {
	c.t.Helper()
	return c.call("act", fmt.Sprintf(`{"player":%q,"commands":["%s"]}`, player, strings.Join(commands, `","`)))
}

func bare(t testing.TB, config zappy.Config) (client, *zappy.World, *zappytools.Tools) {
	w, err := zappy.New(config)
	require.NoError(t, err)
	tools, err := zappytools.ForWorld(w, zappytools.Config{})
	require.NoError(t, err)
	return client{t, t.Context(), tools.Set()}, w, tools
}

func live(t *testing.T, seed uint64, config zappytools.Config) (client, *arena.Arena) {
	a, err := arena.New(arena.Config{World: zappy.Config{Width: 12, Height: 12, Dialect: zappy.Classic, Seed: seed}, Frequency: 40})
	require.NoError(t, err)
	go func() { assert.NoError(t, a.Run(t.Context())) }()
	tools, err := zappytools.ForArena(a, config)
	require.NoError(t, err)
	return client{t, t.Context(), tools.Set()}, a
}

// route follows the description of zappy_act to the nearest tile with an item.
func route(see []string, item string) (commands []string, found bool) {
	i := slices.IndexFunc(see, func(line string) bool { return strings.Contains(line, item) })
	if i < 0 {
		return []string{"Forward", "Forward", "Left", "Forward", "Right"}, false
	}
	place, _, _ := strings.Cut(see[i], ":")
	turns := map[string][]string{"behind": {"Left", "Left"}, "left": {"Left"}, "right": {"Right"}}
	for words := strings.Fields(place); len(words) > 1; words = words[2:] {
		commands = append(append(commands, turns[words[0]]...), slices.Repeat([]string{"Forward"}, int(words[1][0]-'0'))...)
		if words[0] == "behind" {
			turns["left"], turns["right"] = turns["right"], turns["left"]
		}
	}
	return commands, true
}

// reachLevel2 requires that a linemate is where a reply said, however long ago that was.
func reachLevel2(c client, think func()) {
	r := c.call("join", `{}`)
	for range 20 {
		think()
		commands, found := route(r.See, "linemate")
		if found {
			r = c.act(r.Player, append(commands, "Incantation")...)
			break
		}
		r = c.act(r.Player, commands...)
	}
	require.Equal(c.t, 2, r.Level, r)
}

func TestLevel2InABareWorld(t *testing.T) {
	for seed := range uint64(20) {
		c, _, _ := bare(t, zappy.Config{Seed: seed, Dialect: zappy.Dialect(seed % 2)})
		reachLevel2(c, func() {})
	}
}

func TestASlowModelReachesLevel2InAnArena(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			c, _ := live(t, seed+1, zappytools.Config{})
			reachLevel2(c, func() { time.Sleep(time.Duration(20+7*seed) * time.Second) })
		})
	}
}

func TestAnAbandonedPlayerStarves(t *testing.T) {
	for forageFor, lives := range map[time.Duration]time.Duration{0: 10 * time.Minute, -1: 31 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			c, a := live(t, 1, zappytools.Config{ForageFor: forageFor})
			c = c.as("alice")
			c.call("join", `{}`)
			time.Sleep(lives)
			assert.Equal(t, 1, a.Stats().Players)
			time.Sleep(time.Minute)
			assert.Contains(t, c.call("act", `{"commands":["Forward"]}`).Ended, "starved")
		})
	}
}

func TestAPlayerObeysOnlyItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		anonymous, a := live(t, 1, zappytools.Config{})
		alice, bob := anonymous.as("alice"), anonymous.as("bob")
		hers, theirs := alice.call("join", `{}`).Player, anonymous.call("join", `{}`).Player
		for _, stranger := range []client{bob, anonymous} {
			for _, handle := range []string{hers, "", "p2"} {
				_, err := stranger.try("observe", `{"player":"`+handle+`"}`)
				assert.EqualError(t, err, "invalid input: player: give the handle that zappy_join returned, or join first")
			}
		}
		assert.Equal(t, hers, alice.call("observe", `{}`).Player)
		assert.Equal(t, 1, anonymous.act(theirs, "Left").Level)

		second := alice.call("join", `{}`).Player
		_, err := alice.try("observe", `{}`)
		assert.ErrorContains(t, err, hers+", "+second)

		require.NoError(t, a.Restart())
		bob.call("join", `{}`)
		assert.Contains(t, alice.act(hers, "Look").Ended, "no longer in the game", "the next game's player 1 is not hers")
	})
}

func TestACancelledCallDoesNotAnswerTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := live(t, 1, zappytools.Config{})
		c = c.as("alice")
		c.call("join", `{}`)
		ctx, cancel := context.WithTimeout(c.ctx, time.Second/2)
		defer cancel()
		_, err := client{t, ctx, c.set}.try("act", `{"commands":["Left","Fork"]}`)
		assert.ErrorContains(t, err, "after 1 of 2")
		r := c.act("", "Connect_nbr")
		assert.Equal(t, "6 eggs", r.Results[0].Reply)
		assert.Equal(t, r.Tick+100, c.call("wait", `{"ticks":100}`).Tick)
	})
}

func TestTwoPlayersRiseTogether(t *testing.T) {
	rules := zappy.DefaultRules()
	rules.Rituals, rules.Winners = []zappy.Requirement{{Players: 2, Stones: zappy.Stock{zappy.Linemate: 1}}}, 2
	c, _, _ := bare(t, zappy.Config{Width: 1, Height: 1, Slots: 1, Rules: &rules})
	c.call("join", `{"team":"Team 1"}`)
	assert.Contains(t, c.call("join", `{}`).Refused, "Fork")
	assert.Contains(t, c.act("p1", "Incantation", "Fork").Results[0].Reply, "lacks 1 player")
	c.call("join", `{}`)
	c.act("p1", "broadcast Come, Now")
	r := c.call("wait", `{"player":"P2","ticks":"500","until_heard":true}`)
	assert.Equal(t, []string{"broadcast from this tile: Come, Now"}, r.Heard)
	assert.EqualValues(t, 49, r.Tick)
	assert.Empty(t, c.call("observe", `{"player":"p2"}`).Heard)

	r = c.act("p1", "Incantation", "Forward")
	assert.Equal(t, []zappytools.Result{{Command: "Incantation", Reply: "ok: you are now level 2"}}, r.Results)
	assert.Contains(t, r.Ended, "team1 won")
	assert.Equal(t, []string{"a ritual raised you to level 2"}, c.call("wait", `{"player":"p2","ticks":5}`).Heard)
}

func TestCodedBroadcastsDoNotCrowdOutTheRest(t *testing.T) {
	c, _, _ := bare(t, zappy.Config{Width: 1, Height: 1})
	c.call("join", `{}`)
	c.call("join", `{}`)
	const coded, plain = "Hl8ogkB3K4IAAAAAAAAACgEAAAAAAAAXAAAAAQAAAAIAAAAC_-", "come_to_my_tile_for_the_ritual_of_level_three_right_now"
	c.act("p1", append([]string{"Broadcast " + plain}, slices.Repeat([]string{"Broadcast " + coded}, 20)...)...)
	r := c.act("p2", "Left")
	assert.Equal(t, []string{"broadcast from this tile: " + plain}, r.Heard)
	assert.Equal(t, 20, r.Coded)

	before := c.act("p1", "Broadcast "+coded).Tick
	r = c.call("wait", `{"player":"p2","ticks":50,"until_heard":true}`)
	assert.Equal(t, before+50, r.Tick)
	assert.Equal(t, 1, r.Coded)
}

func TestBroadcastsDoNotCrowdOutAPush(t *testing.T) {
	c, _, _ := bare(t, zappy.Config{Width: 1, Height: 1, Dialect: zappy.Classic})
	c.call("join", `{}`)
	c.call("join", `{}`)
	c.act("p1", append([]string{"Eject"}, slices.Repeat([]string{"Broadcast hi"}, 10)...)...)
	r := c.act("p2", "Left")
	require.Len(t, r.Heard, 8)
	assert.Contains(t, r.Heard[0], "pushed")
	assert.Equal(t, 3, r.Unheard)
}

func TestACallEndsBeforeItsClientGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, a := live(t, 1, zappytools.Config{})
		require.NoError(t, a.SetFrequency(10))
		c = c.as("alice")
		c.call("join", `{}`)
		start := time.Now()
		assert.Regexp(t, `with 7[45]\d ticks still to wait`, c.call("wait", `{"ticks":1000}`).Unfinished)
		assert.InDelta(t, 25, time.Since(start).Seconds(), 1)

		r := c.act("", append(slices.Repeat([]string{"Fork"}, 6), "Take food", "Left")...)
		assert.Len(t, r.Results, 6)
		assert.Equal(t, "This call ran out of time after 6 of 8 commands. Send the rest again, from Take food.", r.Unfinished)
		assert.Empty(t, c.call("wait", `{"ticks":10}`).Unfinished)
	})
}

func TestAFailedRitualSaysToSetWhatIsCarried(t *testing.T) {
	c, _, _ := bare(t, zappy.Config{Width: 1, Height: 1})
	c.call("join", `{}`)
	r := c.act("", "Take linemate", "Incantation")
	assert.Contains(t, r.Results[1].Reply, "Carried, so Set before the Incantation: 1 linemate.")
}

func TestWaitingNeverStarves(t *testing.T) {
	c, _, tools := bare(t, zappy.Config{})
	c.call("join", `{}`)
	r := c.call("wait", `{"ticks":125}`)
	assert.Contains(t, c.call("wait", `{"ticks":1135}`).Refused, "at most 1134")
	r = c.call("wait", fmt.Sprintf(`{"ticks":%d}`, *r.FedFor))
	assert.Empty(t, r.Ended)
	assert.Equal(t, 1, tools.Playing())
	assert.Contains(t, c.act("", "Forward").Ended, "starved")
	assert.Zero(t, tools.Playing())
}

func TestCommandsAsModelsSendThem(t *testing.T) {
	c, w, _ := bare(t, zappy.Config{})
	c.call("join", `{"team":null}`)
	for _, commands := range []string{`["forward"," SET  Food ","connect nbr"]`, `"Forward\r\n\nSet food\nConnect_nbr\n"`, `"[\"Forward\\nSet food\",\"connect_nbr\"]"`} {
		r := c.call("act", `{"player":null,"commands":`+commands+`}`)
		assert.Equal(t, []zappytools.Result{{Command: "Forward", Reply: "ok"}, {Command: "Set food", Reply: "ok"}, {Command: "Connect_nbr", Reply: "5 eggs"}}, r.Results)
	}
	before := w.Now()
	_, err := c.try("act", `{"commands":["Left","Forwrd","Take linemat","Forward 3","Broadcast"]}`)
	assert.ErrorIs(t, err, tool.ErrInvalidInput)
	assert.Regexp(t, `\[1\]: "Forwrd" is not one of Forward,.*\[2\]: "linemat" is not one of linemate,.*\[3\]: nothing may.*\[4\]: give Broadcast`, err)
	assert.Equal(t, before, w.Now())
}

func TestACloneGivesTheSameReplies(t *testing.T) {
	c, w, tools := bare(t, zappy.Config{Seed: 3})
	c.call("join", `{}`)
	c.call("join", `{}`)
	c.act("p1", "Broadcast hi", "Take food")
	cloned, err := tools.CloneFor(w.Clone())
	require.NoError(t, err)
	want := c.act("p2", "Forward", "Take food", "Look", "Fork")
	require.Len(t, want.Heard, 1)
	assert.Equal(t, want, client{t, c.ctx, cloned.Set()}.act("p2", "Forward", "Take food", "Look", "Fork"))
}

func TestSizes(t *testing.T) {
	rules := zappy.DefaultRules()
	rules.MealInterval, rules.Rituals = 0, make([]zappy.Requirement, 7)
	for i := range rules.Rituals {
		rules.Rituals[i].Players = 1
	}
	c, _, _ := bare(t, zappy.Config{Width: 30, Height: 30, Rules: &rules})
	size := func(value any) int {
		text, err := json.Marshal(value)
		require.NoError(t, err)
		t.Log(len(text), "bytes")
		return len(text)
	}
	assert.Less(t, size(c.set.Specs()), 14_000)
	assert.Less(t, size(c.call("join", `{}`)), 600)
	c.act("", slices.Repeat([]string{"Incantation"}, 7)...)
	top := c.act("", "Forward")
	require.Equal(t, 8, top.Level)
	assert.Less(t, size(top), 1000)
}

func FuzzCommands(f *testing.F) {
	f.Add("Take food\nbroadcast a b")
	f.Fuzz(func(t *testing.T, text string) {
		c, _, _ := bare(t, zappy.Config{})
		c.call("join", `{}`)
		if _, err := tool.Call[zappytools.Reply](c.ctx, c.set, "zappy_act", map[string]any{"commands": []string{text}}); err != nil {
			require.ErrorIs(t, err, tool.ErrInvalidInput)
		}
	})
}
