package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/viewer"
)

func TestWatchingGivesFramesAndNeverTheFile(t *testing.T) {
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			data := readRecording(t, w.name)
			page, err := newPlayback(t.Context(), viewer.Recording{File: bytes.NewReader(data)})
			require.NoError(t, err)
			for _, target := range []string{"/", "/frame", "/frame?t=9999&agent=1&player=1", "/frame?line=1"} {
				reply := httptest.NewRecorder()
				page.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, target, nil))
				assert.Equal(t, http.StatusOK, reply.Code, target)
				assert.NotRegexp(t, `(?i)"(dice|seed|input|hash)"`, reply.Body.String(), target)
			}
			assert.Regexp(t, `"(dice|seed)"`, string(data))

			unfinished := viewer.Recording{File: bytes.NewReader(data[:bytes.LastIndex(data, []byte(`{"input"`))+9])}
			assert.ErrorContains(t, servePlayback(t.Context(), "127.0.0.1:0", "game", unfinished), "pass -crashed")
			unfinished.Crashed = true
			_, err = newPlayback(t.Context(), unfinished)
			assert.NoError(t, err)
		})
	}
}
