package hollowscluster

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

func allSettled(string) bool { return true }

func TestPlacement(t *testing.T) {
	all := []string{"x", "y", "z"}
	both := []sqlstore.Server{{ID: "a", Offers: all}, {ID: "b", Offers: all}}
	type owners = map[string]string
	for name, tt := range map[string]struct {
		servers         []sqlstore.Server
		owners, assigns owners
		move            string
	}{
		"free realms are shared out":        {both, nil, owners{"x": "a", "y": "b", "z": "a"}, ""},
		"nothing moves while one is free":   {both, owners{"x": "a", "y": "a"}, owners{"z": "b"}, ""},
		"a gap of one stays":                {both, owners{"x": "a", "y": "a", "z": "b"}, owners{}, ""},
		"a wider gap closes":                {both, owners{"x": "a", "y": "a", "z": "a"}, owners{}, "x"},
		"a lone server's realms stay":       {both, owners{"x": "lone", "y": "lone", "z": "lone"}, owners{}, ""},
		"a stopping server gets nothing":    {[]sqlstore.Server{{ID: "a"}, both[1]}, owners{"x": "b", "y": "b"}, owners{"z": "b"}, ""},
		"a server gets only what it offers": {[]sqlstore.Server{both[0], {ID: "b", Offers: all[2:]}}, owners{"x": "a", "y": "a", "z": "a"}, owners{}, "z"},
	} {
		p := newPlacement(sqlstore.Roster{Servers: tt.servers, Owners: tt.owners})
		assert.Equal(t, tt.assigns, p.assignments(), name)
		assert.Equal(t, tt.move, p.nextMove(allSettled), name)
		assert.Empty(t, p.nextMove(func(string) bool { return false }), name)
	}
}

func TestMovesEndWithAnEvenLoad(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		servers, roster := 1+dice.IntN(6), sqlstore.Roster{Owners: map[string]string{}}
		for i := range 1 + dice.IntN(20) {
			roster.Owners[fmt.Sprint("realm", i)] = fmt.Sprint(dice.IntN(1 + dice.IntN(servers)))
		}
		for i := range servers {
			roster.Servers = append(roster.Servers, sqlstore.Server{ID: fmt.Sprint(i), Offers: slices.Collect(maps.Keys(roster.Owners))})
		}
		for moves := 0; ; moves++ {
			move := newPlacement(roster).nextMove(allSettled)
			if move == "" {
				break
			}
			require.Less(t, moves, len(roster.Owners), "a realm has moved twice")
			delete(roster.Owners, move)
			maps.Copy(roster.Owners, newPlacement(roster).assignments())
		}
		loads := slices.Collect(maps.Values(newPlacement(roster).load))
		assert.LessOrEqual(t, slices.Max(loads)-slices.Min(loads), 1)
	}
}

func FuzzEnvelope(f *testing.F) {
	f.Add("/a b/\xff", "x=1;y=%zz&admin=true", "[::1]:80", true)
	f.Add("", "", "@", false)
	f.Fuzz(func(t *testing.T, path, query, remote string, admin bool) {
		in, out := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRequest(http.MethodGet, "/", nil)
		in.URL, in.RemoteAddr = &url.URL{Path: path, RawQuery: query}, remote
		in.Header.Set(envelopeHeader, query)
		_, _, _ = unwrap(in) // must not panic

		wrap(out, in, destination{realm: "north", admin: admin}, &peer{url: new(url.URL)})
		got, to, err := unwrap(out)
		require.NoError(t, err)
		assert.Equal(t, destination{realm: "north", admin: admin, hops: 1}, to)
		assert.Equal(t, in.URL, got.URL)
		assert.Equal(t, remote, got.RemoteAddr)
	})
}
