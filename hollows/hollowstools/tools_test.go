package hollowstools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	attackRat   = `{"action":"attack","target":"gate_rat"}`
	basicAttack = `{"stance":"balanced","action":{"type":"basic_attack"}}`
)

// A player calls tools, and fails the test on an error.
type player struct {
	t     *testing.T
	ctx   context.Context
	tools *tool.Set
}

// barePlayer returns the player of agent 1, Ada, in a new world.
func barePlayer(t *testing.T, config hollows.Config) (player, *hollows.World) {
	t.Helper()
	world, err := hollows.New(config)
	require.NoError(t, err)
	_, err = world.Enter("Ada")
	require.NoError(t, err)
	tools, err := hollowstools.ForWorld(world, hollowstools.WorldConfig{Agent: 1})
	require.NoError(t, err)
	return player{t, t.Context(), tools}, world
}

func (p player) try(name, input string) (string, error) {
	text, err := p.tools.Call(p.ctx, "hollows_"+name, json.RawMessage(input))
	return string(text), err
}

func (p player) text(name, input string) string {
	p.t.Helper()
	text, err := p.try(name, input)
	require.NoError(p.t, err, input)
	return text
}

func (p player) call(name, input string) (reply hollowstools.Reply) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(p.text(name, input)), &reply))
	return reply
}

// must is call for what the game must not refuse.
func (p player) must(name, input string) hollowstools.Reply {
	p.t.Helper()
	reply := p.call(name, input)
	require.True(p.t, reply.OK, reply.Message)
	return reply
}

