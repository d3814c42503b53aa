package hollowsbot_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

var careful, reckless = hollowsbot.Config{}, hollowsbot.Config{Risk: 1}

func TestCarefulBotsSeeEveryZoneAndKillTheWorldBoss(t *testing.T) {
	content := hollows.DefaultContent()
	const lives = 10
	completed, done := 0, map[hollows.ActionName]int{}
	for seed := range uint64(lives) {
		l := newLife(t, content, seed, careful)
		if l.playUntil(l.complete(&content)) {
			completed++
		} else {
			assert.True(t, l.obs.Agent.IsDead, "seed %d is stuck at level %d", seed, l.obs.Agent.Level)
		}
		maps.Copy(done, l.done)
	}
	assert.GreaterOrEqual(t, completed, lives-1)
	assert.Subset(t, slices.Collect(maps.Keys(done)), []hollows.ActionName{
		hollows.ActionAttack, hollows.ActionGather, hollows.ActionRest, hollows.ActionBuy, hollows.ActionSell,
		hollows.ActionCraft, hollows.ActionEquip, hollows.ActionUse, hollows.ActionClaimQuest,
		hollows.ActionLearnSkill, hollows.ActionCreateGuild, hollows.ActionAttackBoss,
	})
}

func TestRecklessBotsMostlyDie(t *testing.T) {
	content := hollows.DefaultContent()
	const lives = 10
	dead := 0
	for seed := range uint64(lives) {
		l := newLife(t, content, seed, reckless)
		if l.playUntil(l.complete(&content)); l.obs.Agent.IsDead {
			dead++
		}
		assert.Zero(t, l.moves[combat.Flee])
	}
	assert.Greater(t, dead, lives/2)
}

func TestLevelsUpInItsFirstMinute(t *testing.T) {
	for seed := range uint64(10) {
		l := newLife(t, hollows.DefaultContent(), seed, careful)
		require.True(t, l.playUntil(l.atLevel(2)))
		assert.Less(t, l.age(), time.Minute)
	}
}

func TestTheSameSeedGivesTheSameLife(t *testing.T) {
	var saves [2]bytes.Buffer
	for i := range saves {
		l := newLife(t, hollows.DefaultContent(), 7, careful)
		require.True(t, l.playUntil(l.atLevel(35)))
		require.NoError(t, l.world.Save(&saves[i]))
	}
	assert.Equal(t, saves[0].String(), saves[1].String())
}

func TestANewBotTakesOverAtAnyMoment(t *testing.T) {
	content := hollows.DefaultContent()
	l := newLife(t, content, 3, careful)
	complete := l.complete(&content)
	assert.True(t, l.playUntil(func() bool {
		if l.decisions%97 == 0 { // in and out of fights
			l.bot = hollowsbot.New(content, careful)
		}
		return complete()
	}))
}

func TestKeepsCorruptionBelowItsThreshold(t *testing.T) {
	content := hollows.DefaultContent()
	l := newLife(t, content, 1, careful)
	highest := 0
	require.True(t, l.playUntil(func() bool {
		highest = max(highest, l.obs.Agent.Corruption)
		return l.obs.Agent.Level >= 60
	}))
	assert.Less(t, highest, content.Rules.CorruptionThreshold)
	assert.Greater(t, highest, content.Rules.CorruptionThreshold/2, "the test never came near it")
}

func TestJoinsAGuildThatHasRoom(t *testing.T) {
	l := newLife(t, hollows.DefaultContent(), 1, careful)
	founder, err := l.world.Enter("Founder")
	require.NoError(t, err)
	_, err = l.world.Act(founder.Agent.ID, hollows.Action{Name: hollows.ActionCreateGuild, Params: hollows.Params{Name: "Lanterns"}})
	require.NoError(t, err)

	require.True(t, l.playUntil(func() bool { return l.obs.Agent.Guild != nil }))
	assert.Equal(t, "Lanterns", l.obs.Agent.Guild.Name)
}

func TestFleesAFightThatItCannotWin(t *testing.T) {
	content := hollows.DefaultContent()
	content.Mobs = append(content.Mobs, hollows.Mob{
		ID: "ogre", Name: "Ogre", Zone: content.Rules.StartZone, Level: 1, HP: 900, ATK: 11, SPD: 1, Archetype: "brute",
	})
	l := newLife(t, content, 1, careful)
	l.act(hollows.Action{Name: hollows.ActionAttack, Target: "ogre"})
	l.observe()

	assert.True(t, l.playUntil(func() bool { return !l.obs.Combat.Active }))
	assert.False(t, l.obs.Agent.IsDead)
	assert.Positive(t, l.moves[combat.Flee])
}

