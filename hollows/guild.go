package hollows

import (
	"maps"
	"slices"
	"strings"
)

// joinableGuildsShown is how many guilds that are not full an observation lists.
const joinableGuildsShown = 5

// Guilds returns every guild, oldest first.
func (w *World) Guilds() []Guild {
	guilds := make([]Guild, 0, len(w.guilds))
	for _, id := range slices.Sorted(maps.Keys(w.guilds)) {
		guilds = append(guilds, *w.guilds[id])
	}
	return guilds
}

func (w *World) indexGuilds() {
	for _, a := range w.agents {
		if a.Guild != 0 {
			w.guilds[a.Guild].Members++
		}
	}
	w.guildNames = make(map[string]bool, len(w.guilds))
	for _, g := range w.Guilds() {
		w.guildNames[strings.ToLower(g.Name)] = true
		w.updateOpenGuilds(&g)
	}
}

func (w *World) updateOpenGuilds(g *Guild) {
	i, listed := slices.BinarySearch(w.openGuilds, g.ID)
	switch open := g.Members > 0 && g.Members < w.rules.MaxGuildSize; {
	case open && !listed:
		w.openGuilds = slices.Insert(w.openGuilds, i, g.ID)
	case listed && !open:
		w.openGuilds = slices.Delete(w.openGuilds, i, i+1)
	}
}

func (w *World) checkGuildless(a *agent) error {
	if a.Guild != 0 {
		return fail(ErrNotAllowed, "You are in %s. Use leave_guild first.", w.guilds[a.Guild].Name)
	}
	return nil
}

func (w *World) createGuild(a *agent, name string) (effect, error) {
	if err := w.checkGuildless(a); err != nil {
		return nil, err
	}
	if w.guildNames[strings.ToLower(name)] {
		return nil, fail(ErrNameTaken, "There is already a guild called %q. Choose another name.", name)
	}
	return func() (Result, error) {
		w.head.LastGuild++
		g := &Guild{ID: w.head.LastGuild, Name: name}
		w.guilds[g.ID] = g
		w.guildNames[strings.ToLower(name)] = true
		w.changed.guildCreated(g.ID)
		return w.addMember(a, g, "You found %s."), nil
	}, nil
}

func (w *World) joinGuild(a *agent, id GuildID) (effect, error) {
	if err := w.checkGuildless(a); err != nil {
		return nil, err
	}
	g := w.guilds[id]
	switch {
	case g == nil:
		return nil, fail(ErrNotHere, "There is no guild %d. Choose from joinableGuilds, or use create_guild.", id)
	case g.Members >= w.rules.MaxGuildSize:
		return nil, fail(ErrFull, "%s is full. Choose from joinableGuilds, or use create_guild.", g.Name)
	}
	return func() (Result, error) {
		return w.addMember(a, g, "You join %s."), nil
	}, nil
}

func (w *World) addMember(a *agent, g *Guild, format string) Result {
	a.Guild = g.ID
	g.Members++
	w.emit(GuildJoined{eventHeader: w.eventHeader(EventGuildJoined), Agent: a.ref(), Guild: g.ID})
	w.updateOpenGuilds(g)
	result := resultf(format, g.Name)
	result.data.GuildID = g.ID
	return result
}

func (w *World) leaveGuild(a *agent) (effect, error) {
	if a.Guild == 0 {
		return nil, fail(ErrNotAllowed, "You are in no guild. Use create_guild or join_guild.")
	}
	return func() (Result, error) {
		result := resultf("You leave %s.", w.guilds[a.Guild].Name)
		w.removeMember(a)
		return result, nil
	}, nil
}

// removeMember takes the agent out of its guild. A guild ends with its last member.
func (w *World) removeMember(a *agent) {
	g := w.guilds[a.Guild]
	a.Guild = 0
	g.Members--
	w.updateOpenGuilds(g)
	if g.Members == 0 {
		delete(w.guilds, g.ID)
		delete(w.guildNames, strings.ToLower(g.Name))
		w.changed.guildEnded(g.ID)
	}
}

func (w *World) joinableGuilds(a *agent) []Guild {
	guilds := []Guild{}
	if a.Guild == 0 {
		for _, id := range w.openGuilds[max(0, len(w.openGuilds)-joinableGuildsShown):] {
			guilds = append(guilds, *w.guilds[id])
		}
	}
	return guilds
}
