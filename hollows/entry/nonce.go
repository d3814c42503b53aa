package entry

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"sync"
	"time"
)

const nonceTTL = 5 * time.Minute

// A nonce is 8 bytes of expiry and 8 random ones, and then their MAC.
type nonce [32]byte

// nonces issues signed nonces and does not store them, so a flood of requests
// cannot evict one. It stores only spent nonces, until they have expired. A
// restart forgets those, but also changes the secret, which invalidates them.
type nonces struct {
	secret []byte
	start  time.Time // expiries count from here, on the monotonic clock

	mu            sync.Mutex
	recent, older map[nonce]bool // spent; not an LRU cache, since an evicted nonce could be replayed
	rotatedAt     time.Time
}

func newNonces() *nonces { return &nonces{secret: []byte(rand.Text()), start: time.Now()} }

func (ns *nonces) issue() string {
	var n nonce
	binary.BigEndian.PutUint64(n[:], uint64(time.Since(ns.start)+nonceTTL))
	_, _ = rand.Read(n[8:16]) // never fails
	copy(n[16:], ns.mac(n))
	return hex.EncodeToString(n[:])
}

func (ns *nonces) mac(n nonce) []byte {
	mac := hmac.New(sha256.New, ns.secret)
	mac.Write(n[:16])
	return mac.Sum(nil)[:16]
}

// spend reports true the first time that it is given a valid, unexpired nonce.
func (ns *nonces) spend(text string) bool {
	data, err := hex.DecodeString(text)
	if err != nil || len(data) != len(nonce{}) {
		return false
	}
	n := nonce(data)
	ns.mu.Lock()
	defer ns.mu.Unlock()
	expired := time.Since(ns.start) >= time.Duration(binary.BigEndian.Uint64(n[:]))
	if !hmac.Equal(n[16:], ns.mac(n)) || expired || ns.recent[n] || ns.older[n] {
		return false
	}
	if time.Since(ns.rotatedAt) >= nonceTTL {
		ns.recent, ns.older, ns.rotatedAt = map[nonce]bool{}, ns.recent, time.Now()
	}
	ns.recent[n] = true
	return true
}