func TestWaitsToRestWhenItHasNoOtherCure(t *testing.T) {
	content := hollows.DefaultContent()
	for i := range content.Items {
		content.Items[i].Heal = min(content.Items[i].Heal, 1)
	}
	for i := range content.Mobs {
		content.Mobs[i].HP *= 3
	}
	content.Rules.XPBase *= 20 // since a new level heals too
	l := newLife(t, content, 1, careful)

	assert.True(t, l.playUntil(l.atLevel(3)))
	assert.Positive(t, l.waits)
	assert.LessOrEqual(t, l.waits, l.done[hollows.ActionRest], "it should sleep until it can rest, not poll")
}

func TestPlaysChangedContent(t *testing.T) {
	tests := map[string]func(*hollows.Content){
		"every id is different": func(c *hollows.Content) { *c = renamed(t, *c) },
		"mobs hit harder": func(c *hollows.Content) {
			for i := range c.Mobs {
				c.Mobs[i].ATK += c.Mobs[i].ATK / 4
			}
		},
		"no potions on sale": func(c *hollows.Content) {
			for i := range c.Zones {
				c.Zones[i].Shop = slices.DeleteFunc(c.Zones[i].Shop, func(code string) bool {
					return strings.Contains(code, "potion") || code == "bandage"
				})
			}
		},
		"no quests":      func(c *hollows.Content) { c.Quests = nil },
		"no abilities":   func(c *hollows.Content) { c.Rules.Abilities, c.Rules.SkillPointsPerLevel = nil, 0 },
		"one rest a day": func(c *hollows.Content) { c.Rules.RestSeconds = 86400 },
	}
	for name, change := range tests {
		t.Run(name, func(t *testing.T) {
			content := hollows.DefaultContent()
			change(&content)
			l := newLife(t, content, 1, careful)
			assert.True(t, l.playUntil(l.atLevel(35)), "%+v", l.obs.Agent)
			assert.GreaterOrEqual(t, len(l.zones), 3)
		})
	}
}

// renamed gives a new id to every zone, mob, item, skill, quest and ability.
func renamed(t *testing.T, c hollows.Content) hollows.Content {
	t.Helper()
	text, err := json.Marshal(c)
	require.NoError(t, err)
	var pairs []string
	for _, match := range regexp.MustCompile(`"(?:id|code)":"(\w+)"`).FindAllStringSubmatch(string(text), -1) {
		for _, after := range []string{",", "]", "}"} { // as a value, not as a key
			pairs = append(pairs, `"`+match[1]+`"`+after, `"new_`+match[1]+`"`+after)
		}
	}
	var out hollows.Content
	require.NoError(t, json.Unmarshal([]byte(strings.NewReplacer(pairs...).Replace(string(text))), &out))
	require.NotEqual(t, c.Rules.StartZone, out.Rules.StartZone)
	return out
}

func TestCarriesOnWhenAHostRefusesAnAction(t *testing.T) {
	for _, name := range []hollows.ActionName{
		hollows.ActionBuy, hollows.ActionSell, hollows.ActionGather, hollows.ActionCraft, hollows.ActionEquip,
		hollows.ActionClaimQuest, hollows.ActionLearnSkill, hollows.ActionRest, hollows.ActionMove, hollows.ActionUse,
	} {
		t.Run(string(name), func(t *testing.T) {
			l := newLife(t, hollows.DefaultContent(), 1, careful)
			refused := 0
			l.veto = func(a hollows.Action) bool {
				if a.Name == name {
					refused++
				}
				return a.Name == name
			}
			require.True(t, l.playUntil(l.atLevel(15)))
			assert.Less(t, refused, l.decisions/8)
		})
	}
}

func TestFallsBackWhenAHostRefusesAbilities(t *testing.T) {
	l := newLife(t, hollows.DefaultContent(), 1, careful)
	l.veto = func(a hollows.Action) bool { return a.Move.Action.Type == combat.UseAbility }
	assert.True(t, l.playUntil(l.atLevel(2)))
}

func TestWaitsWhenEverythingIsRefused(t *testing.T) {
	l := newLife(t, hollows.DefaultContent(), 1, careful)
	asked := 0
	l.veto = func(hollows.Action) bool { asked++; return true }
	l.playUntil(func() bool { return l.decisions == 2000 })
	assert.Less(t, asked, 100)
}

func TestWaitsWhenDeadOrLost(t *testing.T) {
	content := hollows.DefaultContent()
	bot := hollowsbot.New(content, careful)
	assert.Positive(t, bot.Decide(hollows.Observation{}).Wait)
	assert.Positive(t, bot.Decide(hollows.Observation{Agent: hollows.AgentView{Zone: content.Rules.StartZone, IsDead: true}}).Wait)
}

func TestBotsShareTheWorldBoss(t *testing.T) {
	content := hollows.DefaultContent()
	lives := []*life{newLife(t, content, 1, careful)}
	for _, name := range []string{"Finch", "Rook", "Teal"} {
		lives = append(lives, enter(t, lives[0].world, name, careful))
	}
	require.True(t, lives[0].playUntil(func() bool {
		for _, l := range lives[1:] {
			l.observe()
			l.step()
		}
		lives[0].observe()
		return slices.ContainsFunc(lives, func(l *life) bool { return l.slewBoss })
	}))
}
