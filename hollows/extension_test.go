package hollows_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

const (
	notes hollows.AgentState[string] = "notes"
	board hollows.WorldState[int]    = "board"
)

var alarm = hollows.Timer{Name: "alarm", Agent: ann}

// script returns an extension whose one action, "run", calls a function.
func script(run func(*hollows.Tx) error) hollows.Extension {
	return hollows.Extension{Name: "test", Actions: []hollows.CustomAction{hollows.ActionDef[struct{}]{
		Name: "run",
		Run:  func(tx *hollows.Tx, _ hollows.AgentView, _ struct{}) (string, error) { return "Done.", run(tx) },
	}}}
}

func extendedGame(tb testing.TB, extensions ...hollows.Extension) *game {
	return newGameWith(tb, hollows.Config{Content: smallWorld(tb), Extensions: extensions})
}

// reopened restores the game's save with other extensions.
func (g *game) reopened(extensions ...hollows.Extension) *game {
	cfg := g.cfg
	cfg.Extensions = extensions
	var save bytes.Buffer
	require.NoError(g.tb, g.Save(&save))
	world, err := hollows.Restore(cfg, &save)
	require.NoError(g.tb, err)
	return &game{World: world, tb: g.tb, cfg: cfg}
}

// changeEverything makes a change of every kind that a transaction can.
func changeEverything(tx *hollows.Tx) error {
	notes.Set(tx, ann, "a secret")
	board.Set(tx, "roll", tx.Dice().IntN(1000))
	tx.SetTimer(alarm, time.Minute)
	tx.Emit("changed", 1, ann)
	return tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: ann, Gold: 5})
}

func customAction(name hollows.ActionName, params string) hollows.Action {
	return hollows.Action{Name: name, Params: hollows.Params{Custom: []byte(params)}}
}

func TestBadExtensionsAreRefused(t *testing.T) {
	run := func(*hollows.Tx, hollows.AgentView, struct{}) (string, error) { return "", nil }
	with := func(action hollows.CustomAction) []hollows.Extension {
		return []hollows.Extension{casino, {Name: "x", Actions: []hollows.CustomAction{action}}}
	}
	for want, extensions := range map[string][]hollows.Extension{
		`extension "A/b" must be`:            {{Name: "A/b"}},
		`two extensions are called "casino"`: {casino, casino},
		"nil action":                         with(nil),
		`action "rest": another action`:      with(hollows.ActionDef[struct{}]{Name: "rest", Run: run}),
		`action "gamble": another action`:    with(hollows.ActionDef[struct{}]{Name: "gamble", Run: run}),
		`action "Go": its name must be`:      with(hollows.ActionDef[struct{}]{Name: "Go", Run: run}),
		"it has no Run":                      with(hollows.ActionDef[struct{}]{Name: "go"}),
		"must be a struct": with(hollows.ActionDef[int]{
			Name: "go", Run: func(*hollows.Tx, hollows.AgentView, int) (string, error) { return "", nil },
		}),
	} {
		_, err := hollows.New(hollows.Config{Extensions: extensions})
		assert.ErrorContains(t, err, want)
	}
}

type order struct {
	Bet
	Name     bool            `json:"name,omitempty"` // a built-in parameter's name, with another type
	Quantity int             `json:"quantity,omitempty"`
	Goods    []hollows.Stack `json:"goods,omitempty"`
}

var echo = hollows.Extension{Name: "echo", Actions: []hollows.CustomAction{hollows.ActionDef[order]{
	Name: "echo", Description: "Repeats its arguments.",
	Run: func(tx *hollows.Tx, _ hollows.AgentView, args order) (string, error) {
		tx.Reply(args)
		return "", nil
	},
}}}

