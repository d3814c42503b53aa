package zappy

// A Perception is what a player could learn now from its own commands. It has no
// position or heading, since the protocol tells a player neither.
type Perception struct {
	Team  string
	Map   Torus
	Level int
	// Tiles is the answer to Look, in the order of [Dialect.Vision].
	Tiles []Tile
	// Carried is the answer to Inventory.
	Carried Stock
	// FreeSlots is the answer to Connect_nbr.
	FreeSlots int
	// Outstanding counts its commands not yet answered.
	Outstanding int
}

// Perceive returns a living player's own view, for tools and fair search. It
// takes no game time, where a client must spend ticks on Look and Inventory.
func (w *World) Perceive(id PlayerID) (Perception, error) {
	p := w.find(id)
	if p == nil {
		return Perception{}, ErrUnknownPlayer
	}
	return Perception{
		Team: p.team.name, Map: w.torus, Level: p.level, Tiles: w.look(p), Carried: p.stock,
		FreeSlots: p.team.freeSlots(), Outstanding: p.commands.size,
	}, nil
}

// LegalActions returns the commands that [World.Act] accepts from a living player
// now, apart from Broadcast, which takes free text, and Unknown. There are none
// if its queue is full, it is detached or the game is over. A legal command may
// still be answered with KO, so the list reveals nothing about the map.
func (w *World) LegalActions(id PlayerID) ([]Command, error) {
	p := w.find(id)
	if p == nil {
		return nil, ErrUnknownPlayer
	}
	var commands []Command
	for v := Forward; v < numVerbs && w.checkCanAct(p) == nil; v++ {
		switch v {
		case Broadcast:
		case Take, Set:
			for r := range NumResources {
				commands = append(commands, Command{Verb: v, Resource: r})
			}
		default:
			commands = append(commands, Command{Verb: v})
		}
	}
	return commands, nil
}
