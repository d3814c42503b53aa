package simpleminer

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// maxReceipts is how many requests are remembered.
const maxReceipts = 32_768

type fingerprint [sha256.Size]byte

// A receipt is the result of a request that had an id.
type receipt struct {
	Key    []byte          `json:"key"` // a fingerprint
	Result json.RawMessage `json:"result"`
}

// receipts are the latest receipts.
type receipts struct {
	list  []receipt // oldest first; no element is ever rewritten, so a save can share it
	byKey map[fingerprint]json.RawMessage
}

func (r *receipts) find(key fingerprint) json.RawMessage { return r.byKey[key] }

func (r *receipts) keep(key fingerprint, result json.RawMessage) {
	if r.byKey == nil {
		r.byKey = map[fingerprint]json.RawMessage{}
	}
	if len(r.list) == maxReceipts {
		delete(r.byKey, fingerprint(r.list[0].Key))
		r.list = r.list[1:]
	}
	r.list, r.byKey[key] = append(r.list, receipt{key[:], result}), result
}

// withReceipts adds the member "receipts" to a saved world, unless there are none.
func withReceipts(world []byte, list []receipt) ([]byte, error) {
	if len(list) == 0 {
		return world, nil
	}
	text, err := json.Marshal(list)
	members := bytes.TrimSuffix(bytes.TrimSpace(world), []byte("}"))
	return fmt.Appendf(members, `,"receipts":%s}`+"\n", text), err
}

// restore keeps the receipts that [withReceipts] added to a save.
func (r *receipts) restore(save []byte) error {
	var file struct {
		Receipts []receipt `json:"receipts"`
	}
	if err := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(save, []byte("\ufeff")))).Decode(&file); err != nil {
		return err
	}
	for i, saved := range file.Receipts {
		if len(saved.Key) != sha256.Size || saved.Result == nil {
			return fmt.Errorf("entry %d is damaged", i)
		}
		r.keep(fingerprint(saved.Key), saved.Result)
	}
	return nil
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
