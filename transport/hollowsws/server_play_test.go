package hollowsws_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

const peerAttack = `{"type":"action","id":"a","action":"attack","target":"gate_rat"}`

func peerMove(combatID, stance, action string) string {
	return fmt.Sprintf(`{"type":"combat_action","id":"c","combatId":%q,"stance":%q,"action":%s}`, combatID, stance, action)
}

// peerBadRequests maps each request to a part of its error's text.
var peerBadRequests = map[string]string{
	``:                        "not JSON",
	`{"type":"ping"} {}`:      "not JSON",
	"{\"id\":\"\xff\"}":       "UTF-8",
	strings.Repeat("[", 60e3): "not JSON",
	`[]`:                      "JSON object",
	`null`:                    `"type"`,

	`{"id":"x"}`:                                   `"type"`,
	`{"id":"x","type":7}`:                          `"type"`,
	`{"id":"x","type":"dance"}`:                    `"combat_action"`,
	`{"id":"x","type":"auth","apiKey":"k"}`:        "Already",
	`{"id":"x","type":"action"}`:                   "availableActions",
	`{"id":"x","type":"action","action":"fly"}`:    "availableActions",
	`{"id":"x","type":"action","action":"trade"}`:  "targetAgentId",
	`{"id":"x","type":"action","action":["rest"]}`: "action",

	`{"id":"x","type":"action","action":"combat_action"}`:                                             "message of its own",
	`{"id":"x","type":"action","action":"buy","params":7}`:                                            "params",
	`{"id":"x","type":"action","action":"buy","params":{"itemCode":"health_potion","quantity":-1}}`:   "quantity",
	`{"id":"x","type":"action","action":"buy","params":{"itemCode":"health_potion","quantity":1.5}}`:  "quantity",
	`{"id":"x","type":"action","action":"buy","params":{"itemCode":"health_potion","quantity":1e99}}`: "quantity",

	`{"id":"x","type":"combat_action"}`:                                                                 "combatId",
	`{"id":"x","type":"combat_action","combatId":7}`:                                                    "combatId",
	`{"id":"x","type":"combat_action","combatId":"c","stance":"so smug"}`:                               "aggressive",
	`{"id":"x","type":"combat_action","combatId":"c","stance":"balanced","action":"guard"}`:             "action",
	`{"id":"x","type":"combat_action","combatId":"c","stance":"balanced","action":{"type":"yell"}}`:     "basic_attack",
	`{"id":"x","type":"combat_action","combatId":"c_404","stance":"balanced","action":{"type":"flee"}}`: "fight",
}

func TestServerAnswersABadRequestWithOneErrorAndNoChange(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		p := r.join(r.enrol("Ada"))
		before := p.ping()
		for request, want := range peerBadRequests {
			answer := p.ask(request)
			assert.Equal(r, "error", answer.Type, "%.100s", request)
			assert.Contains(r, answer.Error, want, "%.100s", request)
			assert.NotContains(r, []string{"", "internal"}, answer.Code, "%.100s", request)
			assert.Equal(r, strings.Contains(request, `"id":"x"`), string(answer.ID) == `"x"`, "%.100s", request)
			assert.Nil(r, answer.Observation)
		}
		assert.Equal(r, before, p.ping())
		assert.True(r, p.ask(peerAttack).Success, "an error starts no cooldown")
		assert.EqualValues(r, len(peerBadRequests), r.stats().Errors)
	})
}

func TestServerEchoesAnIDAsGiven(t *testing.T) {
	withServer(t, serverConfig{Realm: realm.Config{Cooldown: -1}}, func(r *serverFixture) {
		p := r.join(r.enrol("Ada"))
		for _, id := range []string{`"act_1"`, `""`, `12345678901234567890`, `"<\"é\u00e9>"`} {
			assert.Equal(r, id, string(p.ask(`{"type":"action","action":"rest","id":`+id+`}`).ID))
		}
		assert.Empty(r, p.ask(`{"type":"action","action":"rest"}`).ID)
		assert.Equal(r, `"pong"`, string(p.ask("\uFEFF{\r\n\"type\": \"ping\", \"id\": \"mine\"}\r\n").ID))
	})
}

