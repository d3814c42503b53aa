package hollows_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// busyGame has some of everything that a save holds: a past season, a guild,
// chat, an offer from Ann to Cat, Bob fighting the world boss, and Dan dead.
func busyGame(tb testing.TB) *game {
	g := newGame(tb)
	g.wait(25 * time.Hour)
	g.set(ann, `{"level":2,"gold":50,"skills":["might"],"gates":["keep"],"claimed":["cull"],"taint":9000}`)
	g.stock(ann, bag{"sword": 1, "coat": 1, "herb": 2, "potion": 1})
	g.stock(bob, bag{"potion": 2, "dart": 1})
	g.fight(ann, "attack rat")
	g.do(ann, "equip_item sword", "equip_item coat", "rest", chatLine("hello"), `trade {"targetAgentId":3,"offerItems":["pelt"]}`)
	g.do(bob, "create_guild Owls", "attack_ashborn")
	g.play(bob, consume("potion"), combat.Action{Type: combat.UseAbility, Ability: "power_strike"}, consume("dart"))
	g.fight(dan, "attack ogre")
	return g
}

func TestARestartRefundsNothing(t *testing.T) {
	g := busyGame(t)
	original, save := g.World, g.saved()
	g.restore(save)
	assert.Equal(t, save, g.saved())
	for id := ann; id <= dan; id++ {
		want, err := original.Observe(id)
		require.NoError(t, err)
		assert.Equal(t, want, g.see(id))
	}
}

func TestASaveSurvivesAnEditor(t *testing.T) {
	g := busyGame(t)
	save := g.saved()
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(save), "", "  "))
	g.restore("\ufeff" + strings.ReplaceAll(indented.String(), "\n", "\r\n"))
	assert.Equal(t, save, g.saved())
}

// The saves are read from files, so that a format cannot drift.
func TestSavesOfEveryVersionStillLoad(t *testing.T) {
	for _, path := range []string{"testdata/save-v1.json", "testdata/save-v2.json"} {
		save, err := os.ReadFile(path)
		require.NoError(t, err)
		g, want := newGame(t), busyGame(t)
		g.restore(string(save))
		for id := ann; id <= dan; id++ {
			assert.Equal(t, want.see(id), g.see(id), path)
		}
	}
}

// The file was saved after this batch, in a duel for 30 gold in which only Ann had moved.
var savedBatch = hollows.Batch{ID: "order-17", By: "host", Ops: []hollows.Op{
	{Op: hollows.OpGrant, Agent: bob, Gold: 500},
	{Op: hollows.OpMultiply, Of: hollows.RewardXP, Factor: 2, Seconds: 3600},
}}

func TestVersionTwoKeepsDuelsBatchesAndMultipliers(t *testing.T) {
	save, err := os.ReadFile("testdata/save-v2-duel.json")
	require.NoError(t, err)
	g := newArena(t)
	g.restore(string(save))
	_, err = g.Operate(savedBatch)
	require.NoError(t, err)
	assert.Equal(t, 100+500-30, g.agent(bob).Gold, "the batch is not applied again")
	assert.Len(t, g.see(bob).Multipliers, 1)
	assert.Equal(t, 10, g.play(bob, swing).Report().Data.Resolution.PlayerDamageTaken)
}

