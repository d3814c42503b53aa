package report

import (
	"context"
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot/palette/brewer"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/agentworlds/agentworlds/hollows"
)

// A heatGrid holds the cost of fighting each mob at each level. It is a plotter.GridXYZ.
type heatGrid struct {
	mobs   []hollows.Mob // from the bottom row up
	levels []int
	costs  [][]fightCost // by mob, then level
}

func (g *heatGrid) Dims() (columns, rows int) { return len(g.levels), len(g.mobs) }
func (g *heatGrid) X(column int) float64      { return float64(column) }
func (g *heatGrid) Y(row int) float64         { return float64(row) }
func (g *heatGrid) Z(column, row int) float64 { return min(g.costs[row][column].hp, 100) }

func (s *pageData) measureZones(ctx context.Context) error {
	for _, zone := range s.Content.Zones {
		g := &heatGrid{mobs: reversed(s.mobsMetIn(zone))}
		if len(g.mobs) == 0 {
			continue
		}
		g.levels = levelsAround(g.mobs, s.Content.Rules.MaxLevel)
		if err := s.fill(ctx, g); err != nil {
			return err
		}
		f := figure{Title: zone.Name, Note: fmt.Sprint("danger ", zone.Danger)}
		if err := f.drawHeat(g); err != nil {
			return err
		}
		s.HeatMaps = append(s.HeatMaps, f)
	}
	return nil
}

// mobsMetIn returns a zone's own mobs, the bosses of the gates that lead on from it, and its world boss.
func (s *pageData) mobsMetIn(zone hollows.Zone) (mobs []hollows.Mob) {
	for _, mob := range s.Content.Mobs {
		if mob.Zone == zone.ID {
			mobs = append(mobs, mob)
		}
	}
	for _, next := range s.Content.Zones {
		if next.GateBoss != "" && next.Level >= zone.Level && slices.Contains(zone.Links, next.ID) {
			mobs = append(mobs, s.mob(next.GateBoss))
		}
	}
	if boss := s.Content.WorldBoss; boss != nil && boss.Zone == zone.ID {
		mobs = append(mobs, s.mob(boss.Mob))
	}
	return mobs
}

// levelsAround spans the mobs' levels, with a few too low and too high.
func levelsAround(mobs []hollows.Mob, top int) (levels []int) {
	const below, above, most = 6, 1, 18
	low, high := top, 1
	for _, mob := range mobs {
		low, high = min(low, max(mob.Level-below, 1)), max(high, min(mob.Level+above, top))
	}
	for level := low; level <= high; level += (high-low)/most + 1 {
		levels = append(levels, level)
	}
	return levels
}

func (s *pageData) fill(ctx context.Context, g *heatGrid) error {
	g.costs = make([][]fightCost, len(g.mobs))
	for _, level := range g.levels {
		loadout := s.bestiary.Loadout(level)
		for row, mob := range g.mobs {
			m, err := s.bestiary.Matchup(mob.ID, loadout)
			if err != nil {
				return err
			}
			t, err := s.fightCost(ctx, m)
			if err != nil {
				return err
			}
			g.costs[row] = append(g.costs[row], t)
		}
	}
	return nil
}

func (f *figure) drawHeat(g *heatGrid) error {
	palette, err := brewer.GetPalette(brewer.TypeSequential, "YlOrRd", 9)
	if err != nil {
		return err
	}
	heat := plotter.NewHeatMap(g, palette)
	heat.Min, heat.Max = 0, 100
	labels, err := g.labels()
	if err != nil {
		return err
	}
	p := newPlot("agent's level", "")
	p.Add(heat, labels)
	var rows, columns []string
	for row, mob := range g.mobs {
		rows = append(rows, mob.Name)
		if column := slices.Index(g.levels, mob.Level); column >= 0 {
			x, y := g.X(column)-0.5, g.Y(row)-0.5
			box, err := plotter.NewPolygon(plotter.XYs{{X: x, Y: y}, {X: x + 1, Y: y}, {X: x + 1, Y: y + 1}, {X: x, Y: y + 1}})
			if err != nil {
				return err
			}
			box.LineStyle = draw.LineStyle{Color: ink, Width: 1.2}
			p.Add(box)
		}
	}
	for _, level := range g.levels {
		columns = append(columns, strconv.Itoa(level))
	}
	p.NominalX(columns...)
	p.NominalY(rows...)
	p.X.Padding, p.Y.Padding = 5, labelGap
	return f.draw(p, wideWidth, vg.Length(34+17*len(rows)))
}

// labels writes each cell's cost in it, with a dagger where death is a real risk.
func (g *heatGrid) labels() (*plotter.Labels, error) {
	const risky, dark = 0.01, 56
	var cells plotter.XYLabels
	costs := slices.Concat(g.costs...)
	for i, t := range costs {
		label := fmt.Sprintf("%.0f", t.hp)
		if t.rounds == endless {
			label = "∞"
		} else if t.death >= risky {
			label += "†"
		}
		cells.XYs = append(cells.XYs, plotter.XY{X: g.X(i % len(g.levels)), Y: g.Y(i / len(g.levels))})
		cells.Labels = append(cells.Labels, label)
	}
	labels, err := plotter.NewLabels(cells)
	if err != nil {
		return nil, err
	}
	for i, t := range costs {
		style := &labels.TextStyle[i]
		restyle(style)
		style.Font.Size, style.XAlign, style.YAlign = 8, text.XCenter, text.YCenter
		if t.hp > dark {
			style.Color = color.White
		}
	}
	return labels, nil
}
