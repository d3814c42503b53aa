package episode

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

// An Agent plays one episode. It may simply return the first error of a call, since
// [ErrEnded] is no failure. It must return when ctx ends. [Run] calls it from many
// goroutines at once.
type Agent func(ctx context.Context, p Player) error

// A Player is all that an [Agent] is given. It does not show the seed or the game.
type Player struct {
	tool.Caller
	Prompt string
	Tools  []tool.Spec
	// Rand is for the agent's own choices. It is the same whenever a seed is played, and
	// is independent of the game's dice.
	Rand *rand.Rand
}

// NewPlayer returns the Player that [Run] gives an agent for a seed, but with calls going to c.
func (t *Task) NewPlayer(seed uint64, c tool.Caller) Player {
	key := sha256.Sum256(fmt.Append(nil, "agent ", seed))
	return Player{Caller: c, Prompt: t.Prompt, Tools: t.Tools, Rand: rand.New(rand.NewChaCha8(key))}
}
