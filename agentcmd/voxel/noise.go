package voxel

// Noise is all in integers, so it is the same on every CPU. Saves depend on every
// bit of it: a change needs a new [Terrain].

// A noiseField is one independent stream of noise.
type noiseField uint64

func (g generator) noiseField(n uint64) noiseField { return noiseField(mix(mix(g.seed) + n)) }

// mix is the finaliser of SplitMix64.
func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func (f noiseField) hash(x, y, z int) uint64 {
	return mix(uint64(f) + uint64(x)*0x9e3779b97f4a7c15 + uint64(y)*0xc2b2ae3d27d4eb4f + uint64(z)*0x165667b19e3779f9)
}

// unit is 1 in the fixed point of noise, whose values run from -unit to unit.
const (
	unitBits = 10
	unit     = 1 << unitBits
)

func (f noiseField) value(x, y, z int) int { return int(f.hash(x, y, z)>>(63-unitBits)) - unit }

func lerp(a, b, part int) int { return a + (b-a)*part>>unitBits }

// ease returns how far n is through its span of 1<<bits, smoothed at both ends.
func ease(n, bits int) int {
	t := n & (1<<bits - 1) << unitBits >> bits
	return t * t >> unitBits * (3*unit - 2*t) >> unitBits
}

// A noiseSquare is one square of a field's lattice, 1<<bits on a side.
type noiseSquare struct {
	bits    int
	corners [4]int
}

func (f noiseField) noiseSquare(x, y, layer, bits int) noiseSquare {
	x, y = x>>bits, y>>bits
	return noiseSquare{bits, [4]int{f.value(x, y, layer), f.value(x+1, y, layer), f.value(x, y+1, layer), f.value(x+1, y+1, layer)}}
}

func (p *noiseSquare) at(x, y int) int {
	across := ease(x, p.bits)
	return lerp(lerp(p.corners[0], p.corners[1], across), lerp(p.corners[2], p.corners[3], across), ease(y, p.bits))
}
