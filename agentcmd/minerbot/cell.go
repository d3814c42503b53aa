package minerbot

import (
	"math"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// The bots assume the standard rules.
const (
	reach      = 5.0
	topCell    = 255
	topStand   = topCell - 1 // a body is two cells tall
	lookRadius = 20.0
)

// distance is from feet to a block's centre, as the game measures reach and sight.
func distance(feet agentcmd.Vec, c agentcmd.Cell) float64 { return feet.Distance(c.Centre()) }

// between returns the cell that is step steps along a line of the given number.
func between(from, to agentcmd.Cell, step, steps int) agentcmd.Cell {
	along := func(a, b int) int { return int(math.Round(float64((b-a)*step) / float64(max(steps, 1)))) }
	return from.Add(along(from.X, to.X), along(from.Y, to.Y), along(from.Z, to.Z))
}

// within splits cells into those that are at most radius from feet, and the rest.
func within(feet agentcmd.Vec, radius float64, cells []agentcmd.Cell) (near, far []agentcmd.Cell) {
	for _, c := range cells {
		if distance(feet, c) <= radius {
			near = append(near, c)
		} else {
			far = append(far, c)
		}
	}
	return near, far
}
