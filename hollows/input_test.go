package hollows_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func (g *game) annRequests(text string) (hollows.Result, error) {
	return g.Apply(hollows.Input{Kind: hollows.InputRequest, Agent: ann, Action: command(g.tb, text)})
}

func TestWhichRequestsStartTheCooldown(t *testing.T) {
	for _, tt := range []struct {
		name, action string
		veto         *hollows.Error
		err, refusal hollows.Code
		left         time.Duration
	}{
		{name: "carried out", action: "move cave", left: 2 * time.Second},
		{name: "refused", action: "buy potion", refusal: hollows.ErrNoGold, left: 2 * time.Second},
		{name: "vetoed", action: "move cave", veto: &hollows.Error{Code: hollows.ErrNotAllowed}, refusal: hollows.ErrNotAllowed, left: 2 * time.Second},
		{name: "vetoed as an error", action: "move cave", veto: &hollows.Error{Code: hollows.ErrBadRequest}, err: hollows.ErrBadRequest},
		{name: "malformed", action: "move", err: hollows.ErrBadRequest},
		{name: "unknown id", action: "move moon", err: hollows.ErrUnknownID},
		{name: "chat", action: `chat {"message":"hello"}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			g := newGame(t)
			result, err := g.Apply(hollows.Input{Kind: hollows.InputRequest, Agent: ann, Action: command(t, tt.action), Veto: tt.veto})
			switch {
			case tt.err != "":
				require.ErrorIs(t, err, tt.err)
			case tt.refusal != "":
				require.NoError(t, err)
				assert.Equal(t, tt.refusal, result.Refusal.Code)
				assert.Equal(t, tt.refusal, eventOf[hollows.Refused](t, result.Events).Code)
				assert.Equal(t, "camp", g.agent(ann).Zone)
			default:
				require.NoError(t, err)
				assert.Nil(t, result.Refusal)
			}
			assert.Equal(t, tt.left, g.CooldownLeft(ann))
		})
	}
}

func TestTheCooldownHoldsOnlyRequestsAndSurvivesARestart(t *testing.T) {
	g := newGame(t)
	_, err := g.annRequests("rest")
	require.NoError(t, err)
	g.wait(500 * time.Millisecond)
	g.restore(g.saved())
	g.SetClock(g.Now().Add(time.Hour))

	_, err = g.annRequests("attack rat")
	assert.Equal(t, &hollows.Error{Code: hollows.ErrTooEarly, Message: "Too early. You can act again in 1500 ms.", RetryAfter: 1500 * time.Millisecond}, err)
	g.do(ann, "attack rat")
	assert.NoError(t, g.CheckRequest(ann, g.move(ann, swing)))

	g.cfg.Cooldown = time.Second
	g.restore(g.saved())
	assert.Equal(t, time.Second, g.CooldownLeft(ann))
	g.cfg.Cooldown = -1
	g.restore(g.saved())
	assert.Zero(t, g.CooldownLeft(ann))
}

func TestAnInputAtTheWrongTimeChangesNothing(t *testing.T) {
	g := busyGame(t)
	before, now := g.saved(), g.Now()
	for _, in := range []hollows.Input{
		{Kind: hollows.InputEnter, Name: "Eve", At: now.Add(time.Millisecond)},
		{Kind: hollows.InputReseed, At: now.Add(-time.Millisecond)},
		{Kind: hollows.InputAdvance, At: now.Add(-time.Millisecond)},
		{Kind: hollows.InputResume, At: now.AddDate(9000, 0, 0)},
		{Kind: hollows.InputSetClock},
	} {
		_, err := g.Apply(in)
		assert.ErrorIs(t, err, hollows.ErrWrongTime, "%v", in)
	}
	assert.Equal(t, before, g.saved())
}

func TestAWorldBefore1970StartsWithNoWaits(t *testing.T) {
	g := newGameWith(t, hollows.Config{Start: time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)})
	result, err := g.annRequests("rest")
	require.NoError(t, err)
	assert.Nil(t, result.Refusal)
}

func TestInputsAndEventsAsJSON(t *testing.T) {
	g := newGame(t)
	const line = `{"at":"1970-01-01T00:00:00Z","kind":"act","agent":1,"action":{"action":"move","target":"cave"}}`
	var in hollows.Input
	require.NoError(t, json.Unmarshal([]byte(line), &in))
	assert.JSONEq(t, line, jsonText(t, in))
	result, err := g.Apply(in)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"kind":"moved","at":"1970-01-01T00:00:00Z","agent":{"id":1,"name":"Ann"},"from":"camp","to":"cave"}]`, jsonText(t, result.Events))

	_, err = hollows.UnmarshalEvent([]byte(`{"kind":"danced"}`))
	assert.ErrorContains(t, err, `"danced"`)
}

func TestAnEventNamesTheAgentsThatItIsAbout(t *testing.T) {
	g := newGame(t)
	both := []hollows.AgentRef{{ID: ann, Name: "Ann"}, {ID: bob, Name: "Bob"}}
	assert.Equal(t, both, g.do(ann, `trade {"targetAgentId":2,"requestGold":1}`).Events[0].Agents())
	assert.Equal(t, both, g.do(bob, "reject_trade").Events[0].Agents())
	assert.Equal(t, both[:1], g.do(ann, "attack rat").Events[0].Agents())
	assert.Empty(t, eventOf[hollows.SeasonEnded](t, g.wait(24*time.Hour)).Agents())
}

func TestAPlayersTextStaysOnOneLine(t *testing.T) {
	g := newGame(t)
	in := hollows.Input{Kind: hollows.InputAct, Agent: ann, Action: command(t, `chat {"message":"a\nb","target":"c\nd"}`)}
	result, err := g.Apply(in)
	require.NoError(t, err)
	assert.Equal(t, `agent 1: chat "c\nd" "a\nb"`, in.String())
	assert.Equal(t, `Ann says "a\nb" at camp`, result.Events[0].String())
}

// An input is refused and changes nothing, or is recorded and replays to the same state.
func FuzzInput(f *testing.F) {
	start := busyGame(f)
	for _, text := range everyAction {
		f.Add(jsonText(f, hollows.Input{Kind: hollows.InputRequest, Agent: cat, Action: command(f, text)}))
	}
	f.Add(jsonText(f, hollows.Input{Kind: hollows.InputAct, Agent: bob, Action: start.move(bob, swing)}))
	f.Add(`{"kind":"request","agent":1,"action":{"action":"rest"},"veto":{"code":"not_allowed","message":"No."}}`)
	f.Add(`{"kind":"advance","at":"2031-01-01T00:00:00+01:00"}`)
	f.Add(`{"kind":"resume","at":"1971-01-01T00:00:00Z"}`)
	f.Add(`{"kind":"set_clock","to":"1960-01-01T00:00:00.0005Z"}`)
	f.Add(`{"kind":"reseed","seed":7}`)
	f.Add(`{"kind":"enter","name":"Eve"}`)
	before := start.saved()

	f.Fuzz(func(t *testing.T, text string) {
		var in hollows.Input
		if json.Unmarshal([]byte(text), &in) != nil {
			return
		}
		require.NotContains(t, in.String(), "\n")
		g := &game{World: start.Clone(), tb: t}
		recording := g.record(func() {
			if _, err := g.Apply(in); err != nil {
				require.Equal(t, before, g.saved())
			}
		})
		require.NoError(t, newReplay(t, recording).Run())
	})
}
