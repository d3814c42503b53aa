package kadiagent

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/examples/internal/dotenv"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Help describes the environment that [Settings.Client] reads.
const Help = `KADI_NETWORK lists the networks to join; unset, they are global and simpleminer.
It, KADI_BROKER_URL and KADI_KEY_FILE may be in a file .env in the current folder.`

const localBroker = "ws://127.0.0.1:8080/kadi"

// Settings are the flags that the miner and the builder share.
type Settings struct {
	Name    string
	Home    agentcmd.Cell
	broker  string
	keyFile string
}

// Flags defines -broker, -key, -name and -home.
func Flags() *Settings {
	s := &Settings{Home: agentcmd.Cell{Z: 70}}
	flag.StringVar(&s.broker, "broker", "", "`URL` of the broker (default KADI_BROKER_URL, or else "+localBroker+")")
	flag.StringVar(&s.keyFile, "key", "", "`file` to keep the agent's key in, made if missing (default KADI_KEY_FILE, or else a new key at each start)")
	flag.StringVar(&s.Name, "name", "", "the agent's `name` in the world, by which a spectator can follow it (default MinerBot or BuilderBot)")
	flag.Func("home", "`x,y,z` of the cell where the agent spawns, in open air (default 0,0,70)", func(text string) error {
		if _, err := fmt.Sscanln(strings.ReplaceAll(text, ",", " "), &s.Home.X, &s.Home.Y, &s.Home.Z); err != nil {
			return errors.New("give three whole numbers, such as 100,100,70")
		}
		return nil
	})
	return s
}

// Client returns a client for what the flags say, or else the environment, or else .env.
func (s *Settings) Client(name string, tools *tool.Set) (*Client, error) {
	setting, err := dotenv.Read(".env")
	if err != nil {
		return nil, err
	}
	var key ed25519.PrivateKey
	if path := cmp.Or(s.keyFile, setting("KADI_KEY_FILE")); path != "" {
		if key, err = LoadKey(path); err != nil {
			return nil, err
		}
	}
	return newClient(cmp.Or(s.broker, setting("KADI_BROKER_URL"), localBroker), cmp.Or(setting("KADI_NETWORK"), Networks), name, key, tools)
}