func (p player) winFight() hollowstools.Reply {
	p.t.Helper()
	reply := p.must("act", attackRat)
	for reply.Fight != nil {
		reply = p.must("combat", basicAttack)
	}
	require.Equal(p.t, "victory", reply.Outcome)
	return reply
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// playLife has the stock bot choose an agent's calls, and shows each reply to seen.
func playLife(p player, world *hollows.World, calls int, seen func(name, reply string)) {
	bot := hollowsbot.New(world.Content(), hollowsbot.Config{})
	for range calls {
		observation, err := world.Observe(1)
		require.NoError(p.t, err)
		if observation.Agent.IsDead {
			return
		}
		decision := bot.Decide(observation)
		name, input := "act", jsonOf(p.t, decision.Action)
		if decision.Wait > 0 {
			name, input = "wait", fmt.Sprintf(`{"seconds":%g}`, decision.Wait.Seconds())
		} else if decision.Action.Name == hollows.ActionCombat {
			name, input = "combat", jsonOf(p.t, decision.Action.Move)
		}
		seen(name, p.text(name, input))
	}
}

func TestARoundsReplyIsAtMost1000Bytes(t *testing.T) {
	p, world := barePlayer(t, hollows.Config{Seed: 1})
	var longest string
	playLife(p, world, 12_000, func(name, reply string) {
		if name == "combat" && len(reply) > len(longest) {
			longest = reply
		}
	})
	level := p.must("observe", "").You.Level
	t.Logf("%d bytes, up to level %d: %s", len(longest), level, longest)
	assert.LessOrEqual(t, len(longest), 1000, longest)
	assert.Greater(t, level, 30, "the test must reach the late game")
}

func TestANewAgentsViewIsAtMost2500Bytes(t *testing.T) {
	p, _ := barePlayer(t, hollows.Config{})
	view := p.text("observe", "")
	t.Logf("%d bytes: %s", len(view), view)
	assert.LessOrEqual(t, len(view), 2500)
	reply := p.must("observe", "")
	assert.NotEmpty(t, reply.Zone.Mobs)
	assert.NotEmpty(t, reply.Zone.Shop)
	assert.NotEmpty(t, reply.Quests)
	assert.Contains(t, reply.Can, "attack")
}

func TestTheSameCallsGiveTheSameBytes(t *testing.T) {
	transcript := func(seed uint64) string {
		var all strings.Builder
		p, world := barePlayer(t, hollows.Config{Seed: seed})
		playLife(p, world, 300, func(_, reply string) { all.WriteString(reply + p.text("observe", "")) })
		return all.String()
	}
	first := transcript(0)
	assert.Equal(t, first, transcript(0))
	assert.NotEqual(t, first, transcript(1))
}

func TestTimePassesOnlyThroughCalls(t *testing.T) {
	p, world := barePlayer(t, hollows.Config{})
	start := world.Now()
	assert.Equal(t, 300, p.must("act", `{"action":"rest"}`).You.ReadyInSeconds["rest"])

	refused := p.call("act", `{"action":"rest"}`)
	assert.Equal(t, 2*time.Second, world.Now().Sub(start), "the cooldown is waited out")
	assert.Equal(t, hollows.ErrNotReady, refused.Code)
	assert.Equal(t, 298, refused.RetrySeconds)
	assert.NotContains(t, refused.Can, "rest")

	assert.Contains(t, p.must("wait", `{"seconds":298}`).Can, "rest")
	assert.Zero(t, p.must("act", attackRat).Fight.SecondsLeft, "no deadline runs")
	assert.Contains(t, p.must("wait", `{"seconds":1e99}`).Message, "needs your move")
	assert.Equal(t, 300*time.Second, world.Now().Sub(start))
}

func TestAReplyHasWhatChanged(t *testing.T) {
	p, _ := barePlayer(t, hollows.Config{})
	won := p.winFight()
	assert.Positive(t, won.Rewards.XP)
	assert.Equal(t, won.Rewards.XP, won.You.XP)
	assert.Nil(t, won.Zone)

	gathered := p.must("act", `{"action":"Gather","target":"Herbs"}`)
	assert.Equal(t, 1, gathered.Inventory["herbs"])
	assert.Nil(t, gathered.Zone)
	assert.Contains(t, gathered.Can, "move: tomb_halls")

	moved := p.must("act", `{"action":"move","target":"Tomb Halls"}`)
	assert.Equal(t, "Tomb Halls", moved.Zone.Name)
	assert.Nil(t, moved.Inventory)

	parts := p.must("observe", `{"parts":["inventory","world"]}`)
	assert.Equal(t, hollowstools.View{Inventory: parts.Inventory, World: parts.World}, parts.View)
	assert.NotEmpty(t, parts.Inventory)
	assert.Equal(t, 1, parts.World.Season)
}

func TestARefusalIsAResult(t *testing.T) {
	p, _ := barePlayer(t, hollows.Config{})
	refuses := func(name, input, says string) {
		t.Helper()
		reply := p.call(name, input)
		assert.False(t, reply.OK, input)
		assert.Contains(t, reply.Message, says)
		assert.NotContains(t, reply.Message, "observation")
	}
	refuses("act", `{"action":"buy","target":"Iron Sword","params":{"quantity":"2"}}`, "gold")
	refuses("act", `{"action":"attack","target":"gate rats"}`, "nearest names are gate_rat")
	refuses("act", `{"action":"equip","target":"x"}`, "nearest names are equip_item")
	refuses("act", `{"action":"claim_quest","target":"x"}`, `"quests"`)
	refuses("combat", basicAttack, "not in a fight")
	p.must("act", attackRat)
	refuses("act", attackRat, "hollows_combat")
	refuses("act", `{"action":"flee"}`, "hollows_combat, which can also flee")
	refuses("combat", `{"stance":"balanced","action":{"type":"ability","abilityId":"powr strike"}}`, "power_strike")
	refuses("combat", `{"stance":"balanced","action":{"type":"guard"},"round":7}`, "round 1")
}

func TestMalformedInputIsAnError(t *testing.T) {
	p, world := barePlayer(t, hollows.Config{})
	before, err := world.Hash()
	require.NoError(t, err)
	for _, call := range [][2]string{
		{"act", `{}`},
		{"act", `{"action":"move"}`},
		{"act", `{"action":"sell","target":"herbs","quantity":5}`},
		{"act", `{"action":"sell","target":"herbs","params":{"amount":5}}`},
		{"act", `{"action":"Combat Action"}`},
		{"act", `{"action":"trade","target":"Nobody","params":{"offerGold":1}}`},
		{"combat", `{"stance":"smug","action":{"type":"guard"}}`},
		{"observe", `{"parts":["dice"]}`},
		{"wait", `{"seconds":-1}`},
		{"lookup", `{}`},
	} {
		_, err := p.try(call[0], call[1])
		require.ErrorIs(t, err, tool.ErrInvalidInput, call)
	}
	after, err := world.Hash()
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestInputAsModelsSendIt(t *testing.T) {
	p, _ := barePlayer(t, hollows.Config{})
	assert.Contains(t, jsonOf(t, p.must("act", `{"action":"chat","target":"Well met","params":""}`).Chat), "Well met")
	_, err := p.try("act", `{"action":"buy","target":"bandage","quantity":2}`)
	require.EqualError(t, err, `invalid input: "quantity" belongs inside "params"`)

	p.must("act", attackRat)
	assert.Equal(t, 2, p.must("combat", `{"stance":"Defensive","action":"Guard","round":""}`).Fight.Round)
	_, err = p.try("combat", `{"stance":"balanced","action":"ability","ability_id":"power_strike"}`)
	require.EqualError(t, err, `invalid input: "ability_id" belongs inside "action"`)
}

func TestPlayersAndGuildsGoByName(t *testing.T) {
	p, world := barePlayer(t, hollows.Config{})
	bo, err := world.Enter("Bo Peep")
	require.NoError(t, err)
	_, err = world.Act(bo.Agent.ID, hollows.Action{Name: hollows.ActionCreateGuild, Target: "Night Watch"})
	require.NoError(t, err)

	assert.Equal(t, "Night Watch", p.must("act", `{"action":"join_guild","target":"night watch"}`).You.Guild)
	p.must("act", `{"action":"gather","target":"herbs"}`)
	offered := p.must("act", `{"action":"trade","target":"bo peep","params":{"offerItems":[{"itemCode":"Herbs"}],"requestGold":3}}`)
	assert.Equal(t, []hollowstools.Trade{{ID: 1, From: "Ada", To: "Bo Peep", YouGive: []string{"1 herbs"}, YouGet: []string{"3 gold"}}}, offered.Trades)
	assert.Equal(t, "You wait 300 s.", p.must("wait", `{"seconds":1000}`).Message, "the offer's expiry ends the wait")
}

func TestLookup(t *testing.T) {
	p, _ := barePlayer(t, hollows.Config{})
	for input, want := range map[string]string{
		`{"name":"Health Potion"}`:          `"soldAt":["the_gate"`,
		`{"name":"gate rat"}`:               `"drops"`,
		`{"name":"The Gate","kind":"zone"}`: `"mobs":["`,
		`{"name":"Power Strike"}`:           `"stamina"`,
		`{"name":"helth potion"}`:           `the nearest are health_potion`,
		`{"kind":"rules"}`:                  `"aggressive":{"atk":1.35`,
		`{"kind":"recipe"}`:                 `"materials"`,
		`{"kind":"item"}`:                   `"others":["`,
		`{"kind":"mob"}`:                    `"others":["`,
	} {
		reply := p.text("lookup", input)
		assert.Contains(t, reply, want)
		assert.Less(t, len(reply), 4000, input)
	}
}

func TestAnExtensionsActionsAreOffered(t *testing.T) {
	type boast struct {
		Times int `json:"times" jsonschema:"how often"`
	}
	p, _ := barePlayer(t, hollows.Config{Extensions: []hollows.Extension{{Name: "tavern", Actions: []hollows.CustomAction{
		hollows.ActionDef[boast]{Name: "tell_tale", Description: "Boast.", Run: func(_ *hollows.Tx, agent hollows.AgentView, args boast) (string, error) {
			return fmt.Sprintf("%s boasts %d times.", agent.Name, args.Times), nil
		}},
	}}}})
	assert.Contains(t, jsonOf(t, p.tools.Specs()), "- tell_tale: Boast. params.times: how often.")
	assert.Contains(t, p.must("observe", "").Can, "tell_tale")
	assert.Equal(t, "Ada boasts 3 times.", p.must("act", `{"action":"Tell Tale","params":{"times":"3"}}`).Message)
}
