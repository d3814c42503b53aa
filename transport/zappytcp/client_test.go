package zappytcp_test

import (
	"context"
	"io"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

var (
	left        = zappy.Command{Verb: zappy.Left}
	incantation = zappy.Command{Verb: zappy.Incantation}
)

func (r *rig) clientConfig() zappytcp.ClientConfig {
	return zappytcp.ClientConfig{Team: "red", Dialect: r.arena.Dialect(), DialContext: r.listener.Dial}
}

func (r *rig) dial() *zappytcp.Client {
	client, err := zappytcp.Dial(r.Context(), "", r.clientConfig())
	require.NoError(r, err)
	r.Cleanup(func() { client.Close() })
	return client
}

// must returns a result that comes with no error.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestTypedCommands(t *testing.T) {
	for _, d := range dialects {
		oneTile().speaking(d).with(func(r *zappy.Rules) { r.RespawnInterval = 0 }).run(t, func(r *rig) {
			ctx, c := r.Context(), r.dial()
			heading := r.players()[0].Heading
			assert.NoError(r, c.Right(ctx))
			assert.Equal(r, heading.Right(), r.players()[0].Heading)
			assert.NoError(r, c.Left(ctx))
			assert.Equal(r, heading, r.players()[0].Heading)
			assert.NoError(r, c.Forward(ctx))
			assert.NoError(r, c.Broadcast(ctx, "hi"))
			assert.ErrorIs(r, c.Broadcast(ctx, "hi\nFork"), zappy.ErrBadCommand)

			assert.Len(r, must(c.Look(ctx)), d.Tiles(1))
			assert.True(r, must(c.Take(ctx, zappy.Linemate)))
			assert.False(r, must(c.Take(ctx, zappy.Linemate)))
			assert.Equal(r, zappy.Stock{10, 1}, must(c.Inventory(ctx)))
			assert.Zero(r, must(c.Incantation(ctx)))
			assert.True(r, must(c.Set(ctx, zappy.Linemate)))
			assert.Equal(r, 2, must(c.Incantation(ctx)))
			assert.True(r, must(c.Fork(ctx)))
			assert.Equal(r, 6, must(c.ConnectNbr(ctx)))
			assert.True(r, must(c.Eject(ctx)))
			assert.False(r, must(c.Eject(ctx)))

			assert.Equal(r, zappy.Underway, (<-c.Notices()).Kind)
			assert.Equal(r, zappy.Dead, (<-c.Notices()).Kind)
			_, open := <-c.Notices()
			assert.False(r, open)
			assert.ErrorIs(r, c.Forward(ctx), io.EOF)
		})
	}
}

func TestPipeliningLosesNothingAndWastesNoTick(t *testing.T) {
	for _, d := range dialects {
		classic().speaking(d).with(noHunger).run(t, func(r *rig) {
			c, began := r.dial(), time.Now()
			calls := must(c.Send(r.Context(), slices.Repeat([]zappy.Command{left, {Verb: zappy.Look}}, 150)...))
			for i, call := range calls {
				assert.Equal(r, []zappy.ReplyKind{zappy.OK, zappy.Seen}[i%2], must(call.Wait(r.Context())).Kind)
			}
			assert.Equal(r, 300*7*tick, time.Since(began))
		})
	}
}

func TestCallersShareAClient(t *testing.T) {
	classic().run(t, func(r *rig) {
		c := r.dial()
		impatient, cancel := context.WithTimeout(r.Context(), tick)
		defer cancel()
		assert.ErrorIs(r, c.Forward(impatient), context.DeadlineExceeded)

		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() { assert.Len(r, must(c.Look(r.Context())), 4) })
			callers.Go(func() { assert.Equal(r, 5, must(c.ConnectNbr(r.Context()))) })
		}
		callers.Wait()

		time.AfterFunc(tick, func() { c.Close() })
		assert.ErrorIs(r, c.Forward(r.Context()), io.EOF)
	})
}

