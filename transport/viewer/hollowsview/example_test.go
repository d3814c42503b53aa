package hollowsview_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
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

func ExampleNewPlayback() {
	world, err := hollows.New(hollows.Config{})
	if err != nil {
		log.Fatal(err)
	}
	var recorded bytes.Buffer
	recorder, err := world.Record(&recorded)
	if err != nil {
		log.Fatal(err)
	}
	world.Advance(world.Now().Add(time.Hour))
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	file := bytes.NewReader(recorded.Bytes()) // or an *os.File
	page, err := hollowsview.NewPlayback(ctx, viewer.Recording{File: file}, hollows.Config{}, viewer.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/games/1/", page)

	reply := httptest.NewRecorder()
	mux.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/games/1/", nil))
	fmt.Println(reply.Code, reply.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
