// Package scenetest helps to test Zappy GUIs. It builds the expected [wire.Scene]
// directly from a world, to compare with one built from the protocol.
package scenetest

import (
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// Of returns the scene that a GUI should have after following w.
func Of(w *zappy.World, frequency int) wire.Scene {
	scene := wire.Scene{
		Map:       w.Map(),
		Frequency: frequency,
		Ground:    map[zappy.Point]zappy.Stock{},
		Players:   map[zappy.PlayerID]zappy.Player{},
		Eggs:      map[zappy.EggID]zappy.Egg{},
	}
	scene.Winner, _ = w.Winner()
	for _, team := range w.Teams() {
		scene.Teams = append(scene.Teams, team.Name)
	}
	for i := range scene.Map.Width * scene.Map.Height {
		at := zappy.Point{X: i % scene.Map.Width, Y: i / scene.Map.Width}
		if stock := w.Tile(at).Stock; stock != (zappy.Stock{}) {
			scene.Ground[at] = stock
		}
	}
	for _, p := range w.Players() {
		p.Outstanding, p.InRitual = 0, false
		scene.Players[p.ID] = p
	}
	for _, egg := range w.Eggs() {
		egg.Team = ""
		scene.Eggs[egg.ID] = egg
	}
	return scene
}
