package episode_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// doors is a game in which a prize is behind one of four doors.
type doors struct {
	prize  int
	status episode.Status
}

type doorsKey struct{}

type choice struct {
	Door int `json:"door"`
}

// The tools are made once, since compiling a schema takes longer than starting a
// game. Their handlers get the game from the context.
var doorTools = func() *tool.Set {
	open, err := tool.New("open", "Opens a door, from 0 to 3.", func(ctx context.Context, in choice) (map[string]bool, error) {
		g := ctx.Value(doorsKey{}).(*doors)
		if in.Door == g.prize {
			g.status = episode.Status{Score: 1, End: episode.Goal}
		}
		return map[string]bool{"found": in.Door == g.prize}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	set, err := tool.NewSet(open)
	if err != nil {
		log.Fatal(err)
	}
	return set
}()

func (g *doors) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return doorTools.Call(context.WithValue(ctx, doorsKey{}, g), name, input)
}

func (g *doors) Status() episode.Status       { return g.status }
func (g *doors) Clone() (episode.Game, error) { return new(*g), nil }

var findPrize = &episode.Task{
	ID: "doors/prize", Prompt: "Find the prize in three tries.", Tools: doorTools.Specs(), MaxCalls: 3,
	NewGame: func(seed uint64) (episode.Game, error) {
		return &doors{prize: rand.New(rand.NewPCG(seed, 0)).IntN(4)}, nil
	},
}

func inOrder(ctx context.Context, p episode.Player) error {
	for door := 0; ; door++ {
		if _, err := tool.Call[json.RawMessage](ctx, p, "open", choice{door}); err != nil {
			return err
		}
	}
}

// A task of your own, and two agents compared on it.
func Example() {
	ctx, task := context.Background(), findPrize
	mine, err := episode.Run(ctx, task, inOrder, episode.RunConfig{Seeds: 100})
	if err != nil {
		log.Fatal(err)
	}
	baseline, err := episode.Run(ctx, task, task.RandomAgent(), episode.RunConfig{Seeds: 100})
	if err != nil {
		log.Fatal(err)
	}
	comparison, err := episode.Compare(mine, baseline)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.2f\n", mine.Mean, mine.Interval)
	fmt.Printf("%+.2f %.2f %v\n", comparison.Difference, comparison.Interval, comparison.Significant)
	// Output:
	// 0.68 {0.58 0.76}
	// +0.41 {0.26 0.53} true
}

func ExampleEpisode_Step() {
	e, err := findPrize.Start(1)
	if err != nil {
		log.Fatal(err)
	}
	for door := 0; !e.Status().Done(); door++ {
		step, err := e.Step(context.Background(), "open", fmt.Appendf(nil, `{"door":%d}`, door))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(string(step.Reply), step.Reward)
	}
	// Output:
	// {"found":false} 0
	// {"found":false} 0
	// {"found":false,"episode":{"score":0,"end":"out_of_calls"}} 0
}