func TestCustomArguments(t *testing.T) {
	g := extendedGame(t, echo)
	assert.Equal(t, []hollows.ActionInfo{{Extension: "echo", Name: "echo", Description: "Repeats its arguments.", Args: reflect.TypeFor[order]()}},
		g.CustomActions())
	sent := func(rest string) (action hollows.Action) {
		require.NoError(t, json.Unmarshal([]byte(`{`+rest+`,"action":"echo"}`), &action))
		require.NoError(t, action.Check())
		return action
	}
	for params, want := range map[string]string{
		`{"stake":2}`:                          `{"stake":2}`,
		`{"STAKE":2.0,"other":null}`:           `{"stake":2}`,
		`{"stake":"2","quantity":0}`:           `{"stake":2}`,
		`{"stake":2,"name":true}`:              `{"stake":2,"name":true}`,
		`{"stake":2,"goods":["herb"]}`:         `{"stake":2,"goods":[{"itemCode":"herb","quantity":1}]}`,
		"{\r\n\"stake\": 2,\r\n\"name\":null}": `{"stake":2}`,
	} {
		assert.JSONEq(t, want, string(g.must(ann, sent(`"params":`+params)).Report().Data.Result), params)
	}
	for rest, want := range map[string]string{
		`"stake":2`:                             "echo needs params.stake",
		`"params":null`:                         "echo needs params.stake",
		`"params":[]`:                           "params must be an object",
		`"target":"2"`:                          "takes no target. Its params are: stake, name, quantity, goods",
		`"params":{"stake":0}`:                  "stake must be from 1 to 100",
		`"params":{"stake":1.5}`:                "params.stake must be a whole number",
		`"params":{"stake":1e99}`:               "params.stake must be a whole number",
		`"params":{"stake":1,"name":"x"}`:       "params.name must be true or false",
		`"params":{"stake":1,"Stake":2}`:        "params.stake is given twice",
		`"params":{"stake":1,"qty":2}`:          `no field "qty"`,
		`"params":` + strings.Repeat("1", 5000): "at most 4096 bytes",
	} {
		assert.Contains(t, g.refusesAction(ann, sent(rest), hollows.ErrBadRequest).Message, want)
	}
	g.refusesAction(ann, customAction("echo", "{"), hollows.ErrBadRequest)
	g.refusesAction(ann, customAction("rest", "{}"), hollows.ErrBadRequest)
	g.refusesAction(ann, customAction("gamble", "{}"), hollows.ErrUnknownAction)
}

func FuzzCustomArguments(f *testing.F) {
	f.Add(`{"stake":2.0,"goods":["herb"],"name":true}`)
	f.Add(`{"stake":"2`)
	g := extendedGame(f, echo)
	f.Fuzz(func(t *testing.T, params string) {
		in := hollows.Input{Kind: hollows.InputAct, Agent: ann, Action: customAction("echo", params)}
		first, err := g.Apply(in)
		if err != nil {
			require.ErrorIs(t, err, hollows.ErrBadRequest)
			return
		}
		recorded, err := json.Marshal(in)
		require.NoError(t, err)
		var read hollows.Input
		require.NoError(t, json.Unmarshal(recorded, &read))
		again, err := g.Apply(read)
		require.NoError(t, err)
		require.Equal(t, first.Report(), again.Report())
	})
}