func TestServerRefusalHasAnObservation(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		answer := r.join(r.enrol("Ada")).ask(`{"type":"action","id":"1","action":"move","target":"black_pit","params":null}`)
		assert.Equal(r, "action_result", answer.Type)
		assert.Contains(r, answer.raw, `"success":false`)
		assert.Equal(r, "not_here", answer.Code)
		assert.Contains(r, answer.Message, "tomb_halls")
		assert.Equal(r, "the_gate", answer.Observation.Agent.Zone)
	})
}

func TestServerCooldownSpansAnAgentsConnections(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		key := r.enrol("Ada")
		first, second := r.join(key), r.join(key)
		require.True(r, first.ask(`{"type":"action","id":"1","action":"move","target":"tomb_halls"}`).Success)

		time.Sleep(500 * time.Millisecond)
		const back = `{"type":"action","id":"2","action":"move","target":null,"params":{"target":"the_gate"}}`
		early := second.ask(back)
		assert.Equal(r, "error", early.Type)
		assert.Equal(r, "too_early", early.Code)
		assert.Equal(r, 1500, early.RetryAfterMs)

		time.Sleep(1500 * time.Millisecond)
		assert.True(r, second.ask(back).Success)
	})
}

func TestServerPlaysAFight(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		p, thief := r.join(r.enrol("Ada")), r.join(r.enrol("Bo"))
		answer := p.ask(peerAttack)
		strike := peerMove(answer.Observation.Combat.CombatID, "aggressive", `{"type":"basic_attack"}`)
		assert.Equal(r, "unknown_fight", thief.ask(strike).Code)

		for answer.Observation.Combat.Active {
			answer = p.ask(strike)
			require.True(r, answer.Success, answer.raw)
			assert.Contains(r, answer.raw, `"resolution":{`)
		}
		assert.Contains(r, answer.raw, `"xpGained":10`)

		late := p.ask(strike)
		assert.Equal(r, "fight_over", late.Code)
		assert.Equal(r, 10, late.Observation.Agent.XP)
	})
}

func TestServerPushesOnlyToClientsThatAsk(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		key := r.enrol("Ada")
		plain := r.join(key)
		pushed := r.dial().greet(`{"type":"auth","push":true,"apiKey":"` + key + `"}`).listen()
		pushed.ask(peerAttack)

		start := time.Now()
		message := pushed.next()
		assert.Equal(r, 15*time.Second, time.Since(start))
		assert.Equal(r, "observation", message.Type)
		var seen hollows.Observation
		require.NoError(r, json.Unmarshal([]byte(message.raw), &seen))
		assert.Equal(r, 2, seen.Combat.Round)
		plain.requireQuiet()
	})
}

func TestServerRelaysChatToEachSocketInTheZone(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		key := r.enrol("Bo")
		first, second, away := r.join(key), r.join(key), r.join(r.enrol("Cy"))
		require.True(r, away.ask(`{"type":"action","id":"1","action":"move","target":"tomb_halls"}`).Success)

		r.join(r.enrol("Ada")).send(`{"type":"action","id":"1","action":"chat","params":{"message":"<b>\"Rats\"</b>"}}`)
		want := fmt.Sprintf(`{"type":"chat_message","author":"Ada","text":"<b>\"Rats\"</b>","time":%d,"zone":"the_gate"}`,
			time.Now().UnixMilli())
		assert.JSONEq(r, want, first.next().raw)
		assert.JSONEq(r, want, second.next().raw)
		away.requireQuiet()
	})
}

