package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestSurveyAgreesWithObservations(t *testing.T) {
	g := newGame(t)
	g.must(ann, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "Hello"}})
	before := g.saved()
	survey, seen := g.Survey(), g.see(ann)

	assert.Equal(t, before, g.saved())
	assert.Equal(t, seen.World, survey.World)
	assert.Equal(t, []int{4, 0}, []int{survey.Living, survey.Dead})
	assert.Equal(t, hollows.ZoneSurvey{
		ID: seen.Zone.ID, Name: seen.Zone.Name, Danger: seen.Zone.DangerLevel, Living: 4, Chat: seen.Chat,
		Agents: seen.Zone.NearbyPlayers, // the three latest, which leaves Ann out too
	}, survey.Zones[0])
	assert.NotContains(t, jsonText(t, survey), "null")
}
