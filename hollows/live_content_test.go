package hollows_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func (g *game) amendLive(text string) hollows.Result {
	g.tb.Helper()
	result, err := g.Amend(strings.NewReader(text))
	require.NoError(g.tb, err)
	return result
}

func TestAFightEndsUnderTheNumbersThatItBeganWith(t *testing.T) {
	for _, restart := range []bool{false, true} {
		g, store := newGame(t), recordStore{}
		g.do(ann, "attack rat")
		g.play(ann, swing)
		store.apply(g)
		g.amendLive(`{"mobs":[{"id":"rat","hp":40,"atk":9,"gold":1,"drops":[{"item":"pelt","percent":100},{"item":"ore","percent":100}]}],"combat":{"damage":{"min":20}}}`)
		g.amendLive(`{"mobs":[{"id":"rat","xp":3}]}`)
		if store.apply(g); restart {
			g = store.load(g)
		}
		result := g.finish(ann)
		assert.Equal(t, &hollows.Rewards{XP: 10, Gold: 30, Loot: []hollows.Stack{{ItemCode: "pelt", Quantity: 1}}}, result.Report().Data.Rewards)
		story, err := eventOf[hollows.FightEnded](t, result.Events).Retell()
		require.NoError(t, err)
		assert.Equal(t, []string{
			"round 1: Ann (balanced basic_attack) deals 10 and has 96 HP; the Rat (balanced basic_attack) deals 4 and has 10 HP",
			"round 2: Ann (balanced basic_attack) deals 10 and has 96 HP; the Rat (balanced basic_attack) deals 0 and has 0 HP",
		}, story)
		assert.Equal(t, &hollows.Rewards{XP: 3, Gold: 1, Loot: []hollows.Stack{{ItemCode: "pelt", Quantity: 1}, {ItemCode: "ore", Quantity: 1}}}, g.fight(bob, "attack rat").Report().Data.Rewards)
		assert.Equal(t, 80, g.agent(bob).HP)
	}
}

func TestBadContentIsRefusedWhole(t *testing.T) {
	g := newGame(t)
	g.amendLive(`{"items":[{"code":"gem","name":"Gem","category":"material","rarity":"rare","price":9}]}`)
	g.operate(`{"op":"grant","agent":1,"items":["gem"]}`)
	before, content := g.saved(), g.Content()
	for says, change := range map[string]hollows.ContentChange{
		"exactly one":   {},
		"one of":        {Reset: true, Amendment: "{}"},
		"hp":            {Amendment: `{"mobs":[{"id":"bat","gold":7},{"id":"rat","hp":-1}]}`},
		"line 1":        {Amendment: `{"mobz":[]}`},
		`no item "gem"`: {Reset: true},
		"Ann":           {Content: smallWorld(t)},
		"at most":       {Amendment: strings.Repeat(" ", hollows.MaxAmendmentBytes) + "{}"},
	} {
		_, err := g.ChangeContent(change)
		assert.ErrorIs(t, err, hollows.ErrBadContent)
		assert.ErrorContains(t, err, says)
		assert.Equal(t, before, g.saved())
		assert.Equal(t, content, g.Content())
	}
}

func TestHowLiveContentMeetsTheConfigAtARestart(t *testing.T) {
	g, store := newGame(t), recordStore{}
	restartAndSee := func() []int {
		store.apply(g)
		rat := store.load(g).Content().Mobs[0]
		return []int{rat.XP, rat.Gold}
	}
	g.amendLive("\ufeff{\r\n\"Mobs\":[{\"id\":\"RAT\",\"gold\":77}]}\r\n")
	g.cfg.Content.Mobs[0].XP = 11
	assert.Equal(t, []int{11, 77}, restartAndSee(), "an amendment applies on top")

	_, err := g.SetContent(*smallWorld(t))
	require.NoError(t, err)
	assert.Equal(t, []int{10, 30}, restartAndSee(), "a swap takes its place")
	g.amendLive(`{"mobs":[{"id":"rat","gold":5}]}`)
	assert.Equal(t, []int{10, 5}, restartAndSee())

	_, err = g.ChangeContent(hollows.ContentChange{Reset: true})
	require.NoError(t, err)
	assert.Equal(t, []int{11, 30}, restartAndSee())
}

func TestNewContentRescalesHPAndCallsOffFightsWithAReplacedBoss(t *testing.T) {
	g := newGame(t)
	g.do(ann, "create_guild Owls", "attack_ashborn")
	result := g.amendLive(`{"rules":{"start":{"hp":200}},"worldBoss":{"mob":"wyrm"},
		"mobs":[{"id":"wyrm","name":"Wyrm","level":5,"hp":9,"atk":1,"archetype":"dummy"}]}`)
	assert.Equal(t, hollows.FightCalledOff, eventOf[hollows.FightEnded](t, result.Events).Outcome)
	assert.Equal(t, hollows.Delta{HP: 100}, eventsOf[hollows.Changed](result.Events)[0].Delta)
	assert.False(t, g.HasDeadlines())
}

func TestAForkWithContentDropsLiveChanges(t *testing.T) {
	g := newGame(t)
	g.amendLive(`{"mobs":[{"id":"rat","gold":77}]}`)
	var recording bytes.Buffer
	recorder, err := g.Record(&recording)
	require.NoError(t, err)
	require.NoError(t, recorder.Close())
	replay, err := hollows.NewReplay(&recording, hollows.Config{})
	require.NoError(t, err)
	for gold, content := range map[int]*hollows.Content{77: nil, 30: smallWorld(t)} {
		fork, err := replay.Fork(hollows.Config{Content: content})
		require.NoError(t, err)
		assert.Equal(t, gold, fork.Content().Mobs[0].Gold)
	}
}
