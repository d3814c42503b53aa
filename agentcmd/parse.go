package agentcmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	maxParamsBytes   = 64 << 10
	maxUnknownParams = 8 // named in one error
)

// Parse makes a checked command from the name of its type and a JSON object of
// its parameters. Names may be in any letter case, and a number or boolean may be
// in quotes, so a console can pass its words as they are.
//
// An object "block_coords" may stand for x, y and z. As a position it means the
// middle of that cell's floor, and for GOTO it implies "reach".
func (b *Rulebook) Parse(commandType string, params []byte) (Command, error) {
	kind := b.command(commandType)
	if kind == nil {
		var names []string
		for _, known := range b.commands {
			names = append(names, known.Name)
		}
		return nil, wrapError(ErrUnknownCommand, "%.70q is not one of %s", commandType, strings.Join(names, ", "))
	}
	cmd, err := b.decode(kind, params)
	if err != nil {
		return nil, wrapError(ErrBadInput, "%s: %v", kind.Name, err)
	}
	if _, err := b.check(cmd); err != nil {
		return nil, err
	}
	return cmd, nil
}

// Format is the reverse of [Rulebook.Parse]. It writes blocks, items and recipes by
// name, and leaves out optional parameters that are zero.
func (b *Rulebook) Format(cmd Command) (commandType string, params []byte, err error) {
	kind, err := b.check(cmd)
	if err != nil {
		return "", nil, err
	}
	params, err = kind.encode(cmd, b)
	return kind.Name, params, err
}

