package agentcmd

import (
	"fmt"
	"math"
)

// In this package every product that feeds a sum is converted with float64(),
// which forbids the compiler to fuse the two and round differently on some CPUs.

// A Vec is a point, in blocks. Z is up.
type Vec struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// Cell returns the cell that v is in. It rounds down, also below zero.
func (v Vec) Cell() Cell { return Cell{floor(v.X), floor(v.Y), floor(v.Z)} }

// Distance returns the length of the straight line from v to w.
func (v Vec) Distance(w Vec) float64 { return math.Sqrt(v.squaredDistance(w)) }

// Towards returns the point at a distance along the line from v to w, or w
// itself if that is no further.
func (v Vec) Towards(w Vec, distance float64) Vec {
	length := v.Distance(w)
	if length <= distance {
		return w
	}
	return v.between(w, distance/length)
}

// String returns v as "(x, y, z)", to a thousandth of a block.
func (v Vec) String() string {
	short := func(f float64) float64 { return math.Round(f*1000) / 1000 }
	return fmt.Sprintf("(%.10g, %.10g, %.10g)", short(v.X), short(v.Y), short(v.Z))
}

func (v Vec) between(w Vec, part float64) Vec {
	return Vec{v.X + float64((w.X-v.X)*part), v.Y + float64((w.Y-v.Y)*part), v.Z + float64((w.Z-v.Z)*part)}
}

func (v Vec) squaredDistance(w Vec) float64 {
	return square(v.X-w.X) + square(v.Y-w.Y) + square(v.Z-w.Z)
}

// A Cell is the place of one block. It fills [X, X+1), and so on each axis.
type Cell struct {
	X int `json:"x"`
	Y int `json:"y"`
	Z int `json:"z"`
}

// Centre returns the middle of the cell, to which reach and sight are measured.
func (c Cell) Centre() Vec { return Vec{float64(c.X) + 0.5, float64(c.Y) + 0.5, float64(c.Z) + 0.5} }

// Floor returns the middle of the cell's floor: the position of an agent that stands in it.
func (c Cell) Floor() Vec { return Vec{float64(c.X) + 0.5, float64(c.Y) + 0.5, float64(c.Z)} }

// Add returns the cell at an offset from c.
func (c Cell) Add(x, y, z int) Cell { return Cell{c.X + x, c.Y + y, c.Z + z} }

// String returns c as "(x, y, z)".
func (c Cell) String() string { return fmt.Sprintf("(%d, %d, %d)", c.X, c.Y, c.Z) }

// A box is the cells from lo to hi, both included.
type box struct{ lo, hi Cell }

func (b box) contains(c Cell) bool {
	return b.lo.X <= c.X && c.X <= b.hi.X && b.lo.Y <= c.Y && c.Y <= b.hi.Y && b.lo.Z <= c.Z && c.Z <= b.hi.Z
}

// containsPoint is false if a coordinate is NaN.
func (b box) containsPoint(v Vec) bool {
	return within(v.X, b.lo.X, b.hi.X) && within(v.Y, b.lo.Y, b.hi.Y) && within(v.Z, b.lo.Z, b.hi.Z)
}

func (b box) union(o box) box {
	return box{
		Cell{min(b.lo.X, o.lo.X), min(b.lo.Y, o.lo.Y), min(b.lo.Z, o.lo.Z)},
		Cell{max(b.hi.X, o.hi.X), max(b.hi.Y, o.hi.Y), max(b.hi.Z, o.hi.Z)},
	}
}

func (b box) cells(yield func(Cell) bool) {
	for x := b.lo.X; x <= b.hi.X; x++ {
		for y := b.lo.Y; y <= b.hi.Y; y++ {
			for z := b.lo.Z; z <= b.hi.Z; z++ {
				if !yield(Cell{x, y, z}) {
					return
				}
			}
		}
	}
}

// neighbours returns the offsets of the cells that share a face with a cell.
func neighbours() [6]Cell {
	return [...]Cell{{0, 0, -1}, {0, 0, 1}, {0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}}
}

func around(c Cell, radius int) box {
	return box{c.Add(-radius, -radius, -radius), c.Add(radius, radius, radius)}
}

func within(f float64, lo, hi int) bool { return f >= float64(lo) && f < float64(hi+1) }
func floor(f float64) int               { return int(math.Floor(f)) }
func square(f float64) float64          { return float64(f * f) }
func abs(n int) int                     { return max(n, -n) }
