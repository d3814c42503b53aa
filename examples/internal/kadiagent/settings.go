package kadiagent

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/joho/godotenv"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/internal/fileformat"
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
	text, err := os.ReadFile(".env")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	file, err := godotenv.Unmarshal(string(fileformat.TrimBOM(text)))
	if err != nil {
		return nil, errors.New(".env must be lines of NAME=value, in UTF-8") // the parser's error would quote any secrets
	}
	setting := func(name string) string { return cmp.Or(strings.TrimSpace(os.Getenv(name)), file[name]) }
	var key ed25519.PrivateKey
	if path := cmp.Or(s.keyFile, setting("KADI_KEY_FILE")); path != "" {
		if key, err = LoadKey(path); err != nil {
			return nil, err
		}
	}
	return newClient(cmp.Or(s.broker, setting("KADI_BROKER_URL"), localBroker), cmp.Or(setting("KADI_NETWORK"), Networks), name, key, tools)
}
