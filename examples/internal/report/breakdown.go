package report

import (
	"fmt"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// A side is the table of what one fighter did.
type side struct {
	Title string
	Rows  []sideRow
}

// A sideRow is an action or a status.
type sideRow struct {
	Name, Note                    string
	Uses, Damage, Healing, Uptime float64
	Share                         int // of the side's damage, in percent
}

// newSide leaves out the actions that were never used.
func newSide(title string, b balance.SideBreakdown) side {
	s := side{Title: title}
	add := func(row sideRow) {
		if b.Damage > 0 {
			row.Share = int(100 * row.Damage / b.Damage)
		}
		s.Rows = append(s.Rows, row)
	}
	for _, a := range b.Actions {
		if a.Uses > 0 {
			add(sideRow{Name: a.Name, Uses: a.Uses, Damage: a.Damage, Healing: a.Healing})
		}
	}
	for _, status := range b.Statuses {
		note := "on its opponent"
		if status.OnSelf {
			note = "on itself"
		}
		if status.Absorbed > 0 {
			note += ", absorbs " + amount(status.Absorbed)
		}
		add(sideRow{Name: status.Name, Note: note, Uses: status.Applications, Damage: status.Damage, Healing: status.Healing, Uptime: status.Uptime})
	}
	return s
}

// amount writes a mean, or nothing if there was none of it.
func amount(mean float64) string {
	switch {
	case mean == 0:
		return ""
	case mean < 0.05:
		return "<0.1"
	case mean < 100:
		return fmt.Sprintf("%.1f", mean)
	}
	return fmt.Sprintf("%.0f", mean)
}
