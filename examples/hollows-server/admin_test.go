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
