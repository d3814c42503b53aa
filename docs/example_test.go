package docs_test

import (
	"net/http"

	"github.com/agentworlds/agentworlds/docs"
)

// A host can serve the manual, so that an agent's author finds the protocol at /docs/hollows-protocol.md.
func Example() {
	mux := http.NewServeMux()
	mux.Handle("GET /docs/", http.StripPrefix("/docs", http.FileServerFS(docs.Pages)))
}
