package hollows

import "fmt"

// EventGuildJoined is the kind of a [GuildJoined].
const EventGuildJoined EventKind = "guild_joined"

// GuildJoined is an agent's entry into a guild, which it may have just founded.
type GuildJoined struct {
	eventHeader
	Agent AgentRef `json:"agent"`
	Guild GuildID  `json:"guild"`
}

// Agents implements [Event].
func (e GuildJoined) Agents() []AgentRef { return []AgentRef{e.Agent} }

// String implements [Event].
func (e GuildJoined) String() string { return fmt.Sprintf("%s joins guild %d", e.Agent.Name, e.Guild) }
