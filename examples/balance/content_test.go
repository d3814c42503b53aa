package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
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
	changes := decode[struct{ Changes []changeJSON }](t, change, "diff -content -json -n 500 -max-states 1000 -").Changes
	require.Len(t, changes, 2)
	assert.Equal(t, "gremlin", changes[0].Name)
	assert.Negative(t, changes[0].Change["hp"].High)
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
		"career -":                   `mobs[wight]: unknown field "attack"`,
		"report -":                   `mobs[wight]: unknown field "attack"`,
		"diff -content -":            `mobs[wight]: unknown field "attack"`,
		"solve -mob unicorn":         `no mob "unicorn"`,
		"solve -mob wight -level 81": "from 1 to 80",
		"solve -level 3 -":           "needs -mob",
		"career -risk 2":             "from 0 to 1",
		"career -max-age 0s":         "at least 1ms",
		"career a b":                 "at most one",
		"diff -content":              "one or two",
		"diff -content -after a b":   "no patch",
		"report -o missing/r.html":   "missing",
	} {
		_, stderr, err := execute(t, `{"mobs": [{"id": "wight", "attack": 1}]}`, line)
		require.Error(t, err, line)
		assert.Contains(t, stderr+err.Error(), want, line)
	}
}

func TestReport(t *testing.T) {
	const markup = `</svg><script>document.title = 1</script>`
	path := filepath.Join(t.TempDir(), "report.html")
	change := `{"quests": null, "mobs": [{"id": "gate_rat", "name": "` + markup + `"}`
	for _, mob := range hollows.DefaultContent().Mobs {
		if mob.Level%10 != 1 { // one mob to a zone, for speed
			change += `, {"id": "` + mob.ID + `", "zone": ""}`
		}
	}
	output(t, change+"]}", "report -lives 1 -n 5 -o "+path+" -")
	html, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(html), "<script")
	assert.NotContains(t, string(html), "NaN")

	t.Run("in a browser", func(t *testing.T) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) }))
		t.Cleanup(server.Close)
		page := testenv.Browser(t, server.URL)
		page.AwaitText("body", markup)
		page.AwaitText("body", "Survival by level")
		assert.Equal(t, "8", page.Await(`[...document.querySelectorAll("figure:has(svg)")].filter(f => f.textContent.includes("agent's level")).length`))
		assert.Empty(t, page.Faults())
	})
}
