package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func TestCareer(t *testing.T) {
	s := decode[careerSummary](t, "", "career -json -lives 4 -max-age 2m")
	assert.Equal(t, 1.0, s.CutShort)
	assert.Equal(t, 1.0, s.Levels[1].Share)
	assert.Zero(t, s.Levels[79].Share)
	assert.Contains(t, output(t, "", "career -lives 2 -risk 1 -max-age 2h"), "Killed by")
}

func TestContentDiff(t *testing.T) {
	const change = "\ufeff{\"Mobs\": [{\"id\": \"WIGHT\", \"atk\": 38},\r\n{\"id\": \"gremlin\", \"atk\": 90}]}"
	changes := decode[struct{ Changes []changeJSON }](t, change, "diff -content -json -effort 10000 -n 500 -max-states 1000 -").Changes
	require.Len(t, changes, 2)
	assert.Equal(t, "gremlin", changes[0].Name)
	assert.Negative(t, changes[0].Change["hp"].High)
}

func TestCheck(t *testing.T) {
	const quick, deadly = "check -n 100 -effort 5000 ", `{"mobs": [{"id": "gate_rat", "atk": 400}]}`
	stdout, _, err := execute(t, deadly, quick+"-")
	require.ErrorContains(t, err, "fails the check")
	assert.Contains(t, stdout, "FAIL gate_rat")
	assert.Contains(t, stdout, "mobs[gate_rat].atk: 4 → 400")

	pinned := filepath.Join(t.TempDir(), "pinned.json")
	assert.Contains(t, output(t, deadly, quick+"-max-death-risk off -min-win-rate 0% -pin "+pinned+" -"), "passes")
	stdout, _, err = execute(t, "", quick+"-pinned "+pinned)
	require.Error(t, err)
	assert.Contains(t, stdout, "mobs[gate_rat].atk: 400 → 4")
}

func TestContentDiffInMarkdown(t *testing.T) {
	const change = `{"mobs": [{"id": "gate_rat", "name": "<b>|_x_"}, {"id": "cave_bat", "hp": 4}]}`
	text := output(t, change, "diff -content -markdown -effort 5000 -n 500 -max-states 1000 -")
	assert.Contains(t, text, `\|\_x\_`)
	assert.NotContains(t, text, "<b>")
	assert.Equal(t, 2, strings.Count(text, "\n| cave_bat |"), "under intended play and strong play")
	assert.NotContains(t, text, "| gate_rat")
}

func TestContentDiffHoldsFightsToMaxRounds(t *testing.T) {
	const change = `{"mobs": [{"id": "wight", "hp": 5000, "atk": 15}]}`
	assert.Contains(t, output(t, change, "diff -content -max-rounds 40 -effort 2000 -n 100 -max-states 1000 -"), "FAIL wight: cannot be finished")
}

func TestAMarginReachesTheFarEndOfTheInterval(t *testing.T) {
	// With no win in 2,000 fights, Wilson's interval runs from 0 to 0.33%.
	assert.Equal(t, "0.00% ±0.33", cell(balance.Odds{Fights: 2000, Loss: 1}, balance.WinRate))
	assert.Equal(t, "100.00% ±0.33", cell(balance.Odds{Fights: 2000, Win: 1}, balance.WinRate))
}

func TestAZoneIsARun(t *testing.T) {
	const run = "sim -json -n 200 -zone The_Mines -level 24"
	assert.Greater(t, decode[figures](t, "", run).Loss, decode[figures](t, "", run+" -potions 10").Loss)
}

func TestAMobStandsInForAMatchupFile(t *testing.T) {
	const moth = `{"mobs": [{"id": "moth", "name": "Moth", "level": 1, "hp": 40, "atk": 14, "archetype": "brute"}]}`
	tuned := decode[struct{ Odds figures }](t, moth, "tune -json -mob Moth -vary enemy.hp=20:120 -target 70% -")
	assert.InDelta(t, 0.7, tuned.Odds.Win, 0.05)
	meant, early := decode[figures](t, "", "sim -json -n 200 -mob wight"), decode[figures](t, "", "sim -json -n 200 -mob wight -level 2")
	assert.Greater(t, meant.Win, early.Win+0.9)
	assert.Contains(t, output(t, moth, "sim -n 10 -level 2 -mob moth -"), " -mob moth -level 2 -\n")
}

func TestContentCommandsRefuseBadInput(t *testing.T) {
	for line, want := range map[string]string{
		"career -":                    `mobs[wight]: unknown field "attack"`,
		"report -":                    `mobs[wight]: unknown field "attack"`,
		"diff -content -":             `mobs[wight]: unknown field "attack"`,
		"solve -mob unicorn":          `no mob "unicorn"`,
		"solve -mob wight -level 81":  "from 1 to 80",
		"solve -level 3 -":            "needs -mob",
		"check -":                     `mobs[wight]: unknown field "attack"`,
		"check -max-death-risk 5":     "up to 1",
		"check -max-easing lots":      "a percentage, or off",
		"check -allow unicorn":        "unicorn",
		"check -baseline a -pinned b": "not both",
		"check -json -markdown":       "not both",
		"sim -zone atlantis":          `no zone "atlantis"`,
		"career -risk 2":              "from 0 to 1",
		"career -max-age 0s":          "at least 1ms",
		"career a b":                  "at most one",
		"diff -content":               "one or two",
		"diff -content -after a b":    "no patch",
		"report -o missing/r.html":    "missing",
	} {
		_, stderr, err := execute(t, `{"mobs": [{"id": "wight", "attack": 1}]}`, line)
		require.Error(t, err, line)
		assert.Contains(t, stderr+err.Error(), want, line)
	}
}
