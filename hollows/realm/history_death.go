package realm

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// Deaths returns the fights in history in which an agent died, oldest first.
// There is more than one only if it was revived. [hollows.FightEnded.Retell] gives
// each round. It fails as [Realm.History] does.
func (r *Realm) Deaths(ctx context.Context, id hollows.AgentID) ([]hollows.FightEnded, error) {
	if id == noAgent {
		return nil, fail(hollows.ErrUnknownAgent, "There is no agent %d.", id)
	}
	deaths, err := allEvents[hollows.Died](ctx, r, Query{Agent: id, Kinds: []hollows.EventKind{hollows.EventDied}})
	if err != nil {
		return nil, err
	}
	fatal := []hollows.FightEnded{}
	for _, death := range deaths {
		q := Query{Agent: id, Kinds: []hollows.EventKind{hollows.EventFightEnded}, Since: death.At, Until: death.At.Add(time.Millisecond)}
		fights, err := allEvents[hollows.FightEnded](ctx, r, q)
		if err != nil {
			return nil, err
		}
		for _, fight := range fights {
			if fight.CombatID == death.CombatID {
				fatal = append(fatal, fight)
			}
		}
	}
	return fatal, nil
}

// allEvents reads every page of a query for the one kind of event E.
func allEvents[E hollows.Event](ctx context.Context, r *Realm, q Query) ([]E, error) {
	var events []E
	for {
		page, err := r.History(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Entries {
			events = append(events, entry.Event.(E))
		}
		if q.From = page.Next; !page.More {
			return events, nil
		}
	}
}
