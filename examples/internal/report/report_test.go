package report_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/examples/internal/report"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestWrite(t *testing.T) {
	const markup = `</svg><script>document.title = 1</script>`
	content := hollows.DefaultContent()
	content.Quests, content.WorldBoss = nil, nil
	for i := range content.Zones {
		content.Zones[i].GateBoss = ""
	}
	content.Mobs = slices.DeleteFunc(content.Mobs, func(m hollows.Mob) bool { return m.Level != 1 }) // for speed
	baseline := content
	content.Mobs = append(slices.Clip(content.Mobs),
		hollows.Mob{ID: "ogre", Name: markup, Zone: "the_gate", Level: 38, HP: 9000, ATK: 900, Archetype: "brute"},
		hollows.Mob{ID: "stray", Name: "Stray", Level: 2, HP: 9, Archetype: "brute"})
	var html bytes.Buffer
	require.NoError(t, report.Write(t.Context(), &html, report.Config{
		Content: content, Lives: 1, Sample: balance.Config{Fights: 5}, Progress: func(string) {},
		Gate: gate.Config{Baseline: &baseline, Fights: 100, Effort: 1000},
	}))
	for _, fault := range []string{"<script", "NaN", "ZgotmplZ"} {
		assert.NotContains(t, html.String(), fault)
	}

	t.Run("on a phone", func(t *testing.T) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(html.Bytes()) }))
		t.Cleanup(server.Close)
		page := testenv.Browser(t, server.URL)
		page.Resize(360, 740)
		page.AwaitText("body", markup)
		page.AwaitText("body", "Survival by level")
		page.AwaitText("#findings", "mobs[ogre] is new")
		page.AwaitText("details[open]", "Heavy Slam")
		page.Await(`document.documentElement.scrollWidth <= 360`)
		assert.Equal(t, "3", page.Await(`[...document.querySelectorAll(".heat .intended")].filter(cell => cell.checkVisibility()).length`))
		assert.Empty(t, page.Faults())
	})
}
