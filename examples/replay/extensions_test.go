package main

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
)

func TestTheMarketAndAchievementsReplay(t *testing.T) {
	w, err := hollows.New(hollows.Config{Extensions: []hollows.Extension{achievements.New(), market.New()}})
	require.NoError(t, err)
	var file bytes.Buffer
	recorder, err := w.Record(&file)
	require.NoError(t, err)
	goods := []hollows.Stack{{ItemCode: "bone_dust", Quantity: 1}}
	_, err = w.Operate(hollows.Batch{ID: "1", Ops: []hollows.Op{{Op: hollows.OpEnrol, Name: "Ada", Gold: 500, Items: goods}}})
	require.NoError(t, err)
	list, err := hollows.NewAction(market.ActionList, market.Listing{ItemCode: "bone_dust", Price: 9})
	require.NoError(t, err)
	_, err = w.Act(1, list)
	require.NoError(t, err)
	w.Advance(w.Now().Add(49 * time.Hour))
	require.NoError(t, recorder.Close())

	g, text := transcript(t, file.Bytes(), "Ada", "", "", 0)
	checked, _ := g.Hashes()
	assert.Positive(t, checked)
	for _, want := range []string{`achievements earned (Ada): "wealthy"`, `Ada: market_list {"itemCode":"bone_dust","price":9}`, "market returned (Ada)"} {
		assert.Contains(t, text, want)
	}
}
