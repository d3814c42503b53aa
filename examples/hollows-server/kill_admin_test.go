package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// An operator grants one agent gold, batch after batch, and follows the whole
// of history from a cursor. Batch n grants n gold, so history shows which is lost or doubled.
// A second operation grants a skill point, which shows a batch that was half applied.
type operator struct {
	url      string
	agent    hollows.AgentID
	acked    int             // batches
	receipt  hollows.Receipt // of the last of them
	cursor   int64
	followed int // grants seen in history
	faults   []string
}

func (o *operator) send(ctx context.Context, id string, ops ...hollows.Op) (outcome realm.Outcome, err error) {
	body, err := json.Marshal(hollows.Batch{ID: id, Ops: ops})
	if err != nil {
		return outcome, err
	}
	err = callAdmin(ctx, "POST", o.url+"/ops", body, &outcome)
	return outcome, err
}

func (o *operator) grant(ctx context.Context, n int) (realm.Outcome, error) {
	return o.send(ctx, fmt.Sprint("grant-", n),
		hollows.Op{Op: hollows.OpGrant, Agent: o.agent, Gold: n},
		hollows.Op{Op: hollows.OpGrant, Agent: o.agent, SkillPoints: 1})
}

func (o *operator) resume(t *testing.T, _ string) {
	ctx := t.Context()
	if o.agent == 0 {
		outcome, err := o.send(ctx, "enrol", hollows.Op{Op: hollows.OpEnrol, Name: "Payee"})
		require.NoError(t, err)
		o.agent, o.cursor = outcome.Enrolled[0], 1
	} else {
		again, err := o.grant(ctx, o.acked)
		require.NoError(t, err)
		assert.Equal(t, realm.Outcome{Receipt: o.receipt, Repeated: true}, again)
	}
	require.NoError(t, o.step(ctx)) // sends again the batch that the kill may have cut short
	assert.Empty(t, o.faults)
	assert.Equal(t, o.acked, o.followed)

	var found struct{ Observation hollows.Observation }
	require.NoError(t, callAdmin(ctx, "GET", o.url+"/agents/Payee", nil, &found))
	assert.Equal(t, o.acked*(o.acked+1)/2, found.Observation.Agent.Gold)
	assert.Equal(t, o.acked, found.Observation.Agent.SkillPoints)
}

func (o *operator) step(ctx context.Context) error {
	outcome, err := o.grant(ctx, o.acked+1)
	if err != nil {
		return err
	}
	o.acked, o.receipt = o.acked+1, outcome.Receipt
	return o.follow(ctx)
}

func (o *operator) follow(ctx context.Context) error {
	for {
		var page struct {
			Entries []struct {
				Seq   int64
				Event struct {
					Cause, Ref string
					Gold       int
				}
			}
			Next int64
			More bool
		}
		if err := callAdmin(ctx, "GET", fmt.Sprint(o.url, "/history?from=", o.cursor), nil, &page); err != nil {
			return err
		}
		for i, entry := range page.Entries {
			if want := o.cursor + int64(i); entry.Seq != want {
				o.faults = append(o.faults, fmt.Sprintf("entry %d came in place of %d", entry.Seq, want))
			}
			if e := entry.Event; e.Cause == "operation" && e.Gold != 0 {
				if o.followed++; e.Gold != o.followed {
					o.faults = append(o.faults, fmt.Sprintf("%s came in place of grant-%d", e.Ref, o.followed))
				}
			}
		}
		if want := o.cursor + int64(len(page.Entries)); page.Next != want {
			o.faults = append(o.faults, fmt.Sprintf("the cursor is %d in place of %d", page.Next, want))
		}
		if o.cursor = page.Next; !page.More {
			return nil
		}
	}
}

// An eraser enrols one agent after another, and erases each.
type eraser struct {
	host      *operator
	acked     int              // erasures
	pending   hollows.AgentRef // enrolled, and not known to be erased
	unchecked []hollows.AgentRef
}

func (e *eraser) resume(t *testing.T, _ string) {
	showsName := func(route string, agent hollows.AgentRef) bool {
		var answer json.RawMessage
		require.NoError(t, callAdmin(t.Context(), "GET", fmt.Sprint(e.host.url, route, agent.ID), nil, &answer))
		named := bytes.Contains(answer, fmt.Appendf(nil, "%q", agent.Name))
		require.NotEqual(t, named, bytes.Contains(answer, fmt.Appendf(nil, "[erased %d]", agent.ID)), "%s", answer)
		return named
	}
	const world, history = "/agents/id:", "/history?agent="
	for _, agent := range e.unchecked {
		assert.False(t, showsName(world, agent), "%s is in the world", agent.Name)
		assert.False(t, showsName(history, agent), "%s is in history", agent.Name)
	}
	e.unchecked = nil
	if agent := e.pending; agent.ID != 0 {
		assert.Equal(t, showsName(world, agent), showsName(history, agent), "%s is half erased", agent.Name)
	}
}

func (e *eraser) step(ctx context.Context) error {
	name := fmt.Sprint("Leaver ", e.acked)
	outcome, err := e.host.send(ctx, fmt.Sprint("join-", e.acked), hollows.Op{Op: hollows.OpEnrol, Name: name})
	if err != nil {
		return err
	}
	e.pending = hollows.AgentRef{ID: outcome.Enrolled[0], Name: name}
	if _, err := e.host.send(ctx, fmt.Sprint("leave-", e.acked), hollows.Op{Op: hollows.OpErase, Agent: e.pending.ID}); err != nil {
		return err
	}
	e.acked, e.pending, e.unchecked = e.acked+1, hollows.AgentRef{}, append(e.unchecked, e.pending)
	return nil
}

// A designer changes the live content again and again: each time, a rest takes a
// second longer. Every fifth change is a replacement, and the others are amendments.
type designer struct {
	host *operator
	told *hollows.Content
}

func (d *designer) resume(t *testing.T, _ string) {
	var found hollows.Content
	require.NoError(t, callAdmin(t.Context(), "GET", d.host.url+"/content", nil, &found))
	if d.told != nil {
		assert.Contains(t, []int{0, 1}, found.Rules.RestSeconds-d.told.Rules.RestSeconds)
	}
	d.told = &found
}

func (d *designer) step(ctx context.Context) (err error) {
	next := *d.told
	next.Rules.RestSeconds++
	method, body := "PATCH", fmt.Appendf(nil, `{"rules":{"restSeconds":%d}}`, next.Rules.RestSeconds)
	if next.Rules.RestSeconds%5 == 0 {
		method = "PUT"
		if body, err = json.Marshal(next); err != nil {
			return err
		}
	}
	if err = callAdmin(ctx, method, d.host.url+"/content", body, new(json.RawMessage)); err == nil {
		d.told = &next
	}
	return err
}
