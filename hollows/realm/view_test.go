package realm_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestASaveRestoresTheWorld(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		g.do(g.enrol("Ada"), attack("post"))
		var save bytes.Buffer
		require.NoError(t, g.Save(&save))
		restored, err := hollows.Restore(hollows.Config{Content: testContent()}, &save)
		require.NoError(t, err)
		hash, err := restored.Hash()
		require.NoError(t, err)
		assert.Equal(t, g.hash(), hash)
	})
}

func TestAPanicInViewIsAnError(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		assert.ErrorContains(t, g.View(func(*hollows.World) { panic("oops") }), "oops")
		g.enrol("Ada")
	})
}

func TestSeedRepeatsTheDiceThatWereDrawn(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, _ *game) {
		first, err := realm.New(realm.Config{})
		require.NoError(t, err)
		second, err := realm.New(realm.Config{Seed: first.Seed()})
		require.NoError(t, err)
		assert.Equal(t, (&game{Realm: first, tb: t}).hash(), (&game{Realm: second, tb: t}).hash())
	})
}
