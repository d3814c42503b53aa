package zappybot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
)

var sample = status{id: 1 << 60, level: 7, stock: zappy.Stock{70000, 1, 2, 3, 4, 5, 6}, fed: true, atLeader: true}

func TestCodecAcceptsEachWordOnce(t *testing.T) {
	sender, listener := newCodec("red", "s"), newCodec("red", "s")
	first, second := sender.send(sample), sender.send(sample)

	got, ok := listener.receive(second)
	require.True(t, ok)
	assert.Equal(t, sample, got)
	for _, old := range []string{first, second} {
		_, ok = listener.receive(old)
		assert.False(t, ok)
	}
}

func TestCodecRefusesStrangers(t *testing.T) {
	listener := newCodec("red", "s")
	for _, stranger := range []codec{newCodec("blue", "s"), newCodec("red", ""), newCodec("reds", "")} {
		_, ok := listener.receive(stranger.send(sample))
		assert.False(t, ok)
	}
}

func FuzzCodec(f *testing.F) {
	sender := newCodec("red", "")
	word := sender.send(sample)
	f.Add(word)
	f.Add("")
	for i := range word {
		f.Add(word[:i] + "A" + word[i+1:])
		f.Add(word[:i] + "\n" + word[i+1:])
	}
	f.Fuzz(func(t *testing.T, text string) {
		listener := newCodec("red", "")
		_, ok := listener.receive(text)
		assert.Equal(t, text == word, ok)
	})
}
