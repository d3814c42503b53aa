package kadinats

import "encoding/binary"

// A frameKind is the first byte of a frame. Frames of an unknown kind are ignored.
type frameKind byte

const (
	beacon    frameKind = iota + 1 // the sender exists; it belongs to no link
	heartbeat                      // renews the lease, and acknowledges
	part                           // part of a message, with more to come
	lastPart                       // the end of a message
	closing                        // the sender has no such link, or no longer
)

const headerBytes = 1 + 4*8

// A frame is the payload of one NATS message.
type frame struct {
	kind     frameKind
	from     uint64 // the sending broker
	link     uint64 // chosen by the broker that opened the link, and higher for each new one
	sequence uint64 // how many frames the sender has sent on this link before
	acked    uint64 // how many bytes of the receiver's messages the sender has read
	data     []byte
}

func (f frame) appendTo(out []byte) []byte {
	out = append(out, byte(f.kind))
	for _, number := range [...]uint64{f.from, f.link, f.sequence, f.acked} {
		out = binary.BigEndian.AppendUint64(out, number)
	}
	return append(out, f.data...)
}

// parseFrame returns a frame that points into payload, or false if it is none.
func parseFrame(payload []byte) (frame, bool) {
	if len(payload) < headerBytes || frameKind(payload[0]) < beacon || frameKind(payload[0]) > closing {
		return frame{}, false
	}
	number := func(i int) uint64 { return binary.BigEndian.Uint64(payload[1+8*i:]) }
	return frame{frameKind(payload[0]), number(0), number(1), number(2), number(3), payload[headerBytes:]}, true
}
