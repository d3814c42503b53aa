package zappytcp_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/scenetest"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func TestOpeningBurstAndRequests(t *testing.T) {
	for _, bare := range []bool{false, true} {
		s := oneTile()
		s.World.Slots, s.server.BareIDs = 2, bare
		s.run(t, func(r *rig) {
			spell := func(text string) []string {
				text = strings.NewReplacer("$O", fmt.Sprint(int(r.players()[0].Heading)), "$Q", "1 1 1 1 1 1 1").Replace(text)
				if bare {
					text = strings.ReplaceAll(text, "#", "")
				}
				return strings.Split(text, ";")
			}
			r.join().send("Incantation\n")
			var egg zappy.EggID
			r.arena.View(func(w *zappy.World) { egg = w.Eggs()[0].ID })

			gui, burst := r.greeted("GRAPHIC")
			assert.Equal(r, spell(fmt.Sprintf("msz 1 1;sgt 100;bct 0 0 $Q;tna red;"+
				"pnw #1 0 0 $O 1 red;pin #1 0 0 10 0 0 0 0 0 0;plv #1 1;enw #%d #-1 0 0;pic 0 0 1 #1", egg)), burst)
			for request, answer := range map[string]string{
				"msz": "msz 1 1", "mct": "bct 0 0 $Q", "bct 0 0": "bct 0 0 $Q", "tna": "tna red", "sgt": "sgt 100",
				"ppo #1": "ppo #1 0 0 $O", "plv 1": "plv #1 1", "pin #1": "pin #1 0 0 10 0 0 0 0 0 0",
				"bct 1 0": "sbp", "ppo #2": "sbp", "pin": "sbp", "sst 50": "sbp", "": "suc", "Look": "suc",
			} {
				assert.Equal(r, spell(answer), gui.ask(request+"\n", 0), request)
			}
		})
	}
}

func TestFrequencyAndNotesReachEveryGUI(t *testing.T) {
	s := classic()
	s.server.GUIControl = true
	s.run(t, func(r *rig) {
		player, setter, other := r.join(), r.watch(), r.watch()
		assert.Equal(r, []string{"sgt 700", "sst 700"}, setter.ask("sst 700\n", 0))
		require.NoError(r, r.arena.Announce("faster now"))
		other.expect("sgt 700", "smg faster now")
		assert.Equal(r, []string{"ok"}, player.ask("Left\n", 1))
	})
}

func TestGUIsCanBeLimitedOrTurnedOff(t *testing.T) {
	for allowed, config := range []zappytcp.Config{{NoGUI: true}, {MaxGUIs: 1}} {
		setup{server: config}.run(t, func(r *rig) {
			for range allowed {
				r.watch()
			}
			_, err := r.dialGUI().Next(r.Context())
			assert.ErrorIs(r, err, wire.ErrRefused)
			r.join()
		})
	}
}

func TestAGUIThatFallsBehindIsDropped(t *testing.T) {
	s := classic()
	s.EventBuffer, s.server.WriteTimeout = 4, -1
	s.run(t, func(r *rig) {
		gui := r.stalled("GRAPHIC", 1)
		r.join().ask(strings.Repeat("Left\n", 10), 70)
		_, _ = io.Copy(io.Discard, gui.conn)
		r.pass(0)
		assert.EqualValues(r, 1, r.server.Stats().Dropped)
	})
}

func (r *rig) dialGUI() *zappytcp.GUI {
	gui, err := zappytcp.DialGUI(r.Context(), "", zappytcp.GUIConfig{DialContext: r.listener.Dial})
	require.NoError(r, err)
	r.Cleanup(func() { gui.Close() })
	return gui
}

// A large map goes out in parts while play goes on, at first and for each "mct".
func TestASlowGUIOnALargeMapEndsWithTheServersState(t *testing.T) {
	s := classic().with(func(r *zappy.Rules) { r.StartFood, r.MealInterval = 3, 60 })
	s.World.Width, s.World.Height, s.World.Slots = 120, 90, 60
	s.run(t, func(r *rig) {
		gui := r.dialGUI()
		go func() {
			dice := rand.New(rand.NewPCG(1, 2))
			for range 60 {
				seat, err := r.arena.Join("red")
				if err != nil {
					return
				}
				for range 10 {
					c := zappy.Command{Verb: zappy.Verb(dice.IntN(int(zappy.Incantation) + 1))}
					if c.Verb == zappy.Broadcast {
						c.Verb = zappy.Set
					}
					assert.NoError(r, seat.Act(r.Context(), c))
				}
				time.Sleep(5 * tick)
			}
		}()
		require.NoError(r, gui.Request(r.Context(), wire.Request{Tag: wire.MapContent}))

		var scene wire.Scene
		met := map[zappy.PlayerID]bool{}
		ctx, cancel := context.WithTimeout(r.Context(), 400*tick+tick/2)
		defer cancel()
		for n := 1; ; n++ {
			u, err := gui.Next(ctx)
			if err != nil {
				require.ErrorIs(r, err, context.DeadlineExceeded)
				break
			}
			if u.Tag == wire.NewPlayer {
				require.False(r, met[u.Player], "introduced twice")
				met[u.Player] = true
			}
			require.True(r, u.Player <= 0 || met[u.Player] || u.Tag == wire.NewEgg, "news of a stranger: %+v", u)
			if scene.Apply(u); n%100 == 0 && n < 20_000 {
				time.Sleep(tick)
			}
		}
		require.NotEmpty(r, scene.Players)
		r.arena.View(func(w *zappy.World) { assert.Equal(r, scenetest.Of(w, 100), scene) })
	})
}
