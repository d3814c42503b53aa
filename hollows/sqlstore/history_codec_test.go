package sqlstore

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func FuzzRowsReadBackAsWritten(f *testing.F) {
	row := appendEntry(nil, &realm.StoredEntry{Seq: 7, At: time.UnixMilli(1e12), Kind: "moved", Agents: []hollows.AgentID{1, 300}, Value: []byte("{}")})
	f.Add(row)
	f.Add(row[:len(row)-1])
	rewrite := func(row []byte) (out []byte, err error) {
		err = eachEntry(row, func(e *realm.StoredEntry) { out = appendEntry(out, e) })
		return out, err
	}
	f.Fuzz(func(t *testing.T, row []byte) {
		once, _ := rewrite(row) // the entries before any damage
		twice, err := rewrite(once)
		require.NoError(t, err)
		require.Equal(t, once, twice)
	})
}
