package zappy

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Few players among many ids must share slots.
func TestDirectoryActsAsAMap(t *testing.T) {
	var d directory
	living, dice := map[PlayerID]*player{}, rand.New(rand.NewPCG(1, 1))
	for id := PlayerID(1); id < 300; id++ {
		living[id] = &player{id: id}
		d.list(living[id])
		for len(d.roster) > 0 && dice.IntN(20) < len(d.roster) {
			p := d.roster[len(d.roster)-1-dice.IntN(min(3, len(d.roster)))]
			d.unlist(p)
			delete(living, p.id)
		}
		for asked := PlayerID(-1); asked <= id+1; asked++ {
			require.Same(t, living[asked], d.find(asked))
		}
	}
}
