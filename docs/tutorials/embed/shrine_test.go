package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestTheShrinePaysOnceAnHour(t *testing.T) {
	world, err := hollows.New(hollows.Config{Extensions: []hollows.Extension{shrine}})
	require.NoError(t, err)
	entered, err := world.Enter("Bob")
	require.NoError(t, err)
	bob, prayer := entered.Agent.ID, hollows.Action{Name: "pray"}

	result, err := world.Act(bob, prayer)
	require.NoError(t, err)
	seen, err := world.Observe(bob)
	require.NoError(t, err)
	require.Equal(t, fmt.Sprintf("The shrine gives you %d gold.", seen.Agent.Gold), result.Report().Message)

	world.Advance(world.Now().Add(59 * time.Minute))
	_, err = world.Act(bob, prayer)
	require.ErrorIs(t, err, hollows.ErrNotReady)

	world.Advance(world.Now().Add(time.Minute))
	_, err = world.Act(bob, prayer)
	require.NoError(t, err)
}
