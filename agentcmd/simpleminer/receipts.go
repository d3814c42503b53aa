package simpleminer

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// maxReceipts is the fewest requests remembered. At most twice as many are.
const maxReceipts = 32_768

type fingerprint [sha256.Size]byte

// receipts are the results of the latest requests that had an id.
type receipts struct {
	newer, older map[fingerprint]json.RawMessage
}

func (r *receipts) find(key fingerprint) json.RawMessage {
	if result, ok := r.newer[key]; ok {
		return result
	}
	return r.older[key]
}

func (r *receipts) keep(key fingerprint, result json.RawMessage) {
	if r.newer == nil || len(r.newer) == maxReceipts {
		r.older, r.newer = r.newer, map[fingerprint]json.RawMessage{}
	}
	r.newer[key] = result
}

// once runs change under the lock, unless the same input, request id included,
// has succeeded before: then it gives that result again. So a caller that lost
// an answer can safely ask again.
func once[In, Out any](g *Game, requestID string, input In, change func(*voxel.World) (Out, error)) (out Out, err error) {
	if requestID == "" {
		err = g.Edit(func(w *voxel.World) error {
			out, err = change(w)
			return err
		})
		return out, err
	}
	text, err := json.Marshal(input)
	if err != nil {
		return out, err
	}
	key := sha256.Sum256(text)
	err = g.Edit(func(w *voxel.World) error {
		if result := g.receipts.find(key); result != nil {
			return json.Unmarshal(result, &out)
		}
		if out, err = change(w); err != nil {
			return err
		}
		result, err := json.Marshal(out)
		g.receipts.keep(key, result)
		return err
	})
	return out, err
}
