//go:build unix

package main

import (
	"context"
	"math/rand/v2"
	"net/http"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

// A crowd is the workloads of the tests of takeovers. They all play the realm at the root.
type crowd struct {
	host      *operator
	workloads []workload
}

func newCrowd(more ...workload) crowd {
	host := &operator{}
	return crowd{host, append(more, &registrar{}, host, &traders{name: "Trader"})}
}

// resume checks each workload. By turns they connect to each of the servers.
func (c crowd) resume(t *testing.T, members ...member) {
	for _, m := range members {
		eventually(t, func() bool { return fetch(t, m.url+"/healthz").status == http.StatusOK })
	}
	c.host.url = members[0].admin
	for i, w := range c.workloads {
		w.resume(t, members[i%len(members)].url)
	}
}

// playThrough plays flat out, calls fault at a random moment, and stops when it returns.
func (c crowd) playThrough(t *testing.T, fault func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var underWay, stopped sync.WaitGroup
	defer stopped.Wait()
	defer cancel()
	for _, w := range c.workloads {
		underWay.Add(1)
		stopped.Go(func() {
			err := w.step(ctx)
			underWay.Done()
			assert.NoError(t, err)
			for err == nil {
				err = w.step(ctx)
			}
		})
	}
	underWay.Wait()
	time.Sleep(rand.N(60 * time.Millisecond)) // picks the moment, and waits for nothing
	fault()
}

func testOwnerKills(t *testing.T, server testenv.Program) {
	const kills = 20
	// A killed owner's connections close, so no takeover here waits for the lease.
	c := newCluster(t, server, "main", "-lease", "1h", "-content", writeFile(t, longFights), "-cooldown", "0", "-round-timeout", "1h")
	owner, players := c.start(), newCrowd(&fighter{name: "Direct"}, &fighter{name: "Forwarded"})
	owner.awaitMetric(t, "cluster_realms_served 1")
	for range kills {
		standby := c.start()
		players.resume(t, owner, standby)
		players.playThrough(t, func() { require.Error(t, owner.Stop(t, os.Kill)) })
		owner = standby
		owner.awaitMetric(t, "cluster_realms_served 1")
	}
	players.resume(t, owner)
}

func testFreeze(t *testing.T, server testenv.Program) {
	const roundTimeout = 2 * time.Second // shorter than the outage
	c := newCluster(t, server, "main", "-content", writeFile(t, longFights), "-cooldown", "0", "-round-timeout", roundTimeout.String())
	frozen, players := c.start(), newCrowd()
	frozen.awaitMetric(t, "cluster_realms_served 1")
	standby := c.start()
	players.resume(t, standby)

	var idler player
	idler.connect(t, frozen.url, "Idler")
	var before hollows.CombatView
	players.playThrough(t, func() {
		before = do(t, idler.Client, attack("post")).Combat
		signal(t, frozen, syscall.SIGSTOP)
		standby.awaitMetric(t, "cluster_realms_served 1")
		standby.awaitMetric(t, "cluster_forwarded 0")
	})
	returned := player{key: idler.key}
	after := returned.connect(t, standby.url, "Idler").Combat
	defer returned.Close()
	// An agent could die of an outage only if rounds timed out during it.
	require.Equal(t, before.CombatID, after.CombatID)
	inFight := time.Duration(after.Round-before.Round) * roundTimeout
	paused := time.Duration(after.DeadlineAt-before.DeadlineAt)*time.Millisecond - inFight
	assert.Greater(t, paused, time.Second, "the fight went on without a server")
	players.resume(t, standby)

	// The former owner finds this request, and those of the crowd, waiting when it wakes.
	late := make(chan error, 1)
	go func() {
		_, err := idler.Act(t.Context(), hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "too late"}})
		late <- err
	}()
	players.playThrough(t, func() {
		signal(t, frozen, syscall.SIGCONT)
		frozen.awaitMetric(t, "cluster_leases_lost_total 1")
	})
	idler.Close()
	assert.Error(t, <-late)
	players.resume(t, frozen, standby)
	assert.NotContains(t, fetch(t, frozen.url+"/watch/frame").body, "too late")

	var epoch int
	require.NoError(t, c.db.QueryRow("SELECT epoch FROM hollows_realms").Scan(&epoch))
	assert.Equal(t, 2, epoch, "the realm has had two writers, one after the other")
}

func signal(t testing.TB, m member, s os.Signal) {
	process, err := os.FindProcess(m.PID())
	require.NoError(t, err)
	require.NoError(t, process.Signal(s))
}
