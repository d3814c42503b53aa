package main

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const attackRat = `{"action":"attack","target":"gate_rat"}`

// A fixture is the game and the fake API, on an in-memory network and a fake clock.
type fixture struct {
	*testing.T
	settings
	game  *hollowsws.Handler
	world *realm.Realm
	// intercept may answer a request to the game, and then returns true.
	intercept func(http.ResponseWriter, *http.Request) bool
	script    func(turn)
	stop      context.CancelFunc
}

func withFixture(t *testing.T, content *hollows.Content, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		key, err := wallet.NewKey()
		require.NoError(t, err)
		env := map[string]string{
			"ANTHROPIC_API_KEY": standInKey, "ANTHROPIC_BASE_URL": "http://api.test/", "PRIVATE_KEY": key.Secret(), "API_URL": "http://hollows.test",
		}
		s := &fixture{T: t}
		s.settings, err = newSettings(flags{name: "Ada", state: filepath.Join(t.TempDir(), "state")}, func(name string) string { return env[name] })
		require.NoError(t, err)
		s.game, s.world = newGame(t, content, hollowsws.Config{PublicURLs: []string{s.server}})

		mux, listener := http.NewServeMux(), memnet.Listen()
		mux.Handle("api.test/", fakeAPI(t, func(asked turn) { s.script(asked) }))
		mux.HandleFunc("hollows.test/", func(w http.ResponseWriter, r *http.Request) {
			if s.intercept == nil || !s.intercept(w, r) {
				s.game.ServeHTTP(w, r)
			}
		})
		server := &http.Server{Handler: mux}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		s.settings.game.HTTPClient = listener.Client()
		s.model.Transport = listener.Client().Transport
		test(s)
	})
}

// run plays for at most an hour, and returns the log.
func (s *fixture) run(script func(turn)) (string, error) {
	ctx, stop := context.WithTimeout(s.Context(), time.Hour)
	defer stop()
	s.script, s.stop = script, stop
	var log strings.Builder
	err := run(ctx, s.settings, slog.New(slog.NewTextHandler(&log, nil)))
	synctest.Wait()
	assert.NotErrorIs(s, ctx.Err(), context.DeadlineExceeded, log.String())
	return log.String(), err
}

// visit runs until the model is first asked, and returns whom it was asked about.
func (s *fixture) visit() (id hollows.AgentID, err error) {
	_, err = s.run(func(asked turn) {
		agent, err := s.world.Find(s.Context(), asked.View.You.Name)
		assert.NoError(s, err)
		id = agent.ID
		s.stop()
	})
	return id, err
}

// oneFight starts a fight, leaves its rounds to inFight, and stops once it is won.
func (s *fixture) oneFight(inFight func(turn)) (string, error) {
	return s.run(func(asked turn) {
		switch {
		case asked.View.Fight != nil:
			inFight(asked)
		case asked.View.You.XP > 0:
			s.stop()
		default:
			asked.call("act", attackRat)
		}
	})
}

func TestToolCallsBecomeActions(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		log, err := s.oneFight(func(asked turn) {
			if asked.View.Fight.Round == 1 {
				asked.call("fight", `{"stance":"aggressive","type":"ability","abilityId":"shield_bash"}`)
			} else {
				asked.call("fight", `{"stance":"balanced","type":"basic_attack"}`)
			}
		})
		require.NoError(s, err)
		assert.Contains(s, log, "Shield Bash")
		assert.NotContains(s, log, "safe move")
		for _, secret := range []string{"hol_", standInKey, s.key.Secret()[2:]} {
			assert.NotContains(s, log, secret)
		}
	})
}

func TestASafeMoveComesBeforeTheDeadline(t *testing.T) {
	for name, fault := range map[string]func(turn){
		"slow":         func(asked turn) { <-asked.done },
		"overloaded":   func(asked turn) { asked.refuse(529, "Overloaded") },
		"illegal move": func(asked turn) { asked.call("fight", `{"stance":"balanced","type":"ability","abilityId":"heal"}`) },
		"no such item": func(asked turn) { asked.call("fight", `{"stance":"balanced","type":"consumable","itemCode":"tea"}`) },
		"no stance":    func(asked turn) { asked.call("fight", `{"type":"guard"}`) },
		"odd stance":   func(asked turn) { asked.call("fight", `{"stance":"smug","type":"guard"}`) },
		"wrong tool":   func(asked turn) { asked.call("wait", `{"seconds":60}`) },
		"only text":    func(asked turn) { asked.say("end_turn") },
		"long thought": func(asked turn) { asked.say("max_tokens") },
		"empty answer": func(turn) {},
		"no catalog":   func(asked turn) { asked.refuse(500, "Oops") },
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, nil, func(s *fixture) {
				s.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
					return name == "no catalog" && r.URL.Path == "/catalog"
				}
				events := s.world.Subscribe(s.Context())
				log, err := s.oneFight(fault)
				require.NoError(s, err)
				assert.Contains(s, log, "safe move")
				rounds := 0
				for len(events) > 0 {
					if round, ok := (<-events).(hollows.RoundPlayed); ok {
						rounds++
						assert.False(s, round.TimedOut)
					}
				}
				assert.Positive(s, rounds)
			})
		})
	}
}

