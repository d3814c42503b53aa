package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind is the kind of a [Finding].
type Kind string

// The kinds of finding.
const (
	Lost      Kind = "lost"       // the intended player dies too often, or wins too seldom
	Endless   Kind = "endless"    // play that tries to win cannot finish the fight
	Easier    Kind = "easier"     // strong play has made the fight far easier
	MintsGold Kind = "mints_gold" // a source pays far more than any in the baseline
)

// A Finding is a bound that the content breaks. Faults of one kind with the same
// causes make one finding, which describes the worst of them.
type Finding struct {
	Kind Kind `json:"kind"`
	// Subject is the id of a mob, or for gold also of an item or a quest.
	Subject string `json:"subject"`
	// Summary says what is wrong, and Detail how it comes about.
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// Causes are the edits that bear on it. There are none if the baseline has the fault too.
	Causes []Edit `json:"causes,omitempty"`
	// Others are the other subjects with this fault, the worst first.
	Others []string `json:"others,omitempty"`
}

// String returns the subject and the summary, and then the [Finding.Notes] on indented lines.
func (f Finding) String() string {
	return strings.Join(append([]string{f.Subject + ": " + f.Summary}, f.Notes()...), "\n    ")
}

// Notes returns the causes, the detail and the other subjects, as a few sentences.
func (f Finding) Notes() (notes []string) {
	const mostCauses, mostOthers = 8, 5
	var causes []string
	for _, e := range f.Causes {
		causes = append(causes, e.String())
	}
	if len(causes) > 0 {
		notes = append(notes, "Look at "+someOf(causes, mostCauses, "; ")+".")
	}
	if f.Detail != "" {
		notes = append(notes, f.Detail)
	}
	if len(f.Others) > 0 {
		notes = append(notes, "The same goes for "+someOf(f.Others, mostOthers, ", ")+".")
	}
	return notes
}

func someOf(all []string, most int, separator string) string {
	if len(all) <= most {
		return strings.Join(all, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(all[:most], separator), len(all)-most)
}

// A fault is a finding about one subject.
type fault struct {
	Finding
	severity float64 // comparable within a kind
}

func group(faults []fault) []Finding {
	kinds := []Kind{Endless, Lost, Easier, MintsGold}
	slices.SortStableFunc(faults, func(a, b fault) int {
		return cmp.Or(cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)), cmp.Compare(b.severity, a.severity))
	})
	findings := []Finding{}
	for _, f := range faults {
		i := slices.IndexFunc(findings, func(g Finding) bool { return g.Kind == f.Kind && len(f.Causes) > 0 && slices.Equal(g.Causes, f.Causes) })
		switch {
		case i < 0:
			findings = append(findings, f.Finding)
		case f.Subject != findings[i].Subject && !slices.Contains(findings[i].Others, f.Subject):
			findings[i].Others = append(findings[i].Others, f.Subject)
		}
	}
	return findings
}

// percent writes a share. Only none is 0%, and only all is 100%.
func percent(share float64) string {
	if share > 0 && share < 0.1 || share > 0.99 && share < 1 {
		return fmt.Sprintf("%.4g%%", float64(int(1e4*share+0.5))/100)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
