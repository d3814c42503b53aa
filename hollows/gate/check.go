package gate

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// A Report is the result of [Check].
type Report struct {
	// Findings is empty if the content passes.
	Findings []Finding `json:"findings"`
	// Edits is how the content differs from the baseline.
	Edits []Edit `json:"edits"`
	// Fights has each mob of the content, in its order.
	Fights []Fight `json:"-"`
	// Incomes has each source of gold in the content.
	Incomes []Income `json:"-"`
	// Potions is the budget that the strong player had: see [Config.Potions].
	Potions int `json:"potions"`
}

// A Fight is one mob, measured in the baseline and in the content.
type Fight struct {
	Mob    string
	Before *Measures // nil if the mob was added
	After  *Measures
}

// Measures are how a mob's fight goes in one world.
type Measures struct {
	Intended Play
	// Strong is nil if nothing in the strong player's fight differs between the two
	// worlds. The world boss's is always measured.
	Strong *StrongPlay
}

// Easing returns the strong player's limit as a multiple of that in the baseline.
// It is 1 if the mob was added or its fight did not change.
func (f Fight) Easing() float64 {
	if f.Before == nil || f.Before.Strong == nil {
		return 1
	}
	return f.After.Strong.Limit / f.Before.Strong.Limit
}

// A world is one side of the comparison.
type world struct {
	hollows.Content
	bestiary *career.Bestiary
	live     *hollows.World
	engine   *combat.Engine
	items    map[string]*hollows.Item
	mobs     map[string]*hollows.Mob
}

func newWorld(content hollows.Content) (*world, error) {
	live, err := hollows.New(hollows.Config{Content: &content})
	if err != nil {
		return nil, err
	}
	w := &world{Content: live.Content(), live: live, items: map[string]*hollows.Item{}, mobs: map[string]*hollows.Mob{}}
	for i := range w.Items {
		w.items[w.Items[i].Code] = &w.Items[i]
	}
	for i := range w.Mobs {
		w.mobs[w.Mobs[i].ID] = &w.Mobs[i]
	}
	if w.engine, err = combat.New(w.CombatRules()); err != nil {
		return nil, err
	}
	w.bestiary, err = career.NewBestiary(content)
	return w, err
}

func (w *world) isWorldBoss(mob string) bool { return w.WorldBoss != nil && w.WorldBoss.Mob == mob }

// checker is the state of one Check. Its goroutines only read it.
type checker struct {
	Config
	before, after *world
	edits         []Edit
}

// Check measures content against cfg.Baseline. Content that breaks a bound is
// not an error: it gives a report with findings. Content that is invalid, as one
// with a loop of buying, crafting and selling is, gives [hollows.ErrBadContent].
func Check(ctx context.Context, content hollows.Content, cfg Config) (Report, error) {
	c, err := newChecker(content, cfg)
	if err != nil {
		return Report{}, err
	}
	fights, err := c.measureAll(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{Edits: c.edits, Fights: fights, Potions: c.Potions}
	if report.Incomes, err = c.incomes(ctx, fights); err != nil {
		return Report{}, err
	}
	var faults []fault
	for _, fight := range fights {
		faults = append(faults, c.judgeFight(fight)...)
	}
	faults = append(faults, c.judgeIncomes(report.Incomes)...)
	report.Findings = group(slices.DeleteFunc(faults, func(f fault) bool { return slices.Contains(c.Allow, f.Subject) }))
	return report, nil
}

func newChecker(content hollows.Content, cfg Config) (c *checker, err error) {
	c = new(checker)
	if c.Config, err = cfg.withDefaults(); err != nil {
		return nil, err
	}
	if c.after, err = newWorld(content); err != nil {
		return nil, err
	}
	if c.before, err = newWorld(*c.Baseline); err != nil {
		return nil, fmt.Errorf("the baseline: %w", err)
	}
	c.Allow = nil
	for _, id := range cfg.Allow {
		id = strings.ToLower(strings.TrimSpace(id))
		if c.after.mobs[id] == nil && c.after.items[id] == nil && !slices.ContainsFunc(c.after.Quests, func(q hollows.Quest) bool { return q.ID == id }) {
			return nil, fmt.Errorf("%w: %.70q is allowed, but is not a mob, an item or a quest", ErrInvalid, id)
		}
		c.Allow = append(c.Allow, id)
	}
	c.edits, err = editsBetween(&c.before.Content, &c.after.Content)
	return c, err
}

func (c *checker) measureAll(ctx context.Context) ([]Fight, error) {
	fights := make([]Fight, len(c.after.Mobs))
	var mu sync.Mutex
	done := 0
	pool, running := errgroup.WithContext(ctx)
	pool.SetLimit(c.Workers)
	for i := 0; i < len(fights) && running.Err() == nil; i++ {
		mob := c.after.Mobs[i].ID
		pool.Go(func() error {
			return panics.Catch(func() (err error) {
				if fights[i], err = c.measure(running, mob); err != nil {
					return fmt.Errorf("%s: %w", mob, err)
				}
				mu.Lock()
				defer mu.Unlock()
				if done++; c.Progress != nil {
					c.Progress(done, len(fights))
				}
				return nil
			})
		})
	}
	return fights, cmp.Or(pool.Wait(), ctx.Err())
}

func (c *checker) measure(ctx context.Context, mob string) (Fight, error) {
	intended, err := c.playIntended(ctx, c.after, mob)
	if err != nil {
		return Fight{}, err
	}
	fight := Fight{Mob: mob, After: &Measures{Intended: intended}}
	if c.before.mobs[mob] != nil {
		fight.Before = &Measures{Intended: intended}
		same := reflect.DeepEqual(intended.Loadout, c.before.bestiary.Loadout(c.before.mobs[mob].Level))
		if !same || c.isEdited(mob, intended.Loadout, intended.Matchup.Player) {
			if fight.Before.Intended, err = c.playIntended(ctx, c.before, mob); err != nil {
				return Fight{}, err
			}
		}
	}
	return fight, c.measureStrong(ctx, fight)
}
