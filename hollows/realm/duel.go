package realm

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/hollows"
)

// A PendingMove is a move in a duel that is committed, and waits for the other
// side's move or for the deadline. It holds no lock and no goroutine.
type PendingMove struct {
	realm  *Realm
	agent  hollows.AgentID
	done   chan struct{}
	result hollows.Result // still Waiting after done is closed if the result was lost
}

// Done is closed once [PendingMove.Wait] has no more to wait for.
func (p *PendingMove) Done() <-chan struct{} { return p.done }

// Wait returns the move's reply, once its round is resolved or the duel ends. The
// observation is taken when Wait returns. If ctx ends or the realm stops first, the
// move stands, and the error matches [ErrResultUnknown] as well as the cause.
func (p *PendingMove) Wait(ctx context.Context) (Reply, error) {
	select {
	case <-p.done:
	case <-ctx.Done():
		return Reply{}, fmt.Errorf("%w: %w", resultUnknown(), ctx.Err())
	}
	seen, err := p.realm.Observe(ctx, p.agent)
	switch {
	case err != nil:
		return Reply{}, fmt.Errorf("%w: %w", resultUnknown(), err)
	case p.result.Waiting():
		return Reply{}, resultUnknown()
	}
	return Reply{Result: p.result, Observation: seen}, nil
}

// addMove returns the pending move for a result that is waiting. An agent has at most
// one for each round: a move that replaces another shares it, so repeats cost no memory.
// The caller holds r.mu, so the round cannot be published first.
func (ws *watchers) addMove(r *Realm, id hollows.AgentID, result hollows.Result, round *hollows.CombatView) *PendingMove {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	key := duelRound{round.CombatID, round.Round}
	if ws.moves == nil {
		ws.moves = map[hollows.AgentID]map[duelRound]*PendingMove{}
	}
	if ws.moves[id] == nil {
		ws.moves[id] = map[duelRound]*PendingMove{}
	}
	if ws.moves[id][key] == nil {
		ws.moves[id][key] = &PendingMove{realm: r, agent: id, done: make(chan struct{}), result: result}
	}
	return ws.moves[id][key]
}

// A duelRound names one round of one side of a duel.
type duelRound struct {
	combatID string
	number   int
}

// resolveMoves completes the agent's moves whose rounds are among events. The caller holds ws.mu.
func (ws *watchers) resolveMoves(id hollows.AgentID, events []hollows.Event) {
	for key, p := range ws.moves[id] {
		if result, ok := p.result.Resolve(events); ok {
			p.result = result
			close(p.done)
			delete(ws.moves[id], key)
		}
	}
	if len(ws.moves[id]) == 0 {
		delete(ws.moves, id)
	}
}

// abandonMoves ends the wait of every pending move, with no result. The caller holds ws.mu.
func (ws *watchers) abandonMoves() {
	for _, moves := range ws.moves {
		for _, p := range moves {
			close(p.done)
		}
	}
	ws.moves = nil
}
