package zappy

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

const (
	saveFormat = "agentworlds/zappy"
	// Version 2 adds the rules and detached players.
	saveVersion = 2
)

// A snapshot is the state of a world with no pointers in it, apart from the
// dice and the ground. Save writes it, and both Clone and Restore load it.
type snapshot struct {
	Now         Tick          `json:"now"`
	LastPlayer  PlayerID      `json:"lastPlayer"`
	LastEgg     EggID         `json:"lastEgg"`
	LastTimerID uint64        `json:"lastTicket"`
	Winner      string        `json:"winner,omitempty"`
	Teams       []savedTeam   `json:"teams"`
	Players     []savedPlayer `json:"players"`
	Rituals     []savedRitual `json:"rituals"`
}

type saveFile struct {
	fileformat.Header
	Dialect Dialect `json:"dialect"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Rules   *Rules  `json:"rules,omitempty"` // nil in version 1
	Dice    []byte  `json:"dice"`
	snapshot
	Ground []Stock `json:"ground"`
}

type savedTeam struct {
	Name      string     `json:"name"`
	Joins     int        `json:"joins"`
	Takeovers int        `json:"takeovers,omitempty"`
	Eggs      []savedEgg `json:"eggs"`
}

type savedEgg struct {
	ID     EggID    `json:"id"`
	At     Point    `json:"at"`
	Parent PlayerID `json:"parent,omitempty"`
}

type savedPlayer struct {
	ID       PlayerID       `json:"id"`
	Team     string         `json:"team"`
	At       Point          `json:"at"`
	Heading  Heading        `json:"heading"`
	Level    int            `json:"level"`
	Stock    Stock          `json:"stock"`
	NextMeal Tick           `json:"nextMeal,omitempty"`
	Due      Tick           `json:"due,omitempty"`
	TimerID  uint64         `json:"ticket,omitempty"`
	Control  control        `json:"control,omitempty"`
	Commands []savedCommand `json:"commands,omitempty"`
}

type savedCommand struct {
	Verb     Verb     `json:"verb"`
	Resource Resource `json:"resource,omitempty"`
	Text     []byte   `json:"text,omitempty"` // need not be UTF-8
}

func (c savedCommand) command() Command { return Command{c.Verb, c.Resource, string(c.Text)} }

type savedRitual struct {
	At      Point      `json:"at"`
	Level   int        `json:"level"`
	Due     Tick       `json:"due"`
	Caster  PlayerID   `json:"caster"`
	Members []PlayerID `json:"members"`
}

// Clone returns an independent copy, which plays on exactly as w would. For
// search, use [World.CloneWithSeed].
func (w *World) Clone() *World {
	c := blankWorld(w.settings)
	c.dice, c.onGround = w.dice, w.onGround
	for i := range w.tiles {
		c.tiles[i].Stock = w.tiles[i].Stock
	}
	c.load(w.snapshot())
	return c
}

// Save writes the whole state as JSON, for [Restore]. Equal worlds write equal
// bytes. It holds the rules and the dice, so keep it from players.
func (w *World) Save(to io.Writer) error {
	dice, err := w.dice.MarshalBinary()
	if err != nil {
		return err
	}
	file := saveFile{
		Header: fileformat.Header{Format: saveFormat, Version: saveVersion},
		Rules:  &w.rules, Dialect: w.dialect, Width: w.torus.Width, Height: w.torus.Height,
		Dice: dice, snapshot: w.snapshot(), Ground: make([]Stock, len(w.tiles)),
	}
	for i := range w.tiles {
		file.Ground[i] = w.tiles[i].Stock
	}
	return json.NewEncoder(to).Encode(file)
}

func (w *World) snapshot() snapshot {
	s := snapshot{Now: w.now, LastPlayer: w.lastPlayer, LastEgg: w.lastEgg, LastTimerID: w.lastTimerID}
	s.Winner, _ = w.Winner()
	for _, t := range w.teams {
		saved := savedTeam{Name: t.name, Joins: t.joins, Takeovers: t.takeovers}
		for _, egg := range t.eggs {
			saved.Eggs = append(saved.Eggs, savedEgg{egg.ID, egg.At, egg.Parent})
		}
		s.Teams = append(s.Teams, saved)
	}
	for _, p := range w.players {
		s.Players = append(s.Players, p.save())
	}
	for i, r := range w.Rituals() {
		s.Rituals = append(s.Rituals, savedRitual{r.At, r.Level, r.Ends, (*w.rituals.at(i)).caster, r.Players})
	}
	return s
}

func (p *player) save() savedPlayer {
	saved := savedPlayer{
		ID: p.id, Team: p.team.name, At: p.at, Heading: p.heading, Level: p.level, Stock: p.stock,
		NextMeal: p.nextMeal, Due: p.due, TimerID: p.timerID, Control: p.control,
	}
	for i := range p.commands.size {
		c := p.commands.at(i)
		saved.Commands = append(saved.Commands, savedCommand{c.Verb, c.Resource, []byte(c.Text)})
	}
	return saved
}

// load fills a blank world from a valid snapshot.
func (w *World) load(s snapshot) {
	w.now, w.lastPlayer, w.lastEgg, w.lastTimerID = s.Now, s.LastPlayer, s.LastEgg, s.LastTimerID
	for _, saved := range s.Teams {
		t := &team{name: saved.Name, joins: saved.Joins, takeovers: saved.Takeovers}
		for _, egg := range saved.Eggs {
			w.placeEgg(t, Egg{ID: egg.ID, Team: t.name, At: egg.At, Parent: egg.Parent})
		}
		w.teams = append(w.teams, t)
	}
	w.winner = w.team(s.Winner)
	for _, saved := range s.Players {
		p := &player{
			id: saved.ID, team: w.team(saved.Team), at: saved.At, heading: saved.Heading, level: saved.Level,
			stock: saved.Stock, nextMeal: saved.NextMeal, due: saved.Due, timerID: saved.TimerID, control: saved.Control,
		}
		w.addPlayer(p)
		if p.control == detached {
			p.detach()
		}
		for _, c := range saved.Commands {
			p.commands.push(c.command())
		}
	}
	w.loadTimers()
	for _, saved := range s.Rituals {
		r := &ritual{at: saved.At, level: saved.Level, due: saved.Due, caster: saved.Caster}
		for _, id := range saved.Members {
			r.members = append(r.members, w.find(id))
		}
		w.freeze(r)
	}
}

// loadTimers puts the timers back in the order in which they were set.
func (w *World) loadTimers() {
	players := slices.Clone(w.players)
	slices.SortStableFunc(players, func(a, b *player) int { return cmp.Compare(a.nextMeal, b.nextMeal) })
	for _, p := range players {
		if p.nextMeal != 0 {
			w.meals.push(timer{due: p.nextMeal, player: p})
		}
	}
	slices.SortStableFunc(players, func(a, b *player) int {
		return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.timerID, b.timerID))
	})
	for _, p := range players {
		if p.timerID != 0 {
			w.startCommand(p, p.due, p.timerID)
		}
	}
}
