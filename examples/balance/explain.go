package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func explain(ctx context.Context, c *invocation) error {
	playBest := c.Bool("best", false, "use best play, or else the tactic that a search finds, instead of the matchup's policy")
	c.jsonFlag()
	c.sampleFlags()
	c.roundsFlag()
	c.budgetFlag()
	c.effortFlag()
	m, err := c.parseMatchup()
	if err == nil && *playBest {
		_, m, err = c.strongest(ctx, m)
	}
	if err != nil {
		return err
	}
	b, err := balance.Explain(ctx, m, c.config)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(b)
	}
	fmt.Fprintf(c.stdout, "%s: means over a sample of %d. The length is %s, and the win rate %s.\n",
		heading(m), b.Odds.Fights, balance.Length.Format(b.Odds.Rounds), cell(b.Odds, balance.WinRate))
	printSide(c.stdout, "The player", b.Player)
	printSide(c.stdout, "The enemy", b.Enemy)
	return nil
}

func printSide(w io.Writer, who string, side balance.SideBreakdown) {
	var stances []string
	for _, stance := range slices.Sorted(maps.Keys(side.Stances)) {
		stances = append(stances, fmt.Sprintf("%s %s", printable(string(stance)), percentage(side.Stances[stance], 1)))
	}
	fmt.Fprintf(w, "\n%s deals %.1f damage, heals %.1f HP and loses %.2f actions. Stances: %s.\n\n",
		who, side.Damage, side.Healing, side.LostActions, strings.Join(stances, ", "))
	rows := [][]string{{"", "uses", "damage", "share", "healing", "absorbed", "misses", "crits", "uptime"}}
	for _, a := range side.Actions {
		rows = append(rows, []string{
			a.ID, figure(a.Uses), figure(a.Damage), percentage(a.Damage, side.Damage), figure(a.Healing), figure(0),
			percentage(a.Misses, a.Hits+a.Misses), percentage(a.Crits, a.Hits), figure(0),
		})
	}
	for _, s := range side.Statuses {
		name := s.ID
		if s.Poison {
			name += "'s poison"
		}
		rows = append(rows, []string{
			name + map[bool]string{true: ", on itself", false: ", on its opponent"}[s.OnSelf],
			figure(s.Applications), figure(s.Damage), percentage(s.Damage, side.Damage), figure(s.Healing), figure(s.Absorbed),
			figure(0), figure(0), percentage(s.Uptime, 1),
		})
	}
	printTable(w, rows)
}

// figure writes a mean, or a dash if there was none of it.
func figure(mean float64) string {
	if mean == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", mean)
}

func percentage(part, whole float64) string {
	if part == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*part/whole)
}
