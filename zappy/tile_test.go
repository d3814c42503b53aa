package zappy

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATileHoldsMoreThanFitsInAByte(t *testing.T) {
	for _, n := range []int{253, 254, 255, 256, 300} {
		for _, want := range []Tile{
			{Players: n},
			{Players: 1, Stock: Stock{Sibur: n}},
			{Players: n, Stock: Stock(slices.Repeat([]int{n}, int(NumResources)))},
		} {
			rules := DefaultRules()
			rules.Density, rules.StartFood = Stock{}, 2
			w, err := New(Config{Width: 1, Height: 1, Slots: n, Rules: &rules})
			require.NoError(t, err)
			for range want.Players {
				_, _, err := w.Join("team1")
				require.NoError(t, err)
			}
			for r, count := range want.Stock {
				w.supply(0, Resource(r), count)
			}
			var save bytes.Buffer
			require.NoError(t, w.Save(&save))
			restored, err := Restore(Config{Rules: &rules}, &save)
			require.NoError(t, err)

			for _, w := range []*World{w.Clone(), restored, w} {
				assert.Equal(t, want, w.Tile(Point{}))
				for _, c := range []Command{{Verb: Set}, {Verb: Forward}, {Verb: Look}, {Verb: Take}} {
					_, err := w.Act(1, c)
					require.NoError(t, err)
				}
				seen := w.Advance(28).Replies[2].Tiles
				assert.Equal(t, slices.Repeat([]Tile{{want.Players, want.Stock.Plus(Stock{Food: 1})}}, 9), seen)
				assert.Equal(t, want, w.Tile(Point{}))
				w.Advance(1000)
				assert.Equal(t, Tile{Stock: want.Stock}, w.Tile(Point{}), "once all have starved")
			}
		}
	}
}
