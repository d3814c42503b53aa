package hollowstools_test

import (
	"context"
	"fmt"
	"log"
	"net/http"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

// A realm's tools, served over MCP with each player's API key as its bearer token.
func ExampleNew() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	tools, err := hollowstools.New(world, hollowstools.Config{})
	if err != nil {
		log.Fatal(err)
	}
	bridge, err := mcpbridge.NewServer(tools, mcpbridge.Config{
		Instructions: hollowstools.Instructions,
		Authenticate: hollowstools.Authenticate(world),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer bridge.Close()
	mux := http.NewServeMux()
	mux.Handle("/mcp", bridge)

	for _, spec := range tools.Specs() {
		fmt.Println(spec.Name, spec.Effect)
	}
	// Output:
	// hollows_observe read-only
	// hollows_act destructive
	// hollows_combat destructive
	// hollows_wait additive
	// hollows_lookup read-only
}

// One agent of a bare world, in which time passes only through calls.
func ExampleForWorld() {
	world, _ := hollows.New(hollows.Config{Seed: 1})
	entered, _ := world.Enter("Ada")
	tools, err := hollowstools.ForWorld(world, hollowstools.WorldConfig{Agent: entered.Agent.ID})
	if err != nil {
		log.Fatal(err)
	}
	reply, err := tools.Call(context.Background(), "hollows_act", []byte(`{"action": "attack", "target": "Gate Rat"}`))
	fmt.Println(string(reply), err)
	// Output:
	// {"ok":true,"message":"You engage the Gate Rat in combat!","fight":{"round":1,"hp":50,"maxHp":50,"stamina":10,"enemy":{"name":"Gate Rat","hp":20,"maxHp":20},"readyAbilityCosts":{"power_strike":3,"shield_bash":2}}} <nil>
}
