package wire_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

var (
	at    = zappy.Point{X: 3, Y: 14}
	stock = zappy.Stock{10, 1, 2, 3, 4, 5, 6}

	updates = map[string]wire.Update{
		"msz 20 15":                  {Tag: wire.MapSize, Map: zappy.Torus{Width: 20, Height: 15}},
		"bct 3 14 10 1 2 3 4 5 6":    {Tag: wire.TileContent, At: at, Stock: stock},
		"tna red":                    {Tag: wire.TeamName, Team: "red"},
		"pnw #7 3 14 2 5 red":        {Tag: wire.NewPlayer, Player: 7, At: at, Heading: zappy.East, Level: 5, Team: "red"},
		"ppo #7 3 14 4":              {Tag: wire.Position, Player: 7, At: at, Heading: zappy.West},
		"plv #7 5":                   {Tag: wire.Level, Player: 7, Level: 5},
		"pin #7 3 14 10 1 2 3 4 5 6": {Tag: wire.Inventory, Player: 7, At: at, Stock: stock},
		"pex #7":                     {Tag: wire.Expulsion, Player: 7},
		"pbc #7  seg red ":           {Tag: wire.Broadcast, Player: 7, Text: " seg red "},
		"pic 3 14 2 #7 #8":           {Tag: wire.RitualStart, At: at, Level: 2, Players: []zappy.PlayerID{7, 8}},
		"pie 3 14 1":                 {Tag: wire.RitualEnd, At: at, Success: true},
		"pie 3 14 0":                 {Tag: wire.RitualEnd, At: at},
		"pfk #7":                     {Tag: wire.Fork, Player: 7},
		"enw #9 #-1 3 14":            {Tag: wire.NewEgg, Egg: 9, Player: -1, At: at},
		"ebo #9":                     {Tag: wire.EggTaken, Egg: 9},
		"edi #9":                     {Tag: wire.EggDestroyed, Egg: 9},
		"pgt #7 6":                   {Tag: wire.Take, Player: 7, Resource: zappy.Thystame},
		"pdr #7 1":                   {Tag: wire.Drop, Player: 7, Resource: zappy.Linemate},
		"pdi #7":                     {Tag: wire.Death, Player: 7},
		"sgt 100":                    {Tag: wire.Frequency, Frequency: 100},
		"sst 50":                     {Tag: wire.SetFrequency, Frequency: 50},
		"seg red":                    {Tag: wire.GameOver, Team: "red"},
		"smg back soon":              {Tag: wire.Note, Text: "back soon"},
		"suc":                        {Tag: wire.BadRequest},
		"sbp":                        {Tag: wire.BadParameter},
	}
	requests = map[string]wire.Request{
		"msz":      {Tag: wire.MapSize},
		"mct":      {Tag: wire.MapContent},
		"tna":      {Tag: wire.TeamName},
		"sgt":      {Tag: wire.Frequency},
		"bct 3 14": {Tag: wire.TileContent, At: at},
		"ppo #7":   {Tag: wire.Position, Player: 7},
		"plv #7":   {Tag: wire.Level, Player: 7},
		"pin #7":   {Tag: wire.Inventory, Player: 7},
		"sst 50":   {Tag: wire.SetFrequency, Frequency: 50},
	}
)

// spellings returns a line as each kind of GUI prints it.
func spellings(line string) map[wire.GUI]string {
	return map[wire.GUI]string{{}: line + "\n", {BareIDs: true}: strings.ReplaceAll(line, "#", "") + "\n"}
}

func TestUpdatesBothWays(t *testing.T) {
	for line, update := range updates {
		for gui, line := range spellings(line) {
			assert.Equal(t, line, string(gui.AppendUpdate(nil, update)))
			got, err := reader(line).ReadUpdate()
			assert.NoError(t, err, line)
			assert.Equal(t, update, got, line)
		}
	}
}

func TestRequestsBothWays(t *testing.T) {
	for line, request := range requests {
		for gui, line := range spellings(line) {
			printed, err := gui.AppendRequest(nil, request)
			assert.NoError(t, err)
			assert.Equal(t, line, string(printed))
			got, err := wire.ParseRequest([]byte(line))
			assert.NoError(t, err, line)
			assert.Equal(t, request, got, line)
		}
	}
	_, err := wire.GUI{}.AppendRequest(nil, wire.Request{Tag: wire.GameOver})
	assert.ErrorIs(t, err, wire.ErrUnknownTag)
}

