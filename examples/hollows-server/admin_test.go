package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

// urlAfter returns the URL that a server prints after label.
func urlAfter(t testing.TB, server *testenv.Process, label string) string {
	return server.Await(t, regexp.MustCompile(label+` (http://\S+)\s`))[1]
}

const adminToken = "test-token"

// callAdmin sends a request with the token, and decodes the answer. Any status
// but 200 is a *hollows.Error whose code is that status.
func callAdmin(ctx context.Context, method, url string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return &hollows.Error{Code: hollows.Code(fmt.Sprint(response.StatusCode)), Message: string(text)}
	}
	return json.Unmarshal(text, answer)
}

func testAdminPort(t *testing.T, server testenv.Program) {
	for token, status := range map[string]hollows.Code{"": "404", "another": "401"} {
		t.Setenv("HOLLOWS_ADMIN_TOKEN", token)
		process := server.Start(t, "-addr", "127.0.0.1:0", "-admin", "127.0.0.1:0", "-db", "memory")
		public, admin := urlAfter(t, process, "Listening on"), urlAfter(t, process, "Admin at")
		assert.ErrorIs(t, callAdmin(t.Context(), "GET", admin+"/history", nil, nil), status)
		for _, path := range []string{"/history", "/metrics"} {
			assert.ErrorIs(t, callAdmin(t.Context(), "GET", public+path, nil, nil), hollows.Code("404"))
		}
	}
}

func testExtensions(t *testing.T, server testenv.Program) {
	t.Setenv("HOLLOWS_ADMIN_TOKEN", adminToken)
	process := server.Start(t, "-addr", "127.0.0.1:0", "-admin", "127.0.0.1:0", "-db", "memory")
	host := operator{url: urlAfter(t, process, "Admin at")}
	_, err := host.send(t.Context(), "enrol", hollows.Op{Op: hollows.OpEnrol, Name: "Ada"})
	require.NoError(t, err)

	var found json.RawMessage
	require.NoError(t, callAdmin(t.Context(), "GET", host.url+"/agents/Ada", nil, &found))
	assert.Contains(t, string(found), "market")
	assert.Contains(t, string(found), "achievements")
}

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
