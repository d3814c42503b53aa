package hollows

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

//go:embed content/*.json
var contentFiles embed.FS

var contentFormat = jsonfile.Format{
	Version: 1,
	Keys: map[string]string{
		"zones":               "id",
		"mobs":                "id",
		"items":               "code",
		"recipes":             "item",
		"skills":              "id",
		"quests":              "id",
		"combat.statuses":     "id",
		"combat.abilities":    "id",
		"combat.archetypes":   "id",
		"combat.interactions": "id",
		"combat.chart":        "attacker,defender",
	},
	EmptyClears: []string{"combat.chart"},
}

// DefaultContent returns the whole of The Hollows, as a value that the caller
// is free to edit.
func DefaultContent() Content { return embeddedContent().clone() }

var embeddedContent = sync.OnceValue(func() *Content {
	c := &Content{Combat: combat.DefaultRules()}
	for _, kind := range []string{"rules", "combat", "zones", "mobs", "items", "recipes", "skills", "quests"} {
		data, err := contentFiles.ReadFile("content/" + kind + ".json")
		if err == nil {
			err = contentFormat.Decode(bytes.NewReader(data), c)
		}
		if err != nil {
			panic(fmt.Sprintf("hollows: embedded %s.json: %v", kind, err))
		}
	}
	return c
})

// LoadContent reads and validates a whole world from JSON of at most 4 MiB,
// such as json.Marshal makes of a [Content]. It takes nothing from the default
// world, except that a file with no "combat" gets [combat.DefaultRules].
//
// Names may be in any letter case. An unknown field, a repeated one or a value
// of the wrong type is an error that gives its line. Every fault of the file
// matches [ErrBadContent].
func LoadContent(r io.Reader) (Content, error) {
	var file struct {
		Combat *combat.Rules `json:"combat"` // hides Content's, to tell absent from zero
		Content
	}
	if err := contentFormat.Decode(r, &file); err != nil {
		return Content{}, fmt.Errorf("%w: %w", ErrBadContent, err)
	}
	c := file.Content
	c.Combat = combat.DefaultRules()
	if file.Combat != nil {
		c.Combat = *file.Combat
	}
	c.lowerIDs()
	if err := c.withStubScripts().Validate(); err != nil {
		return Content{}, err
	}
	return c, nil
}

// Amend applies a file of changes, in the form that [LoadContent] reads, and
// validates the result. After an error, c is as it was.
//
// What the file leaves out keeps its value. A zone, mob, item, recipe, skill,
// quest, status, ability, archetype or interaction changes the one with the same id
// field by field, or else is added at the end. So does a row of the element
// chart, which is known by its attacker and defender. Any other list, such as a
// mob's drops, is one value and is replaced whole.
func (c *Content) Amend(r io.Reader) error {
	amended := c.clone()
	if err := contentFormat.Decode(r, &amended); err != nil {
		return fmt.Errorf("%w: %w", ErrBadContent, err)
	}
	amended.lowerIDs()
	// An element that the file takes away takes its old rows of the chart with it.
	amended.Combat.Chart = slices.DeleteFunc(amended.Combat.Chart, func(row combat.Affinity) bool {
		removed := func(e combat.Element) bool {
			return slices.Contains(c.Combat.Elements, e) && !slices.Contains(amended.Combat.Elements, e)
		}
		return slices.Contains(c.Combat.Chart, row) && (removed(row.Attacker) || removed(row.Defender))
	})
	if err := amended.withStubScripts().Validate(); err != nil {
		return err
	}
	*c = amended
	return nil
}