func TestBadRequests(t *testing.T) {
	for want, lines := range map[error][]string{
		wire.ErrUnknownTag: {"", "MSZ", "mszz", "seg red"},
		wire.ErrSyntax:     {"msz 1", "bct 1", "bct -1 0", "bct a b", "ppo", "ppo #", "ppo ##1", "sst 0", "sst -1", "sst 99999999999"},
	} {
		for _, line := range lines {
			_, err := wire.ParseRequest([]byte(line))
			assert.ErrorIs(t, err, want, line)
		}
	}
}

func TestReadUpdateCopesWithOtherServers(t *testing.T) {
	r := reader("eht 4\npie 1 1 ok\npie 1 1 3\npie 1 1 ko\nppo 1 1 1 5\n\npdi  4 \r\n")
	for _, success := range []bool{true, true, false} {
		u, err := r.ReadUpdate()
		require.NoError(t, err)
		assert.Equal(t, wire.Update{Tag: wire.RitualEnd, At: zappy.Point{X: 1, Y: 1}, Success: success}, u)
	}
	_, err := r.ReadUpdate()
	assert.ErrorIs(t, err, wire.ErrSyntax)
	u, err := r.ReadUpdate()
	require.NoError(t, err)
	assert.Equal(t, wire.Update{Tag: wire.Death, Player: 4}, u)
}

func TestEventLines(t *testing.T) {
	const pin, bct = "pin #7 3 14 10 1 2 3 4 5 6\n", "bct 3 14 1 0 0 0 0 0 0\n"
	event := zappy.Event{
		Player: 7, Team: "red", At: at, Heading: zappy.East, Level: 2, Carried: stock, Ground: zappy.Stock{1},
		Resource: zappy.Sibur, Egg: 9, Text: "hi", Players: []zappy.PlayerID{7, 8}, Success: true,
	}
	for kind, lines := range map[zappy.EventKind]string{
		zappy.Joined:        "pnw #7 3 14 2 2 red\n" + pin + "ebo #9\n",
		zappy.Moved:         "ppo #7 3 14 2\n",
		zappy.Turned:        "ppo #7 3 14 2\n",
		zappy.Pushed:        "ppo #7 3 14 2\n",
		zappy.Took:          "pgt #7 3\n" + pin + bct,
		zappy.Dropped:       "pdr #7 3\n" + pin + bct,
		zappy.Ate:           pin,
		zappy.Spoke:         "pbc #7 hi\n",
		zappy.ForkStarted:   "pfk #7\n",
		zappy.EggLaid:       "enw #9 #7 3 14\n",
		zappy.EggDestroyed:  "edi #9\n",
		zappy.Shoved:        "pex #7\n",
		zappy.RitualStarted: "pic 3 14 2 #7 #8\n",
		zappy.Rose:          "plv #7 2\n",
		zappy.RitualEnded:   "pie 3 14 1\n" + bct,
		zappy.Respawned:     bct,
		zappy.Starved:       "pdi #7\n",
		zappy.Departed:      "pdi #7\n",
		zappy.Won:           "seg red\n",
		0:                   "",
	} {
		event.Kind = kind
		assert.Equal(t, lines, string(wire.GUI{}.AppendEvent(nil, event)), kind)
	}
	assert.Equal(t, "pie 3 14 0\n", string(wire.GUI{}.AppendEvent(nil, zappy.Event{Kind: zappy.RitualEnded, At: at})))
}

func TestTextStaysOnItsLine(t *testing.T) {
	assert.Equal(t, "smg a  seg red\n", string(wire.GUI{}.AppendUpdate(nil, wire.Update{Tag: wire.Note, Text: "a\r\nseg red"})))
}

func FuzzGraphic(f *testing.F) {
	for line := range updates {
		f.Add(line)
	}
	for line := range requests {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if request, err := wire.ParseRequest([]byte(line)); err == nil {
			printed, err := wire.GUI{}.AppendRequest(nil, request)
			require.NoError(t, err)
			again, err := wire.ParseRequest(printed)
			require.NoError(t, err)
			assert.Equal(t, request, again)
		}
		if update, err := reader(line + "\n").ReadUpdate(); err == nil && !strings.Contains(line, "\r") {
			new(wire.Scene).Apply(update)
			again, err := reader(string(wire.GUI{}.AppendUpdate(nil, update))).ReadUpdate()
			require.NoError(t, err)
			assert.Equal(t, update, again)
		}
	})
}
