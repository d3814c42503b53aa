package hollows_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestBadMechanicsAreRefusedWithTheirPlace(t *testing.T) {
	for amendment, want := range map[string]string{
		`{"mobs": [{"id": "wight", "answer": [{"has": "gloom", "use": "guard"}]}]}`:    `mobs\[wight\].answer: when\[0\].has: .*"gloom"`,
		`{"mobs": [{"id": "wight", "answer": [{"use": "sidestep"}]}]}`:                 `mobs\[wight\].answer: when\[0\].use: .*"sidestep"`,
		`{"mobs": [{"id": "wight", "answer": [{"stance": "prone"}]}]}`:                 `mobs\[wight\].answer: when\[0\].stance: .*"prone"`,
		`{"combat": {"abilities": [{"id": "melt", "applies": [{"status": "ooze"}]}]}}`: `abilities\[melt\].applies.*"ooze"`,
		`{"combat": {"abilities": [{"id": "blade_storm", "hits": 99}]}}`:               `abilities\[blade_storm\].hits`,
	} {
		content := hollows.DefaultContent()
		err := content.Amend(strings.NewReader(amendment))
		require.ErrorIs(t, err, hollows.ErrBadContent, amendment)
		assert.Regexp(t, want, err.Error())
	}
}

func TestNoAgentCanBearTooManyStatusesToFight(t *testing.T) {
	// The skills give one status of their own, and the Keeper and the Ashborn each inflict one.
	withStatuses := func(onSkill, onEachWeapon int) *hollows.Content {
		c := hollows.DefaultContent()
		add := func(to *[]string, n int) {
			for range n {
				id := fmt.Sprint("aura_", len(c.Combat.Statuses))
				c.Combat.Statuses, *to = append(c.Combat.Statuses, combat.Status{ID: id}), append(*to, id)
			}
		}
		add(&c.Skills[0].Statuses, onSkill)
		for i := range c.Items {
			if c.Items[i].Category == hollows.Weapon {
				add(&c.Items[i].Statuses, onEachWeapon)
			}
		}
		return &c
	}
	require.ErrorContains(t, withStatuses(15, 1).Validate(), "combat.statuses: an agent with every skill and the gear with most statuses could bear 17")
	require.ErrorContains(t, withStatuses(14, 1).Validate(), "combat.archetypes[judge]: an agent")

	c := withStatuses(13, 1)
	world, err := hollows.New(hollows.Config{Content: c})
	require.NoError(t, err)
	loadout := hollows.Loadout{Level: 80, Gear: []string{"deep_axe"}}
	for _, skill := range c.Skills {
		loadout.Skills = append(loadout.Skills, skill.ID)
	}
	player, enemy, err := world.Fighters(loadout, "keeper_of_the_pit")
	require.NoError(t, err)
	engine, err := combat.New(c.CombatRules())
	require.NoError(t, err)
	_, err = engine.Start(player, enemy, 0)
	assert.NoError(t, err, "content at the limit can be played")
}

func TestAnObservationShowsAMechanic(t *testing.T) {
	content := smallWorld(t)
	require.NoError(t, content.Amend(strings.NewReader(`{"combat": {
		"statuses": [{"id": "wound_up", "rounds": 2}, {"id": "burn", "rounds": 3, "damage": 1}],
		"abilities": [{"id": "wind_up", "applies": [{"status": "wound_up", "on": "self"}, {"status": "burn"}]}],
		"archetypes": [{"id": "dummy", "kind": "boss", "description": "It winds up.", "phases": [{
			"stances": {"balanced": 1}, "tries": [{"action": {"type": "ability", "abilityId": "wind_up"}, "chance": 1}]}]}]}}`)))
	g := newGameWith(t, hollows.Config{Content: content})
	listed := g.see(ann).Zone.Mobs[0]
	assert.Equal(t, []string{"boss", "It winds up."}, []string{listed.Archetype, listed.Description})

	g.do(ann, "attack yeti")
	g.play(ann, swing)
	g.restore(g.saved())
	fight := g.see(ann).Combat
	assert.Equal(t, []string{"boss", "It winds up."}, []string{fight.Enemy.Archetype, fight.Enemy.Description})
	require.Len(t, fight.Enemy.Buffs, 1)
	require.Len(t, fight.Player.Debuffs, 1)
	assert.Equal(t, []string{"wound_up", "burn"}, []string{fight.Enemy.Buffs[0].ID, fight.Player.Debuffs[0].ID})
}
