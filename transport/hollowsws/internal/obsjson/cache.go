package obsjson

import (
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
)

// maxEntries bounds each cache. The default content needs a few hundred.
const maxEntries = 4096

// A cache is a bounded map for many readers. It is cleared when it is full.
type cache[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]V
}

func (c *cache[K, V]) load(key K) (V, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	value, ok := c.entries[key]
	return value, ok
}

func (c *cache[K, V]) store(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxEntries {
		c.entries = map[K]V{}
	}
	c.entries[key] = value
}

// A memo caches the JSON of a type that takes few values.
type memo[T comparable] struct{ cache[T, []byte] }

func (m *memo[T]) append(buf []byte, v T) []byte {
	encoded, ok := m.load(v)
	if !ok {
		encoded = appendMarshalled(nil, v)
		m.store(v, encoded)
	}
	return append(buf, encoded...)
}

// A zoneCache caches, by zone id, the fields that are the same for all agents.
type zoneCache struct{ cache[string, *encodedZone] }

type encodedZone struct {
	view   hollows.ZoneView
	prefix []byte
}

// prefix returns the zone's object up to its "gates" field.
func (c *zoneCache) prefix(z *hollows.ZoneView) []byte {
	if known, ok := c.load(z.ID); ok && samePrefix(&known.view, z) {
		return known.prefix
	}
	buf := text(nil, `{"id":`, z.ID)
	buf = text(buf, `,"name":`, z.Name)
	buf = number(buf, `,"dangerLevel":`, z.DangerLevel)
	buf = flag(buf, `,"pvp":`, z.PvP)
	buf = list(buf, `,"connectedZones":`, z.ConnectedZones, appendString)
	buf = list(buf, `,"mobs":`, z.Mobs, appendMarshalled)
	buf = list(buf, `,"resources":`, z.Resources, appendMarshalled)
	buf = list(buf, `,"shop":`, z.Shop, appendMarshalled)
	c.store(z.ID, &encodedZone{view: *z, prefix: buf})
	return buf
}

// samePrefix relies on a world giving all views of a zone the same lists.
func samePrefix(a, b *hollows.ZoneView) bool {
	return a.Name == b.Name && a.DangerLevel == b.DangerLevel && a.PvP == b.PvP &&
		sameList(a.ConnectedZones, b.ConnectedZones) && sameList(a.Mobs, b.Mobs) &&
		sameList(a.Resources, b.Resources) && sameList(a.Shop, b.Shop)
}

// sameList reports whether a and b are one list in memory, or both empty in the same way (nil or not).
func sameList[T any](a, b []T) bool {
	if len(a) == 0 || len(b) == 0 {
		return len(a) == len(b) && (a == nil) == (b == nil)
	}
	return len(a) == len(b) && &a[0] == &b[0]
}
