package zappybot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
)

var sample = status{id: 1 << 60, level: 7, stock: zappy.Stock{70000, 1, 2, 3, 4, 5, 6}, fed: true, camped: true}

func TestRadioAcceptsEachWordOnce(t *testing.T) {
	sender, listener := newRadio("red", "s"), newRadio("red", "s")
	first, second := sender.send(sample), sender.send(sample)

	got, ok := listener.receive(second)
	require.True(t, ok)
	assert.Equal(t, sample, got)
	for _, old := range []string{first, second} {
		_, ok = listener.receive(old)
		assert.False(t, ok)
	}
}

func TestRadioRefusesStrangers(t *testing.T) {
	listener := newRadio("red", "s")
	for _, stranger := range []radio{newRadio("blue", "s"), newRadio("red", ""), newRadio("reds", "")} {
		_, ok := listener.receive(stranger.send(sample))
		assert.False(t, ok)
	}
}

func FuzzRadio(f *testing.F) {
	sender := newRadio("red", "")
	word := sender.send(sample)
	f.Add(word)
	f.Add("")
	for i := range word {
		f.Add(word[:i] + "A" + word[i+1:])
		f.Add(word[:i] + "\n" + word[i+1:])
	}
	f.Fuzz(func(t *testing.T, text string) {
		listener := newRadio("red", "")
		_, ok := listener.receive(text)
		assert.Equal(t, text == word, ok)
	})
}
