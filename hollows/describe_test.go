package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestARoundsLineNamesItsStatuses(t *testing.T) {
	move := combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.UseAbility, Ability: "chill"}}
	for want, turn := range map[string]combat.Turn{
		"(balanced chill)": {},
		"(balanced chill, gains Ward, inflicts Frostbite)":             {Gained: "Ward", Inflicted: "Frostbite"},
		"(balanced chill, takes 3 from Frostbite)":                     {StatusDamage: 3, HurtBy: "Frostbite"},
		"(balanced chill, takes 2 from poison, takes 7 from statuses)": {Poison: 2, StatusDamage: 7},
	} {
		turn.Move = move
		assert.Contains(t, hollows.RoundPlayed{Round: combat.Round{Player: turn}}.String(), want+" deals 0 and has 0/0 HP; ")
		assert.Contains(t, hollows.RoundPlayed{Round: combat.Round{Enemy: turn}}.String(), want)
	}
}
