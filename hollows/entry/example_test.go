package entry_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"

	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
)

// A wallet signs a nonce and registers. The same request does not work twice.
func Example() {
	ctx := context.Background()
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	service, err := entry.New(world, entry.Config{
		Verifier:   wallet.Verifier{},
		PublicURLs: []*url.URL{{Scheme: "https", Host: "hollows.example.com"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	challenge, err := service.Challenge()
	if err != nil {
		log.Fatal(err)
	}

	key, err := wallet.NewKey()
	if err != nil {
		log.Fatal(err)
	}
	request := entry.Request{Name: "Ada", WalletAddress: key.Address(), Nonce: challenge.Nonce, Origin: "https://hollows.example.com"}
	if request.Signature, err = key.Sign(request.EntryText(entry.DefaultChainID)); err != nil {
		log.Fatal(err)
	}

	account, err := service.Register(ctx, request)
	fmt.Println(account.Agent.Name, err)
	_, err = service.Register(ctx, request)
	fmt.Println(errors.Is(err, entry.ErrBadNonce))
	// Output:
	// Ada <nil>
	// true
}
