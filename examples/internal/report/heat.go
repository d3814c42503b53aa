package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
)

// A zoneSection holds the mobs that are met in one zone.
type zoneSection struct {
	Name   string
	Levels []int
	Rows   []mobRow
}

// A mobRow is one mob's row of a heat map, with the gate's measures of it.
type mobRow struct {
	Mob hollows.Mob
	*gate.Measures
	Failed bool // it is the subject of a finding
	Cells  []heatCell
}

// A heatCell is the cost of fighting a mob at one level.
type heatCell struct {
	Level    int
	Label    string
	Shade    int // from 0 to 8
	Intended bool
	Far      bool // from the intended level, so that a phone leaves it out
}

// measureZones puts each mob in the first zone where it is met, or else in a last section.
func (s *pageData) measureZones(ctx context.Context) error {
	left := slices.Clone(s.Content.Mobs)
	for _, zone := range s.Content.Zones {
		var mobs []hollows.Mob
		left = slices.DeleteFunc(left, func(mob hollows.Mob) bool {
			met := s.isMetIn(zone, mob)
			if met {
				mobs = append(mobs, mob)
			}
			return met
		})
		if err := s.addSection(ctx, zone.Name, mobs); err != nil {
			return err
		}
	}
	return s.addSection(ctx, "In no zone", left)
}

// isMetIn reports whether a mob is a zone's own, its world boss, or the boss of a gate that leads on from it.
func (s *pageData) isMetIn(zone hollows.Zone, mob hollows.Mob) bool {
	boss := s.Content.WorldBoss
	return mob.Zone == zone.ID || boss != nil && boss.Zone == zone.ID && boss.Mob == mob.ID ||
		slices.ContainsFunc(s.Content.Zones, func(next hollows.Zone) bool {
			return next.GateBoss == mob.ID && next.Level >= zone.Level && slices.Contains(zone.Links, next.ID)
		})
}

func (s *pageData) addSection(ctx context.Context, name string, mobs []hollows.Mob) error {
	if len(mobs) == 0 {
		return nil
	}
	section := zoneSection{Name: name, Levels: levelsAround(mobs, s.Content.Rules.MaxLevel)}
	for _, mob := range mobs {
		fight := s.Checked.Fights[slices.IndexFunc(s.Checked.Fights, func(f gate.Fight) bool { return f.Mob == mob.ID })]
		row := mobRow{Mob: mob, Measures: fight.After}
		row.Failed = slices.ContainsFunc(s.Checked.Findings, func(f gate.Finding) bool { return f.Subject == mob.ID })
		intended := slices.Index(section.Levels, row.Intended.Loadout.Level)
		for column, level := range section.Levels {
			cell, err := s.heatCell(ctx, mob, level)
			if err != nil {
				return err
			}
			const phoneColumns, phoneBelow = 8, 5
			first := max(0, min(intended-phoneBelow, len(section.Levels)-phoneColumns))
			cell.Intended, cell.Far = column == intended, column < first || column >= first+phoneColumns
			row.Cells = append(row.Cells, cell)
		}
		section.Rows = append(section.Rows, row)
	}
	s.Zones = append(s.Zones, section)
	return nil
}

// levelsAround spans the mobs' levels, with a few too low and too high. Where it
// must skip levels, it keeps those of the mobs.
func levelsAround(mobs []hollows.Mob, top int) (levels []int) {
	const below, above, most = 6, 1, 18
	for _, mob := range mobs {
		levels = append(levels, min(max(mob.Level, 1), top))
	}
	low, high := max(slices.Min(levels)-below, 1), min(slices.Max(levels)+above, top)
	for level := low; level <= high; level += (high-low)/most + 1 {
		levels = append(levels, level)
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// heatCell labels a cost with a dagger where death is a real risk.
func (s *pageData) heatCell(ctx context.Context, mob hollows.Mob, level int) (heatCell, error) {
	const risky, shades = 0.01, 9
	m, err := s.bestiary.Matchup(mob.ID, s.bestiary.Loadout(level))
	if err != nil {
		return heatCell{}, err
	}
	cost, err := s.fightCost(ctx, m)
	cell := heatCell{Level: level, Label: fmt.Sprintf("%.0f", cost.hp), Shade: min(int(cost.hp*shades/100), shades-1)}
	if cost.rounds == endless {
		cell.Label = "∞"
	} else if cost.death >= risky {
		cell.Label += "†"
	}
	return cell, err
}

// HasMob reports whether an id is a mob's.
func (s *pageData) HasMob(id string) bool {
	return slices.ContainsFunc(s.Content.Mobs, func(m hollows.Mob) bool { return m.ID == id })
}
