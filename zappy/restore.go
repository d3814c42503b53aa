package zappy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// maxSaved bounds the counts in a save, far from overflow on any CPU.
const maxSaved = 1 << 30

// Restore reads a world that [World.Save] wrote. The map, teams, dialect, dice
// and time are the save's, and so are the rules if cfg.Rules is nil. The limit on
// eggs comes from cfg.
//
// Other rules may be given, and what is under way then takes no longer
// than they allow. They must still have every level that is in use, and give
// some time to every command that is running.
func Restore(cfg Config, from io.Reader) (*World, error) {
	if err := cfg.withDefaults().validate(); err != nil {
		return nil, err
	}
	w, err := restore(cfg, from)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadSave, err)
	}
	return w, nil
}

func restore(cfg Config, from io.Reader) (*World, error) {
	var f saveFile
	err := json.NewDecoder(from).Decode(&f)
	if err = cmp.Or(f.Check(saveFormat, saveVersion, err), f.checkMap()); err != nil {
		return nil, err
	}
	cfg.Width, cfg.Height, cfg.Dialect, cfg.Rules = f.Width, f.Height, f.Dialect, cmp.Or(cfg.Rules, f.Rules)
	cfg = cfg.withDefaults()
	if err := cfg.Rules.Validate(); err != nil {
		return nil, err
	}
	w := blankWorld(newSettings(cfg))
	if err := cmp.Or(w.dice.UnmarshalBinary(f.Dice), w.loadGround(f.Ground), w.check(&f.snapshot)); err != nil {
		return nil, err
	}
	w.fitToRules(&f.snapshot)
	w.load(f.snapshot)
	return w, nil
}

func (f *saveFile) checkMap() error {
	return cmp.Or(
		within("width", f.Width, 1, MaxSide),
		within("height", f.Height, 1, MaxSide),
		must(len(f.Ground) == f.Width*f.Height, "the ground does not fit the map"),
	)
}

func must(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

func (w *World) loadGround(ground []Stock) error {
	for i, stock := range ground {
		if err := stock.within("ground", maxSaved-1); err != nil {
			return err
		}
		for r, n := range stock {
			w.addResource(i, Resource(r), n)
		}
		if err := w.onGround.within("the sum of ground", maxSaved); err != nil {
			return err
		}
	}
	return nil
}

func (s *settings) check(snap *snapshot) error {
	var names []string
	for _, t := range snap.Teams {
		names = append(names, t.Name)
	}
	if err := cmp.Or(
		checkTeams(names),
		within("now", snap.Now, 0, endOfTime),
		within("lastPlayer", snap.LastPlayer, 0, maxSaved),
		within("lastEgg", snap.LastEgg, 0, maxSaved),
		must(snap.LastTimerID < 1<<63, "lastTicket is too great"),
		must(snap.Winner == "" || slices.Contains(names, snap.Winner), "the winner is not a team"),
		s.checkEggs(snap),
	); err != nil {
		return err
	}
	free := make(map[PlayerID]*savedPlayer, len(snap.Players)) // those in no ritual so far
	var last PlayerID
	for i := range snap.Players {
		p := &snap.Players[i]
		if err := cmp.Or(
			within("id", p.ID, last+1, snap.LastPlayer),
			must(slices.Contains(names, p.Team), "its team does not exist"),
			s.checkPlayer(snap, p),
		); err != nil {
			return fmt.Errorf("player %d: %w", p.ID, err)
		}
		free[p.ID], last = p, p.ID
	}
	for i, r := range snap.Rituals {
		inOrder := must(i == 0 || r.Due >= snap.Rituals[i-1].Due, "it is out of order")
		if err := cmp.Or(inOrder, s.checkRitual(r, free)); err != nil {
			return fmt.Errorf("ritual %d: %w", i, err)
		}
	}
	for _, p := range snap.Players {
		switch idle := free[p.ID] != nil && p.TimerID == 0 && snap.Winner == ""; {
		case idle && len(p.Commands) > 0:
			return fmt.Errorf("player %d: it has commands and runs none", p.ID)
		case idle && p.Control == handingOver:
			return fmt.Errorf("player %d: it is idle, but still being handed over", p.ID)
		}
	}
	return nil
}

func (s *settings) checkEggs(snap *snapshot) error {
	seen := map[EggID]bool{}
	for _, t := range snap.Teams {
		if err := cmp.Or(within("joins", t.Joins, 0, maxSaved), within("takeovers", t.Takeovers, 0, maxSaved)); err != nil {
			return fmt.Errorf("team %.40q: %w", t.Name, err)
		}
		for _, egg := range t.Eggs {
			if err := cmp.Or(
				within("id", egg.ID, 1, snap.LastEgg),
				within("parent", egg.Parent, 0, snap.LastPlayer),
				must(!seen[egg.ID], "it is listed twice"),
				must(s.torus.Contains(egg.At), "it is off the map"),
			); err != nil {
				return fmt.Errorf("egg %d: %w", egg.ID, err)
			}
			seen[egg.ID] = true
		}
	}
	return nil
}

func (s *settings) checkPlayer(snap *snapshot, p *savedPlayer) error {
	for _, c := range p.Commands {
		if err := c.command().Validate(); err != nil {
			return err
		}
	}
	return cmp.Or(
		must(s.torus.Contains(p.At), "it is off the map"),
		must(p.Control == attached || p.Control == detached || p.Control == handingOver, "its control is unknown"),
		within("heading", p.Heading, North, West),
		within("level", p.Level, 1, s.rules.TopLevel()),
		p.Stock.within("stock", maxSaved),
		within("the number of commands", len(p.Commands), 0, s.dialect.QueueLimit()),
		must(p.TimerID <= snap.LastTimerID, "its ticket is greater than lastTicket"),
		must(p.TimerID == 0 || len(p.Commands) > 0 && s.costs[p.Commands[0].Verb] > 0, "it runs no command that takes time"),
	)
}

// checkRitual takes the ritual's members out of free.
func (s *settings) checkRitual(r savedRitual, free map[PlayerID]*savedPlayer) error {
	for _, id := range r.Members {
		switch p := free[id]; {
		case p == nil || p.Level != r.Level || p.TimerID != 0:
			return fmt.Errorf("player %d cannot be in it", id)
		case id == r.Caster && (len(p.Commands) == 0 || p.Commands[0].Verb != Incantation):
			return fmt.Errorf("player %d did not cast it", id)
		}
		delete(free, id)
	}
	return cmp.Or(must(s.torus.Contains(r.At), "it is off the map"), within("level", r.Level, 1, len(s.rules.Rituals)))
}

// fitToRules brings each due time within what the rules allow, which keeps
// every timer queue in order.
func (s *settings) fitToRules(snap *snapshot) {
	earliest := snap.Now + 1
	if snap.Winner != "" { // the game stopped in the middle of its last tick
		earliest = snap.Now
	}
	fit := func(due, length Tick) Tick {
		if length == 0 {
			return 0
		}
		if due < earliest {
			return snap.Now + length
		}
		return min(due, snap.Now+length)
	}
	for i := range snap.Players {
		p := &snap.Players[i]
		p.NextMeal = fit(p.NextMeal, s.rules.MealInterval)
		if p.TimerID != 0 {
			p.Due = fit(p.Due, s.costs[p.Commands[0].Verb])
		}
	}
	for i, r := range snap.Rituals {
		snap.Rituals[i].Due = fit(max(r.Due, earliest), s.rules.Costs.Incantation)
	}
}
