package hollowsview_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

func Example() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/watch/", hollowsview.NewHandler(world, viewer.Config{}))

	reply := httptest.NewRecorder()
	mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/watch/", nil))
	fmt.Println(reply.Code, reply.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
