package main

import (
	"context"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/report"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
)

func careers(ctx context.Context, c *invocation) error {
	cfg := career.Config{Progress: progress(c.stderr, "lives", time.Now)}
	c.jsonFlag()
	c.count("lives", "the `number` of lives (default 1000)", 1, func(n int) { cfg.Lives = n })
	c.count("workers", "the `number` of cores to use (default all)", 0, func(n int) { cfg.Workers = n })
	c.Uint64Var(&cfg.Seed, "seed", 0, "selects the sample")
	c.Float64Var(&cfg.Bot.Risk, "risk", 0, "the bot's temperament, from 0 (careful) to 1 (reckless)")
	c.DurationVar(&cfg.ActionTime, "action-time", 2*time.Second, "how long an action out of combat takes")
	c.DurationVar(&cfg.RoundTime, "round-time", time.Second, "how long a move in a fight takes")
	c.DurationVar(&cfg.MaxAge, "max-age", 24*time.Hour, "when a life is cut short")
	content, _, err := c.parseContent()
	switch risk := cfg.Bot.Risk; {
	case err != nil:
		return err
	case !(risk >= 0 && risk <= 1):
		return c.usageError("-risk runs from 0 to 1, not %v", risk)
	case min(cfg.ActionTime, cfg.RoundTime, cfg.MaxAge) < time.Millisecond:
		return c.usageError("a time must be at least 1ms")
	}
	cfg.Content = &content
	lives, err := career.Simulate(ctx, cfg)
	if err != nil {
		return err
	}
	s := summarise(lives, &content)
	if c.json {
		return c.printJSON(s)
	}
	c.printCareers(s)
	return nil
}

type careerSummary struct {
	Lives    int           `json:"lives"`
	Died     float64       `json:"died"`
	CutShort float64       `json:"cutShort"`
	SlewBoss float64       `json:"slewBoss"`
	Complete milestone     `json:"complete"`
	Levels   []milestone   `json:"levels"`
	Zones    []milestone   `json:"zones"`
	Killers  []career.Mean `json:"killers"`
	Gold     []career.Mean `json:"gold"`
}

type milestone struct {
	Name    string     `json:"name"`
	Share   float64    `json:"share"`
	Seconds [3]float64 `json:"seconds"` // the 10th, 50th and 90th percentiles
}

func named(name string, m career.Milestone) milestone {
	return milestone{name, m.Share, [3]float64{m.Early.Seconds(), m.Median.Seconds(), m.Late.Seconds()}}
}

func summarise(lives career.Lives, content *hollows.Content) careerSummary {
	s := careerSummary{
		Lives: len(lives), Complete: named("complete", lives.Completion()), Killers: lives.Killers(), Gold: lives.Gold(),
		Died:     lives.Share(func(l career.Life) bool { return l.KilledBy != "" }),
		CutShort: lives.Share(func(l career.Life) bool { return l.KilledBy == "" && !l.Complete }),
		SlewBoss: lives.Share(func(l career.Life) bool { return l.SlewBoss }),
	}
	for level := 1; level <= content.Rules.MaxLevel; level++ {
		s.Levels = append(s.Levels, named(fmt.Sprint("level ", level), lives.Level(level)))
	}
	for _, zone := range content.Zones {
		s.Zones = append(s.Zones, named(zone.ID, lives.Zone(zone.ID)))
	}
	return s
}

func (m milestone) row() []string {
	row := []string{m.Name, report.Percent(m.Share)}
	for _, seconds := range m.Seconds {
		age := "-"
		if m.Share > 0 {
			age = report.Age(time.Duration(seconds * float64(time.Second)))
		}
		row = append(row, age)
	}
	return row
}

func (c *invocation) printCareers(s careerSummary) {
	fmt.Fprintf(c.stdout, "Of %d lives, %s were complete, %s died and %s were cut short. %s slew the world boss.\n\n",
		s.Lives, report.Percent(s.Complete.Share), report.Percent(s.Died), report.Percent(s.CutShort), report.Percent(s.SlewBoss))

	const levelRows = 8
	rows := [][]string{{"Reached", "by", "first tenth", "median", "nine tenths"}}
	for step, i := (len(s.Levels)-1)/levelRows+1, 0; i < len(s.Levels); i += step {
		rows = append(rows, s.Levels[min(i+step, len(s.Levels))-1].row())
	}
	for _, zone := range s.Zones {
		rows = append(rows, zone.row())
	}
	printTable(c.stdout, append(rows, s.Complete.row()))

	c.printMeans("Killed by", s.Killers, report.Percent)
	c.printMeans("Gold in the average life", s.Gold, func(gold float64) string { return fmt.Sprintf("%+8.0f", gold) })
}

func (c *invocation) printMeans(heading string, means []career.Mean, format func(float64) string) {
	if len(means) == 0 {
		return
	}
	fmt.Fprintf(c.stdout, "\n%s\n", heading)
	rows := make([][]string, len(means))
	for i, mean := range means {
		rows[i] = []string{"  " + mean.Name, format(mean.Value)}
	}
	printTable(c.stdout, rows)
}
