package main

import (
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func (s *fixture) requireFightWon() {
	s.Helper()
	seen, err := s.world.Observe(s.Context(), 1)
	require.NoError(s, err)
	require.False(s, seen.Combat.Active)
	require.Positive(s, seen.Agent.XP)
}

func TestTheTrialOfTheModel(t *testing.T) {
	wait := func(asked turn) { asked.call("wait", `{"seconds":1}`) }
	for name, c := range map[string]struct {
		model, effort string
		first         func(turn) // later requests succeed
		wantErr       string
	}{
		"default":     {defaultModel, defaultEffort, wait, ""},
		"older model": {olderModel, "", wait, ""},
		"overloaded":  {defaultModel, "", func(asked turn) { asked.refuse(529, "Overloaded") }, ""},
		"rate limit":  {defaultModel, "", func(asked turn) { asked.refuse(429, "Slow down") }, ""},
		"retired":     {"claude-sonnet-4-5-20250929", "", wait, "404"},
		"bad effort":  {defaultModel, "lots", wait, "unknown effort"},
		"spend limit": {defaultModel, "", turn.reachSpendLimit, "monthly limit"},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, nil, func(s *fixture) {
				s.model.Model, s.model.Effort = c.model, c.effort
				s.script = func(asked turn) {
					s.script = wait
					assert.Equal(s, c.effort, asked.effort)
					c.first(asked)
				}
				err := registrar{s.settings, slog.New(slog.DiscardHandler)}.tryModel(s.Context())
				if c.wantErr == "" {
					assert.NoError(s, err)
				} else {
					assert.ErrorContains(s, err, c.wantErr)
				}
			})
		})
	}
}

func TestTheMonthlySpendLimitEndsPlayAfterTheFight(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		_, err := s.oneFight(turn.reachSpendLimit)
		assert.ErrorContains(s, err, "monthly limit reached")
		s.requireFightWon()
	})
}

func TestMaxCallsEndsPlayAfterTheFight(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		s.maxCalls = 1
		log, err := s.oneFight(func(turn) { s.Error("the model was asked again") })
		require.NoError(s, err)
		assert.Contains(s, log, "stopping at -max-calls")
		s.requireFightWon()
	})
}

func TestAnInterruptedFightIsFinished(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		_, err := s.oneFight(func(asked turn) {
			s.stop()
			<-asked.done
		})
		require.NoError(s, err)
		s.requireFightWon()
	})
}

func TestTheModelIsToldThatItCalledNoTool(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		_, err := s.run(func(asked turn) {
			if len(asked.LatestResults) > 0 {
				assert.Contains(s, asked.LatestResults[0], "called no tool")
				s.stop()
			}
			asked.say("end_turn")
		})
		require.NoError(s, err)
	})
}

func TestTradingNeedsItsFlag(t *testing.T) {
	for _, action := range []string{"trade", "accept_trade", "Accept Trade", "acceptTrade"} {
		for allowed, want := range map[bool]string{false: "trading is off", true: action + ": Failed"} {
			withFixture(t, nil, func(s *fixture) {
				s.trade = allowed
				_, err := s.run(func(asked turn) {
					if !allowed {
						assert.NotContains(s, asked.View.Can, "trade")
					}
					if len(asked.LatestResults) > 0 {
						assert.Contains(s, asked.LatestResults[0], want)
						s.stop()
					}
					asked.call("act", `{"action":"`+action+`","params":{"targetAgentId":2,"offerGold":5}}`)
				})
				require.NoError(s, err)
			})
		}
	}
}

func TestDeadlinesAreReadOnTheServersClock(t *testing.T) {
	for ahead, want := range map[time.Duration]time.Duration{
		0:                time.Second * 14 / 3 * 2,
		11 * time.Second: 2 * time.Second,
		-time.Hour:       maxRoundThinking,
	} {
		withFixture(t, nil, func(s *fixture) {
			s.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
				w.Header().Set("Date", time.Now().Add(ahead).UTC().Format(http.TimeFormat))
				return false
			}
			_, err := s.oneFight(func(asked turn) {
				start := time.Now()
				<-asked.done
				if asked.View.Fight.Round == 1 {
					assert.Equal(s, want, time.Since(start))
				}
			})
			require.NoError(s, err)
		})
	}
}

func TestAMoveIsNotPlayedInALaterRound(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		log, err := s.oneFight(func(asked turn) {
			if asked.View.Fight.Round == 1 {
				guard := combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.Guard}}
				seen, err := s.world.Observe(s.Context(), 1)
				assert.NoError(s, err)
				_, err = s.world.Act(s.Context(), 1, combatAction(seen, guard))
				assert.NoError(s, err)
				asked.call("fight", `{"stance":"aggressive","type":"ability","abilityId":"shield_bash"}`)
			} else {
				asked.call("fight", `{"stance":"balanced","type":"basic_attack"}`)
			}
		})
		require.NoError(s, err)
		assert.Contains(s, log, "Failed")
		assert.NotContains(s, log, "Shield Bash")
		assert.NotContains(s, log, "safe move")
	})
}

func TestTheModelIsOfferedAHostsStance(t *testing.T) {
	content := hollows.DefaultContent()
	content.Combat.Stances.Custom = map[combat.Stance]combat.StanceRules{"berserk": {ATK: 2, DEF: 0.5}}
	assert.Contains(t, string(fightTools(&content)[0].InputSchema), `"evasive","berserk"]`)
	assert.Contains(t, string(fightTools(nil)[0].InputSchema), `"evasive"]`)
	withFixture(t, &content, func(s *fixture) {
		log, err := s.oneFight(func(asked turn) { asked.call("fight", `{"stance":"berserk","type":"basic_attack"}`) })
		require.NoError(s, err)
		assert.NotContains(s, log, "safe move")
	})
}
