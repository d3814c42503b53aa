package hollows

import (
	"maps"
	"slices"
)

// Reseed resets every random generator, those of open fights included. What has
// already been rolled, such as a revealed stance, stays.
func (w *World) Reseed(seed uint64) { _, _ = w.Apply(Input{Kind: InputReseed, Seed: seed}) }

// reseed uses another stream than [New], so that a search that happens to try
// the world's own seed does not learn its rolls.
func (w *World) reseed(seed uint64) {
	w.dice.Seed(diceKey(seed, 1))
	w.changed.header = true
	for _, a := range w.agents {
		if a.Fight.isDuel() {
			w.reseedDuel(a)
			w.changed.agent(a.ID)
		} else if a.Fight != nil {
			a.Fight.state.Reseed(w.dice.Uint64())
			w.changed.agent(a.ID)
		}
	}
}

// CloneWithSeed returns an independent copy with fresh dice. Use it for search:
// a plain [World.Clone] knows the rolls to come.
func (w *World) CloneWithSeed(seed uint64) *World {
	c := w.Clone()
	c.Reseed(seed)
	return c
}

// Clone returns an independent copy, which plays on exactly as w would, with
// the same rolls. It does not write to w's recordings.
func (w *World) Clone() *World {
	c := w.cloneState()
	c.buildIndexes()
	return c
}

func (w *World) cloneState() *World {
	c := &World{
		configContent: w.configContent, live: w.live,
		contentIndex: w.contentIndex, roundMs: w.roundMs, cooldownMs: w.cooldownMs, head: w.head, dice: w.dice,
		agents:  make([]*agent, len(w.agents)),
		guilds:  make(map[GuildID]*Guild, len(w.guilds)),
		chat:    slices.Clone(w.chat),
		seasons: slices.Clone(w.seasons),
		batches: maps.Clone(w.batches),
		changed: w.changed.clone(),

		extensionSet: w.extensionSet, extensionRecords: w.extensionRecords.clone(),
	}
	for i, a := range w.agents {
		c.agents[i] = &agent{agentState: a.clone()}
	}
	for id, g := range w.guilds {
		c.guilds[id] = &Guild{ID: id, Name: g.Name}
	}
	return c
}
