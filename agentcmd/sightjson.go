package agentcmd

import (
	"slices"
	"strconv"
)

// AppendJSON appends the sight as SimpleMiner's clients expect it:
//
//	{"blocks":[{"block_coords":{"x":0,"y":0,"z":63},"block_id":16,"block_name":"Grass"}],"count":1}
//
// It adds "truncated":true if that is so, and any counts as "counts", by name.
func (s Sight) AppendJSON(dst []byte) []byte {
	book := s.book
	if book == nil {
		book = &Rulebook{}
	}
	// Catalog names need no escaping.
	var tails [][]byte
	tail := func(id BlockID) []byte {
		if int(id) >= len(tails) {
			tails = append(tails, make([][]byte, int(id)+1-len(tails))...)
		}
		if tails[id] == nil {
			tails[id] = []byte(`},"block_id":` + strconv.Itoa(int(id)) + `,"block_name":"` + book.blockName(id) + `"}`)
		}
		return tails[id]
	}
	const typical = 84
	dst = append(slices.Grow(dst, typical*(len(s.Blocks)+1)), `{"blocks":[`...)
	for i, b := range s.Blocks {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendInt(append(dst, `{"block_coords":{"x":`...), b.At.X)
		dst = appendInt(append(dst, `,"y":`...), b.At.Y)
		dst = appendInt(append(dst, `,"z":`...), b.At.Z)
		dst = append(dst, tail(b.Block)...)
	}
	dst = appendInt(append(dst, `],"count":`...), len(s.Blocks))
	if s.Truncated {
		dst = append(dst, `,"truncated":true`...)
	}
	if len(s.Counts) > 0 {
		dst = append(dst, `,"counts":{`...)
		for _, c := range s.Counts {
			dst = append(appendInt(append(dst, `"`+book.blockName(c.Block)+`":`...), c.Count), ',')
		}
		dst[len(dst)-1] = '}'
	}
	return append(dst, '}')
}

// MarshalJSON returns the same as [Sight.AppendJSON], which is faster to call directly.
func (s Sight) MarshalJSON() ([]byte, error) { return s.AppendJSON(nil), nil }

func appendInt(dst []byte, n int) []byte { return strconv.AppendInt(dst, int64(n), 10) }
