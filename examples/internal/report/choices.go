package report

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// endless is the round at which the report gives up on a fight.
const endless = 1000

// A fightCost is the mean HP lost in a fight, its death risk and its length.
type fightCost struct {
	hp     float64 // percent of max HP, with 100 for a death
	death  float64
	rounds float64
}

// fightCost counts a fight that may never end as all of the player's HP.
func (s *pageData) fightCost(ctx context.Context, m balance.Matchup) (fightCost, error) {
	cfg := s.Sample
	cfg.MaxRounds = endless
	odds, err := balance.Simulate(ctx, m, cfg)
	if errors.Is(err, balance.ErrEndless) {
		return fightCost{hp: 100, rounds: endless}, nil
	}
	return fightCost{math.Abs(100 - 100*odds.HP.Mean()/float64(m.Player.HP)), odds.Loss, odds.Rounds}, err
}

// meanCost averages over fights, each played with a change.
func (s *pageData) meanCost(ctx context.Context, fights []balance.Matchup, change func(*balance.Matchup)) (mean fightCost, err error) {
	for _, m := range fights {
		change(&m)
		t, err := s.fightCost(ctx, m)
		if err != nil {
			return mean, err
		}
		mean.hp += t.hp / float64(len(fights))
		mean.rounds += t.rounds / float64(len(fights))
	}
	return mean, nil
}

func (s *pageData) measureChoices(ctx context.Context) error {
	var fights []balance.Matchup
	for _, mob := range s.Content.Mobs {
		if mob.Zone == "" {
			continue
		}
		m, err := s.bestiary.Intended(mob.ID)
		if err != nil {
			return err
		}
		fights = append(fights, m)
	}
	if len(fights) == 0 {
		return nil
	}
	if err := s.compareStances(ctx, fights); err != nil {
		return err
	}
	return s.compareAbilities(ctx, fights)
}

func (s *pageData) compareStances(ctx context.Context, fights []balance.Matchup) error {
	var archetypes, stances []string
	groups := map[string][]balance.Matchup{}
	for _, m := range fights {
		if groups[m.Enemy.Archetype] == nil {
			archetypes = append(archetypes, m.Enemy.Archetype)
		}
		groups[m.Enemy.Archetype] = append(groups[m.Enemy.Archetype], m)
	}
	var costs, lengths []plotter.Values
	for _, stance := range s.Content.Combat.Stances.All() {
		var cost, length plotter.Values
		for _, archetype := range archetypes {
			t, err := s.meanCost(ctx, groups[archetype], func(m *balance.Matchup) { m.Tactic.Stance = stance })
			if err != nil {
				return err
			}
			cost, length = append(cost, t.hp), append(length, t.rounds)
		}
		stances, costs, lengths = append(stances, stance.String()), append(costs, cost), append(lengths, length)
	}
	cost, length := figure{Title: "Cost", Legend: stances}, figure{Title: "Length", Legend: stances}
	err := errors.Join(cost.drawBars("% of HP lost", archetypes, costs...), length.drawBars("rounds", archetypes, lengths...))
	s.Choices = append(s.Choices, cost, length)
	return err
}

// compareAbilities gives the player one ability at a time, to use whenever it is ready.
func (s *pageData) compareAbilities(ctx context.Context, fights []balance.Matchup) error {
	plain, err := s.meanCost(ctx, fights, func(m *balance.Matchup) { m.Tactic.Priority = nil })
	if err != nil {
		return err
	}
	learnable := slices.Clone(s.Content.Rules.Abilities)
	for _, skill := range s.Content.Skills {
		learnable = append(learnable, skill.Abilities...)
	}
	var names []string
	saved := map[string]float64{}
	for _, ability := range s.Content.Combat.Abilities {
		if !slices.Contains(learnable, ability.ID) {
			continue
		}
		only := []string{ability.ID}
		t, err := s.meanCost(ctx, fights, func(m *balance.Matchup) { m.Player.Abilities, m.Tactic.Priority = only, only })
		if err != nil {
			return err
		}
		name := cmp.Or(ability.Name, ability.ID)
		names, saved[name] = append(names, name), plain.hp-t.hp
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(saved[b], saved[a]) })
	var values plotter.Values
	for _, name := range names {
		values = append(values, saved[name])
	}
	f := figure{Title: "Worth of each ability", Note: "alone, used whenever ready"}
	err = f.drawBars("% of HP saved, against basic attacks only", names, values)
	s.Choices = append(s.Choices, f)
	return err
}
