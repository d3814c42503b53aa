package zappybot

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/zappy"
)

func TestDescribe(t *testing.T) {
	c := newCodec("red", "secret")
	stock := zappy.Stock{zappy.Food: 12, zappy.Sibur: 2}
	for text, want := range map[string]string{
		c.send(status{level: 1}):                               "Level 1, gathering, with 0 food",
		c.send(status{level: 2, stock: stock, calling: true}):  "Level 2, calling the team here, with 12 food, 2 sibur",
		c.send(status{level: 3, stock: stock, atLeader: true}): "Level 3, waiting with the leader, with 12 food, 2 sibur",
		"hello": "",
		strings.Repeat("x", textEncoding.EncodedLen(frameSize)):  "",
		strings.Repeat("\n", textEncoding.EncodedLen(frameSize)): "",
	} {
		got, ok := Describe(text)
		assert.Equal(t, want, got)
		assert.Equal(t, want != "", ok, text)
	}
}

func FuzzDescribe(f *testing.F) {
	c := newCodec("red", "secret")
	f.Add(c.send(status{level: 1}))
	f.Fuzz(func(t *testing.T, text string) {
		description, ok := Describe(text)
		assert.Equal(t, ok, strings.HasPrefix(description, "Level "))
	})
}
