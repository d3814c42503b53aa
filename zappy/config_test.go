package zappy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func groundOf(w *World) (sum Stock) {
	for y := range w.Map().Height {
		for x := range w.Map().Width {
			sum = sum.Plus(w.Tile(Point{x, y}).Stock)
		}
	}
	return sum
}

func TestZeroConfig(t *testing.T) {
	w, err := New(Config{})
	require.NoError(t, err)
	assert.Equal(t, Torus{10, 10}, w.Map())
	assert.Equal(t, Square, w.Dialect())
	assert.Equal(t, []Team{{Name: "team1", Eggs: 6}}, w.Teams())
	assert.Equal(t, DefaultRules(), w.Rules())
	_, due := w.NextDue()
	assert.False(t, due, "an empty world has nothing to wake for")
}

func TestStartingResources(t *testing.T) {
	for size, want := range map[Torus]Stock{
		{10, 10}:     {50, 30, 15, 10, 10, 8, 5},
		{11, 13}:     {71, 42, 21, 14, 14, 11, 7},
		{1, 1}:       {1, 1, 1, 1, 1, 1, 1},
		{1000, 1000}: {500_000, 300_000, 150_000, 100_000, 100_000, 80_000, 50_000},
	} {
		w, err := New(Config{Width: size.Width, Height: size.Height})
		require.NoError(t, err)
		assert.Equal(t, want, groundOf(w), size)
	}
}

func TestBadConfigs(t *testing.T) {
	teams := func(names ...string) func(*Config) { return func(c *Config) { c.Teams = names } }
	for want, spoil := range map[string]func(*Config){
		"Width must be from 1 to 1000, not 1001": func(c *Config) { c.Width = 1001 },
		"Height":                                 func(c *Config) { c.Height = -1 },
		"Slots must":                             func(c *Config) { c.Slots = -1 },
		"MaxEggs":                                func(c *Config) { c.MaxEggs = 5 },
		"Dialect":                                speaking(2),
		`"red" is given twice`:                   teams("red", "blue", "red"),
		"kept for spectators":                    teams("GRAPHIC"),
		`name ""`:                                teams(""),
		`"a b"`:                                  teams("a b"),
		`"a\nseg"`:                               teams("a\nseg"),
		`"\xff"`:                                 teams("\xff"),
		"1 to 256 bytes":                         teams(strings.Repeat("x", 257)),
		"StartFood":                              ruled(func(r *Rules) { r.StartFood = -1 }),
		"MealInterval":                           ruled(func(r *Rules) { r.MealInterval = 1 << 40 }),
		"RespawnInterval":                        ruled(func(r *Rules) { r.RespawnInterval = -1 }),
		"Winners":                                ruled(func(r *Rules) { r.Winners = -1 }),
		"the cost of Set":                        ruled(func(r *Rules) { r.Costs.Set = -7 }),
		"the cost of Incantation":                ruled(func(r *Rules) { r.Costs.Incantation = 0 }),
		"Density[sibur]":                         ruled(func(r *Rules) { r.Density[Sibur] = -1 }),
		"the number of Rituals":                  ruled(func(r *Rules) { r.Rituals = nil }),
		"Rituals[2].Players":                     ruled(func(r *Rules) { r.Rituals[2].Players = 0 }),
		"Rituals[6].Stones[phiras]":              ruled(func(r *Rules) { r.Rituals[6].Stones[Phiras] = -1 }),
	} {
		cfg := Config{Rules: new(DefaultRules())}
		spoil(&cfg)
		_, err := New(cfg)
		assert.ErrorIs(t, err, ErrBadConfig, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestWorldKeepsItsOwnRules(t *testing.T) {
	rules := DefaultRules()
	w, err := New(Config{Rules: &rules})
	require.NoError(t, err)
	rules.Rituals[0].Players = 9
	w.Rules().Rituals[1].Players = 9
	assert.Equal(t, DefaultRules(), w.Rules())
}
