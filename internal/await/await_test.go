package await_test

import (
	"context"
	"fmt"
	"sync"

	"github.com/agentworlds/agentworlds/internal/await"
)

func ExampleCall() {
	var requests sync.WaitGroup
	requests.Add(1)
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	fmt.Println(await.Call(ended, requests.Wait))

	requests.Done()
	fmt.Println(await.Call(context.Background(), requests.Wait))
	// Output:
	// context canceled
	// <nil>
}
