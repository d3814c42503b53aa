package zappy

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fixture is a save of version 1, which every later version must open. At tick
// 103, players 1 and 2 are in a ritual, 3 is forking, and 4 is idle.
func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/save-v1.json")
	require.NoError(t, err)
	return string(data)
}

func restoreScene(t *testing.T, cfg Config, save string) *scene {
	w, err := Restore(cfg, strings.NewReader(save))
	require.NoError(t, err)
	return &scene{World: w, t: t}
}

func TestVersion1PlaysOn(t *testing.T) {
	s := restoreScene(t, Config{}, fixture(t))
	assert.Equal(t, Tick(103), s.Now())
	assert.Equal(t, Torus{3, 2}, s.Map())
	assert.Equal(t, Classic, s.Dialect())
	assert.Equal(t, []Team{{Name: "red", Players: 3, Eggs: 1}, {Name: "blue", Players: 1}}, s.Teams())
	assert.Equal(t, Player{ID: 2, Team: "blue", At: Point{1, 1}, Heading: West, Level: 2, Carried: Stock{Food: 10}, Outstanding: 1, InRitual: true}, s.player(2))

	s.wait(304)
	assert.Equal(t, []string{"*Message 8 caf\xe9", "CurrentLevel 3", "Seen"}, s.told(1))
	assert.Equal(t, []string{"*Message 6 caf\xe9", "*CurrentLevel 3", "OK"}, s.told(2))
	assert.Equal(t, []string{"OK", "OK", "Slots 2"}, s.told(3))
	assert.Equal(t, 7, s.player(4).Carried[Food])
}

func TestRestoreUnderOtherRules(t *testing.T) {
	rules := DefaultRules()
	rules.Costs.Incantation, rules.Costs.Fork, rules.MealInterval = 10, 500, 0
	s := restoreScene(t, Config{Rules: &rules}, fixture(t))
	s.wait(10)
	assert.Equal(t, 3, s.player(1).Level, "the ritual is cut short")
	s.wait(29)
	assert.Equal(t, []string{"OK"}, s.told(3), "the Fork is not drawn out")
	s.wait(5000)
	assert.Len(t, s.Players(), 4)

	hungry := restoreScene(t, Config{Rules: new(DefaultRules())}, string(saved(t, s.World)))
	hungry.wait(126)
	assert.Equal(t, 9, hungry.player(4).Carried[Food])

	rules.Rituals = rules.Rituals[:1]
	_, err := Restore(Config{Rules: &rules}, strings.NewReader(fixture(t)))
	assert.ErrorContains(t, err, "player 4: level must be from 1 to 2, not 3")
}

func TestASaveKeepsItsRules(t *testing.T) {
	rules := DefaultRules()
	rules.MealInterval, rules.Costs.Fork, rules.Winners = 0, 500, 2
	save := string(saved(t, restoreScene(t, Config{Rules: &rules}, fixture(t)).World))
	assert.Equal(t, rules, restoreScene(t, Config{}, save).Rules())

	version2, err := os.ReadFile("testdata/save-v2.json")
	require.NoError(t, err)
	assert.Equal(t, rules, restoreScene(t, Config{}, string(version2)).Rules())
}

func TestDamagedSaves(t *testing.T) {
	for _, c := range []struct{ old, damaged, want string }{
		{`"version":1,"dialect":"classic"`, `"version":3,"dialect":7`, "version 3 is newer"},
		{`"version":1,`, `"version":2,"rules":{},`, "Incantation"},
		{`agentworlds/zappy`, `agentworlds/hollows`, "its format is"},
		{`"classic"`, `"cone"`, "square or classic"},
		{`"width":3`, `"width":4`, "the ground does not fit"},
		{`"width":3`, `"width":1000000`, "width must be"},
		{`"dice":"`, `"dice":"AAAA`, "PCG"},
		{`"now":103`, `"now":-1`, "now must be"},
		{`"now":103`, `"now":103,"winner":"green"`, "the winner is not a team"},
		{`"lastPlayer":4`, `"lastPlayer":3`, "player 4: id must be"},
		{`"lastEgg":7`, `"lastEgg":6`, "egg 7: id must be"},
		{`"name":"blue"`, `"name":"red"`, "given twice"},
		{`"team":"blue"`, `"team":"green"`, "player 2: its team does not exist"},
		{`"at":{"X":2,"Y":0},"heading"`, `"at":{"X":3,"Y":0},"heading"`, "player 3: it is off the map"},
		{`"heading":4`, `"heading":0`, "player 2: heading must be"},
		{`"level":3,`, `"level":3,"control":"handingOver",`, "player 4: it is idle"},
		{`"level":1`, `"level":9`, "player 3: level must be"},
		{`"stock":[10,`, `"stock":[-1,`, "player 1: stock[food] must be"},
		{`"verb":8`, `"verb":99`, "there is no verb 99"},
		{`"verb":8`, `"verb":7`, "player 3: it runs no command that takes time"},
		{`"verb":12`, `"verb":1`, "player 1 did not cast it"},
		{`"members":[1,2]`, `"members":[1,1]`, "player 1 cannot be in it"},
		{`"members":[1,2]`, `"members":[1]`, "player 2: it has commands and runs none"},
		{`"ground":[[0`, `"ground":[[-1`, "ground[food] must be"},
		{`]]}`, `]`, "unexpected EOF"},
	} {
		require.Contains(t, fixture(t), c.old)
		_, err := Restore(Config{}, strings.NewReader(strings.Replace(fixture(t), c.old, c.damaged, 1)))
		assert.ErrorIs(t, err, ErrBadSave, c.want)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestRestorePassesOnOtherErrors(t *testing.T) {
	failure := errors.New("disk on fire")
	_, err := Restore(Config{}, iotest.ErrReader(failure))
	assert.ErrorIs(t, err, failure)
	_, err = Restore(Config{Rules: &Rules{}}, strings.NewReader(fixture(t)))
	assert.ErrorIs(t, err, ErrBadConfig)
}

// Whatever Restore accepts is a valid world, which plays on and saves again.
func FuzzRestore(f *testing.F) {
	f.Add([]byte(fixture(f)))
	for seed := range uint64(5) {
		w, _ := recordGame(f, variant(seed), 100)
		f.Add(saved(f, w))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := Restore(Config{}, bytes.NewReader(data))
		if err != nil {
			require.ErrorIs(t, err, ErrBadSave)
			return
		}
		checkInvariants(t, w)
		again := restoreScene(t, Config{}, string(saved(t, w))).World
		require.Equal(t, playRandomly(w, 1, 100), playRandomly(again, 1, 100))
		checkInvariants(t, w)
		require.Equal(t, saved(t, w), saved(t, again))
	})
}
