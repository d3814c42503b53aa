package hollowsadmin

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

// A writtenOp tells a written 0 from a field that was left out. In a [hollows.Op]
// both mean "all" or "for ever", which a script that computed 0 did not intend.
type writtenOp struct {
	hollows.Op
	Seconds *int `json:"seconds"`
	HP      *int `json:"hp"`
}

// readBatch reads a request's body over the defaults.
func readBatch(body []byte, defaults hollows.Batch) (hollows.Batch, error) {
	written := struct {
		hollows.Batch
		Ops []writtenOp `json:"ops"`
	}{Batch: defaults}
	if err := (jsonfile.Format{}).Decode(bytes.NewReader(body), &written); err != nil {
		return hollows.Batch{}, err
	}
	batch := written.Batch
	for i, w := range written.Ops {
		op := w.Op
		op.Op, op.Of = hollows.OpKind(strings.ToLower(string(op.Op))), hollows.RewardKind(strings.ToLower(string(op.Of)))
		if w.Seconds != nil {
			if op.Seconds = *w.Seconds; op.Seconds == 0 {
				return batch, fmt.Errorf("ops[%d]: seconds is 0: give 1 or more, or leave it out for no end", i)
			}
		}
		if w.HP != nil {
			if op.HP = *w.HP; op.HP == 0 {
				return batch, fmt.Errorf("ops[%d]: hp is 0: give 1 or more, or leave it out for all HP", i)
			}
		}
		batch.Ops = append(batch.Ops, op)
	}
	return batch, nil
}
