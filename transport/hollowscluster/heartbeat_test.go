package hollowscluster

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

func TestAnOutageOfTheDatabase(t *testing.T) {
	db := sql.OpenDB(stdlib.GetConnector(pgx.ConnConfig{})) // the test plays the database's part
	defer db.Close()
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		realms := []string{"a", "b", "c", "d"}
		n, err := New(db, Config{
			Realms: realms, PeerURL: "http://127.0.0.1:4002", Logger: slog.New(slog.NewTextHandler(&log, nil)),
			Open: func(context.Context, string, *sqlstore.Store) (Service, error) { return Service{}, nil },
		})
		require.NoError(t, err)
		both := []sqlstore.Server{{ID: n.id(), Offers: realms}, {ID: "other", Offers: realms}}
		// beat makes heartbeats that get roster, or fail if it is nil. It returns the last plan.
		beat := func(times int, roster *sqlstore.Roster) (take []string, handOver string) {
			for range times {
				time.Sleep(n.heartbeatInterval())
				if roster == nil {
					n.recordFailure(errors.New("down"))
				} else {
					n.recordRoster(*roster, time.Now())
				}
				take, handOver = n.plan()
			}
			return take, handOver
		}

		uneven := &sqlstore.Roster{Servers: both, Owners: map[string]string{"a": n.id(), "b": n.id(), "c": n.id(), "d": "other"}}
		_, handOver := beat(3*heartbeatsPerLease, uneven)
		require.Equal(t, "a", handOver)
		_, handOver = beat(1, nil)
		assert.Empty(t, handOver, "no other node can take it now")

		beat(3*heartbeatsPerLease, nil)
		assert.Equal(t, Stats{Unowned: 4, HeartbeatFailures: 37}, n.Stats())
		assert.Equal(t, 1, strings.Count(log.String(), "a heartbeat failed"))

		take, _ := beat(graceHeartbeats, &sqlstore.Roster{Servers: both[:1]})
		assert.Empty(t, take, "the other node has yet to reconnect")
		take, _ = beat(1, &sqlstore.Roster{Servers: both})
		assert.Equal(t, []string{"a", "c"}, take)
		take, _ = beat(graceHeartbeats+1, &sqlstore.Roster{Servers: both})
		assert.Equal(t, realms, take, "the other node has not taken its share")
	})
}
