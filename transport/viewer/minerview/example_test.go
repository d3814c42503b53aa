package minerview_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
)

func Example() {
	game, err := simpleminer.New(simpleminer.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/watch/", minerview.NewHandler(game, viewer.Config{}))

	reply := httptest.NewRecorder()
	mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/watch/", nil))
	fmt.Println(reply.Code, reply.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
