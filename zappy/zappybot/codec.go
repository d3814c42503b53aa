package zappybot

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"

	"github.com/agentworlds/agentworlds/zappy"
)

// A status is the only message that a player broadcasts.
type status struct {
	id       uint64
	level    int
	stock    zappy.Stock
	fed      bool // it has food for all the rituals to come
	calling  bool // it leads, and wants the party on its tile
	atLeader bool // it is on the calling leader's tile, and stays there
}

// A codec encodes and decodes statuses as broadcast text. Rivals hear them too,
// and some replay them to mislead a team, so each has a signature and a
// sequence number.
type codec struct {
	mac    hash.Hash
	sent   uint64
	latest map[uint64]uint64 // the number last heard from each sender
	frame  []byte
	sum    []byte
}

// A frame is the sender, the number, the level, three flags, the stock and the signature.
const (
	levelAt       = 8 + 8
	stockAt       = levelAt + 1 + 3
	signatureAt   = stockAt + 4*int(zappy.NumResources)
	signatureSize = 9
	frameSize     = signatureAt + signatureSize
)

var textEncoding = base64.RawURLEncoding

func newCodec(team, secret string) codec {
	return codec{mac: hmac.New(sha256.New, []byte(team+" "+secret)), latest: map[uint64]uint64{}}
}

func (c *codec) sign(body []byte) []byte {
	c.mac.Reset()
	c.mac.Write(body)
	c.sum = c.mac.Sum(c.sum[:0])
	return c.sum[:signatureSize]
}

func (c *codec) send(s status) string {
	c.sent++
	f := binary.BigEndian.AppendUint64(c.frame[:0], s.id)
	f = binary.BigEndian.AppendUint64(f, c.sent)
	f = append(f, byte(s.level), flag(s.fed), flag(s.calling), flag(s.atLeader))
	for _, n := range s.stock {
		f = binary.BigEndian.AppendUint32(f, uint32(n))
	}
	f = append(f, c.sign(f)...)
	c.frame = f
	return textEncoding.EncodeToString(f)
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// receive accepts a text only if a teammate signed it and it is the newest from them.
func (c *codec) receive(text string) (status, bool) {
	f, ok := decodeFrame(c.frame[:0], text)
	c.frame = f
	if !ok || !hmac.Equal(f[signatureAt:], c.sign(f[:signatureAt])) {
		return status{}, false
	}
	s, number := readStatus(f), binary.BigEndian.Uint64(f[8:])
	if number <= c.latest[s.id] || s.level < 1 {
		return status{}, false
	}
	c.latest[s.id] = number
	return s, true
}

// decodeFrame decodes a text into an empty buffer, and reports whether it is a whole frame.
func decodeFrame(buffer []byte, text string) ([]byte, bool) {
	if len(text) != textEncoding.EncodedLen(frameSize) {
		return buffer, false
	}
	f, err := textEncoding.AppendDecode(buffer, []byte(text))
	return f, err == nil && len(f) == frameSize
}

func readStatus(f []byte) status {
	s := status{id: binary.BigEndian.Uint64(f), level: int(f[levelAt]), fed: f[levelAt+1] != 0, calling: f[levelAt+2] != 0, atLeader: f[levelAt+3] != 0}
	for i := range s.stock {
		s.stock[i] = int(binary.BigEndian.Uint32(f[stockAt+4*i:]))
	}
	return s
}
