package zappybot

import (
	"slices"

	"github.com/agentworlds/agentworlds/zappy"
)

// reserve is the food that a player keeps for finding more.
const reserve = 4

// meals returns the food that lasts for a time and leaves the reserve.
func (p *player) meals(ticks zappy.Tick) int {
	if p.rules.MealInterval == 0 {
		return 0
	}
	return int(ticks/p.rules.MealInterval) + 1 + reserve
}

// lowOnFood reports whether one more ritual would use up part of a member's reserve.
func (p *player) lowOnFood(m *member) bool {
	return m.stock[zappy.Food] < p.meals(p.rules.Costs.Incantation)
}

func (p *player) starving() bool {
	return p.rules.MealInterval > 0 && p.me.stock[zappy.Food] < reserve-1
}

// foodNeeded returns the food that each of the party needs to meet and to hold
// all its rituals.
func (p *player) foodNeeded(c party) int {
	walk := zappy.Tick(p.torus.Width+p.torus.Height) * (2*p.commandCost() + p.lag())
	ritual := p.rules.Costs.Incantation + 12*p.commandCost() + 4*p.lag()
	return p.meals(walk + zappy.Tick(len(p.ritualsAhead(c)))*ritual)
}

func (p *player) ritualsAhead(c party) []zappy.Requirement { return p.rules.Rituals[c.level()-1:] }

func stonesOf(rituals []zappy.Requirement) zappy.Stock {
	var sum zappy.Stock
	for _, q := range rituals {
		sum = sum.Plus(q.Stones)
	}
	return sum
}

// shouldCall starts a call when the party has all that it will ever need, and
// keeps it up while the party can hold one more ritual.
func (p *player) shouldCall(c party) bool {
	rituals, stones := p.ritualsAhead(c), c.carried()
	if len(rituals) == 0 {
		return false
	}
	hungry := func(m *member) bool { return !m.fed }
	if p.me.calling {
		rituals, stones = rituals[:1], stones.Plus(p.view[0].Stock)
		hungry = p.lowOnFood
	}
	return stonesOf(rituals).Without(stones) == zappy.Stock{} && !slices.ContainsFunc(c, hungry)
}

// routes move one tile towards a sound, along each axis on which it is certainly away.
var routes = [...][]zappy.Verb{
	zappy.Front:      {zappy.Forward},
	zappy.FrontLeft:  {zappy.Forward, zappy.Left, zappy.Forward},
	zappy.LeftSide:   {zappy.Left, zappy.Forward},
	zappy.BackLeft:   {zappy.Left, zappy.Forward, zappy.Left, zappy.Forward},
	zappy.Back:       {zappy.Left, zappy.Left, zappy.Forward},
	zappy.BackRight:  {zappy.Right, zappy.Forward, zappy.Right, zappy.Forward},
	zappy.RightSide:  {zappy.Right, zappy.Forward},
	zappy.FrontRight: {zappy.Forward, zappy.Right, zappy.Forward},
}

// approach walks towards the leader, or waits to hear it again.
func (p *player) approach(bearing zappy.Direction) {
	p.transfer(zappy.Take, zappy.Stock{zappy.Food: min(p.view[0].Stock[zappy.Food], 2)})
	if int(bearing) < len(routes) {
		p.do(routes[bearing]...)
	}
}

// repeatCall makes a lagging leader repeat its call while some are on their way, so
// that they seldom spend a round trip waiting to hear it.
func (p *player) repeatCall(c party) {
	if p.me.calling && slices.ContainsFunc(c, func(m *member) bool { return !m.atLeader }) {
		for range min(p.room(), int(p.lag()/p.commandCost())) {
			p.broadcast()
		}
	}
}

// layStones sets what the next ritual lacks and those ranked above cannot give.
// The stones of later rituals stay in the inventory, where no rival can take them.
func (p *player) layStones(c party) {
	if rituals := p.ritualsAhead(c); len(rituals) > 0 {
		above := c[:slices.Index(c, p.me)]
		lacking := rituals[0].Stones.Without(p.view[0].Stock).Without(above.carried())
		p.transfer(zappy.Set, common(lacking, p.me.stock))
	}
}

// mayCast reports whether this player should start the next ritual now.
// One who missed a ritual might never catch up, so all of the level must have
// been heard on this tile since the last one.
func (p *player) mayCast(c party) bool {
	rituals := p.ritualsAhead(c)
	participants := c[slices.IndexFunc(c, func(m *member) bool { return m.level == c.level() }):]
	if len(rituals) == 0 || participants[0] != p.me {
		return false
	}
	unready := func(m *member) bool {
		present := m == p.me || m.current && m.atLeader && m.bearing == zappy.Here
		return !present || p.lowOnFood(m)
	}
	need := zappy.Requirement{Players: len(participants), Stones: rituals[0].Stones}
	return need.Lacks(p.view[0].Players, p.view[0].Stock) == zappy.Requirement{} && !slices.ContainsFunc(participants, unready)
}

func (p *player) cast() {
	p.do(zappy.Incantation)
	for _, m := range p.team.members {
		m.current = false
	}
}

// common returns what is in both stocks.
func common(a, b zappy.Stock) zappy.Stock { return a.Without(a.Without(b)) }
