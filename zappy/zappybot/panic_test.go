package zappybot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

type panicking struct{ grazer }

func (panicking) React(zappy.Reply) zappybot.Decision { panic("oops") }

func TestAPanicFailsTheSeries(t *testing.T) {
	for name, m := range map[string]zappybot.Match{
		"a bot":    {Teams: []zappybot.Team{{New: func(zappybot.Config) (zappybot.Bot, error) { return panicking{}, nil }}}},
		"Team.New": {Teams: []zappybot.Team{{New: func(zappybot.Config) (zappybot.Bot, error) { panic("oops") }}}},
		"Watch":    {Watch: func(zappy.Event) { panic("oops") }},
	} {
		m.World.Seed = 7
		_, err := zappybot.Simulate(t.Context(), m, zappybot.Series{Workers: 1})
		assert.ErrorContains(t, err, "with seed 7: panic: oops", name)
	}
}
