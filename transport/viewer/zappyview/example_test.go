package zappyview_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/zappyview"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

func Example() {
	game, err := arena.New(arena.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/watch/", zappyview.NewHandler(game, viewer.Config{}))

	reply := httptest.NewRecorder()
	mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/watch/", nil))
	fmt.Println(reply.Code, reply.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
