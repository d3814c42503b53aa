package main

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestStakesNeedTheOwnersConsent(t *testing.T) {
	obs := hollows.Observation{Challenges: []hollows.Challenge{{ID: 1}, {ID: 2, Wager: 5}, {ID: 3, ToTheDeath: true}}}
	for input, want := range map[string]string{
		`{"action":"challenge","target":"2"}`:                                   "",
		`{"action":"accept_challenge","target":"1"}`:                            "",
		`{"action":"accept_challenge","params":{"challengeId":1}}`:              "",
		`{"action":"Challenge","target":"2","params":{"wager":"5"}}`:            "-max-wager",
		`{"action":"challenge","target":"2","params":{"toTheDeath":true}}`:      "-death-duels",
		`{"action":"Accept Challenge","target":"2"}`:                            "-max-wager",
		`{"action":"accept_challenge","params":{"challengeId":3}}`:              "-death-duels",
		`{"action":"accept_challenge","target":"4"}`:                            "one challenge",
		`{"action":"accept_challenge"}`:                                         "one challenge",
		`{"action":"accept_challenge","target":"1","params":{"challengeId":2}}`: "one challenge",
	} {
		var action hollows.Action
		require.NoError(t, json.Unmarshal([]byte(input), &action), input)
		if err := (settings{maxWager: 4}).checkStakes(action, obs); want == "" {
			assert.NoError(t, err, input)
		} else {
			assert.ErrorContains(t, err, want, input)
		}
		if want != "one challenge" {
			assert.NoError(t, settings{maxWager: 5, deathDuels: true}.checkStakes(action, obs), input)
		}
	}
}

// withRival adds agent 1, Bo, to a world that allows duels everywhere. He and Ada have 5 gold each.
func withRival(t *testing.T, test func(*fixture)) {
	content := hollows.DefaultContent()
	for i := range content.Zones {
		content.Zones[i].PvP = true
	}
	withFixture(t, &content, func(s *fixture) {
		_, err := s.world.Enrol(s.Context(), realm.Enrolment{Name: "Bo"})
		require.NoError(s, err)
		ada, err := s.visit()
		require.NoError(s, err)
		wagers := []hollows.Op{{Op: hollows.OpGrant, Agent: 1, Gold: 5}, {Op: hollows.OpGrant, Agent: ada, Gold: 5}}
		_, err = s.world.Operate(s.Context(), hollows.Batch{ID: "wagers", Ops: wagers})
		require.NoError(s, err)
		test(s)
	})
}

const challengeBo = `{"action":"challenge","params":{"targetAgentId":1,"wager":5}}`

func TestTheModelWinsADuelAgainstASlowRival(t *testing.T) {
	withRival(t, func(s *fixture) {
		s.maxWager = 5
		go func() {
			guard := combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.Guard}}
			for tick := time.Tick(12 * time.Second); ; {
				select {
				case <-s.Context().Done():
					return
				case <-tick:
				}
				if seen, _ := s.world.Observe(s.Context(), 1); seen.Combat.Active {
					_, _ = s.world.Act(s.Context(), 1, combatAction(seen, guard))
				} else if len(seen.Challenges) > 0 {
					_, _ = s.world.Act(s.Context(), 1, hollows.Action{Name: hollows.ActionAcceptChallenge, Target: "1"})
				}
			}
		}()
		var gold []int
		rounds := 0
		log, err := s.run(func(asked turn) {
			if asked.View.Fight != nil {
				rounds++
				assert.Equal(s, rounds, asked.View.Fight.Round, "one call for each round")
				asked.call("fight", `{"stance":"aggressive","type":"basic_attack"}`)
			} else if gold = append(gold, asked.View.You.Gold); len(gold) == 1 {
				asked.call("act", challengeBo)
			} else {
				s.stop()
			}
		})
		require.NoError(s, err)
		assert.Equal(s, []int{5, 10}, gold, log)
		assert.NotContains(s, log, "safe move")
	})
}

func TestAWagerIsOffByDefault(t *testing.T) {
	withRival(t, func(s *fixture) {
		s.maxCalls = 2
		var results []string
		_, err := s.run(func(asked turn) {
			results = asked.LatestResults
			asked.call("act", challengeBo)
		})
		require.NoError(s, err)
		assert.Equal(s, []string{"Your tool call was not used: a wager may be at most 0 gold, as set by -max-wager"}, results)
	})
}

func TestAnInterruptedAgentWithdrawsItsChallenge(t *testing.T) {
	withRival(t, func(s *fixture) {
		s.maxWager = 5
		log, err := s.run(func(asked turn) {
			time.AfterFunc(10*time.Second, s.stop)
			asked.call("act", challengeBo)
		})
		require.NoError(s, err)
		assert.Contains(s, log, "You cancel challenge 1")
	})
}