func TestAFailedTransactionChangesNothing(t *testing.T) {
	ok := func(f func(*hollows.Tx)) func(*hollows.Tx) error {
		return func(tx *hollows.Tx) error { f(tx); return nil }
	}
	for want, fault := range map[string]func(*hollows.Tx) error{
		"my secret":             func(*hollows.Tx) error { return errors.New("my secret") },
		"panic: boom":           func(*hollows.Tx) error { panic("boom") },
		"panic: no refusal":     func(*hollows.Tx) error { panic(hollows.Errorf(hollows.ErrNoGold, "no refusal")) },
		"the limit is 65536":    ok(func(tx *hollows.Tx) { notes.Set(tx, ann, strings.Repeat("x", hollows.MaxValueBytes)) }),
		"limit of 1000 bytes":   ok(func(tx *hollows.Tx) { notes.Set(tx, bob, strings.Repeat("x", 1000)) }),
		"no control characters": ok(func(tx *hollows.Tx) { board.Set(tx, "a\x00", 1) }),
		"no agent 99":           ok(func(tx *hollows.Tx) { notes.Set(tx, 99, "") }),
		"not a key":             ok(func(tx *hollows.Tx) { hollows.AgentState[int]("My notes").Set(tx, ann, 1) }),
		"cannot unmarshal":      ok(func(tx *hollows.Tx) { hollows.AgentState[int](notes).Get(tx, ann) }),
		"the least is a second": ok(func(tx *hollows.Tx) { tx.SetTimer(alarm, 0) }),
		"unsupported type":      ok(func(tx *hollows.Tx) { tx.Reply(func() {}) }),
		`the operation "erase"`: ok(func(tx *hollows.Tx) { _ = tx.Do(hollows.Op{Op: hollows.OpErase, Agent: bob}) }),
	} {
		t.Run(want, func(t *testing.T) {
			run := func(tx *hollows.Tx) error {
				require.NoError(t, changeEverything(tx))
				return fault(tx)
			}
			ext := script(run)
			ext.MaxStateBytes = 1000
			var logged error
			g := newGameWith(t, hollows.Config{Content: smallWorld(t), Extensions: []hollows.Extension{ext}, OnExtensionError: func(err error) { logged = err }})
			assert.Equal(t, "run failed on the server, and nothing was done.", g.refuses(ann, "run", hollows.ErrExtensionFailed).Message)
			require.ErrorContains(t, logged, want)

			// As a reaction, the same failure leaves the world as if there were no extension.
			plain := g.reopened()
			ext.OnEvent = func(tx *hollows.Tx, event hollows.Event) error {
				if event.Kind() != hollows.EventChatted {
					return nil
				}
				return run(tx)
			}
			g = g.reopened(ext)
			events := g.do(ann, `chat {"message":"hi"}`).Events
			plain.do(ann, `chat {"message":"hi"}`)
			assert.Equal(t, plain.saved(), g.saved())
			require.Len(t, events, 2)
			assert.Contains(t, events[1].String(), "test failed: ")
		})
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	for code, refusal := range map[hollows.Code]error{
		hollows.ErrLowLevel: hollows.Errorf(hollows.ErrLowLevel, "Too young."),
		hollows.ErrFull:     fmt.Errorf("no room: %w", hollows.ErrFull),
	} {
		g := extendedGame(t, casino, script(func(tx *hollows.Tx) error {
			require.NoError(t, changeEverything(tx))
			return refusal
		}))
		assert.Contains(t, g.refuses(ann, "run", code).Message, refusal.Error())
		g.refusesAction(ann, customAction("gamble", `{"stake":1}`), hollows.ErrNoGold)
	}
}

func TestCustomActionsAreListed(t *testing.T) {
	picky := hollows.Extension{Name: "picky", Actions: []hollows.CustomAction{hollows.ActionDef[Bet]{
		Name:      "pick",
		Available: func(_ *hollows.View, agent hollows.AgentID) bool { return agent == ann },
		Options:   func(*hollows.View, hollows.AgentID) []Bet { return []Bet{{0}, {1}, {2}} },
		Run: func(_ *hollows.Tx, _ hollows.AgentView, bet Bet) (string, error) {
			if bet.Stake == 2 {
				return "", hollows.ErrNotAllowed
			}
			return "", nil
		},
	}}}
	g := extendedGame(t, casino, picky, script(changeEverything))
	assert.Subset(t, g.see(ann).AvailableActions, []hollows.ActionName{"gamble", "pick", "run"})
	assert.NotContains(t, g.see(bob).AvailableActions, hollows.ActionName("pick"))
	g.refusesAction(bob, customAction("pick", `{"stake":1}`), hollows.ErrNotAllowed)

	before := g.saved()
	legal, err := g.LegalActions(ann)
	require.NoError(t, err)
	assert.Equal(t, []hollows.Action{customAction("pick", `{"stake":1}`), {Name: "run"}}, legal[len(legal)-2:])
	assert.Equal(t, before, g.saved())

	g.do(ann, "attack")
	assert.NotContains(t, g.see(ann).AvailableActions, hollows.ActionName("run"))
	g.refuses(ann, "run", hollows.ErrInCombat)
}

func TestAFailedFieldIsLeftOut(t *testing.T) {
	shows := func(name string, f func() any) hollows.Extension {
		return hollows.Extension{Name: name, Observe: func(*hollows.View, hollows.AgentID) any { return f() }}
	}
	g := extendedGame(t, shows("bad", func() any { panic("boom") }), shows("none", func() any { return nil }), shows("good", func() any { return 7 }))
	assert.Equal(t, map[string]json.RawMessage{"good": []byte("7")}, g.see(ann).Extensions)
}

func TestWorldStateIsSortedAndSeesItsOwnWrites(t *testing.T) {
	var run func(*hollows.Tx)
	g := extendedGame(t, script(func(tx *hollows.Tx) error { run(tx); return nil }))
	from := func(r hollows.Reader, first string) (pairs []string) {
		for key, value := range board.From(r, first) {
			pairs = append(pairs, fmt.Sprint(key, "=", value))
		}
		return pairs
	}
	run = func(tx *hollows.Tx) {
		for i, key := range []string{"d", "b/", "", "c"} {
			board.Set(tx, key, i)
		}
		hollows.WorldState[int]("board2").Set(tx, "a", 9)
	}
	g.do(ann, "run")
	clone := g.Clone()
	run = func(tx *hollows.Tx) {
		board.Delete(tx, "c")
		board.Set(tx, "a", 5)
		board.Set(tx, "d", 6)
		assert.Equal(t, []string{"a=5", "b/=1", "d=6"}, from(tx, "a"))
	}
	g.do(ann, "run")
	for world, want := range map[*hollows.World][]string{
		g.World: {"=2", "a=5", "b/=1", "d=6"}, g.reopened().World: {"=2", "a=5", "b/=1", "d=6"}, clone: {"=2", "b/=1", "c=3", "d=0"},
	} {
		require.NoError(t, world.ViewExtension("test", func(v *hollows.View) { assert.Equal(t, want, from(v, "")) }))
	}
}

// alarmed returns an extension whose action changes everything, and whose timer emits an event.
func alarmed() hollows.Extension {
	ext := script(changeEverything)
	ext.OnTimer = func(tx *hollows.Tx, timer hollows.Timer) error {
		tx.Emit(timer.Name, notes.Get(tx, timer.Agent), timer.Agent)
		return nil
	}
	return ext
}

func TestAWorldWithoutAnExtensionLosesNothing(t *testing.T) {
	g := extendedGame(t, alarmed())
	g.do(ann, "run")
	without := g.reopened()
	assert.Equal(t, g.saved(), without.saved())
	without.refuses(ann, "run", hollows.ErrUnknownAction)
	without.SetClock(g.Now().Add(time.Hour))

	back := without.reopened(alarmed())
	assert.Empty(t, back.wait(time.Minute-time.Millisecond), "the timer follows the clock")
	assert.Equal(t, `[test alarm (Ann): "a secret"]`, fmt.Sprint(back.wait(time.Millisecond)))
	assert.Empty(t, back.wait(time.Minute))

	assert.Empty(t, without.wait(2*time.Minute))
	assert.Len(t, without.reopened(alarmed()).wait(0), 1, "an overdue timer fires at once")
}

func TestAFailedTimerIsTriedAgain(t *testing.T) {
	var calls []time.Duration
	ext := script(changeEverything)
	ext.OnTimer = func(tx *hollows.Tx, _ hollows.Timer) error {
		if calls = append(calls, tx.Now().Sub(time.Unix(0, 0))); len(calls) < 4 {
			panic("not yet")
		}
		return nil
	}
	g := extendedGame(t, ext)
	g.do(ann, "run")
	assert.Len(t, g.wait(time.Hour), 3)
	assert.Equal(t, []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute, 8 * time.Minute}, calls)
}

