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

func ExampleNewTreasuryCheck() {
	const nodeURL, treasury = "http://node.test", "0x5FbDB2315678afecb367f032d93F642f64180aa3"
	client := stubNode(func(context.Context, bool) string { return "2" }) // a node on which everyone has paid twice

	ctx := context.Background()
	check, err := wallet.NewTreasuryCheck(ctx, wallet.Config{RPC: nodeURL, Treasury: treasury, HTTPClient: client})
	if err != nil {
		log.Fatal(err)
	}
	claim, err := check.CheckPayment(ctx, "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266", "")
	fmt.Println(claim.Limit, err)
	// Output: 2 <nil>
}
