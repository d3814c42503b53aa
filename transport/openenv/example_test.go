package openenv_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/hollows/hollowstasks"
	"github.com/agentworlds/agentworlds/transport/openenv"
)

func ExampleNewHandler() {
	ctx, mux := context.Background(), http.NewServeMux()
	handler, err := openenv.NewHandler(hollowstasks.Tasks(), openenv.Config{Task: "hollows/duel"})
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/env/", handler)
	server := httptest.NewServer(mux)
	defer server.Close()

	ws, _, err := websocket.Dial(ctx, server.URL+"/env/ws", nil)
	if err == nil {
		for _, message := range []string{`{"type":"reset","data":{"seed":7,"episode_id":"first"}}`, `{"type":"state"}`} {
			_ = ws.Write(ctx, websocket.MessageText, []byte(message))
		}
		_, _, _ = ws.Read(ctx)
		_, state, _ := ws.Read(ctx)
		fmt.Println(string(state))
		_ = ws.CloseNow()
	}
	fmt.Println(handler.Shutdown(ctx))
	// Output:
	// {"type":"state","data":{"episode_id":"first","step_count":0,"task":"hollows/duel","score":0,"done":false}}
	// <nil>
}
