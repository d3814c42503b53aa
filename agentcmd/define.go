package agentcmd

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

const (
	axes = "xyz"
	// blockCoords may stand for x, y and z.
	blockCoords = "block_coords"
)

// A CommandType describes a kind of command, for schemas, consoles and saves.
// Make one with [Define].
type CommandType struct {
	Name        string
	Description string
	// Params are in the order of the struct's fields, which is a console's order.
	Params []Param

	goType reflect.Type
	err    error
}

// A Param is one parameter of a command.
type Param struct {
	Name        string
	Description string
	Kind        ParamKind
	// Optional parameters are zero when left out.
	Optional bool

	field []int // for reflect.Value.FieldByIndex
}

// A ParamKind says what values a parameter takes.
type ParamKind uint8

// The kinds of parameter, with the type of field that each comes from.
const (
	NumberParam     ParamKind = iota + 1 // float64: any finite number
	IntegerParam                         // int: a whole number that fits in 32 bits
	BoolParam                            // bool
	TextParam                            // string: up to 1,024 bytes of UTF-8
	SecondsParam                         // time.Duration: seconds, from 0 to Rules.MaxDuration
	CoordinateParam                      // one axis of a Vec or Cell: a number in bounds, rounded down for a Cell
	BlockParam                           // BlockID: an id or a name
	ItemParam                            // ItemID: an id or a name
	RecipeParam                          // RecipeID: an id or a name
)

// Define describes the command type T, for [Config.Commands]. The name is turned
// to upper case. Any fault is reported by [New].
//
// T is a struct, and each of its fields is a parameter, of a type listed under
// [ParamKind]. The tag `param:"depth"` or `param:"depth,optional"` names it; the
// default is the field's name in lower case. The tag `doc:"..."` describes it. A
// [Vec] or [Cell] is the three parameters x, y and z or, with `param:"end"`,
// end_x, end_y and end_z.
func Define[T Command](name, description string) CommandType {
	kind := CommandType{Name: strings.ToUpper(name), Description: description, goType: reflect.TypeFor[T]()}
	kind.Params, kind.err = paramsOf(kind.goType)
	return kind
}

func paramsOf(t reflect.Type) (params []Param, err error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	for field := range t.Fields() {
		more, err := paramsOfField(field)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		for _, p := range more {
			if p.Name == blockCoords || slices.ContainsFunc(params, func(q Param) bool { return q.Name == p.Name }) {
				return nil, fmt.Errorf("field %s: the parameter name %s is taken", field.Name, p.Name)
			}
			params = append(params, p)
		}
	}
	return params, nil
}

func paramsOfField(field reflect.StructField) ([]Param, error) {
	name, option, _ := strings.Cut(strings.ToLower(field.Tag.Get("param")), ",")
	p := Param{name, field.Tag.Get("doc"), kindOf(field.Type), option == "optional", field.Index}
	switch {
	case !field.IsExported():
		return nil, errors.New("it is not exported; keep progress in Turn.Stage and Turn.Notes")
	case p.Kind == 0:
		return nil, fmt.Errorf("a parameter cannot be a %v", field.Type)
	case option != "" && !p.Optional:
		return nil, fmt.Errorf("unknown tag option %q", option)
	case p.Kind != CoordinateParam:
		if name == "" {
			p.Name = strings.ToLower(field.Name)
		}
		return []Param{p}, checkIdentifier(p.Name)
	case p.Optional:
		return nil, errors.New("coordinates cannot be optional")
	}
	if name != "" {
		name += "_"
	}
	var point []Param
	for i, axis := range axes {
		p.Name, p.field = name+string(axis), []int{field.Index[0], i}
		point = append(point, p)
	}
	return point, checkIdentifier(p.Name)
}

func kindOf(t reflect.Type) ParamKind {
	switch t {
	case reflect.TypeFor[Vec](), reflect.TypeFor[Cell]():
		return CoordinateParam
	case reflect.TypeFor[time.Duration]():
		return SecondsParam
	case reflect.TypeFor[BlockID]():
		return BlockParam
	case reflect.TypeFor[ItemID]():
		return ItemParam
	case reflect.TypeFor[RecipeID]():
		return RecipeParam
	}
	return map[reflect.Kind]ParamKind{
		reflect.Float64: NumberParam, reflect.Int: IntegerParam, reflect.Bool: BoolParam, reflect.String: TextParam,
	}[t.Kind()]
}

func (b *Rulebook) indexCommands(types []CommandType) error {
	b.commands, b.byType = make([]CommandType, 0, len(types)), map[reflect.Type]*CommandType{}
	b.completed = map[string]*outcomeText{}
	for _, kind := range types {
		err := checkIdentifier(kind.Name)
		switch {
		case kind.goType == nil:
			err = errors.New("it was not made by Define")
		case kind.err != nil:
			err = kind.err
		case b.command(kind.Name) != nil:
			err = errors.New("the name is taken")
		case b.byType[kind.goType] != nil:
			err = fmt.Errorf("%v is already %s", kind.goType, b.byType[kind.goType].Name)
		}
		if err != nil {
			return wrapError(ErrBadConfig, "command %.70q: %v", kind.Name, err)
		}
		kind.Params, _ = paramsOf(kind.goType) // again, since the host may have changed its copy
		b.commands = append(b.commands, kind)
		b.byType[kind.goType] = &b.commands[len(b.commands)-1]
		b.completed[kind.Name] = &outcomeText{commandType: kind.Name, status: Completed}
	}
	return nil
}

func (b *Rulebook) command(name string) *CommandType {
	for i := range b.commands {
		if strings.EqualFold(b.commands[i].Name, strings.TrimSpace(name)) {
			return &b.commands[i]
		}
	}
	return nil
}
