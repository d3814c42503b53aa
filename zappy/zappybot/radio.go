package zappybot

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"

	"github.com/agentworlds/agentworlds/zappy"
)

// A status is all that a player ever says to its team.
type status struct {
	id      uint64
	level   int
	stock   zappy.Stock
	fed     bool // it has food for all the rituals to come
	calling bool // it leads, and wants the crew on its tile
	camped  bool // it is on the calling leader's tile, and stays there
}

// A radio turns statuses into single words and back. Rivals hear them too, and
// some repeat what they hear to lead a team astray, so each word is signed and
// numbered.
type radio struct {
	mac    hash.Hash
	sent   uint64
	latest map[uint64]uint64 // the number last heard from each sender
	frame  []byte
	sum    []byte
}

// A frame is the sender, the number, the level, three flags, the stock and the signature.
const (
	stockAt       = 8 + 8 + 1 + 3
	signatureAt   = stockAt + 4*int(zappy.NumResources)
	signatureSize = 9
	frameSize     = signatureAt + signatureSize
)

var words = base64.RawURLEncoding

func newRadio(team, secret string) radio {
	return radio{mac: hmac.New(sha256.New, []byte(team+" "+secret)), latest: map[uint64]uint64{}}
}

func (r *radio) sign(body []byte) []byte {
	r.mac.Reset()
	r.mac.Write(body)
	r.sum = r.mac.Sum(r.sum[:0])
	return r.sum[:signatureSize]
}

func (r *radio) send(s status) string {
	r.sent++
	f := binary.BigEndian.AppendUint64(r.frame[:0], s.id)
	f = binary.BigEndian.AppendUint64(f, r.sent)
	f = append(f, byte(s.level), flag(s.fed), flag(s.calling), flag(s.camped))
	for _, n := range s.stock {
		f = binary.BigEndian.AppendUint32(f, uint32(n))
	}
	f = append(f, r.sign(f)...)
	r.frame = f
	return words.EncodeToString(f)
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// receive accepts a word only if a teammate made it and it is the newest from them.
func (r *radio) receive(word string) (status, bool) {
	if len(word) != words.EncodedLen(frameSize) {
		return status{}, false
	}
	f, err := words.AppendDecode(r.frame[:0], []byte(word))
	r.frame = f
	if err != nil || len(f) != frameSize || !hmac.Equal(f[signatureAt:], r.sign(f[:signatureAt])) {
		return status{}, false
	}
	s := status{id: binary.BigEndian.Uint64(f), level: int(f[16]), fed: f[17] != 0, calling: f[18] != 0, camped: f[19] != 0}
	number := binary.BigEndian.Uint64(f[8:])
	if number <= r.latest[s.id] || s.level < 1 {
		return status{}, false
	}
	r.latest[s.id] = number
	for i := range s.stock {
		s.stock[i] = int(binary.BigEndian.Uint32(f[stockAt+4*i:]))
	}
	return s, true
}
