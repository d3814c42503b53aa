package report

import (
	"html/template"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Sizes, in points.
const (
	chartWidth, chartHeight = 285, 170 // narrow enough for its text to be read on a phone
	rowHeight               = 12
	labelGap                = 12 // enough for a reader's font that is wider than the one measured
)

var (
	ink  = color.Gray{Y: 0x33}
	rule = color.Gray{Y: 0xe4}
	// From Okabe and Ito's palette for colour-blind readers. The page's legends repeat it.
	colours = []color.Color{
		color.RGBA{0x00, 0x72, 0xb2, 0xff}, color.RGBA{0xe6, 0x9f, 0x00, 0xff},
		color.RGBA{0xd5, 0x5e, 0x00, 0xff}, color.RGBA{0x00, 0x9e, 0x73, 0xff},
	}
)

// A figure is a chart, with the names of its colours.
type figure struct {
	Title, Note string
	Legend      []string
	SVG         template.HTML
}

func (f *figure) draw(p *plot.Plot, height vg.Length) error {
	canvas := vgsvg.New(chartWidth, height)
	p.Draw(draw.New(canvas))
	var out strings.Builder
	_, err := canvas.WriteTo(&out)
	_, svg, _ := strings.Cut(out.String(), "<svg")
	f.SVG = template.HTML(`<svg role="img"` + svg) // vgsvg escapes all text
	return err
}

func restyle(style *text.Style) {
	style.Font, style.Color = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}, ink
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle)
		restyle(&axis.Tick.Label)
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
		axis.Tick.Length, axis.Padding = 2, 0
	}
	return p
}

func addGrid(p *plot.Plot, vertical, horizontal color.Color) {
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = vertical, horizontal
	p.Add(grid)
}

// drawLines draws one line for each entry of the legend, on a scale from 0.
func (f *figure) drawLines(xLabel, yLabel string, series []plotter.XYs) error {
	p := newPlot(xLabel, yLabel)
	addGrid(p, nil, rule)
	for i, points := range slices.Backward(series) {
		line, err := plotter.NewLine(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = colours[i], 1.8
		p.Add(line)
	}
	p.Y.Padding = 3
	p.X.Min, p.Y.Min, p.Y.Max = 0, 0, 1.03*p.Y.Max
	return f.draw(p, chartHeight)
}

// drawBars draws a row for each name, from the top, with a bar for each series.
func (f *figure) drawBars(xLabel string, names []string, series ...plotter.Values) error {
	if len(names) == 0 {
		f.Note, f.Legend = "None.", nil
		return nil
	}
	p := newPlot(xLabel, "")
	addGrid(p, rule, nil)
	const axisHeight = 30
	height := vg.Length(max(chartHeight, axisHeight+rowHeight*len(names)))
	thickness := 0.7 * (height - axisHeight) / vg.Length(max(len(names), 4)*len(series))
	for i, values := range series {
		bars, err := plotter.NewBarChart(reversed(values), thickness)
		if err != nil {
			return err
		}
		bars.Horizontal, bars.Color, bars.LineStyle.Width = true, colours[i], 0
		bars.Offset = thickness * (vg.Length(len(series)-1)/2 - vg.Length(i))
		p.Add(bars)
	}
	p.NominalY(reversed(names)...)
	p.Y.Padding = labelGap
	return f.draw(p, height)
}

func reversed[S ~[]E, E any](s S) S {
	s = slices.Clone(s)
	slices.Reverse(s)
	return s
}
