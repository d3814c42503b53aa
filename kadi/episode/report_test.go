package episode_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/toytask"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

func TestCompare(t *testing.T) {
	stock := toytask.New().Stock
	sometimesWasteful := func(ctx context.Context, p episode.Player) error {
		if p.Rand.IntN(3) == 0 {
			_, _ = p.Call(ctx, "guess", guess(100))
		}
		return stock(ctx, p)
	}
	good, worse := run(t, stock, episode.RunConfig{}), run(t, sometimesWasteful, episode.RunConfig{})
	c, err := episode.Compare(good, worse)
	require.NoError(t, err)
	assert.True(t, c.Significant, c)
	assert.InDelta(t, good.Mean-worse.Mean, c.Difference, 1e-12)
	assert.Less(t, c.Difference, 0.12)

	reversed, err := episode.Compare(worse, good)
	require.NoError(t, err)
	assert.Equal(t, episode.Interval{Low: -c.Interval.High, High: -c.Interval.Low}, reversed.Interval)
	assert.Equal(t, []int{c.Wins, c.Losses}, []int{reversed.Losses, reversed.Wins})

	same, err := episode.Compare(worse, run(t, sometimesWasteful, episode.RunConfig{FirstSeed: 30}))
	require.NoError(t, err)
	assert.False(t, same.Significant)
	assert.Equal(t, []int{70, 60, 0, 0}, []int{same.Pairs, same.Unpaired, same.Wins, same.Losses})

	_, err = episode.Compare(good, run(t, stock, episode.RunConfig{FirstSeed: 100, Seeds: 1}))
	assert.ErrorContains(t, err, "no seed in common")
	worse.Task = "other"
	_, err = episode.Compare(good, worse)
	assert.ErrorContains(t, err, "different tasks")
}

func reportV1(t testing.TB) string {
	text, err := os.ReadFile("testdata/report-v1.json")
	require.NoError(t, err)
	return string(text)
}

func TestReadReport(t *testing.T) {
	text := reportV1(t)
	for _, saved := range []string{text, "\ufeff\n" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, `"score"`, `"Score"`)} {
		report, err := episode.ReadReport(strings.NewReader(saved))
		require.NoError(t, err)
		again, err := json.Marshal(report)
		require.NoError(t, err)
		assert.Equal(t, 0.625, report.Mean)
		assert.Contains(t, string(again), `{"seed":18446744073709551615,"score":0.25,"end":"failed","calls":3,"error":"exit status 1"}`)
	}
	for want, saved := range map[string]string{
		"UTF-16":              "\xff\xfe{\x00",
		"version 2":           strings.Replace(text, `"version": 1`, `"version": 2`, 1),
		"agentworlds/run":     `{"mean":1}`,
		"score from 0 to 1":   strings.Replace(text, "0.25", "25", 1),
		"in the report twice": strings.Replace(text, "18446744073709551615", "0", 1),
	} {
		_, err := episode.ReadReport(strings.NewReader(saved))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzReadReport(f *testing.F) {
	f.Add([]byte(reportV1(f)))
	f.Fuzz(func(t *testing.T, text []byte) {
		if report, err := episode.ReadReport(bytes.NewReader(text)); err == nil && len(report.Episodes) > 0 {
			c, err := episode.Compare(report, report)
			require.NoError(t, err)
			require.False(t, c.Significant)
		}
	})
}
