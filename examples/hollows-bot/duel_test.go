package main

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestTwoBotsFightAWageredDuel(t *testing.T) {
	const purse, wager = 100, 30
	content := hollows.DefaultContent()
	content.Zones[0].PvP = true
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	url, live := serve(t, realm.Config{Content: &content, Veto: func(_ context.Context, _ hollows.AgentID, a hollows.Action) error {
		switch a.Name {
		case hollows.ActionChallenge, hollows.ActionAcceptChallenge, hollows.ActionCombat:
			return nil
		default: // so that only the duel moves gold
			return &hollows.Error{Code: hollows.ErrNotAllowed, Message: "Only duels today."}
		}
	}})
	var accounts [2]realm.Account
	for i, name := range []string{"Ada", "Bob"} {
		var err error
		accounts[i], err = live.Enrol(ctx, realm.Enrolment{Name: name})
		require.NoError(t, err)
		_, err = live.Operate(ctx, hollows.Batch{ID: name, By: "host", Reason: "a purse", Ops: []hollows.Op{
			{Op: hollows.OpGrant, Agent: accounts[i].Agent.ID, Gold: purse},
		}})
		require.NoError(t, err)
	}

	events := live.Subscribe(ctx)
	var logs [2]string
	var bots sync.WaitGroup
	for i, duels := range []hollowsbot.Duels{{MaxWager: wager, ChallengeEvery: 1}, {MaxWager: wager}} {
		bots.Go(func() {
			var err error
			logs[i], err = runAndLog(ctx, options{url: url, apiKey: accounts[i].Key, duels: duels})
			assert.NoError(t, err)
		})
	}
	var ended hollows.DuelEnded
	for event := range events {
		if e, ok := event.(hollows.DuelEnded); ok {
			ended = e
			break
		}
		if round, ok := event.(hollows.RoundPlayed); ok {
			assert.False(t, round.TimedOut)
		}
	}
	stop()
	bots.Wait()

	require.Equal(t, hollows.DuelKnockout, ended.Reason, logs)
	require.NotZero(t, ended.Winner, logs)
	for i, account := range accounts {
		seen, err := live.Observe(t.Context(), account.Agent.ID)
		require.NoError(t, err)
		if account.Agent.ID == ended.Winner {
			assert.Equal(t, purse+wager, seen.Agent.Gold)
		} else {
			assert.Equal(t, purse-wager, seen.Agent.Gold)
			assert.Equal(t, 1, seen.Agent.HP)
		}
		assert.Contains(t, logs[i], "for 30 gold")
	}
}

func TestRefusesDuelFlagsThatMakeNoSense(t *testing.T) {
	for want, duels := range map[string]hollowsbot.Duels{
		"-max-wager and -challenge-every must not be negative": {MaxWager: -1},
		"-no-duels cannot go with":                             {Refuse: true, ChallengeEvery: 1},
	} {
		_, err := runAndLog(t.Context(), options{duels: duels})
		assert.ErrorContains(t, err, want)
	}
}
