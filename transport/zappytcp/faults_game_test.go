package zappytcp_test

// This file and faults_io_test.go each cover kinds of fault that public Zappy
// servers and other line servers have shipped. These are faults of the game.

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
)

func TestABadFrequencyLeavesTheClockAlone(t *testing.T) {
	s := classic()
	s.server.GUIControl = true
	s.run(t, func(r *rig) {
		player, gui := r.join(), r.watch()
		for _, bad := range []string{"0", "-1", "10001", "99999999999", "1.5", "x", "", "5 5"} {
			assert.Equal(r, []string{"sbp"}, gui.ask("sst "+bad+"\n", 0), bad)
		}
		assert.Equal(r, []string{"sgt 100"}, gui.ask("sgt\n", 0))
		player.assertPrompt()
	})
}

func TestARefusedClientIsNoPlayer(t *testing.T) {
	for _, d := range dialects {
		s := classic().speaking(d)
		s.World.Slots = 1
		s.run(t, func(r *rig) {
			player, gui := r.join(), r.watch()
			names := []string{"red", "blue", "RED", "", "graphic", "Look", "\xff\x00"}
			for _, name := range names {
				_, answer := r.greeted(name + "\nLook")
				assert.Equal(r, []string{"ko", closed}, answer, name)
			}
			gui.expect()
			assert.Len(r, r.players(), 1)
			assert.EqualValues(r, len(names), r.server.Stats().Refused)
			player.assertPrompt()
		})
	}
}

func TestEveryParticipantHearsOfARitual(t *testing.T) {
	for d, follows := range map[zappy.Dialect][]string{zappy.Classic: {"Elevation underway"}, zappy.Square: nil} {
		oneTile().speaking(d).run(t, func(r *rig) {
			caster, follower := r.join(), r.join()
			for _, risen := range []string{"Current level: 2", "Current level: 3"} {
				assert.Equal(r, []string{"Elevation underway"}, caster.ask("Incantation\n", 299))
				follower.expect(follows...)
				r.pass(1)
				caster.expect(risen)
				follower.expect(risen)
			}
		})
	}
	oneTile().with(func(r *zappy.Rules) { r.RespawnInterval = 0 }).run(t, func(r *rig) {
		caster, follower := r.join(), r.join()
		caster.send("Incantation\n")
		thief := r.join()
		assert.Equal(r, []string{"ok"}, thief.ask("Take linemate\n", 300))
		caster.expect("Elevation underway", "ko")
		follower.expect("Elevation underway", "ko")
	})
}

func TestARitualTakesAllOfItsLevelAndNoOthers(t *testing.T) {
	oneTile().with(func(r *zappy.Rules) { r.Rituals[1].Players = 1 }).run(t, func(r *rig) {
		bystander := r.join()
		require.Contains(r, bystander.ask("Incantation\nLook\nIncantation\n", 620), "Current level: 3")
		caster, spare := r.join(), r.join()
		caster.send("Incantation\n")
		assert.Equal(r, []string{"ok"}, bystander.ask("Right\n", 7))
		r.pass(293)
		bystander.expect()
		caster.expect("Elevation underway", "Current level: 2")
		spare.expect("Elevation underway", "Current level: 2")
	})
}

func TestARefusedRitualIsAnsweredOnce(t *testing.T) {
	for name, rules := range map[string]func(*zappy.Rules){
		"no stones":       func(r *zappy.Rules) { r.Density = zappy.Stock{} },
		"too few players": func(r *zappy.Rules) { r.Rituals[0].Players = 2 },
	} {
		for _, d := range dialects {
			oneTile().speaking(d).with(rules).run(t, func(r *rig) {
				player, gui := r.join(), r.watch()
				assert.Equal(r, []string{"ko", "5"}, player.ask("Incantation\nConnect_nbr\n", 0), name)
				r.pass(601)
				player.expect()
				assert.Empty(r, starting("pie", gui.heard()))
			})
		}
	}
}

func TestOnlyTheStarvedPlayerHearsDead(t *testing.T) {
	for _, d := range dialects {
		oneTile().speaking(d).run(t, func(r *rig) {
			early := r.join()
			r.pass(500)
			late, gui := r.join(), r.watch()
			r.pass(759)
			early.expect()
			r.pass(1)
			early.expect("dead", closed)
			late.expect()
			assert.Equal(r, []string{"pdi #1"}, starting("pdi", gui.heard()))
			r.pass(500)
			late.expect("dead", closed)
		})
	}
}

func TestSoundIsRelativeToEveryHeading(t *testing.T) {
	classic().with(noHunger).run(t, func(r *rig) {
		listener, sender := r.join(), r.join()
		// Anticlockwise from north, and across the edges of the map.
		for i, at := range []zappy.Point{{Y: 9}, {X: 9, Y: 9}, {X: 9}, {X: 9, Y: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 1}, {X: 1, Y: 9}} {
			sender.steer(1, at, zappy.North)
			for turns := range 4 {
				listener.steer(0, zappy.Point{}, zappy.North+zappy.Heading(turns))
				assert.Equal(r, []string{"ok"}, sender.ask("Broadcast hi\n", 7))
				listener.expect(fmt.Sprintf("message %d, hi", (i+2*turns)%8+1))
			}
		}
	})
}

func TestEjectIsRelativeToTheVictim(t *testing.T) {
	classic().with(noHunger).run(t, func(r *rig) {
		pusher, victim := r.join(), r.join()
		for pushing := zappy.North; pushing <= zappy.West; pushing++ {
			for facing, want := range map[zappy.Heading]string{
				pushing: "eject: 5", pushing.Left(): "eject: 3", pushing.Left().Left(): "eject: 1", pushing.Right(): "eject: 7",
			} {
				pusher.steer(0, zappy.Point{}, pushing)
				victim.steer(1, zappy.Point{}, facing)
				assert.Equal(r, []string{"ok"}, pusher.ask("Eject\n", 7))
				victim.expect(want)
			}
		}
	})
}

func TestAPlayerSeesItselfOnlyWhereItIs(t *testing.T) {
	for _, d := range dialects {
		classic().speaking(d).run(t, func(r *rig) {
			player := r.join()
			for _, walk := range []string{"", "Forward\nRight\nRight\n"} {
				player.ask(walk, 21)
				tiles := strings.Split(strings.Join(player.ask("Look\n", 7), ""), ",")
				assert.Contains(r, tiles[0], "player")
				assert.NotContains(r, strings.Join(tiles[1:], ""), "player")
			}
		})
	}
}

func TestTicksBecomeWallTime(t *testing.T) {
	for frequency, want := range map[int]time.Duration{
		1: 7 * time.Second, 2: 3500 * time.Millisecond, 100: 70 * time.Millisecond, 3000: 2333334, 10_000: 700 * time.Microsecond,
	} {
		s := classic()
		s.Frequency = frequency
		s.run(t, func(r *rig) {
			player, began := r.join(), time.Now()
			player.send("Forward\n")
			assert.Equal(r, "ok", <-player.lines)
			assert.Equal(r, want, time.Since(began))
		})
	}
}
