package zappybot_test

import (
	"math/rand/v2"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

// A script is a bot made of one function. Its first reply has no kind.
type script func(zappy.Reply) zappybot.Decision

func (s script) Start() zappybot.Decision              { return s(zappy.Reply{}) }
func (s script) React(r zappy.Reply) zappybot.Decision { return s(r) }

func scripted(s script) func(zappybot.Config) (zappybot.Bot, error) {
	return func(zappybot.Config) (zappybot.Bot, error) { return s, nil }
}

func send(commands ...zappy.Command) zappybot.Decision { return zappybot.Decision{Commands: commands} }

var (
	forward   = zappy.Command{Verb: zappy.Forward}
	inventory = zappy.Command{Verb: zappy.Inventory}
	takeFood  = zappy.Command{Verb: zappy.Take, Resource: zappy.Food}
)

// A mischief chooses a command, given all that its player has overheard.
type mischief func(dice *rand.Rand, heard []string) zappy.Command

// pest returns a team that roams, feeds itself, and makes mischief at each step.
func pest(do mischief) zappybot.Team {
	return zappybot.Team{Name: "pest", Players: 3, New: func(cfg zappybot.Config) (zappybot.Bot, error) {
		dice, heard := rand.New(rand.NewPCG(cfg.Seed, 0)), []string{"hello"}
		return script(func(r zappy.Reply) zappybot.Decision {
			if r.Kind == zappy.Message {
				heard = append(heard, r.Text)
			}
			if r.Kind != 0 && r.Kind != zappy.Carried {
				return zappybot.Decision{}
			}
			turn := zappy.Command{Verb: []zappy.Verb{zappy.Forward, zappy.Left, zappy.Right}[dice.IntN(3)]}
			return send(turn, forward, takeFood, do(dice, heard), inventory)
		}), nil
	}}
}

func say(text string) zappy.Command { return zappy.Command{Verb: zappy.Broadcast, Text: text} }

func repeatLatest(_ *rand.Rand, heard []string) zappy.Command { return say(heard[len(heard)-1]) }

func repeatAny(dice *rand.Rand, heard []string) zappy.Command {
	return say(heard[dice.IntN(len(heard))])
}

func garble(dice *rand.Rand, heard []string) zappy.Command {
	word := []byte(heard[len(heard)-1])
	word[dice.IntN(len(word))] = byte('A' + dice.IntN(26))
	return say(string(word))
}

func mimicServer(dice *rand.Rand, _ []string) zappy.Command {
	return say([]string{"dead", "Current level: 8", "ko", strings.Repeat("x", zappy.MaxText)}[dice.IntN(4)])
}

func sometimes(verb zappy.Verb) mischief {
	return func(dice *rand.Rand, _ []string) zappy.Command {
		if dice.IntN(3) > 0 {
			return forward
		}
		return zappy.Command{Verb: verb, Resource: zappy.Linemate + zappy.Resource(dice.IntN(6))}
	}
}
