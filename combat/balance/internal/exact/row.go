package exact

import (
	"math"
	"math/bits"
)

// row holds a number for each HP from low upwards.
type row struct {
	low   int
	cells []float64
}

func (r row) high() int   { return r.low + len(r.cells) - 1 }
func (r row) empty() bool { return len(r.cells) == 0 }

// within returns the part of r from low to high, which shares its cells.
func (r row) within(low, high int) row {
	if low, high = max(low, r.low), min(high, r.high()); low > high {
		return row{}
	}
	return row{low, r.cells[low-r.low : high-r.low+1]}
}

// trimmed returns r without the cells at each end whose total is under a limit,
// and the total of those.
func (r row) trimmed(limit float64) (_ row, lost float64) {
	for edge := 0.0; !r.empty(); r.low, r.cells = r.low+1, r.cells[1:] {
		if edge += math.Abs(r.cells[0]); edge >= limit {
			break
		}
		lost += r.cells[0]
	}
	for edge := 0.0; !r.empty(); r.cells = r.cells[:len(r.cells)-1] {
		last := r.cells[len(r.cells)-1]
		if edge += math.Abs(last); edge >= limit {
			break
		}
		lost += last
	}
	return r, lost
}

// sum keeps four totals, since the CPU can add to them at once.
func sum(xs []float64) float64 {
	var a, b, c, d float64
	for ; len(xs) >= 4; xs = xs[4:] {
		a, b, c, d = a+xs[0], b+xs[1], c+xs[2], d+xs[3]
	}
	for _, x := range xs {
		a += x
	}
	return (a + b) + (c + d)
}

// pooledRow is a row whose cells are a part of a buffer from a pool.
type pooledRow struct {
	row
	buffer []float64
}

// pool reuses the buffers of rows. Without it a solver would allocate hundreds
// of times the memory that it holds.
type pool struct {
	free      [256][][]float64 // by size class
	allocated int64            // cells
}

// sizeClass rounds n up to a number with three significant bits. Classes are
// numbered in order of size.
func sizeClass(n int) (class, size int) {
	n = max(n, 8) - 1
	shift := bits.Len(uint(n)) - 3
	return 4*shift + n>>shift, (n>>shift + 1) << shift
}

// get returns at least n cells, with any contents. It prefers a free buffer of up
// to twice the size to a new one.
func (p *pool) get(n int) []float64 {
	class, size := sizeClass(n)
	for c := class; c <= class+4; c++ {
		if free := p.free[c]; len(free) > 0 {
			p.free[c] = free[:len(free)-1]
			return free[len(free)-1]
		}
	}
	p.allocated += int64(size)
	return make([]float64, size)
}

// release empties a row, and takes back its buffer.
func (p *pool) release(r *pooledRow) {
	if r.buffer != nil {
		class, _ := sizeClass(len(r.buffer))
		p.free[class] = append(p.free[class], r.buffer)
	}
	*r = pooledRow{}
}

// cover extends a row with zeros to include n cells from low, and returns those.
func (p *pool) cover(r *pooledRow, low, n int) []float64 {
	if r.empty() {
		r.low = low
	}
	if below, above := max(r.low-low, 0), max(low+n-1-r.high(), 0); below+above > 0 {
		old, size := *r, below+len(r.cells)+above
		outgrown := size > len(r.buffer)
		if outgrown {
			r.buffer = p.get(size)
		}
		r.row = row{r.low - below, r.buffer[:size]}
		copy(r.cells[below:], old.cells) // free if they are already in place
		clear(r.cells[:below])
		clear(r.cells[size-above:])
		if outgrown {
			p.release(&old)
		}
	}
	return r.cells[low-r.low:][:n]
}
