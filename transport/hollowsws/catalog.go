package hollowsws

import (
	"encoding/json"
	"sync"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A catalogCache holds a realm's content as JSON, until the content changes.
type catalogCache struct {
	realm *realm.Realm

	mu      sync.Mutex
	version uint64
	encoded json.RawMessage
}

func (c *catalogCache) get() (json.RawMessage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if version := c.realm.ContentVersion(); c.encoded == nil || version != c.version {
		encoded, err := json.Marshal(c.realm.Content())
		if err != nil {
			return nil, err
		}
		c.version, c.encoded = version, encoded
	}
	return c.encoded, nil
}
