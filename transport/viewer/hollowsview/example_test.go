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
	var file bytes.Buffer // or an os.File
	recorder, err := world.Record(&file)
	if err != nil {
		log.Fatal(err)
	}
	world.Advance(world.Now().Add(time.Hour))
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	recording := viewer.Recording{File: bytes.NewReader(file.Bytes())}
	page, err := hollowsview.NewPlayback(context.Background(), recording, hollows.Config{}, viewer.Config{})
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
