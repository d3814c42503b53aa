package wire_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func TestCommandsBothWays(t *testing.T) {
	for line, command := range map[string]zappy.Command{
		"Forward\n":               {Verb: zappy.Forward},
		"Right\n":                 {Verb: zappy.Right},
		"Left\n":                  {Verb: zappy.Left},
		"Look\n":                  {Verb: zappy.Look},
		"Inventory\n":             {Verb: zappy.Inventory},
		"Connect_nbr\n":           {Verb: zappy.ConnectNbr},
		"Fork\n":                  {Verb: zappy.Fork},
		"Eject\n":                 {Verb: zappy.Eject},
		"Incantation\n":           {Verb: zappy.Incantation},
		"Take food\n":             {Verb: zappy.Take, Resource: zappy.Food},
		"Set thystame\n":          {Verb: zappy.Set, Resource: zappy.Thystame},
		"Broadcast  \"a, é\"\t\n": {Verb: zappy.Broadcast, Text: " \"a, é\"\t"},
		"Unknown\n":               {},
	} {
		printed, err := wire.AppendCommand(nil, command)
		require.NoError(t, err)
		assert.Equal(t, line, string(printed))
		for _, end := range []string{"\n", "\r\n", ""} {
			assert.Equal(t, command, wire.ParseCommand([]byte(strings.TrimSuffix(line, "\n")+end)), line)
		}
	}
}

func TestParseCommandAllowsSpareBlanks(t *testing.T) {
	assert.Equal(t, zappy.Command{Verb: zappy.Look}, wire.ParseCommand([]byte(" Look \t")))
	assert.Equal(t, zappy.Command{Verb: zappy.Take, Resource: zappy.Sibur}, wire.ParseCommand([]byte("Take\t sibur ")))
}

func TestLinesThatAreNoCommand(t *testing.T) {
	for _, line := range []string{
		"", " ", "forward", "Forward 2", "Forwards", "Take", "Take Food", "Take food food", "Set player", "Frequency",
		"Broadcast", "Broadcast ", "Broadcast a\rdead", "Broadcast a\x00", "Broadcast a\u2028dead", "\xff\xfe",
	} {
		assert.Zero(t, wire.ParseCommand([]byte(line)), "%q", line)
	}
}

func TestAppendCommandRefusesWhatWouldNotArriveAsOneLine(t *testing.T) {
	longest := strings.Repeat("x", wire.MaxLine-len("Broadcast "))
	line, err := wire.AppendCommand(nil, zappy.Command{Verb: zappy.Broadcast, Text: longest})
	require.NoError(t, err)
	assert.Len(t, line, wire.MaxLine+1)

	for _, text := range []string{longest + "x", "a\nFork", ""} {
		line, err := wire.AppendCommand([]byte("kept"), zappy.Command{Verb: zappy.Broadcast, Text: text})
		assert.ErrorIs(t, err, zappy.ErrBadCommand)
		assert.Equal(t, "kept", string(line))
	}
}

func FuzzParseCommand(f *testing.F) {
	for _, line := range []string{"Forward\r\n", "Take  food", "Broadcast a b", "Broadcast \r\r"} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		command := wire.ParseCommand(line[:min(len(line), wire.MaxLine)])
		printed, err := wire.AppendCommand(nil, command)
		require.NoError(t, err)
		assert.Equal(t, command, wire.ParseCommand(printed))
	})
}
