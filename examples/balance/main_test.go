package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const guardian = "matchups/guardian.json"

// small is a matchup that takes no time to solve.
const small = `{"player": {"hp": 20, "atk": 8, "def": 5, "spd": 5, "stamina": 3, "abilities": ["power_strike"]},
	"enemy": {"hp": 24, "atk": 9, "def": 3, "spd": 3, "archetype": "brute"}, "policy": {"priority": ["power_strike"]}}`

func execute(t *testing.T, stdin, line string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	err = run(t.Context(), strings.Fields(line), strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), err
}

func output(t *testing.T, stdin, line string) string {
	t.Helper()
	stdout, stderr, err := execute(t, stdin, line)
	require.NoError(t, err, stderr)
	return stdout
}

func decode[T any](t *testing.T, stdin, line string) (result T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(output(t, stdin, line)), &result))
	return result
}

type figures struct{ Win, Loss, Fled, Rounds float64 }

func TestJSONMatchesTheVectors(t *testing.T) {
	data, err := os.ReadFile("../../combat/testdata/combat-odds.json")
	require.NoError(t, err)
	var files []json.RawMessage
	require.NoError(t, json.Unmarshal(data, &files))
	require.NotEmpty(t, files)
	for _, file := range files {
		var want struct {
			Name string
			Odds figures
			Best float64
		}
		require.NoError(t, json.Unmarshal(file, &want))
		got := decode[figures](t, string(file), "solve -json -")
		assert.InDeltaSlice(t, []float64{want.Odds.Win, want.Odds.Loss, want.Odds.Fled, want.Odds.Rounds},
			[]float64{got.Win, got.Loss, got.Fled, got.Rounds}, 1e-9, want.Name)
		assert.InDelta(t, want.Odds.Win, decode[figures](t, string(file), "sim -json -n 2000 -").Win, 0.05, want.Name)
		if want.Name == "small brute, best play" { // the library's tests take the slower one too
			assert.InDelta(t, want.Best, decode[struct{ Best float64 }](t, string(file), "best -json -").Best, 1e-9)
		}
	}
}

func TestTables(t *testing.T) {
	for line, want := range map[string]string{
		"solve " + guardian: `guardian.json: exact.*\n\nwin rate +54.77%\ndeath risk +45.23%`,
		"SIM " + guardian + " -n 500 -seed 2 -workers 1": `500 fights.*\n\nwin rate +5\d.\d\d% +\S+% to \S+%`,
		"best -":         `best play +\S+% +opens \w+, with \w+\nits own policy +\S+%`,
		"replay -best -": `^ 1\. \w+ v \w+: .* \[\d+ HP v \d+\]\n`,
		"tune -vary enemy.hp=50:80 -target 70% " + guardian:              `^enemy.hp = 62 comes nearest to the target win rate, 70.00%`,
		"sweep -vary Enemy.HP=60:70:10 " + guardian:                      `\n60 +73.71% .*\n70 +54.77% .*\n$`,
		"sweep -vary enemy.hp=9:10 -vary player.atk=7:9 -":               `\n +7 +8 +9\n9( +\S+){3}\n10( +\S+){3}\n$`,
		"sweep -vary rules.crit.max=0:0.3 -max-states 1 -n 99 -":         `\n0.25 +\S+% ±.*\n0.3 `,
		"worth -metric loss -":                                           `^ +death risk before.*\n(atk|def) \+1 (?s).*\nspd \+1 +\S+ +\S+ +0 `,
		"diff matchups/rat.json " + guardian:                             `guardian.json +100.00% +54.77% +-45.23 `,
		"diff -after weaker-power-strike.json matchups/rat.json -":       `\n- .*\nrat.json `,
		"diff -before weaker-power-strike.json " + guardian:              `34.94% +54.77% +\+19.83`,
		"search -effort 20000 -n 500 -":                                  `strong play +\S+% ±\S+ +a lower bound.*\nits own policy(?s).*\n  1\. .*"policy": {"stance"`,
		"best -max-states 9 -effort 20000 -n 500 -":                      `a lower bound`,
		"replay -best -effort 20000 matchups/patrol.json":                `\nFight 2:\n`,
		"explain -n 500 -":                                               `The player deals (?s).*\npower_strike +\d\.\d\d +\d+\.\d\d +\d+\.\d%.*The enemy deals.*heavy_slam`,
		"solve matchups/patrol.json":                                     `^patrol.json, a run of 4 fights: exact`,
		"sweep -vary times=1:2 -max-states 1 -n 99 matchups/patrol.json": `\n1 +\S+% .*\n2 +\S+% `,
		"-h": `solve +Work out`,
	} {
		assert.Regexp(t, want, output(t, small, line), line)
	}
}

func TestASearchPrintsAPolicyThatGivesItsOdds(t *testing.T) {
	found := decode[struct {
		Best       float64
		LowerBound bool
		Policy     json.RawMessage
	}](t, small, "search -json -effort 20000 -n 500 -")
	assert.True(t, found.LowerBound)
	file := strings.Replace(small, `{"priority": ["power_strike"]}`, string(found.Policy), 1)
	assert.Equal(t, found.Best, decode[figures](t, file, "sim -json -n 500 -").Win)
}

