package kadinats

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const testPayload = 100_000

// linkPair returns two ends of a link. The frames for which lose is true do not arrive.
func linkPair(t *testing.T, lose func(frame) bool) (near, far *link) {
	to := func(end **link) func([]byte) error {
		return func(payload []byte) error {
			assert.LessOrEqual(t, len(payload), testPayload)
			if f, _ := parseFrame(bytes.Clone(payload)); lose == nil || !lose(f) {
				(*end).accept(f)
			}
			return nil
		}
	}
	near, far = newLink(1, 1, testPayload, to(&far)), newLink(2, 1, testPayload, to(&near))
	return near, far
}

func receive(l *link) ([]byte, error) {
	message, err := l.Receive()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(message)
}

func TestMessagesOfAnySizeArriveWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := linkPair(t, nil)
		const most = testPayload - headerBytes
		var messages [][]byte
		for _, size := range []int{1, 0, most - 1, most, most + 1, 2 * most, 3 * window, 7} {
			messages = append(messages, make([]byte, size))
			_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(messages[len(messages)-1])
		}
		go func() { assert.NoError(t, near.Send(messages...)) }()
		synctest.Wait()
		assert.InDelta(t, window-most/2, far.received, most/2, "the sender waits for the reader")
		for _, want := range messages {
			got, err := receive(far)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(want, got), "%d bytes", len(want))
		}
	})
}

func TestALostFrameEndsTheLink(t *testing.T) {
	for name, lost := range map[string]uint64{"within a message": 2, "the last, which a heartbeat reveals": 3} {
		t.Run(name, func(t *testing.T) {
			near, far := linkPair(t, func(f frame) bool { return f.sequence == lost })
			require.NoError(t, near.Send([]byte("whole"), make([]byte, 2*testPayload)))
			require.NoError(t, near.sendFrame(heartbeat, nil))
			got, err := receive(far)
			require.NoError(t, err)
			assert.Equal(t, "whole", string(got))
			_, err = receive(far)
			assert.ErrorIs(t, err, errLostFrame)

			require.NoError(t, far.Close())
			assert.ErrorIs(t, near.Send([]byte("more")), errPeerClosed)
		})
	}
}

func TestSilenceEndsTheLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := linkPair(t, nil)
		time.Sleep(lease - 1)
		require.NoError(t, far.sendFrame(heartbeat, nil))
		began := time.Now()
		assert.ErrorIs(t, near.Send(make([]byte, 2*window)), errSilent)
		assert.Equal(t, lease, time.Since(began))
	})
}

func TestASenderPastItsWindowIsCutOff(t *testing.T) {
	l := newLink(1, 1, testPayload, nil)
	l.accept(frame{kind: part, data: make([]byte, window+1)})
	_, err := l.Receive()
	assert.ErrorIs(t, err, errOverrun)
}

func FuzzFrame(f *testing.F) {
	f.Add([]byte("not a frame"))
	f.Add(frame{lastPart, 1, 2, 3, 4, []byte("{}")}.appendTo(nil))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if parsed, ok := parseFrame(payload); ok {
			assert.Equal(t, payload, parsed.appendTo(nil))
		}
	})
}
