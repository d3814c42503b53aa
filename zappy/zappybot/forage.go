package zappybot

import "github.com/agentworlds/agentworlds/zappy"

// forage takes what is wanted here, and then goes for the best tile in sight.
func (p *player) forage(c party) {
	wanted := p.wanted(c)
	here := common(wanted, p.view[0].Stock)
	p.transfer(zappy.Take, here)
	wanted = wanted.Without(here)

	// Two players on one tile would choose the same route, and the slower would
	// find nothing, so each may turn away at random.
	if p.view[0].Players > 1 && p.dice.IntN(2) == 0 {
		p.wander(true)
	} else if i, found := p.bestTile(wanted); found {
		p.do(route(nil, p.vision[i])...)
		p.transfer(zappy.Take, common(wanted, p.view[i].Stock))
	} else {
		p.wander(p.dice.IntN(5) == 0)
	}
	if !p.me.fed && (p.me.stock[zappy.Food] < 2*reserve || p.lag() > p.commandCost()) {
		p.forageBlindly()
	}
}

// wanted returns the stones that the party lacks, and food.
func (p *player) wanted(c party) zappy.Stock {
	var wanted zappy.Stock
	if len(c) == 0 {
		wanted = stonesOf(p.rules.Rituals).Without(party(p.team.members).carried())
	} else if c.has(p.me) {
		wanted = stonesOf(p.ritualsAhead(c)).Without(c.carried())
	}
	if p.starving() {
		wanted = zappy.Stock{}
	}
	// Food beyond what is needed is eaten while the others finish.
	food := p.foodNeeded(c) + reserve
	if wanted == (zappy.Stock{}) {
		food *= 2
	}
	wanted[zappy.Food] += max(0, food-p.me.stock[zappy.Food])
	return wanted
}

// bestTile returns the tile in reach that yields the most for each command.
// It leaves alone a tile with a player on it, who would get there first.
func (p *player) bestTile(wanted zappy.Stock) (best int, found bool) {
	var steps [maxActions]zappy.Verb
	bestWorth, bestCost := 0, 1
	for i, tile := range p.view {
		o := p.vision[i]
		if tile.Players > 0 || abs(o.Ahead)+abs(o.Left) >= p.room() {
			continue
		}
		worth, cost := 0, len(route(steps[:0], o))
		if cost >= p.room() {
			continue
		}
		for r, n := range common(wanted, tile.Stock) {
			worth += n * p.worth(zappy.Resource(r))
			cost += n
		}
		if cost++; worth*bestCost > bestWorth*cost {
			best, bestWorth, bestCost = i, worth, cost
		}
	}
	return best, bestWorth > 0
}

// worth is about how many tiles one must search to find a unit.
func (p *player) worth(r zappy.Resource) int { return 1 + 1000/max(1, p.rules.Density[r]) }

// route appends the moves that lead to an offset.
func route(moves []zappy.Verb, to zappy.Offset) []zappy.Verb {
	walk := func(tiles int) {
		for range tiles {
			moves = append(moves, zappy.Forward)
		}
	}
	turn := zappy.Left
	if to.Left < 0 {
		turn = zappy.Right
	}
	walk(to.Ahead)
	if to.Left != 0 || to.Ahead < 0 {
		moves = append(moves, turn)
		walk(abs(to.Left))
	}
	if to.Ahead < 0 {
		moves = append(moves, turn)
		walk(-to.Ahead)
	}
	return moves
}

// wander goes on to ground not yet seen. It must turn now and then, since a
// straight line on a torus comes back to where it began.
func (p *player) wander(turn bool) {
	if turn && p.room() > 0 {
		p.do([]zappy.Verb{zappy.Left, zappy.Right}[p.dice.IntN(2)])
	}
	for range min(p.me.level+1, p.room()) {
		p.do(zappy.Forward)
	}
}

// forageBlindly fills the batch with Forward and Take, without looking. That yields about
// as much food as looking first, and takes no round trip, which keeps a lagging player alive.
func (p *player) forageBlindly() {
	for p.room() >= 2 {
		p.do(zappy.Forward)
		p.transfer(zappy.Take, zappy.Stock{zappy.Food: 1})
	}
}

func abs(n int) int { return max(n, -n) }
