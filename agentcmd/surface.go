package agentcmd

import "math"

// Surface returns the highest block in sight in each column of a square around an
// agent, which has 2*radius+1 cells a side. They are in rows from the highest y down,
// each from the lowest x up. A column with no block within [Rules.MaxRadius] gives air.
func (c *Crew) Surface(id AgentID, radius int) ([]Sighting, error) {
	a, err := c.find(id)
	if err != nil {
		return nil, err
	}
	if err := c.book.checkRadius(float64(radius)); err != nil {
		return nil, err
	}
	origin := a.position.Cell()
	tops := make([]Sighting, 0, (2*radius+1)*(2*radius+1))
	for y := radius; y >= -radius; y-- {
		for x := -radius; x <= radius; x++ {
			tops = append(tops, c.highestInSight(a.position, origin.Add(x, y, 0)))
		}
	}
	return tops, nil
}

func (c *Crew) highestInSight(from Vec, column Cell) Sighting {
	sight := c.book.rules.MaxRadius
	for up := int(math.Ceil(sight)); float64(up) >= -sight-1; up-- {
		if at := column.Add(0, 0, up); from.squaredDistance(at.Centre()) <= square(sight) {
			if block := c.block(at); block != Air {
				return Sighting{at, block}
			}
		}
	}
	return Sighting{column, Air}
}
