package zappytasks

import (
	"context"
	"math/rand/v2"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

// playAtRandom sends a few well-formed commands at a time, to any of its players, and now and then tries to recruit.
func (d *definition) playAtRandom(ctx context.Context, p episode.Player) error {
	for players := []string{firstPlayer}; ; {
		if len(players) < d.players && p.Rand.IntN(10) == 0 {
			reply, err := tool.Call[zappytools.Reply](ctx, p, joinTool, struct{}{})
			if err != nil {
				return err
			}
			if reply.Refused == "" {
				players = append(players, reply.Player)
			}
		}
		in := actInput{Player: players[p.Rand.IntN(len(players))]}
		for range 1 + p.Rand.IntN(5) {
			in.Commands = append(in.Commands, randomCommand(p.Rand))
		}
		if _, err := tool.Call[struct{}](ctx, p, actTool, in); err != nil {
			return err
		}
	}
}

func randomCommand(rng *rand.Rand) string {
	switch verb := zappy.Forward + zappy.Verb(rng.IntN(int(zappy.Incantation))); verb {
	case zappy.Take, zappy.Set:
		return verb.String() + " " + zappy.Resource(rng.IntN(int(zappy.NumResources))).String()
	case zappy.Broadcast:
		return "Broadcast hello"
	default:
		return verb.String()
	}
}
