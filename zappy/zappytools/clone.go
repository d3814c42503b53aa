package zappytools

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
)

// CloneFor returns a copy of tools from [ForWorld] that plays in w, a clone of their
// world. If no player has joined, w may be any world with the same rules, teams and
// dialect, and that is far quicker than ForWorld. No call may be under way.
// The copy has no [Tools.StopWhen] function.
func (t *Tools) CloneFor(w *zappy.World) (*Tools, error) {
	if t.live {
		return nil, errors.New("zappytools: the tools of an arena cannot be cloned")
	}
	driver := &worldDriver{world: w, players: map[zappy.PlayerID]*player{}}
	clone := &Tools{driver: driver, config: t.config, rules: t.rules, dialect: t.dialect, compiled: t.compiled}
	var err error
	if clone.set, err = tool.Forward(cloneCaller{clone}, t.compiled.Specs()); err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.players {
		copied := newPlayer(p.id, p.handle)
		copied.owner, copied.playerState = p.owner, p.state()
		clone.players, driver.players[p.id] = append(clone.players, copied), copied
	}
	return clone, nil
}

// A cloneCaller passes a clone, through the context, to the handlers of the set that it shares.
type cloneCaller struct{ clone *Tools }

type cloneKey struct{}

func (c cloneCaller) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return c.clone.compiled.Call(context.WithValue(ctx, cloneKey{}, c.clone), name, input)
}

// handler returns a function that runs a method on t, or on the clone that a call is for.
func handler[In any](t *Tools, method func(*Tools, context.Context, In) (Reply, error)) func(context.Context, In) (Reply, error) {
	return func(ctx context.Context, in In) (Reply, error) {
		if clone, ok := ctx.Value(cloneKey{}).(*Tools); ok {
			return method(clone, ctx, in)
		}
		return method(t, ctx, in)
	}
}