// encode runs none of the host's code, so a faulty command cannot make a save fail.
// It writes names from book, or ids if that is nil.
func (kind *CommandType) encode(cmd Command, book *Rulebook) ([]byte, error) {
	var members [][]byte
	for _, p := range kind.Params {
		field := reflect.ValueOf(cmd).FieldByIndex(p.field)
		if p.Optional && field.IsZero() {
			continue
		}
		var value any // not the field itself, whose type may have a JSON form of its own
		switch p.Kind {
		case BoolParam:
			value = field.Bool()
		case TextParam:
			value = field.String()
		default:
			value = numberOf(&p, field)
			if book != nil && field.CanUint() {
				value = book.nameOf(p.Kind, uint16(field.Uint()))
			}
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		members = append(members, fmt.Appendf(nil, "%q:%s", p.Name, text))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

func (b *Rulebook) decode(kind *CommandType, params []byte) (Command, error) {
	if len(params) > maxParamsBytes {
		return nil, fmt.Errorf("params is longer than %d bytes", maxParamsBytes)
	}
	given, err := members("params", params)
	if err != nil {
		return nil, err
	}
	atBlock, err := kind.spreadBlockCoords(given)
	if err != nil {
		return nil, err
	}
	var faults []string
	showUsage := false
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !kind.takes(name) && len(faults) < maxUnknownParams {
			faults, showUsage = append(faults, fmt.Sprintf("%.70q is not a parameter", name)), true
		}
	}
	value := reflect.New(kind.goType).Elem()
	for _, p := range kind.Params {
		word, ok := given[p.Name]
		if !ok {
			if !p.Optional {
				faults, showUsage = append(faults, p.Name+" is missing"), true
			}
			continue
		}
		field := value.FieldByIndex(p.field)
		if err := b.set(&p, field, word); err != nil {
			faults = append(faults, fmt.Sprintf("%s %v", p.Name, err))
		}
		if atBlock && isAxis(p.Name) && p.Kind == CoordinateParam && field.CanFloat() {
			field.SetFloat(math.Floor(field.Float()) + [...]float64{0.5, 0.5, 0}[p.field[1]])
		}
	}
	if showUsage {
		faults = append(faults, "it takes "+kind.usage())
	}
	if faults != nil {
		return nil, errors.New(strings.Join(faults, "; "))
	}
	return value.Interface().(Command), nil
}

// members returns an object's members by lower-case name, without those that are null.
func members(what string, object []byte) (map[string]json.RawMessage, error) {
	var raw map[string]json.RawMessage
	if len(bytes.TrimSpace(object)) > 0 && json.Unmarshal(object, &raw) != nil {
		return nil, fmt.Errorf("%s is not a JSON object", what)
	}
	given := make(map[string]json.RawMessage, len(raw))
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		lower := strings.ToLower(name)
		if given[lower] != nil {
			return nil, fmt.Errorf("%.70q is given twice", lower)
		}
		if string(raw[name]) != "null" {
			given[lower] = raw[name]
		}
	}
	return given, nil
}

// spreadBlockCoords replaces block_coords with x, y and z, and reports whether it did.
func (kind *CommandType) spreadBlockCoords(given map[string]json.RawMessage) (bool, error) {
	if given[blockCoords] == nil || !kind.takes("x") {
		return false, nil
	}
	coords, err := members(blockCoords, given[blockCoords])
	if err != nil {
		return false, err
	}
	delete(given, blockCoords)
	for axis := range strings.SplitSeq(axes, "") {
		switch {
		case given[axis] != nil:
			return false, fmt.Errorf("give %s or %s, not both", axis, blockCoords)
		case coords[axis] == nil:
			return false, fmt.Errorf("%s.%s is missing", blockCoords, axis)
		}
		given[axis] = coords[axis]
	}
	if kind.goType == reflect.TypeFor[Goto]() && given["reach"] == nil {
		given["reach"] = json.RawMessage("true")
	}
	return true, nil
}

func isAxis(name string) bool { return len(name) == 1 && strings.Contains(axes, name) }

func (kind *CommandType) takes(name string) bool {
	return slices.ContainsFunc(kind.Params, func(p Param) bool { return p.Name == name })
}

func (kind *CommandType) usage() string {
	var names []string
	for _, p := range kind.Params {
		if p.Optional {
			p.Name += " (optional)"
		}
		names = append(names, p.Name)
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// set stores a JSON value in a field. Its error is to be prefixed with the parameter's name.
func (b *Rulebook) set(p *Param, field reflect.Value, raw json.RawMessage) error {
	var word string
	quoted := json.Unmarshal(raw, &word) == nil
	if !quoted {
		word = string(raw)
	}
	switch p.Kind {
	case TextParam:
		if !quoted {
			return errors.New("must be a string")
		}
		field.SetString(word)
		return nil
	case BoolParam:
		truth, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(word)))
		if err != nil {
			return fmt.Errorf("is %.70q: it must be true or false", word)
		}
		field.SetBool(truth)
		return nil
	}
	n, err := b.number(p.Kind, word)
	if err == nil {
		err = b.checkNumber(p, n)
	}
	switch {
	case err != nil:
		return err
	case p.Kind == SecondsParam:
		field.SetInt(int64(math.Round(n * 1e9)))
	case field.CanInt():
		field.SetInt(int64(math.Floor(n)))
	case field.CanUint():
		field.SetUint(uint64(n))
	default:
		field.SetFloat(n)
	}
	return nil
}

// number reads a number, or a name that stands for an id.
func (b *Rulebook) number(kind ParamKind, word string) (float64, error) {
	switch kind {
	case BlockParam:
		if id, ok := b.BlockID(word); ok {
			return float64(id), nil
		}
	case ItemParam:
		if id, ok := b.ItemID(word); ok {
			return float64(id), nil
		}
	case RecipeParam:
		if id, ok := b.RecipeID(word); ok {
			return float64(id), nil
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
	switch {
	case err == nil || errors.Is(err, strconv.ErrRange):
		return n, nil
	case noun(kind) != "":
		return 0, fmt.Errorf("is %.70q: %s", word, b.Suggest(kind, word))
	}
	return 0, fmt.Errorf("is %.70q: it must be a number", word)
}
