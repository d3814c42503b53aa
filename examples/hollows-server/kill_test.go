package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// A workload plays one step at a time, and remembers what it was told.
type workload interface {
	// resume connects to a new server and checks it: all that was acknowledged
	// is there, and the step that was cut short is there wholly or not at all.
	resume(t *testing.T, url string)
	step(ctx context.Context) error
}

func testKills(t *testing.T, server testenv.Program, db string) {
	kills := 50
	if strings.HasPrefix(db, "postgres") {
		kills = 15
	}
	t.Setenv("HOLLOWS_ADMIN_TOKEN", adminToken)
	host := &operator{}
	workloads := []workload{&registrar{}, host, &eraser{host: host}, &designer{host: host}}
	for i := range 4 {
		workloads = append(workloads, &traders{name: fmt.Sprint("Trader ", i)}, &fighter{name: fmt.Sprint("Fighter ", i)})
	}
	content, steps := writeFile(t, longFights), make([]int, len(workloads))

	for killed := 0; ; killed++ {
		process := server.Start(t, "-addr", "127.0.0.1:0", "-admin", "127.0.0.1:0", "-db", db, "-content", content,
			"-cooldown", "0", "-round-timeout", "1h", "-max-conns-per-ip", "0")
		host.url = urlAfter(t, process, "Admin at")
		for _, w := range workloads {
			w.resume(t, urlAfter(t, process, "Listening on"))
		}
		if killed == kills || t.Failed() {
			t.Logf("%d kills; steps acknowledged: %v", killed, steps)
			return
		}

		ctx, cancel := context.WithCancel(t.Context())
		var underWay, stopped sync.WaitGroup
		for i, w := range workloads {
			underWay.Add(1)
			stopped.Go(func() {
				err := w.step(ctx)
				underWay.Done()
				for ; err == nil; err = w.step(ctx) {
					steps[i]++
				}
				assert.NotErrorAs(t, err, new(*hollows.Error), "only the kill may stop play")
			})
		}
		underWay.Wait()
		time.Sleep(rand.N(60 * time.Millisecond)) // picks the moment, and waits for nothing
		require.Error(t, process.Stop(t, os.Kill))
		cancel()
		stopped.Wait()
	}
}

// A player is an agent that lasts from one server to the next.
type player struct {
	key string
	*hollowsws.Client
}

// connect registers the agent the first time, and returns what it sees.
func (p *player) connect(t *testing.T, url, name string) hollows.Observation {
	if p.Client != nil {
		p.Close()
	}
	if p.key == "" {
		registration, err := registerAs(t.Context(), url, name)
		require.NoError(t, err)
		p.key = registration.Key
		t.Cleanup(func() { p.Close() })
	}
	client, err := hollowsws.Dial(t.Context(), url, p.key, noRedial)
	require.NoError(t, err)
	p.Client = client
	seen, err := p.Observe(t.Context())
	require.NoError(t, err)
	return seen
}

func registerAs(ctx context.Context, url, name string) (hollowsws.Registration, error) {
	key, err := wallet.NewKey()
	if err != nil {
		return hollowsws.Registration{}, err
	}
	return hollowsws.Register(ctx, url, name, key, hollowsws.ClientConfig{})
}

// A registrar enrols one agent after another.
type registrar struct {
	url       string
	tries     int
	unchecked []hollowsws.Registration
}

func (r *registrar) resume(t *testing.T, url string) {
	for _, registration := range r.unchecked {
		client, err := hollowsws.Dial(t.Context(), url, registration.Key, noRedial)
		require.NoError(t, err)
		assert.Equal(t, registration.Agent, client.Agent())
		client.Close()
	}
	r.url, r.unchecked = url, nil
}

func (r *registrar) step(ctx context.Context) error {
	r.tries++
	registration, err := registerAs(ctx, r.url, fmt.Sprint("Newcomer ", r.tries))
	if err == nil {
		r.unchecked = append(r.unchecked, registration)
	}
	return err
}

// A fighter plays round after round of one fight.
type fighter struct {
	player
	name string
	told hollows.CombatView
}

func (f *fighter) resume(t *testing.T, url string) {
	found := f.connect(t, url, f.name).Combat
	switch {
	case !f.told.Active:
		found = do(t, f.Client, attack("post")).Combat
	case found.Round == f.told.Round:
		assert.Greater(t, found.DeadlineAt, f.told.DeadlineAt, "the deadline is fresh")
		f.told.DeadlineAt = found.DeadlineAt
		assert.Equal(t, f.told, found)
	default:
		assert.Equal(t, f.told.Round+1, found.Round)
		assert.Equal(t, f.told.CombatID, found.CombatID)
	}
	f.told = found
}

func (f *fighter) step(ctx context.Context) error {
	reply, err := f.Act(ctx, strike(f.told.CombatID))
	if err == nil {
		f.told = reply.Observation.Combat
	}
	return err
}

// Two traders sell a bandage back and forth. The prices differ, so their books
// never repeat and a lost trade shows.
type traders struct {
	name    string
	players [2]player
	told    books
	offer   hollows.TradeID
}

type books struct {
	gold, bandages [2]int
	offered        bool
}

func (b books) seller() int { return b.bandages[1] }
func (b books) price() int  { return 1 + b.seller() }

// next returns the books after one more step.
func (b books) next() books {
	if b.offered {
		b.gold[b.seller()] += b.price()
		b.gold[1-b.seller()] -= b.price()
		b.bandages[0], b.bandages[1] = b.bandages[1], b.bandages[0]
	}
	b.offered = !b.offered
	return b
}

func (tr *traders) resume(t *testing.T, url string) {
	fresh := tr.told == books{}
	var found books
	for i := range tr.players {
		seen := tr.players[i].connect(t, url, fmt.Sprint(tr.name, " ", i))
		if fresh {
			seen = stock(t, tr.players[i].Client, i == 0)
		}
		found.gold[i], found.offered = seen.Agent.Gold, len(seen.Trades) > 0
		for _, item := range seen.Inventory {
			found.bandages[i] += item.Quantity
		}
		if found.offered {
			tr.offer = seen.Trades[0].ID
		}
	}
	if !fresh {
		assert.Equal(t, tr.told.gold[0]+tr.told.gold[1], found.gold[0]+found.gold[1], "gold adds up")
		assert.Contains(t, []books{tr.told, tr.told.next()}, found)
	}
	tr.told = found
}

func stock(t *testing.T, client *hollowsws.Client, withBandage bool) hollows.Observation {
	seen := do(t, client, attack("pinata"))
	for seen.Combat.Active {
		seen = do(t, client, strike(seen.Combat.CombatID))
	}
	if withBandage {
		seen = do(t, client, hollows.Action{Name: hollows.ActionBuy, Target: "bandage"})
	}
	return seen
}

func (tr *traders) step(ctx context.Context) error {
	seller, buyer := tr.players[tr.told.seller()], tr.players[1-tr.told.seller()]
	actor, action := buyer, hollows.Action{Name: hollows.ActionAcceptTrade, Params: hollows.Params{TradeID: tr.offer}}
	if !tr.told.offered {
		actor, action = seller, hollows.Action{Name: hollows.ActionTrade, Params: hollows.Params{
			TargetAgentID: buyer.Agent().ID,
			OfferItems:    []hollows.Stack{{ItemCode: "bandage", Quantity: 1}},
			RequestGold:   tr.told.price(),
		}}
	}
	reply, err := actor.Act(ctx, action)
	if err == nil {
		tr.told, tr.offer = tr.told.next(), reply.Data.TradeID
	}
	return err
}
