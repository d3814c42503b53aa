package hollowsadmin_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsadmin"
)

func ExampleNewHandler() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	token := "a long random secret"

	mux := http.NewServeMux()
	admin := hollowsadmin.NewHandler(world, hollowsadmin.Config{Token: token})
	mux.Handle("/admin/", http.StripPrefix("/admin", admin))

	request := httptest.NewRequest("POST", "/admin/ops", strings.NewReader(`{"id":"order-17","ops":[{"op":"grant","agent":1,"gold":500}]}`))
	request.Header.Set("Authorization", "Bearer "+token)
	response := httptest.NewRecorder()
	mux.ServeHTTP(response, request)
	fmt.Println(response.Code, response.Body)
	// Output: 404 {"code":"unknown_agent","message":"ops[0]: There is no agent 1."}
}
