package sqlstore

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var errDamagedHistory = errors.New("a row of history is damaged")

// appendEntry appends an entry's number, time in Unix milliseconds, agents, kind
// and value. Numbers are varints, and the last three start with their lengths.
func appendEntry(row []byte, e *realm.StoredEntry) []byte {
	row = binary.AppendVarint(row, e.Seq)
	row = binary.AppendVarint(row, e.At.UnixMilli())
	row = binary.AppendVarint(row, int64(len(e.Agents)))
	for _, id := range e.Agents {
		row = binary.AppendVarint(row, int64(id))
	}
	row = append(binary.AppendVarint(row, int64(len(e.Kind))), e.Kind...)
	return append(binary.AppendVarint(row, int64(len(e.Value))), e.Value...)
}

// eachEntry calls visit with each entry in a row. The entry and its Agents are
// reused between calls, and its Value is part of the row.
func eachEntry(row []byte, visit func(*realm.StoredEntry)) error {
	r := rowReader{rest: row}
	var e realm.StoredEntry
	kinds := map[string]hollows.EventKind{} // saves a string for each entry
	for len(r.rest) > 0 {
		e.Seq, e.At, e.Agents = r.number(), time.UnixMilli(r.number()).UTC(), e.Agents[:0]
		for range r.length() {
			e.Agents = append(e.Agents, hollows.AgentID(r.number()))
		}
		kind := r.bytes()
		if e.Kind = kinds[string(kind)]; e.Kind == "" {
			e.Kind = hollows.EventKind(kind)
			kinds[string(e.Kind)] = e.Kind
		}
		if e.Value = r.bytes(); r.damaged {
			return errDamagedHistory
		}
		visit(&e)
	}
	return nil
}

type rowReader struct {
	rest    []byte
	damaged bool
}

func (r *rowReader) number() int64 {
	n, size := binary.Varint(r.rest)
	if size <= 0 {
		r.damaged = true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *rowReader) length() int {
	n := r.number()
	if n < 0 || n > int64(len(r.rest)) {
		r.damaged = true
		return 0
	}
	return int(n)
}

func (r *rowReader) bytes() []byte {
	n := r.length()
	value := r.rest[:n:n]
	r.rest = r.rest[n:]
	return value
}
