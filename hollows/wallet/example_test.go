package wallet_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows/wallet"
)

func Example() {
	key, err := wallet.NewKey()
	if err != nil {
		log.Fatal(err)
	}
	signature, err := key.Sign(`Enter The Hollows as "Ada" on chain 143`)
	if err != nil {
		log.Fatal(err)
	}

	var verifier wallet.Verifier
	ctx := context.Background()
	fmt.Println(verifier.Verify(ctx, key.Address(), `Enter The Hollows as "Ada" on chain 143`, signature))
	fmt.Println(verifier.Verify(ctx, key.Address(), `Enter The Hollows as "Eve" on chain 143`, signature))
	// Output:
	// <nil>
	// signature is not this wallet's: it was made with another key, or for another message
}

func ExampleParseKey() {
	// Everyone knows this development key. Never send money to it.
	key, err := wallet.ParseKey("0xac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(key) // the address, never the secret
	// Output: 0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266
}
