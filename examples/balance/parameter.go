package main

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
)

const varyUsage = "a `parameter` and its range, as PATH[=LOW:HIGH[:STEP]], such as enemy.hp=20:90\n" +
	"or rules.abilities[power_strike].multiplier=1:3:0.1"

// parameter is a number inside a matchup, and a range of values for it.
type parameter struct {
	path            string
	field           reflect.Value
	low, high, step float64 // step is 0 if it was not given
}

// parseParameter reads PATH[=LOW:HIGH[:STEP]]. The result sets a number in *m.
// A whole number needs no range: it goes from a quarter of its value to four times.
func parseParameter(m *balance.Matchup, text string) (parameter, error) {
	path, bounds, bounded := strings.Cut(text, "=")
	field, err := locate(reflect.ValueOf(m).Elem(), path)
	if err != nil {
		return parameter{}, fmt.Errorf("-vary %s: %w", path, err)
	}
	p := parameter{path: path, field: field}
	switch {
	case bounded:
		err = p.parseRange(bounds)
	case p.whole():
		now := float64(field.Int())
		p.low, p.high = math.Ceil(now/4), max(4*now, 10)
	default:
		err = fmt.Errorf("give it a range, as in %s=0:1", path)
	}
	if err != nil {
		return parameter{}, fmt.Errorf("-vary %s: %w", text, err)
	}
	return p, nil
}

func (p *parameter) parseRange(text string) error {
	const largest = 1e9
	parts := strings.Split(text, ":")
	if len(parts) < 2 || len(parts) > 3 {
		return fmt.Errorf("want LOW:HIGH or LOW:HIGH:STEP, not %q", text)
	}
	for i, target := range []*float64{&p.low, &p.high, &p.step}[:len(parts)] {
		value, err := strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		if err != nil || !(value >= 0 && value <= largest) {
			return fmt.Errorf("%q is not a number from 0 to %.0f", parts[i], largest)
		}
		if p.whole() && value != math.Trunc(value) {
			return fmt.Errorf("it takes whole numbers, not %v", value)
		}
		*target = value
	}
	if p.low >= p.high || len(parts) == 3 && p.step < finestStep {
		return fmt.Errorf("the range must rise, in steps of at least %v", finestStep)
	}
	return nil
}

// finestStep is the precision of a multiplier or a chance.
const finestStep = 0.0001

func (p parameter) whole() bool { return p.field.Kind() == reflect.Int }

func (p parameter) set(value float64) {
	if p.whole() {
		p.field.SetInt(int64(value))
	} else {
		p.field.SetFloat(value)
	}
}

// locate follows a path of JSON names, such as rules.abilities[heal].stamina, to a number.
func locate(v reflect.Value, path string) (reflect.Value, error) {
	for _, name := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		names, members := membersOf(v)
		found := false
		for i := range names {
			if strings.EqualFold(names[i], name) {
				v, found = reflect.Indirect(members[i]), true
			}
		}
		if !found {
			return v, fmt.Errorf("there is no %q here; %s", name, choices(names))
		}
	}
	if v.Kind() != reflect.Int && v.Kind() != reflect.Float64 {
		names, _ := membersOf(v)
		return v, fmt.Errorf("that is not a number; %s", choices(names))
	}
	return v, nil
}

func choices(names []string) string {
	if len(names) == 0 {
		return "nothing is inside it"
	}
	return "choose from " + strings.Join(names, ", ")
}

// membersOf lists a struct's fields by JSON name, or a list's entries by ID or index.
func membersOf(v reflect.Value) (names []string, members []reflect.Value) {
	if v.Kind() == reflect.Struct {
		for field, member := range v.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
				names, members = append(names, name), append(members, member)
			}
		}
	}
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct {
		for i := range v.Len() {
			name := strconv.Itoa(i)
			if id := v.Index(i).FieldByName("ID"); id.IsValid() {
				name = id.String()
			}
			names, members = append(names, name), append(members, v.Index(i))
		}
	}
	return names, members
}
