package episode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// RandomAgent returns the task's baseline. That is [Task.Random] if it is set. Otherwise
// it calls tools at random until the episode ends, with input drawn from their schemas
// and strings drawn from their descriptions and the latest reply.
func (t *Task) RandomAgent() Agent {
	if t.Random != nil {
		return t.Random
	}
	return callAtRandom
}

var word = regexp.MustCompile(`[A-Za-z][\w-]*`)

func callAtRandom(ctx context.Context, p Player) error {
	schemas, described := make([]jsonschema.Schema, len(p.Tools)), make([][]string, len(p.Tools))
	for i, spec := range p.Tools {
		described[i] = word.FindAllString(spec.Name+" "+spec.Description, -1)
		if len(spec.InputSchema) == 0 {
			schemas[i].Type = "object"
		} else if err := json.Unmarshal(spec.InputSchema, &schemas[i]); err != nil {
			return fmt.Errorf("the schema of %s: %w", spec.Name, err)
		}
	}
	var replied []string
	for {
		i := p.Rand.IntN(len(p.Tools))
		input, err := json.Marshal(sampler{p.Rand, slices.Concat(described[i], replied)}.value(&schemas[i]))
		if err != nil {
			return err
		}
		reply, err := p.Call(ctx, p.Tools[i].Name, input)
		switch {
		case errors.Is(err, ErrEnded), ctx.Err() != nil:
			return err
		case err == nil:
			replied = word.FindAllString(string(reply), -1)
		}
	}
}

// A sampler draws JSON values that mostly fit a schema.
type sampler struct {
	rng   *rand.Rand
	words []string
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

func (s sampler) value(schema *jsonschema.Schema) any {
	switch {
	case schema == nil:
		return pick(s.rng, s.words)
	case schema.Const != nil:
		return *schema.Const
	case len(schema.Enum) > 0:
		return pick(s.rng, schema.Enum)
	case len(schema.AnyOf)+len(schema.OneOf) > 0 && len(schema.Properties) == 0:
		return s.value(pick(s.rng, slices.Concat(schema.AnyOf, schema.OneOf)))
	}
	kind := schema.Type
	if len(schema.Types) > 0 {
		kind = pick(s.rng, schema.Types)
	}
	switch kind {
	case "object":
		return s.object(schema)
	case "array":
		items := make([]any, 1+s.rng.IntN(3))
		for i := range items {
			items[i] = s.value(schema.Items)
		}
		return items
	case "integer", "number":
		return s.number(schema)
	case "boolean":
		return s.rng.IntN(2) == 0
	case "null":
		return nil
	default:
		return pick(s.rng, s.words)
	}
}

// object has the required members, and each other one half of the time.
func (s sampler) object(schema *jsonschema.Schema) map[string]any {
	members := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if slices.Contains(schema.Required, name) || s.rng.IntN(2) == 0 {
			members[name] = s.value(schema.Properties[name])
		}
	}
	return members
}

// number returns a whole number within the bounds, and near the bound if there is only one.
func (s sampler) number(schema *jsonschema.Schema) float64 {
	const span = 10
	low, high := 0.0, float64(span)
	switch {
	case schema.Minimum != nil && schema.Maximum != nil:
		low, high = *schema.Minimum, *schema.Maximum
	case schema.Minimum != nil:
		low, high = *schema.Minimum, *schema.Minimum+span
	case schema.Maximum != nil:
		low, high = *schema.Maximum-span, *schema.Maximum
	}
	return min(low+math.Floor(s.rng.Float64()*(high-low+1)), high)
}
