package viewer_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

// A page that updates once a second, for a larger audience, and links to the host's own.
func ExampleConfig() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/watch/", hollowsview.NewHandler(world, viewer.Config{Interval: time.Second, Home: "/"}))

	reply := httptest.NewRecorder()
	mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/watch/", nil))
	fmt.Println(reply.Code, reply.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
