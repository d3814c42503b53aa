package zappybot

import (
	"math/rand/v2"

	"github.com/agentworlds/agentworlds/zappy"
)

// A player acts in batches of commands. Each batch ends with Look and
// Inventory, and the inventory is the signal to plan the next. So the player never
// has to match an "ok" or a "ko" to its command, which the protocol leaves
// ambiguous when another's ritual cuts in, and lag costs once a batch.
type player struct {
	rules  zappy.Rules
	torus  zappy.Torus
	vision []zappy.Offset
	dice   *rand.Rand
	codec  codec
	team   roster
	me     *member

	clock    clock
	view     []zappy.Tile // empty if out of date
	batch    []zappy.Command
	answered int  // about how many of the batch have had an "ok" or a "ko"
	moving   bool // the batch moves or turns
	untilEgg int  // how many more "ok" the batch gets up to that of its Fork, or 0
	nextFork zappy.Tick
	told     status // the last one broadcast
	toldAt   zappy.Tick
}

// maxActions is how many commands fit in Classic's queue beside a batch's
// Broadcast, Look and Inventory.
const maxActions = 7

var takeFood = zappy.Command{Verb: zappy.Take, Resource: zappy.Food}

// New returns a player of this package's team. It knows only what the protocol
// tells it, and finds its teammates by broadcast.
//
// The team gathers the stones and food for all the rituals, meets on one tile,
// and holds them one after another. It forks when it is too small to win, and
// goes back to foraging when it runs short.
//
// The only error is that of [zappy.Rules.Validate].
func New(cfg Config) (Bot, error) {
	rules := zappy.DefaultRules()
	if cfg.Rules != nil {
		rules = *cfg.Rules
	}
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	p := &player{
		rules:  rules,
		torus:  cfg.Map,
		vision: cfg.Dialect.Vision(rules.TopLevel()),
		dice:   rand.New(rand.NewPCG(cfg.Seed, 0)),
		codec:  newCodec(cfg.Team, cfg.Secret),
	}
	p.me = &member{status: status{id: p.dice.Uint64(), level: 1}, bearing: zappy.Here}
	p.team = roster{me: p.me, members: []*member{p.me}}
	p.nextFork = p.heartbeat()
	return p, nil
}

func (p *player) Start() Decision { return Decision{Commands: p.finishBatch()} }

func (p *player) React(reply zappy.Reply) Decision {
	switch reply.Kind {
	case zappy.OK:
		if p.moving {
			p.team.loseBearings()
		}
		if p.answered < len(p.batch) && p.batch[p.answered] == takeFood {
			p.clock.taken++
		}
		p.answered++
		if p.untilEgg > 0 {
			if p.untilEgg--; p.untilEgg == 0 {
				return Decision{Recruits: 1} // at once, since a lockstep clock waits for it now
			}
		}
	case zappy.KO:
		p.answered++
	case zappy.Ejected:
		p.team.loseBearings()
		p.view = p.view[:0]
	case zappy.Seen:
		p.view = append(p.view[:0], reply.Tiles[:min(len(reply.Tiles), len(p.vision))]...)
	case zappy.CurrentLevel:
		p.clock.now += p.rules.Costs.Incantation
		p.team.rise(p.me, min(reply.N, p.rules.TopLevel()))
		p.view = p.view[:0]
	case zappy.Message:
		if s, ok := p.codec.receive(reply.Text); ok && s.id != p.me.id && s.level <= p.rules.TopLevel() {
			p.team.hear(s, reply.From, p.clock.now)
		}
	case zappy.Carried:
		p.me.stock = reply.Stock
		return p.decide()
	}
	return Decision{}
}

func (p *player) decide() Decision {
	p.batch, p.answered, p.moving, p.untilEgg = p.batch[:0], 0, false, 0
	p.team.forgetSilent(p.clock.now - p.silenceTimeout())
	if len(p.view) > 0 {
		p.plan()
	}
	return Decision{Commands: p.finishBatch()}
}

// plan chooses the batch's commands. It keeps no plan from one batch to the
// next, so there is none to repair after a push, a theft or a death.
func (p *player) plan() {
	c := p.team.party(&p.rules)
	leader := c.leader()
	p.me.fed = p.me.stock[zappy.Food] >= p.foodNeeded(c)
	p.me.calling = leader == p.me && p.shouldCall(c)
	called := c.has(p.me) && leader.calling && !p.starving()
	p.me.atLeader = called && leader.bearing == zappy.Here
	if p.me.atLeader && p.mayCast(c) {
		p.cast()
		return
	}
	p.report()
	switch {
	case p.me.atLeader:
		p.layStones(c)
		p.repeatCall(c)
	case called:
		p.approach(leader.bearing)
	case len(c) == 0 && p.team.members[0] == p.me && p.clock.now >= p.nextFork && !p.starving():
		p.do(zappy.Fork)
		p.untilEgg, p.nextFork = len(p.batch), p.clock.now+p.rules.Costs.Fork+p.heartbeat()
	default:
		p.forage(c)
	}
}

// report broadcasts the player's status if the team may be waiting for it.
func (p *player) report() {
	news := p.me.status
	news.stock[zappy.Food] = p.told.stock[zappy.Food]
	if news == p.told && !p.me.atLeader && p.clock.now < p.toldAt+p.heartbeat() {
		return
	}
	p.broadcast()
}

func (p *player) broadcast() {
	p.told, p.toldAt = p.me.status, p.clock.now
	p.batch = append(p.batch, zappy.Command{Verb: zappy.Broadcast, Text: p.codec.send(p.told)})
}

// room returns how many more commands fit in the batch.
func (p *player) room() int { return maxActions + 1 - len(p.batch) }

func (p *player) do(verbs ...zappy.Verb) {
	for _, v := range verbs {
		p.batch = append(p.batch, zappy.Command{Verb: v})
		p.moving = p.moving || v == zappy.Forward || v == zappy.Left || v == zappy.Right
	}
}

// transfer takes or sets as much of a stock as fits in the batch, stones first.
func (p *player) transfer(verb zappy.Verb, stock zappy.Stock) {
	for i := range zappy.NumResources {
		r := zappy.NumResources - 1 - i
		for range min(stock[r], p.room()) {
			p.batch = append(p.batch, zappy.Command{Verb: verb, Resource: r})
		}
	}
}

func (p *player) finishBatch() []zappy.Command {
	p.do(zappy.Look, zappy.Inventory)
	for _, c := range p.batch {
		if c.Verb != zappy.Incantation { // which may be refused at once
			p.clock.now += max(1, p.rules.Costs.Of(c.Verb))
		}
	}
	p.clock.batches++
	return p.batch
}
