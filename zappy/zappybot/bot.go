package zappybot

import "github.com/agentworlds/agentworlds/zappy"

// A Bot controls one player. Its host calls Start once, and then React
// with every reply, asked for or not, in the order of the protocol. The calls
// never overlap.
type Bot interface {
	Start() Decision
	// React must not rely on the reply's To and Done, which are not part of
	// the protocol.
	React(reply zappy.Reply) Decision
}

// A Decision is what a bot wants of its host. The zero value is to wait.
type Decision struct {
	// Commands are sent at once, in order. The host is done with the slice
	// before it calls the bot again.
	Commands []zappy.Command
	// Recruits is how many more players the host should join to the team, each
	// with a bot of its own. Ask after a Fork: a join that is refused is forgotten.
	Recruits int
}

// Config is what a player knows as it joins.
type Config struct {
	Team    string
	Dialect zappy.Dialect
	// Map is the size given in the handshake.
	Map zappy.Torus
	// Rules are those of the game. Nil means [zappy.DefaultRules].
	Rules *zappy.Rules
	// Seed seeds the bot's random choices. Each player of a team needs a different one.
	Seed uint64
	// Secret is shared by the team, and signs its broadcasts. Without one, a
	// rival that knows this package and the team's name can forge them.
	Secret string
}