func TestARefusedKeyEndsPlayOnlyAfterTheFight(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		_, err := s.oneFight(func(asked turn) { asked.refuse(401, "invalid x-api-key") })
		assert.ErrorContains(s, err, "invalid x-api-key")
		seen, err := s.world.Observe(s.Context(), 1)
		require.NoError(s, err)
		assert.False(s, seen.Combat.Active)
		assert.Positive(s, seen.Agent.XP)
	})
}

func TestPaceAndFeedbackOutsideAFight(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		var times []time.Duration
		start := time.Now()
		_, err := s.run(func(asked turn) {
			switch times = append(times, time.Since(start)); len(times) {
			case 1:
				asked.call("act", `{"action":"move","target":"the_moon"}`)
			case 2:
				assert.Regexp(s, "^move: Failed: .*the_moon", asked.LatestResults[0])
				asked.Header().Set("Retry-After", "20")
				asked.refuse(429, "Slow down")
			case 3:
				asked.call("wait", `{"seconds":1e12}`)
			default:
				s.stop()
			}
		})
		require.NoError(s, err)
		assert.Equal(s, []time.Duration{0, 2500 * time.Millisecond, 22500 * time.Millisecond, 322500 * time.Millisecond}, times)
	})
}

func TestAnInterruptionIsNotLoggedAsAFailure(t *testing.T) {
	for name, script := range map[string]func(*fixture, turn){
		"while the model thinks": func(s *fixture, asked turn) {
			s.stop()
			<-asked.done
		},
		"while the cooldown runs": func(s *fixture, asked turn) {
			time.AfterFunc(time.Second, s.stop)
			asked.call("act", `{"action":"gather"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withFixture(t, nil, func(s *fixture) {
				s.delay = 0
				log, err := s.run(func(asked turn) { script(s, asked) })
				require.NoError(s, err)
				assert.Contains(s, log, "stopped")
				assert.NotContains(s, log, "canceled")
			})
		})
	}
}

func TestDeathEndsPlay(t *testing.T) {
	content := hollows.DefaultContent()
	require.NoError(t, content.Amend(strings.NewReader(`{"version":1,"mobs":[{"id":"gate_rat","hp":999,"atk":99}]}`)))
	withFixture(t, &content, func(s *fixture) {
		for range 2 {
			_, err := s.oneFight(func(asked turn) { asked.call("fight", `{"stance":"aggressive","type":"basic_attack"}`) })
			assert.ErrorContains(s, err, "Ada died at level 1")
		}
	})
}

func TestTheKeyIsKeptPrivateAndRecoveredIfLost(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		savedKey := func() string {
			id, err := s.visit()
			require.NoError(s, err)
			assert.EqualValues(s, 1, id)
			agent, err := load[savedAgent](s.state, agentFile)
			require.NoError(s, err)
			return agent.APIKey
		}
		first := savedKey()
		assert.Equal(s, first, savedKey())
		for _, name := range []string{"", agentFile} {
			info, err := os.Stat(s.state.path(name))
			require.NoError(s, err)
			assert.True(s, info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows", info.Mode())
		}

		require.NoError(s, os.RemoveAll(string(s.state)))
		assert.NotEqual(s, first, savedKey())

		require.NoError(s, os.RemoveAll(string(s.state)))
		require.NoError(s, os.CopyFS(string(s.state), os.DirFS("testdata/v1")))
		s.name, s.named = "The Default", false
		assert.NotEqual(s, "hol_LOST", savedKey())

		s.name, s.named = "Bo", true
		_, err := s.visit()
		assert.ErrorContains(s, err, `is for "Ada": leave out -name`)

		s.name = "ADA"
		require.NoError(s, os.WriteFile(s.state.path(agentFile), nil, 0o600))
		_, err = s.visit()
		assert.ErrorContains(s, err, "Delete that file only")
		require.NoError(s, os.Remove(s.state.path(agentFile)))
		recovered := savedKey()
		assert.Equal(s, recovered, savedKey(), "a name matches in any letter case")

		s.server = "http://other.test"
		_, err = s.visit()
		assert.ErrorContains(s, err, "is for http://hollows.test")
	})
}

func TestItReconnectsAndThenGivesUp(t *testing.T) {
	withFixture(t, nil, func(s *fixture) {
		var refusals atomic.Int64
		s.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
			down := refusals.Add(-1) >= 0
			if down {
				w.WriteHeader(http.StatusBadGateway)
			}
			return down
		}
		refusals.Store(10)
		turns := 0
		_, err := s.run(func(asked turn) {
			turns++
			refusals.Store(int64(8 + turns)) // 9 failures are survived, and 10 are not
			old := s.game
			s.game = hollowsws.NewHandler(s.world, hollowsws.Config{})
			old.Close()
			asked.call("wait", `{"seconds":1}`)
		})
		assert.ErrorContains(s, err, "gave up after 10 attempts")
		assert.Equal(s, 2, turns)

		refusals.Store(11)
		_, err = s.visit()
		assert.ErrorContains(s, err, "gave up after 10 retries")
	})
}
