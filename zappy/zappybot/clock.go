package zappybot

import "github.com/agentworlds/agentworlds/zappy"

// A clock estimates the game time, which the protocol never tells a player.
type clock struct {
	// now adds up the costs of its commands and rituals, and so falls behind
	// the game by the time that it has spent waiting for the network.
	now     zappy.Tick
	batches int
	taken   int // food, in all
}

// lag estimates the ticks lost on each batch, from how much more food the
// player has eaten than its commands account for.
func (p *player) lag() zappy.Tick {
	eaten := p.rules.StartFood + p.clock.taken - p.me.stock[zappy.Food]
	lost := zappy.Tick(eaten)*p.rules.MealInterval - p.clock.now
	return max(0, lost) / zappy.Tick(max(1, p.clock.batches))
}

// commandCost is the cost of an ordinary command.
func (p *player) commandCost() zappy.Tick {
	c := &p.rules.Costs
	return max(1, c.Forward, c.Look, c.Broadcast, c.Take)
}

// heartbeat is the longest that a player means to go without a broadcast.
func (p *player) heartbeat() zappy.Tick { return 15 * p.commandCost() }

// silenceTimeout is how long a teammate can be silent before it is presumed dead.
func (p *player) silenceTimeout() zappy.Tick { return 2*p.rules.Costs.Incantation + 4*p.heartbeat() }