func TestUnreadNoticesHoldUpNothing(t *testing.T) {
	classic().with(noHunger).run(t, func(r *rig) {
		sender, listener := r.dial(), r.dial()
		for range 1030 {
			require.NoError(r, sender.Broadcast(r.Context(), "hi"))
		}
		assert.NoError(r, listener.Forward(r.Context()))
		assert.EqualValues(r, 6, listener.Missed())
	})
}

// A Conn must work out Done from the text alone. A player in the process is
// told it by the rules, so the two must agree.
func TestConnPairsRepliesAmidRitualsAsTheRulesDo(t *testing.T) {
	type player interface {
		Act(context.Context, ...zappy.Command) error
		Next(context.Context) ([]zappy.Reply, error)
	}
	take := zappy.Command{Verb: zappy.Take, Resource: zappy.Thystame}
	for _, d := range dialects {
		for _, spoilt := range []bool{false, true} {
			for _, commands := range [][]zappy.Command{{take, take, left}, {incantation, take}, {left, incantation, incantation, left}} {
				transcript := func(join func(*rig) player) (replies []zappy.Reply) {
					oneTile().speaking(d).with(func(r *zappy.Rules) { r.RespawnInterval = 0 }).run(t, func(r *rig) {
						caster, follower := r.join(), join(r)
						caster.ask("Incantation\nBroadcast over\n", 1)
						require.NoError(r, follower.Act(r.Context(), commands...))
						if r.pass(1); spoilt {
							r.join().send("Take linemate\n")
						}
						for batch, err := follower.Next(r.Context()); err == nil; batch, err = follower.Next(r.Context()) {
							for _, reply := range batch {
								if reply.To = 0; reply.Kind != zappy.Message { // whose turn in a tick is left to the dice
									replies = append(replies, reply)
								}
							}
						}
					})
					return replies
				}
				want := transcript(func(r *rig) player { return must(r.arena.Join("red")) })
				got := transcript(func(r *rig) player { return must(zappytcp.DialConn(r.Context(), "", r.clientConfig())) })
				require.Greater(t, len(want), len(commands))
				assert.Equal(t, want, got, "%v, spoilt %v, %v", d, spoilt, commands)
			}
		}
	}
}

func TestDialFailures(t *testing.T) {
	classic().run(t, func(r *rig) {
		for team, want := range map[string]string{"blue": "refused", "GRAPHIC": "DialGUI", "red\nFork": "more than one line"} {
			config := r.clientConfig()
			config.Team = team
			_, err := zappytcp.Dial(r.Context(), "", config)
			assert.ErrorContains(r, err, want)
		}

		config := r.clientConfig()
		config.Dialect = zappy.Square
		_, err := must(zappytcp.Dial(r.Context(), "", config)).Look(r.Context())
		assert.ErrorIs(r, err, wire.ErrDialect)

		silent := memnet.Listen()
		go func() { _, _ = silent.Accept() }()
		ctx, cancel := context.WithTimeout(r.Context(), time.Second)
		defer cancel()
		_, err = zappytcp.Dial(ctx, "", zappytcp.ClientConfig{DialContext: silent.Dial})
		assert.ErrorIs(r, err, context.DeadlineExceeded)
	})
}

func TestAServerOutOfStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := func(replies string) *zappytcp.Client {
			config := zappytcp.ClientConfig{Dialect: zappy.Classic, DialContext: mock("WELCOME\n", "1\n5 5\n", replies)}
			c := must(zappytcp.Dial(t.Context(), "", config))
			t.Cleanup(func() { c.Close() })
			return c
		}
		_, err := dial("ok\n").Look(t.Context())
		assert.ErrorIs(t, err, zappytcp.ErrOutOfStep)
		_, err = dial("Elevation underway\n3\n").Incantation(t.Context())
		assert.ErrorIs(t, err, zappytcp.ErrOutOfStep)
		assert.Equal(t, 8, must(dial("Elevation underway\nCurrent level: 8\n").Incantation(t.Context())), "a victory cuts off the marker")
	})
}
