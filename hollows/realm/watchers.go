package realm

import (
	"context"
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
)

// noZone is the zone of a dead agent, which receives no chat.
const noZone = ""

// watchers turns events into notices. It tracks each agent's zone from the events,
// and is indexed so that an event visits only the watchers that it concerns.
type watchers struct {
	mu           sync.Mutex // taken after Realm.mu, never before
	byAgent      index[hollows.AgentID]
	byZone       index[string]
	count        int
	droppedChats uint64
}

func (ws *watchers) add(ctx context.Context, id hollows.AgentID, zone string) *watcher {
	w := &watcher{agent: id, zone: zone, notices: make(chan Notice, chatBacklog+2)}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.byAgent.add(id, w)
	ws.byZone.add(zone, w)
	ws.count++
	w.stopAfterFunc = context.AfterFunc(ctx, func() { ws.unregister(w) })
	return w
}

func (ws *watchers) unregister(w *watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.remove(w)
}

// remove closes w, if it is still open. The caller holds ws.mu.
func (ws *watchers) remove(w *watcher) {
	if _, open := ws.byAgent[w.agent][w]; !open {
		return
	}
	w.stopAfterFunc()
	ws.byAgent.remove(w.agent, w)
	ws.byZone.remove(w.zone, w)
	ws.count--
	close(w.notices)
}

func (ws *watchers) close() {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	ws.each(ws.remove)
}

// each visits every watcher. The caller holds ws.mu.
func (ws *watchers) each(visit func(*watcher)) {
	for _, group := range ws.byAgent {
		for w := range group {
			visit(w)
		}
	}
}

func (ws *watchers) stats() (count int, droppedChats uint64) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.count, ws.droppedChats
}

func (ws *watchers) notify(n eventBatch) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if n.resumed {
		ws.each((*watcher).changed)
	}
	for w := range ws.byAgent[n.rekeyed] {
		w.send(Notice{Kind: NoticeKeyReplaced})
		ws.remove(w)
	}
	for _, event := range n.events {
		switch e := event.(type) {
		case hollows.Chatted:
			ws.chat(e)
		case hollows.Moved:
			ws.move(e.Agent.ID, e.To)
		case hollows.Died:
			ws.move(e.Agent.ID, noZone)
		}
		for _, id := range affected(event) {
			if id != n.cause {
				for w := range ws.byAgent[id] {
					w.changed()
				}
			}
		}
	}
}

// affected returns the agents whose state an event can change without a request
// of their own. Unused elements are noAgent.
func affected(event hollows.Event) [2]hollows.AgentID {
	switch e := event.(type) {
	case hollows.RoundPlayed:
		return [2]hollows.AgentID{e.Agent.ID}
	case hollows.Killed:
		return [2]hollows.AgentID{e.Agent.ID}
	case hollows.Fled:
		return [2]hollows.AgentID{e.Agent.ID}
	case hollows.Died:
		return [2]hollows.AgentID{e.Agent.ID}
	case hollows.TradeOffered:
		return [2]hollows.AgentID{e.Trade.From.ID, e.Trade.To.ID}
	case hollows.TradeClosed:
		return [2]hollows.AgentID{e.Trade.From.ID, e.Trade.To.ID}
	default:
		return [2]hollows.AgentID{}
	}
}

func (ws *watchers) chat(message hollows.Chatted) {
	for w := range ws.byZone[message.Zone] {
		if !w.sendChat(&message) {
			ws.droppedChats++
		}
	}
}

func (ws *watchers) move(id hollows.AgentID, zone string) {
	for w := range ws.byAgent[id] {
		ws.byZone.remove(w.zone, w)
		w.zone = zone
		ws.byZone.add(zone, w)
	}
}

// An index groups watchers by key, and holds no empty group. The nil index is empty.
type index[K comparable] map[K]map[*watcher]struct{}

func (x *index[K]) add(key K, w *watcher) {
	if *x == nil {
		*x = make(index[K])
	}
	if (*x)[key] == nil {
		(*x)[key] = make(map[*watcher]struct{})
	}
	(*x)[key][w] = struct{}{}
}

func (x *index[K]) remove(key K, w *watcher) {
	delete((*x)[key], w)
	if len((*x)[key]) == 0 {
		delete(*x, key)
	}
}
