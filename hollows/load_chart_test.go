package hollows_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestAnEmptyChartInAContentFileRemovesTheChart(t *testing.T) {
	content := hollows.DefaultContent()
	require.NoError(t, content.Amend(strings.NewReader(`{"version": 1, "combat": {"chart": []}}`)))
	assert.Empty(t, content.Combat.Chart)
}
