package tool_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

type (
	Inner struct{ A, Shadowed int }
	Named struct{ B int }
	Count int

	awkward struct {
		*Inner
		Named `json:"named"`
		Count
		Shadowed string
		Addr     netip.Addr
		IP       net.IP
		Addrs    map[netip.Addr][]*netip.Addr
		ByNumber map[int]bool
		Bytes    []byte
		Fixed    [2]byte
		Raw      json.RawMessage
		Number   json.Number
		Big      *big.Int
		When     time.Time
		Quoted   int   `json:",string"`
		Maybe    *bool `json:",string"`
		Option   *int  `json:",omitempty"`
		Any      any
		Skipped  chan int `json:"-"`
	}

	writeOnly int
	tree      struct{ Children []tree }
)

func (writeOnly) MarshalText() ([]byte, error) { return []byte("w"), nil }

func TestWhateverJSONWritesIsAccepted(t *testing.T) {
	made, err := tool.New("echo", "", echo[awkward])
	require.NoError(t, err)
	set, err := tool.NewSet(made)
	require.NoError(t, err)
	addr := netip.MustParseAddr("192.0.2.1")
	for _, in := range []awkward{{}, {
		&Inner{A: 1}, Named{2}, 3, "s", addr, addr.AsSlice(), map[netip.Addr][]*netip.Addr{addr: {nil, &addr}}, map[int]bool{-1: true},
		[]byte("hi"), [2]byte{1, 2}, json.RawMessage(`{"a":[null,"1"]}`), "1.5", new(big.Int).Lsh(big.NewInt(1), 80), time.Unix(1, 0).UTC(),
		7, new(true), new(0), []any{"x"}, nil,
	}} {
		want, err := json.Marshal(in)
		require.NoError(t, err)
		got, err := set.Call(t.Context(), "echo", want)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got))
	}
}

func TestTypesThatCannotBeReadAreRefused(t *testing.T) {
	_, err := tool.New("a", "", echo[struct{ W []writeOnly }])
	assert.ErrorContains(t, err, "W: tool_test.writeOnly needs both")
	_, err = tool.New("a", "", echo[struct{ S fmt.Stringer }])
	assert.ErrorContains(t, err, "interface")
	_, err = tool.New("a", "", echo[struct{ *look }])
	assert.ErrorContains(t, err, "unexported")
	_, err = tool.New("a", "", echo[map[float64]int])
	assert.ErrorContains(t, err, "keys")
	_, err = tool.New("a", "", echo[tree])
	assert.ErrorContains(t, err, "contains itself")
}

func TestAMoveOfCombat(t *testing.T) {
	made, err := tool.New("move", "", echo[combat.Move])
	require.NoError(t, err)
	set, err := tool.NewSet(made)
	require.NoError(t, err)
	want := combat.Move{Stance: combat.Defensive}
	got, err := tool.Call[combat.Move](t.Context(), set, "move", want)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
