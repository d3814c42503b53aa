package zappy

import (
	"cmp"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/agentworlds/agentworlds/internal/recording"
)

// A PlayerID names a player. Ids count from 1 and are never reused.
type PlayerID int

// An EggID names an egg. Ids count from 1 and are never reused.
type EggID int

// A World is one game of Zappy. It is not safe for concurrent use.
type World struct {
	*settings

	now         Tick
	dice        rand.PCG
	lastPlayer  PlayerID
	lastEgg     EggID
	lastTimerID uint64
	teams       []*team
	winner      *team
	tiles       []Tile    // row by row
	players     []*player // the living ones, by id
	rituals     queue[*ritual]

	// Indexes and counts, derived from the state above.
	playerIndex   map[PlayerID]*player
	firstPlayer   []*player // the head of each tile's linked list
	eggsByTile    map[Point][]*egg
	onGround      Stock
	commandTimers []timerQueue // one for each cost
	meals         timerQueue
	busy          int // players with a command running or in a ritual

	report    Report // of the input being applied
	recorders recording.Writers[*World, Input]
}

type team struct {
	name      string
	eggs      []*egg
	joins     int
	takeovers int
	detached  []*player // by id
	living    int
	champions int // living players of the top level
}

type player struct {
	id      PlayerID
	team    *team
	at      Point
	heading Heading
	level   int
	stock   Stock
	control control
	gone    bool // it has died or left

	commands queue[Command]
	timerID  uint64 // of the running command, or 0 if none runs
	due      Tick   // when the running command ends
	nextMeal Tick
	ritual   *ritual

	prev, next *player // on the same tile
}

// New returns a world at tick 0, with its resources and eggs and no players.
func New(cfg Config) (*World, error) {
	cfg = cfg.withDefaults()
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	w := blankWorld(newSettings(cfg))
	w.dice.Seed(cfg.Seed, firstStream)
	for r, target := range w.targets {
		for range target {
			w.scatter(Resource(r))
		}
	}
	for _, name := range cfg.Teams {
		t := &team{name: name}
		w.teams = append(w.teams, t)
		for range cfg.Slots {
			w.layEgg(t, w.point(w.roll(len(w.tiles))), 0)
		}
	}
	return w, nil
}

func blankWorld(s *settings) *World {
	area := s.torus.Width * s.torus.Height
	return &World{
		settings:      s,
		tiles:         make([]Tile, area),
		playerIndex:   map[PlayerID]*player{},
		firstPlayer:   make([]*player, area),
		eggsByTile:    map[Point][]*egg{},
		commandTimers: make([]timerQueue, len(s.queueCosts)),
	}
}

// The second half of the generator's seed. Reseeding uses another than [New], so
// that a search that happens to try the world's own seed does not learn its rolls.
const (
	firstStream  = 0x7a61707079
	reseedStream = 0x726573656564
)

// roll returns a random number from 0 to n-1.
func (w *World) roll(n int) int {
	high, _ := bits.Mul64(w.dice.Uint64(), uint64(n))
	return int(high)
}

func shuffle[T any](w *World, list []T) {
	for i := len(list) - 1; i > 0; i-- {
		j := w.roll(i + 1)
		list[i], list[j] = list[j], list[i]
	}
}

// A Welcome is what a player is told on joining.
type Welcome struct {
	// Player is for the host: the protocol does not carry it.
	Player PlayerID
	// Number is the team's free slots left in Classic. In Square it is the
	// team's count of joins, or of takeovers if the player was detached.
	Number int
	Map    Torus
}

// Join adds a client to a team. It hatches one of the team's eggs, chosen at
// random, into a player of level 1 with a random heading.
//
// If the team has detached players, the client takes over the oldest instead.
// That player first finishes its commands and ritual: until the [Ready] event it
// is told nothing but its death, and Act fails with [ErrDetached]. Then, if it
// is above level 1, it is told its [CurrentLevel].
func (w *World) Join(team string) (Welcome, Report, error) {
	report, err := w.Apply(Input{Kind: InputJoin, Team: team})
	return report.Welcome, report, err
}