func TestAChainOfReactionsEnds(t *testing.T) {
	g := extendedGame(t, hollows.Extension{Name: "loop", OnEvent: func(tx *hollows.Tx, _ hollows.Event) error {
		tx.Emit("again", nil)
		return nil
	}})
	assert.Len(t, g.do(ann, `chat {"message":"hi"}`).Events, 5)
}

func TestErasingReachesExtensionState(t *testing.T) {
	var lastSeen string
	ext := alarmed()
	ext.OnEvent = func(tx *hollows.Tx, event hollows.Event) error {
		if event.Kind() == hollows.EventOperated {
			lastSeen = notes.Get(tx, ann)
			notes.Set(tx, ann, "a secret again")
		}
		return nil
	}
	g := extendedGame(t, ext)
	g.do(ann, "run")
	for _, g := range []*game{g.reopened(), g} {
		_, err := g.Operate(hollows.Batch{ID: "1", Ops: []hollows.Op{{Op: hollows.OpErase, Agent: ann}}})
		require.NoError(t, err)
		assert.NotContains(t, g.saved(), "secret")
		assert.NotContains(t, g.saved(), "alarm")
		assert.Contains(t, g.saved(), "roll")
	}
	assert.Equal(t, "a secret", lastSeen)
}

func TestARecordingNeedsItsExtensions(t *testing.T) {
	g := extendedGame(t, casino, alarmed())
	var file bytes.Buffer
	recorder, err := g.Record(&file)
	require.NoError(t, err)
	g.do(ann, "run")
	g.must(ann, customAction("gamble", "{\n\"stake\": 2}"))
	g.wait(time.Hour)
	require.NoError(t, recorder.Close())
	open := func(extensions ...hollows.Extension) (*hollows.Replay, error) {
		return hollows.NewReplay(bytes.NewReader(file.Bytes()), hollows.Config{Extensions: extensions})
	}

	newer := casino
	newer.Version = "2"
	_, err = open(newer, alarmed())
	require.ErrorIs(t, err, hollows.ErrMissingCode)
	require.ErrorContains(t, err, `"extension casino"`)

	replay, err := open(echo, alarmed(), casino)
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	fork, err := replay.Fork(hollows.Config{})
	require.NoError(t, err)
	assert.Equal(t, g.saved(), (&game{World: fork, tb: t}).saved())
	assert.Equal(t, g.CustomActions(), fork.CustomActions())
}