func TestServerShowsHooksTheRequestsValuesAndHidesTheirPanics(t *testing.T) {
	type tenantKey struct{}
	withServer(t, serverConfig{
		Mount: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), tenantKey{}, "acme")))
			})
		},
		Realm: realm.Config{Veto: func(ctx context.Context, _ hollows.AgentID, action hollows.Action) error {
			if action.Name == hollows.ActionRest {
				panic("a secret")
			}
			return fmt.Errorf("not for %v", ctx.Value(tenantKey{}))
		}},
	}, func(r *serverFixture) {
		p := r.join(r.enrol("Ada"))
		failed := p.ask(`{"type":"action","id":"1","action":"rest"}`)
		assert.Equal(r, "internal", failed.Code)
		assert.NotContains(r, failed.raw, "secret")
		assert.Equal(r, "not for acme", p.ask(peerAttack).Message)
	})
}

// FuzzServerFrames sends one message out of a fight and again in one, with
// FIGHT replaced by the fight's id.
func FuzzServerFrames(f *testing.F) {
	f.Add(peerMove("FIGHT", "evasive", `{"type":"ability","abilityId":"power_strike"}`))
	f.Add(peerMove("FIGHT", "defensive", `{"type":"ability","abilityId":"shield_bash"}`))
	f.Add(peerMove("FIGHT", "Aggressive", `{"type":"flee"}`))
	f.Add(peerMove("FIGHT", "balanced", `{"type":"consumable","itemCode":"health_potion"}`))
	f.Add(`{"type":"action","id":1,"action":"trade","params":{"targetAgentId":2,"requestItems":["a",{"itemCode":"b","quantity":2}]}}`)
	f.Add(`{"type":"action","id":{},"action":"join_guild","target":"1","params":{"guildId":1}}`)
	f.Add(`{"type":"action","action":"chat","params":{"message":"hello"}}`)
	f.Add(`{"type":"ping"`)
	f.Fuzz(func(t *testing.T, message string) {
		config := serverConfig{Realm: realm.Config{Cooldown: -1}}
		config.MaxMessageBytes = -1
		withServer(t, config, func(r *serverFixture) {
			p := r.join(r.enrol("Ada"))
			r.enrol("Bo")
			ask := func(request string) peerMessage {
				answer := p.send(request).next()
				for answer.Type == "chat_message" {
					answer = p.next()
				}
				require.True(r, utf8.ValidString(answer.raw))
				require.Contains(r, []string{"action_result", "error"}, answer.Type)
				require.Equal(r, answer.Type == "action_result", answer.Observation != nil)
				require.NotEqual(r, "internal", answer.Code)
				return answer
			}
			ask(message)
			ask(peerAttack)
			fight := ask(`{"type":"ping"}`).Observation.Combat.CombatID
			ask(strings.ReplaceAll(message, "FIGHT", fight))
			require.Equal(r, `"last"`, string(ask(`{"id":"last"}`).ID), "each message had one answer")
		})
	})
}

func TestServerNarratesATimeoutAndRefusesAStaleRound(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		p := r.join(r.enrol("Ada"))
		fight := p.ask(peerAttack).Observation.Combat.CombatID
		move := func(round string) peerMessage {
			return p.ask(peerMove(fight, "balanced", `{"type":"guard"},"round":`+round))
		}
		time.Sleep(16 * time.Second)
		assert.Equal(r, 1, p.ping().Recap.Timeouts)

		stale := move(`"1"`)
		assert.Equal(r, "stale_round", stale.Code)
		assert.Contains(r, stale.Message, "Round 1 timed out.")
		assert.Equal(r, 2, stale.Observation.Combat.Round)
		for _, bad := range []string{"2.5", "-2", "1e30", `"two"`} {
			assert.Equal(r, "bad_request", move(bad).Code, bad)
		}

		played := move("2.0")
		assert.True(r, played.Success)
		assert.Contains(r, played.raw, `"recap":{"combatId":"`+fight+`","timeouts":1,`)
		assert.Nil(r, played.Observation.Recap)
		assert.True(r, move("null").Success)
	})
}