func TestSimPrintsACommandThatReplaysItsQuickestLoss(t *testing.T) {
	_, rest, found := strings.Cut(output(t, "", "sim -n 500 -seed 5 "+guardian), "quickest loss   balance ")
	require.True(t, found)
	line, _, _ := strings.Cut(rest, "\n")
	assert.Regexp(t, `\[0 HP v \d+\]\n$`, output(t, "", line))
}

func TestDesignToolsAgreeInJSON(t *testing.T) {
	const parameter = "rules.abilities[power_strike].multiplier"
	tuned := decode[struct {
		Value float64
		Odds  figures
	}](t, small, "tune -json -vary "+parameter+"=1:3:0.5 -metric rounds -target 2.5 -")
	swept := decode[struct {
		Points []struct {
			At   []float64
			Odds figures
		}
	}](t, small, "sweep -json -vary "+parameter+"=1:3:0.5 -")
	require.Len(t, swept.Points, 5)
	point := swept.Points[int((tuned.Value-1)/0.5)]
	assert.Equal(t, []float64{tuned.Value}, point.At)
	assert.Equal(t, tuned.Odds, point.Odds)

	changes := decode[map[string][]changeJSON](t, small, "worth -json -points 2 -")["changes"]
	require.Len(t, changes, 6)
	assert.Equal(t, decode[figures](t, small, "solve -json -").Win, changes[0].Before["win"])
	assert.Equal(t, changes[0].After["win"]-changes[0].Before["win"], changes[0].Change["win"].Value)
}

func TestTuneReachesATargetThatBothEndsMiss(t *testing.T) {
	const assassin = `{"player": {"hp": 50, "atk": 8, "def": 5, "spd": 5, "luck": 3},
		"enemy": {"hp": 35, "atk": 10, "def": 2, "spd": 9, "archetype": "assassin"}}`
	assert.Regexp(t, `^player.atk = 26 (?s).*win rate +90.58%`, output(t, assassin, "tune -vary player.atk -target 90% -"))
}

func TestWrongCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                       "Usage: balance COMMAND",
		"slove -":                `unknown command "slove"`,
		"solve":                  "want one matchup file, not 0",
		"sim -n 0 -":             "want a whole number from 1",
		"tune -":                 "-vary and -target",
		"tune -target most -":    "such as 0.7",
		"sweep -":                "one or two -vary",
		"worth -metric damage -": "use one of win, loss",
		"diff -":                 "want two matchup files",
	} {
		_, stderr, err := execute(t, small, line)
		assert.ErrorIs(t, err, errUsage, line)
		assert.Contains(t, stderr, want, line)
	}
}

func TestFailures(t *testing.T) {
	for line, want := range map[string]string{
		"solve nowhere.json":                                  "nowhere.json",
		"solve main.go":                                       "main.go: invalid input: line 1",
		"sim -max-rounds 1 -":                                 "may never end",
		"tune -vary enemy.hp=1:2 -target 0.1 -":               "out of reach",
		"tune -vary enemy.hp -target 70 -":                    "a probability runs from 0 to 1",
		"sweep -vary enemy.hpp -":                             `no "hpp" here; choose from hp, maxHp`,
		"sweep -vary rules.abilities[powr_strike].cooldown -": "choose from power_strike",
		"sweep -vary policy.stance -":                         "not a number",
		"sweep -vary rules.crit.max -":                        "give it a range",
		"sweep -vary enemy.hp=9 -":                            "want LOW:HIGH",
		"sweep -vary enemy.hp=9:NaN -":                        "not a number",
		"sweep -vary enemy.hp=1:9:0.5 -":                      "whole numbers",
		"sweep -vary enemy.hp=9:1 -":                          "must rise",
		"sweep -vary enemy.hp=1:99999:1 -":                    "at most 10000 points",
		"sweep -vary enemy.hp=0:9 -":                          "at enemy.hp = 0",
		"sweep -vary enemy.hp -vary enemy.HP -":               "given twice",
		"diff -after main.go -":                               "main.go, applied to",
	} {
		stdout, _, err := execute(t, small, line)
		assert.ErrorContains(t, err, want, line)
		assert.Empty(t, stdout, line)
	}
}

func TestANameStaysText(t *testing.T) {
	hostile := strings.Replace(small, "{", `{"name": "a\u001b[2J\tb",`, 1)
	for _, line := range []string{"solve -", "diff -after weaker-power-strike.json -"} {
		assert.Contains(t, output(t, hostile, line), `"a\x1b[2J\tb"`)
	}
}

func TestProgressIsShownOnlyOnALongRun(t *testing.T) {
	var now time.Time
	var shown bytes.Buffer
	report := progress(&shown, "fights", func() time.Time { return now })
	for _, done := range []int{1, 4, 1, 2, 3, 4} { // a short sample, then a long one
		now = now.Add(time.Second)
		report(done, 4)
	}
	assert.Equal(t, "3 of 4 fights (75%)\n", shown.String())
}
