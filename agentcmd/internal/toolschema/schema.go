package toolschema

import (
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// A Field is one member of an input. Fields are listed in the console's order.
type Field struct {
	Name     string
	Required bool
	Schema   *jsonschema.Schema
}

func required(name string, schema *jsonschema.Schema) Field { return Field{name, true, schema} }
func optional(name string, schema *jsonschema.Schema) Field { return Field{name, false, schema} }

func object(fields []Field) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, f := range fields {
		s.Properties[f.Name] = f.Schema
		s.PropertyOrder = append(s.PropertyOrder, f.Name)
		if f.Required {
			s.Required = append(s.Required, f.Name)
		}
	}
	return s
}

func number(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "number", Description: description}
}

func between(description string, least, most float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "number", Description: description, Minimum: &least, Maximum: &most}
}

func integer(description string, least float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: description, Minimum: &least}
}

func commandTypes(book *agentcmd.Rulebook) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, kind := range book.Commands() {
		s.Enum = append(s.Enum, kind.Name)
	}
	return s
}

// commandParams has one alternative for each command type. The last takes any
// object and leaves the check to [agentcmd.Rulebook.Parse], which knows the
// command's type, and so can name the one field at fault. Model APIs refuse a
// schema that ties the two together at its top level.
func commandParams(book *agentcmd.Rulebook) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "object", Description: "the parameters listed under the title of the command_type"}
	for _, kind := range book.Commands() {
		alternative := object(Params(kind, book.Rules()))
		alternative.Title, alternative.Description = kind.Name, kind.Description
		s.AnyOf = append(s.AnyOf, alternative)
	}
	s.AnyOf = append(s.AnyOf, &jsonschema.Schema{
		Type:        "object",
		Description: "any of the above with block_coords, as get_nearby_blocks gives it, in place of x, y and z",
	})
	return s
}

// batch is a list of commands. It leaves their schemas to commandParams, which is long.
func batch(book *agentcmd.Rulebook) *jsonschema.Schema {
	var usages []string
	for _, kind := range book.Commands() {
		var params []string
		for _, p := range kind.Params {
			if p.Optional {
				p.Name += "?"
			}
			params = append(params, p.Name)
		}
		usages = append(usages, kind.Name+"("+strings.Join(params, ", ")+")")
	}
	// A run can report only the outcomes that an agent keeps.
	most := min(book.Rules().QueueSize, book.Rules().Outcomes)
	return &jsonschema.Schema{Type: "array", MinItems: new(1), MaxItems: &most, Items: object([]Field{
		optional("command_type", &jsonschema.Schema{Type: "string", Description: "one of " + strings.Join(usages, "; ")}),
		optional("params", &jsonschema.Schema{Type: "object", Description: "its parameters by name, as queue_command describes them"}),
	})}
}

// Params returns the parameters of a command type.
func Params(kind agentcmd.CommandType, rules agentcmd.Rules) (fields []Field) {
	for _, p := range kind.Params {
		s := &jsonschema.Schema{Description: p.Description}
		if p.Kind == agentcmd.CoordinateParam && !strings.HasSuffix(p.Name, "x") {
			s.Description = "" // a point is described once, at its x
		}
		switch p.Kind {
		case agentcmd.NumberParam, agentcmd.CoordinateParam:
			s.Type = "number"
		case agentcmd.SecondsParam:
			s = between(p.Description, 0, rules.MaxDuration.Seconds())
		case agentcmd.IntegerParam:
			s.Type = "integer"
		case agentcmd.BoolParam:
			s.Type = "boolean"
		case agentcmd.TextParam:
			s.Type = "string"
		case agentcmd.BlockParam, agentcmd.ItemParam, agentcmd.RecipeParam:
			s.Type = "string"
			s.Description += " (name or id)"
		}
		fields = append(fields, Field{p.Name, !p.Optional, s})
	}
	return fields
}
