package wire_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func ExampleParseCommand() {
	command := wire.ParseCommand([]byte("Take sibur\r\n"))
	fmt.Println(command.Verb, command.Resource)
	fmt.Println(wire.ParseCommand([]byte("Dance\n")).Verb)
	// Output:
	// Take sibur
	// Unknown
}

// Any server's spelling goes in, and the exact one comes out.
func ExampleReader_ReadReply() {
	reader := wire.NewReader(strings.NewReader("[food player, , sibur, ]\n"))
	reply, err := reader.ReadReply(zappy.Classic)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", wire.AppendReply(nil, zappy.Classic, reply))
	// Output: [ player food,, sibur, ]
}

func ExampleScene() {
	reader := wire.NewReader(strings.NewReader("msz 10 10\npnw #1 4 4 1 1 red\nppo #1 4 3 1\nplv #1 2\n"))
	var scene wire.Scene
	for {
		update, err := reader.ReadUpdate()
		if err != nil {
			break
		}
		scene.Apply(update)
	}
	player := scene.Players[1]
	fmt.Println(player.Team, player.At, player.Level)
	// Output: red {4 3} 2
}