func TestExtensionsRollTheWorldsDice(t *testing.T) {
	g := extendedGame(t, script(func(tx *hollows.Tx) error {
		tx.Reply(tx.Dice().Uint64())
		return nil
	}))
	roll := func(w *hollows.World) string {
		return string((&game{World: w, tb: t}).do(ann, "run").Report().Data.Result)
	}
	next := roll(g.Clone())
	assert.NotEqual(t, next, roll(g.CloneWithSeed(9)))
	assert.Equal(t, next, roll(g.World))
	assert.NotEqual(t, next, roll(g.World))
}

func TestAnExtensionsAnnouncementIsAnEvent(t *testing.T) {
	announce := hollows.Op{Op: hollows.OpAnnounce, Text: "Jackpot!"}
	g := extendedGame(t, script(func(tx *hollows.Tx) error { return tx.Do(announce) }))
	operated := g.do(ann, "run").Events[0].(hollows.Operated)
	assert.Equal(t, announce, operated.Op)
	assert.Equal(t, "test", operated.By)
	assert.Equal(t, "Jackpot!", g.see(bob).Chat[0].Text)
}

func TestAnExtensionMayGrantOrTakeNothing(t *testing.T) {
	g := extendedGame(t, script(func(tx *hollows.Tx) error {
		return tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: ann}, hollows.Op{Op: hollows.OpTake, Agent: ann})
	}))
	result, err := g.Act(ann, hollows.Action{Name: "run"})
	require.NoError(t, err)
	assert.Empty(t, result.Events)
}
