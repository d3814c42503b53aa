package tool_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

func Example() {
	type digInput struct {
		Depth int `json:"depth" jsonschema:"how many blocks to dig"`
	}
	dig, err := tool.New("dig", "Dig straight down", func(_ context.Context, in digInput) (string, error) {
		return fmt.Sprintf("dug %d blocks", in.Depth), nil
	})
	if err != nil {
		log.Fatal(err)
	}
	tools, err := tool.NewSet(dig)
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	fmt.Println(tool.Call[string](ctx, tools, "dig", digInput{Depth: 3}))
	_, err = tools.Call(ctx, "dig", []byte(`{"depth":"far"}`))
	fmt.Println(err)
	// Output:
	// dug 3 blocks <nil>
	// invalid input: depth: got "far", want integer
}
