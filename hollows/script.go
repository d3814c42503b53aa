package hollows

import (
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// scripts returns the host's Go enemies. They are those of [Config.Content] for
// the world's whole life, whatever content is swapped in.
func (w *World) scripts() map[string]combat.Script { return w.configContent.Combat.Scripts }

// withScripts returns a shallow copy of c that has these scripts in place of its own.
func (c *Content) withScripts(scripts map[string]combat.Script) *Content {
	d := *c
	d.Combat.Scripts = scripts
	return &d
}

// withStubScripts lets content be validated before the program has added its code.
func (c *Content) withStubScripts() *Content {
	stubs := map[string]combat.Script{}
	for _, archetype := range c.Combat.Archetypes {
		if archetype.Script != "" {
			stubs[archetype.Script] = func(*combat.Fight) combat.Move { return combat.Move{} }
		}
	}
	return c.withScripts(stubs)
}

// hostNeeds names the host's code for a recording's header. It lists every script,
// since a change of content in play may name any of them.
func hostNeeds(extensions []string, scripts map[string]combat.Script) []string {
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		extensions = append(extensions, "script "+name)
	}
	return extensions
}