func TestDamagedAndNewerSavesAreRefused(t *testing.T) {
	g := busyGame(t)
	save := g.saved()
	swap := func(old, with string) string { return strings.Replace(save, old, with, 1) }
	for _, tt := range []struct{ save, says string }{
		{"", "unexpected end"},
		{save[:len(save)/2], "unexpected end"},
		{save + "junk", "after top-level value"},
		{`{"version":1}`, "format"},
		{`{"format":"agentworlds/hollows","version":1}`, `"world" is missing`},
		{`{"format":"agentworlds/hollows","version":3,"records":[]}`, "version 3"},
		{swap(`"agent/1":{"version":2,"data":{"id":1`, `"agent/1":{"version":3,"data":{"id":"a"`), "version 3"},
		{swap(`"chat/camp"`, `"weather/camp"`), "kind"},
		{swap(`"guild/1"`, `"guild/9"`), "never given out"},
		{g.patched("world", `{"agents":5}`), "5 agents"},
		{g.patched("world", `{"dice":"AAAA"}`), "ChaCha8"},
		{g.patched("world", `{"time":9223372036854775807}`), "time"},
		{g.patched("world", `{"bossHp":-1}`), "negative"},
		{g.patched("world", `{"bossHp":0}`), "world boss"},
		{g.patched("world", `{"lastTrade":0}`), "offer 1"},
		{g.patched("content", `{"combat":{}}`), `record "content"`},
		{g.patched("content", `{"bossMaxHp":1000001}`), "impossible HP"},
		{g.patched("agent/1", `{"maxHp":1000001}`), "impossible max HP"},
		{g.patched("season/1", `{"season":2}`), "season 1"},
		{g.patched("agent/1", `{"id":2}`), "agent 1 is missing"},
		{g.patched("agent/1", `{"name":"BOB"}`), "two agents"},
		{g.patched("agent/1", `{"name":"<b>"}`), "A name"},
		{g.patched("agent/1", `{"gold":-1}`), "impossible"},
		{g.patched("agent/1", `{"hp":0}`), "impossible"},
		{g.patched("agent/1", `{"bossDamage":9223372036854775807}`), "impossible"},
		{g.patched("agent/1", `{"skills":["might","might"]}`), "twice"},
		{g.patched("agent/1", `{"equipped":["ring"]}`), "does not hold"},
		{g.patched("agent/1", `{"guild":2}`), "guild 2"},
		{g.patched("agent/2", `{"items":[]}`), "more potion"},
		{g.patched("agent/2", `{"combat":{}}`), "saved fight"},
		{swap(`"world_boss"`, `"duel"`), "duel"},
		{g.patched("agent/3", `{"items":["herb","herb"]}`), "herb"},
		{g.patched("agent/3", `{"dead":true,"hp":0}`), "offer 1"},
	} {
		_, err := hollows.Restore(g.cfg, strings.NewReader(tt.save))
		assert.ErrorIs(t, err, hollows.ErrBadSave, tt.says)
		assert.ErrorContains(t, err, tt.says)
	}
}

func TestAFailedReadIsNotABadSave(t *testing.T) {
	_, err := hollows.Restore(hollows.Config{}, iotest.ErrReader(io.ErrClosedPipe))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
	assert.NotErrorIs(t, err, hollows.ErrBadSave)
}

func TestRestoreNamesWhatTheContentHasLost(t *testing.T) {
	g := busyGame(t)
	content := jsonText(t, g.Content())
	for _, id := range []string{"camp", "keep", "sword", "potion", "might", "rats", "cull"} {
		var renamed hollows.Content
		require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(content, `"`+id+`"`, `"other"`)), &renamed))
		_, err := hollows.Restore(hollows.Config{Content: &renamed}, strings.NewReader(g.saved()))
		assert.ErrorIs(t, err, hollows.ErrBadSave, id)
		assert.ErrorContains(t, err, id)
	}
}

func TestASaveDoesNotDependOnTheOrderOfTheContent(t *testing.T) {
	g := busyGame(t)
	save, fight, me := g.saved(), g.see(bob).Combat, g.agent(ann)
	c := g.cfg.Content
	slices.Reverse(c.Zones)
	slices.Reverse(c.Mobs)
	slices.Reverse(c.Items)
	slices.Reverse(c.Skills)
	slices.Reverse(c.Combat.Abilities)
	g.restore(save)
	assert.Equal(t, save, g.saved())
	assert.Equal(t, fight, g.see(bob).Combat)
	assert.Equal(t, me, g.agent(ann))
}

// rebalance restores the game with amended content.
func (g *game) rebalance(amendment string) {
	g.tb.Helper()
	g.amend(amendment)
	g.restore(g.saved())
}

