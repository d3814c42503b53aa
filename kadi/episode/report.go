package episode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/internal/confidence"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

const (
	reportFormat  = "agentworlds/run"
	reportVersion = 1
	// maxReportBytes leaves room for MaxSeeds indented results.
	maxReportBytes = 256 << 20
)

// An Interval is the range in which a true mean lies, with 95% confidence.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Report is the outcome of a run. Store it as JSON, and read it with [ReadReport].
type Report struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Task     string   `json:"task"`
	Agent    string   `json:"agent,omitempty"`
	Mean     float64  `json:"mean"`
	Interval Interval `json:"interval"`
	// Ends counts the episodes by how they ended.
	Ends map[End]int `json:"ends"`
	// Episodes are in order of seed.
	Episodes []Result `json:"episodes"`
}

func newReport(task, agent string, results []Result) Report {
	scores, ends := make([]float64, len(results)), map[End]int{}
	for i, result := range results {
		scores[i] = result.Score
		ends[result.End]++
	}
	mean := confidence.MeanScore(scores)
	return Report{
		Format: reportFormat, Version: reportVersion, Task: task, Agent: agent,
		Mean: mean.Value, Interval: Interval{mean.Low, mean.High}, Ends: ends, Episodes: results,
	}
}

// ReadReport reads the JSON of a report, of up to 256 MiB.
func ReadReport(from io.Reader) (Report, error) {
	text, err := io.ReadAll(io.LimitReader(from, maxReportBytes+1))
	if err != nil {
		return Report{}, err
	}
	if len(text) > maxReportBytes {
		return Report{}, fmt.Errorf("a report is at most %d MiB", maxReportBytes>>20)
	}
	if len(text) >= 2 && text[0] == 0xff && text[1] == 0xfe { // as Windows PowerShell redirects output
		return Report{}, errors.New("the report is in UTF-16: save it as UTF-8")
	}
	var r Report
	err = json.Unmarshal(fileformat.TrimBOM(text), &r)
	if err := (fileformat.Header{Format: r.Format, Version: r.Version}).Check(reportFormat, reportVersion, err); err != nil {
		return Report{}, err
	}
	if _, err := r.scores(); err != nil {
		return Report{}, err
	}
	return newReport(r.Task, r.Agent, r.Episodes), nil
}

// scores returns the score of each seed.
func (r Report) scores() (map[uint64]float64, error) {
	scores := make(map[uint64]float64, len(r.Episodes))
	for _, result := range r.Episodes {
		if err := result.validate(); err != nil {
			return nil, err
		}
		if _, repeated := scores[result.Seed]; repeated {
			return nil, fmt.Errorf("seed %d is in the report twice", result.Seed)
		}
		scores[result.Seed] = result.Score
	}
	return scores, nil
}

func (r Result) validate() error {
	if valid := r.Done() && r.Score >= 0 && r.Score <= 1; !valid {
		return fmt.Errorf("seed %d needs an end, and a score from 0 to 1", r.Seed)
	}
	return nil
}

// A Comparison is the paired difference between two runs, A and B, on the seeds that both played.
type Comparison struct {
	Task  string `json:"task"`
	Pairs int    `json:"pairs"`
	// Unpaired counts the episodes that were left out because only one run has their seed.
	Unpaired int     `json:"unpaired"`
	MeanA    float64 `json:"meanA"`
	MeanB    float64 `json:"meanB"`
	// Difference is MeanA less MeanB, so it is positive if A did better.
	Difference float64  `json:"difference"`
	Interval   Interval `json:"interval"`
	// Significant is set if the interval leaves out 0.
	Significant bool `json:"significant"`
	// Wins and Losses count the seeds on which A scored more than B, and less.
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
}

// Compare pairs two runs of one task by seed. Luck that both agents shared cancels
// out, so it needs fewer seeds than a comparison of the two intervals would.
func Compare(a, b Report) (Comparison, error) {
	if a.Task != b.Task {
		return Comparison{}, fmt.Errorf("the runs are of different tasks, %s and %s", a.Task, b.Task)
	}
	_, errA := a.scores()
	scoresB, errB := b.scores()
	if err := errors.Join(errA, errB); err != nil {
		return Comparison{}, err
	}
	c := Comparison{Task: a.Task}
	var differences []float64
	for _, result := range a.Episodes {
		other, paired := scoresB[result.Seed]
		if !paired {
			continue
		}
		differences = append(differences, result.Score-other)
		c.MeanA += result.Score
		c.MeanB += other
		if result.Score > other {
			c.Wins++
		} else if result.Score < other {
			c.Losses++
		}
	}
	if c.Pairs = len(differences); c.Pairs == 0 {
		return Comparison{}, errors.New("the runs have no seed in common")
	}
	c.Unpaired = len(a.Episodes) + len(b.Episodes) - 2*c.Pairs
	c.MeanA /= float64(c.Pairs)
	c.MeanB /= float64(c.Pairs)
	d := confidence.Difference(differences)
	c.Difference, c.Interval, c.Significant = d.Value, Interval{d.Low, d.High}, d.Low > 0 || d.High < 0
	return c, nil
}
