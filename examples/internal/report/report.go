// Package report writes the balance of a Hollows world as one self-contained HTML page.
package report

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
	"github.com/agentworlds/agentworlds/hollows/gate"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

//go:embed report.html
var pageSource string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"percent": Percent, "age": Age, "amount": amount, "side": newSide}).Parse(pageSource))

// Config says what to report on, and how large the samples are.
type Config struct {
	Title    string
	Content  hollows.Content
	Lives    int            // in each cohort
	Sample   balance.Config // for each fight; its seed and workers serve the lives too
	Gate     gate.Config    // likewise takes the sample's seed and workers
	Progress func(stage string)

	// LivesProgress, if set, is called after each life of a cohort.
	LivesProgress func(done, total int)
}

// A cohort is the simulated lives of bots with one risk setting.
type cohort struct {
	Name string
	Risk float64
	career.Lives
}

// pageData is everything on the page.
type pageData struct {
	Config
	bestiary *career.Bestiary

	Checked   gate.Report
	Zones     []zoneSection
	Cohorts   []cohort
	Careers   []figure
	Choices   []figure
	GoldChart figure
}

// Write measures the content and writes the page. The same config gives the same page.
func Write(ctx context.Context, w io.Writer, cfg Config) (err error) {
	s := &pageData{Config: cfg, Cohorts: []cohort{{Name: "careful"}, {Name: "bold", Risk: 0.4}, {Name: "reckless", Risk: 1}}}
	if s.bestiary, err = career.NewBestiary(cfg.Content); err != nil {
		return err
	}
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{{"the gate's fights", s.check}, {"lives", s.measureCareers}, {"stances and abilities", s.measureChoices}, {"heat maps", s.measureZones}} {
		cfg.Progress(stage.name)
		if err := stage.run(ctx); err != nil {
			return err
		}
	}
	return page.Execute(w, s)
}

func (s *pageData) check(ctx context.Context) (err error) {
	s.Gate.Seed, s.Gate.Workers = s.Sample.Seed, s.Sample.Workers
	s.Checked, err = gate.Check(ctx, s.Content, s.Gate)
	return err
}

func (s *pageData) simulate(ctx context.Context, c *cohort) (err error) {
	c.Lives, err = career.Simulate(ctx, career.Config{
		Content: &s.Content, Bot: hollowsbot.Config{Risk: c.Risk}, Lives: s.Lives, Seed: s.Sample.Seed, Workers: s.Sample.Workers,
		Progress: s.LivesProgress,
	})
	return err
}

func (s *pageData) mob(id string) hollows.Mob {
	return s.Content.Mobs[slices.IndexFunc(s.Content.Mobs, func(m hollows.Mob) bool { return m.ID == id })]
}

// Percent writes a share of lives. Only none is 0%, and only all is 100%.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case share > 0.999 && share < 1:
		return ">99.9%"
	}
	return fmt.Sprintf("%.3g%%", float64(int(1000*share+0.5))/10)
}

// Age writes a span of simulated time, such as "45s", "12m" or "1h 08m".
func Age(d time.Duration) string {
	if d < 2*time.Minute {
		return fmt.Sprintf("%.0fs", d.Seconds())
	}
	minutes := int(d.Round(time.Minute).Minutes())
	if minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
}
