package realm

import (
	"context"
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
)

// watchers turns events into notices. It tracks each agent's zone from the events,
// and is indexed so that an event visits only the watchers that it concerns.
type watchers struct {
	mu           sync.Mutex // taken after Realm.mu, never before
	byAgent      index[hollows.AgentID]
	byZone       index[string]
	moves        map[hollows.AgentID]map[duelRound]*PendingMove
	count        int
	droppedChats uint64
}

func (ws *watchers) add(ctx context.Context, id hollows.AgentID, zone string, dead bool) *watcher {
	w := &watcher{agent: id, zone: zone, dead: dead, notices: make(chan Notice, chatBacklog+2)}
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
	ws.abandonMoves()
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
	ws.disconnect(n.rekeyed, NoticeKeyReplaced)
	for _, event := range n.events {
		switch e := event.(type) {
		case hollows.Chatted:
			ws.chat(e)
			continue
		case hollows.Refused, hollows.BossSlain:
			continue
		case hollows.RoundPlayed:
			ws.resolveMoves(e.Agent.ID, n.events)
		case hollows.DuelEnded:
			for _, side := range e.Sides {
				ws.resolveMoves(side.Agent.ID, n.events)
			}
		case hollows.Moved:
			ws.move(e.Agent.ID, e.To)
		case hollows.Died:
			ws.setDead(e.Agent.ID, true)
		case hollows.Changed:
			if e.HP > 0 { // only the living gain HP, so this covers a revival
				ws.setDead(e.Agent.ID, false)
			}
		case hollows.Operated:
			ws.operated(e)
		}
		for _, agent := range event.Agents() {
			if agent.ID != n.cause {
				for w := range ws.byAgent[agent.ID] {
					w.changed()
				}
			}
		}
	}
}

func (ws *watchers) operated(e hollows.Operated) {
	switch e.Op.Op {
	case hollows.OpKick, hollows.OpBan, hollows.OpErase:
		ws.disconnect(e.Agent.ID, NoticeKicked)
	case hollows.OpAnnounce:
		for zone := range ws.byZone {
			if e.Op.Zone == "" || e.Op.Zone == zone {
				message := hollows.Chatted{Agent: hollows.AgentRef{Name: hollows.HostName}, Zone: zone, Text: e.Op.Text}
				message.EventKind, message.At = hollows.EventChatted, e.When()
				ws.chat(message)
			}
		}
	}
}

// disconnect sends an agent's watchers their last notice, and closes them.
func (ws *watchers) disconnect(id hollows.AgentID, why NoticeKind) {
	for w := range ws.byAgent[id] {
		w.send(Notice{Kind: why})
		ws.remove(w)
	}
}

func (ws *watchers) has(id hollows.AgentID) bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return len(ws.byAgent[id]) > 0
}

func (ws *watchers) chat(message hollows.Chatted) {
	for w := range ws.byZone[message.Zone] {
		hears := !w.dead || message.Agent.ID == noAgent
		if hears && !w.sendChat(&message) {
			ws.droppedChats++
		}
	}
}

func (ws *watchers) setDead(id hollows.AgentID, dead bool) {
	for w := range ws.byAgent[id] {
		w.dead = dead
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
