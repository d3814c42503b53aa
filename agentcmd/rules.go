package agentcmd

import "time"

// Frame is the step of a game at 60 Hz. It is rounded up, so that 60 frames are
// no less than a second.
const Frame = (time.Second + 59) / 60

// maxCoordinate keeps positions exact to far less than epsilon.
const maxCoordinate = 4_000_000

// Rules are the numbers of the game. Lengths are in blocks, and speeds in blocks
// a second. Start from [DefaultRules]: here zero means zero.
type Rules struct {
	// Min and Max are the world's corner cells, within 4,000,000 of the origin.
	// Every agent's position is between them, and all beyond them is air.
	Min Cell `json:"min"`
	Max Cell `json:"max"`
	// Width, at most 1, and Height, at most 8, are the size of an agent's body.
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Speed is an agent's usual speed, and MaxSpeed the most that a MOVE may ask for.
	Speed    float64 `json:"speed"`
	MaxSpeed float64 `json:"maxSpeed"`
	// Arrival is how near its target a MOVE may be stopped and still complete.
	Arrival float64 `json:"arrival"`
	// Reach is the limit of MINE and PLACE, from the feet to the block's centre.
	Reach float64 `json:"reach"`
	// QueueSize is how many commands may wait, beside the one that is running.
	QueueSize int `json:"queueSize"`
	// Outcomes is how many of its latest outcomes an agent keeps.
	Outcomes int `json:"outcomes"`
	// StuckTimeout is how long a command may run without making progress.
	StuckTimeout time.Duration `json:"stuckTimeout"`
	// MaxDuration is the limit of WAIT, and of any other parameter that is a duration.
	MaxDuration time.Duration `json:"maxDuration"`
	// SearchLimit is how many cells one GOTO search may visit.
	SearchLimit int `json:"searchLimit"`
	// SearchBudget is how many cells the searches of one size class may visit in a
	// [Frame]. There are four classes. A search that runs out goes on in the next
	// step. At zero a step has room for one whole search of each class.
	SearchBudget int `json:"searchBudget"`
	// MaxRadius is the limit of sight.
	MaxRadius float64 `json:"maxRadius"`
	// MaxSightings is the most blocks or entities that one look returns.
	MaxSightings int `json:"maxSightings"`
}

// DefaultRules returns the standard rules.
func DefaultRules() Rules {
	return Rules{
		Min: Cell{-1_000_000, -1_000_000, 0}, Max: Cell{1_000_000, 1_000_000, 255},
		Width: 0.8, Height: 2,
		Speed: 4, MaxSpeed: 8, Arrival: 0.5, Reach: 5,
		QueueSize: 100, Outcomes: 128,
		StuckTimeout: 10 * time.Second, MaxDuration: 24 * time.Hour,
		SearchLimit: 20_000, SearchBudget: 2000,
		MaxRadius: 64, MaxSightings: 50_000,
	}
}

func (r Rules) validate() error {
	const month = 30 * 24 * 60 * 60
	for _, f := range []struct {
		name          string
		value, lo, hi float64
	}{
		{"Min.X", float64(r.Min.X), -maxCoordinate, maxCoordinate},
		{"Min.Y", float64(r.Min.Y), -maxCoordinate, maxCoordinate},
		{"Min.Z", float64(r.Min.Z), -maxCoordinate, maxCoordinate},
		{"Max.X", float64(r.Max.X), float64(r.Min.X), maxCoordinate},
		{"Max.Y", float64(r.Max.Y), float64(r.Min.Y), maxCoordinate},
		{"Max.Z", float64(r.Max.Z), float64(r.Min.Z), maxCoordinate},
		{"Width", r.Width, 0.1, 1},
		{"Height", r.Height, 0.1, 8},
		{"Speed", r.Speed, 0.01, 1000},
		{"MaxSpeed", r.MaxSpeed, r.Speed, 1000},
		{"Arrival", r.Arrival, 0, 16},
		{"Reach", r.Reach, 1, 16},
		{"QueueSize", float64(r.QueueSize), 1, 1e6},
		{"Outcomes", float64(r.Outcomes), 1, 1e6},
		{"StuckTimeout in seconds", r.StuckTimeout.Seconds(), 0.001, month},
		{"MaxDuration in seconds", r.MaxDuration.Seconds(), 0, month},
		{"SearchLimit", float64(r.SearchLimit), 1, 1e7},
		{"SearchBudget", float64(r.SearchBudget), 0, 1e7},
		{"MaxRadius", r.MaxRadius, 0, 256},
		{"MaxSightings", float64(r.MaxSightings), 1, 1e7},
	} {
		if !(f.value >= f.lo && f.value <= f.hi) {
			return wrapError(ErrBadConfig, "Rules.%s is %.10g: it must be from %.10g to %.10g", f.name, f.value, f.lo, f.hi)
		}
	}
	return nil
}