func TestRestoreFitsTheStateToRebalancedContent(t *testing.T) {
	g := busyGame(t)
	g.rebalance(`{
		"rules": {"start": {"hp": 40}, "maxCorruption": 50, "chatHistory": 0},
		"mobs": [{"id": "dragon", "hp": 30}],
		"items": [{"code": "coat", "category": "weapon"}],
		"quests": [{"id": "rats", "objective": {"amount": 1}}]}`)
	seen := g.see(ann)
	assert.Equal(t, []int{50, 50, 50, 23}, []int{seen.Agent.HP, seen.Agent.MaxHP, seen.Agent.Corruption, seen.World.WorldBoss.HP})
	assert.Equal(t, hollows.EquipBonuses{ATK: 5}, seen.Agent.EquipBonuses, "two weapons cannot both be worn")
	assert.Empty(t, seen.Chat)
	g.do(ann, "claim_quest rats")

	g.play(bob, swing)
	assert.Equal(t, []int{80, 32}, []int{g.see(bob).Combat.Player.HP, g.agent(bob).HP}, "80 of 100 in the fight is 32 of 40")
	assert.Len(t, eventsOf[hollows.BossSlain](g.finish(bob).Events), 1)
}

func TestAnAgentAboveALoweredLevelCapCanStillFight(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"level":5}`)
	g.rebalance(`{"rules": {"maxLevel": 4, "perLevel": {"atk": 250000}}}`)
	assert.Equal(t, []int{5, 750_010}, []int{g.agent(ann).Level, g.agent(ann).ATK})
	assert.Equal(t, "victory", g.fight(ann, "attack yeti").Report().Data.Status)
}

func TestABossThatIsNewToTheContentStartsAlive(t *testing.T) {
	content := smallWorld(t)
	content.WorldBoss = nil
	g := newGameWith(t, hollows.Config{Content: content})
	g.cfg.Content = smallWorld(t)
	g.restore(g.saved())
	assert.Equal(t, 100, g.see(ann).World.WorldBoss.HP)
}

func TestRestoreFollowsTheNewRoundTimeout(t *testing.T) {
	g := busyGame(t)
	g.cfg.RoundTimeout = -1
	g.restore(g.saved())
	assert.Empty(t, g.wait(time.Minute))
	g.cfg.RoundTimeout = time.Second
	g.restore(g.saved())
	assert.Equal(t, g.Now().UnixMilli()+1000, g.see(bob).Combat.DeadlineAt)
}

func TestChangesHoldOnlyWhatChanged(t *testing.T) {
	g := newGame(t)
	changed := func() (keys []string) {
		records, err := g.Changes()
		require.NoError(t, err)
		for _, r := range records {
			if r.Value == nil {
				r.Key += " deleted"
			}
			keys = append(keys, r.Key)
		}
		return keys
	}
	assert.Equal(t, []string{"world", "content", "agent/1", "agent/2", "agent/3", "agent/4"}, changed())
	g.refuses(bob, "leave_guild", hollows.ErrNotAllowed)
	g.wait(time.Minute)
	assert.Empty(t, changed())
	g.do(bob, "create_guild Owls", chatLine("hello"))
	assert.Equal(t, []string{"world", "agent/2", "guild/1", "chat/camp"}, changed())
	g.do(bob, "leave_guild")
	g.wait(24 * time.Hour)
	assert.Equal(t, []string{"world", "agent/2", "guild/1 deleted", "season/1"}, changed())
}

func FuzzRestore(f *testing.F) {
	start := busyGame(f)
	f.Add(start.saved())
	f.Add(newGame(f).saved())
	f.Fuzz(func(t *testing.T, save string) {
		world, err := hollows.Restore(start.cfg, strings.NewReader(save))
		if err != nil {
			require.ErrorIs(t, err, hollows.ErrBadSave)
			return
		}
		g := &game{World: world, tb: t, cfg: start.cfg}
		dice := rand.New(rand.NewPCG(uint64(len(save)), 0))
		for range 60 {
			id := ann + hollows.AgentID(dice.IntN(4))
			if seen, err := g.Observe(id); err == nil {
				checkBounds(t, &seen, &start.cfg.Content.Rules)
				_, _ = g.Act(id, randomAction(dice, start.cfg.Content, &seen))
			}
			g.wait(8 * time.Second)
		}
		g.restore(g.saved())
	})
}