// PreviewJoin returns what [World.Join] would, but with no Player, if so many
// other clients joined the team first. It changes nothing. A host uses it to
// welcome clients at once, and admit them later in an order of its own.
func (w *World) PreviewJoin(team string, ahead int) (Welcome, error) {
	t, ahead := w.team(team), max(ahead, 0)
	switch {
	case w.winner != nil:
		return Welcome{}, ErrGameOver
	case t == nil:
		return Welcome{}, fmt.Errorf("%w: %.40q", ErrUnknownTeam, team)
	case ahead >= t.freeSlots():
		return Welcome{}, ErrTeamFull
	case w.dialect == Classic:
		return Welcome{Number: t.freeSlots() - ahead - 1, Map: w.torus}, nil
	case ahead < len(t.detached):
		return Welcome{Number: t.takeovers + ahead + 1, Map: w.torus}, nil
	default:
		return Welcome{Number: t.joins + ahead - len(t.detached) + 1, Map: w.torus}, nil
	}
}

func (w *World) join(teamName string) error {
	welcome, err := w.PreviewJoin(teamName, 0)
	if err != nil {
		return err
	}
	if t := w.team(teamName); len(t.detached) > 0 {
		welcome.Player = w.takeOver(t).id
	} else {
		welcome.Player = w.hatch(t).id
	}
	w.report.Welcome = welcome
	return nil
}

func (w *World) hatch(t *team) *player {
	hatched := w.takeEgg(t)
	w.lastPlayer++
	t.joins++
	p := &player{id: w.lastPlayer, team: t, at: hatched.At, heading: North + Heading(w.roll(4)), level: 1}
	p.stock[Food] = w.rules.StartFood
	w.addPlayer(p)
	w.scheduleMeal(p)
	w.emitPlayer(Joined, p).Egg = hatched.ID
	return p
}

func (w *World) team(name string) *team {
	for _, t := range w.teams {
		if t.name == name {
			return t
		}
	}
	return nil
}

// Leave removes a player, as when its client disconnects. What it carried and
// its commands are lost, and its team does not get the slot back. A ritual
// that it was in goes on without it.
func (w *World) Leave(id PlayerID) (Report, error) {
	return w.Apply(Input{Kind: InputLeave, Player: id})
}

func (w *World) leave(id PlayerID) error {
	p := w.find(id)
	if p == nil {
		return ErrUnknownPlayer
	}
	w.remove(p, Departed)
	w.dropStaleTimers()
	return nil
}

func (w *World) addPlayer(p *player) {
	w.players, w.playerIndex[p.id] = append(w.players, p), p
	w.enterTile(p)
	p.team.living++
	if p.level == w.rules.TopLevel() {
		p.team.champions++
	}
}

func (w *World) remove(p *player, why EventKind) {
	w.emitPlayer(why, p)
	w.stopCommand(p)
	if r := p.ritual; r != nil {
		r.members = slices.DeleteFunc(r.members, func(m *player) bool { return m == p })
		w.busy--
	}
	p.team.detached = withoutPlayer(p.team.detached, p)
	p.team.living--
	if p.level == w.rules.TopLevel() {
		p.team.champions--
	}
	w.leaveTile(p)
	w.players = withoutPlayer(w.players, p)
	delete(w.playerIndex, p.id)
	p.gone, p.commands = true, queue[Command]{}
}

// find returns the living player with an id, or nil.
func (w *World) find(id PlayerID) *player { return w.playerIndex[id] }

// withoutPlayer deletes p, if it is there, from a list that is sorted by id.
func withoutPlayer(list []*player, p *player) []*player {
	if i, found := slices.BinarySearchFunc(list, p, byID); found {
		return slices.Delete(list, i, i+1)
	}
	return list
}

func byID(a, b *player) int { return cmp.Compare(a.id, b.id) }
