package simpleminer

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
)

// commandName reads "/Spawn_Agent" and "simpleminer_spawn_agent" as "spawn_agent".
func commandName(typed string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(typed), "/"), toolwire.Prefix)
}

func (g *Game) findOffer(typed string) (offer, error) {
	for _, o := range g.offers {
		if o.name == toolwire.Prefix+commandName(typed) {
			return o, nil
		}
	}
	return offer{}, fmt.Errorf("there is no command %.70q: /help lists them", typed)
}

func (g *Game) findCommandType(typed string) (agentcmd.CommandType, error) {
	var names []string
	for _, kind := range g.book.Commands() {
		if strings.EqualFold(kind.Name, typed) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return agentcmd.CommandType{}, fmt.Errorf("command_type is %.70q: it must be one of %s", typed, strings.Join(names, ", "))
}

// parseCall turns the words of a line into a tool's name and input.
func (g *Game) parseCall(words []word) (name string, input json.RawMessage, err error) {
	o, err := g.findOffer(words[0].value)
	if err != nil {
		return "", nil, err
	}
	var members map[string]any
	if o.name == toolwire.QueueCommand {
		members, err = g.bindCommand(o, words[1:])
	} else {
		members, err = bind(o.usage(), o.consoleFields(), words[1:])
	}
	if err != nil {
		return "", nil, err
	}
	input, err = json.Marshal(members)
	return o.name, input, err
}

// bindCommand gives /queue_command its first two values and its own options, and the command the rest.
func (g *Game) bindCommand(o offer, words []word) (map[string]any, error) {
	fields := o.consoleFields()
	var own, rest []word
	unnamed := 2
	for _, w := range words {
		i := indexOf(fields, w.name)
		if w.name == "" && unnamed == 0 || w.name != "" && i < 0 {
			rest = append(rest, w)
			continue
		}
		if own = append(own, w); w.name == "" || fields[i].required {
			unnamed = max(unnamed-1, 0)
		}
	}
	members, err := bind(o.usage(), fields, own)
	if err != nil {
		return nil, err
	}
	kind, err := g.findCommandType(fmt.Sprint(members["command_type"]))
	if err != nil {
		return nil, err
	}
	params := paramFields(kind, g.book.Rules())
	members["command_type"] = kind.Name
	members["params"], err = bind(usage(kind.Name, params), params, rest)
	return members, err
}

// bind gives named words to their fields, and the others to the remaining fields in order.
func bind(usage string, fields []field, words []word) (map[string]any, error) {
	members := map[string]any{}
	isFree := func(f field) bool { return members[f.name] == nil }
	for _, named := range []bool{true, false} {
		for _, w := range words {
			if named != (w.name != "") {
				continue
			}
			i := slices.IndexFunc(fields, isFree)
			if named {
				i = indexOf(fields, w.name)
			}
			if i < 0 || !isFree(fields[i]) {
				return nil, fmt.Errorf("%.70q is not expected; usage: %s", w, usage)
			}
			value, err := fields[i].read(w.value)
			if err != nil {
				return nil, err
			}
			members[fields[i].name] = value
		}
	}
	for _, f := range fields {
		if f.required && isFree(f) {
			return nil, fmt.Errorf("%s is missing; usage: %s", f.name, usage)
		}
	}
	return members, nil
}

func indexOf(fields []field, name string) int {
	return slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, name) })
}

// read returns the JSON value that a word stands for.
func (f field) read(text string) (any, error) {
	switch f.schema.Type {
	case "number", "integer":
		if exact, err := strconv.ParseUint(text, 10, 64); err == nil {
			return exact, nil
		}
		if n, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n, nil
		}
		return nil, fmt.Errorf("%s is %.70q: it must be a finite number", f.name, text)
	case "boolean":
		if truth, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
			return truth, nil
		}
		return nil, fmt.Errorf("%s is %.70q: it must be true or false", f.name, text)
	case "array":
		return strings.Fields(strings.ReplaceAll(text, ",", " ")), nil
	}
	return text, nil
}

// consoleFields leaves out params, which is spelt as words, and request_id, since a console loses no answers.
func (o offer) consoleFields() []field {
	return slices.DeleteFunc(slices.Clone(o.fields), func(f field) bool { return f.name == "params" || f.name == "request_id" })
}

func (o offer) usage() string {
	if o.name == toolwire.QueueCommand {
		return "/queue_command <agent_id> <command_type> <params...> [chain=true]"
	}
	return usage("/"+commandName(o.name), o.consoleFields())
}

func usage(head string, fields []field) string {
	parts := []string{head}
	for _, f := range fields {
		if f.required {
			parts = append(parts, "<"+f.name+">")
		} else {
			parts = append(parts, "["+f.name+"]")
		}
	}
	return strings.Join(parts, " ")
}

// help describes everything briefly, or the named console commands and command types in full.
func (g *Game) help(out io.Writer, topics []word) error {
	for _, topic := range topics {
		if kind, err := g.findCommandType(topic.value); err == nil {
			fields := paramFields(kind, g.book.Rules())
			explain(out, usage(kind.Name, fields), kind.Description, fields)
			continue
		}
		o, err := g.findOffer(topic.value)
		if err != nil {
			return err
		}
		explain(out, o.usage(), o.about, o.consoleFields())
	}
	if len(topics) > 0 {
		return nil
	}
	for _, o := range g.offers {
		summary, _, _ := strings.Cut(o.about, ". ")
		explain(out, o.usage(), strings.TrimSuffix(summary, ".")+".", nil)
	}
	explain(out, "/help [command or type]", "Say more about one, such as /help GOTO.", nil)
	fmt.Fprintln(out, "\nCommand types:")
	for _, kind := range g.book.Commands() {
		fmt.Fprintln(out, "   ", usage(kind.Name, paramFields(kind, g.book.Rules())))
	}
	fmt.Fprintln(out, "\nGive values in order, or as name=value. Quote one that has spaces, and write a list as a,b.")
	return nil
}

func explain(out io.Writer, usage, about string, fields []field) {
	fmt.Fprintf(out, "%s\n    %s\n", usage, about)
	for _, f := range fields {
		if f.schema.Description != "" {
			fmt.Fprintf(out, "    %s: %s\n", f.name, f.schema.Description)
		}
	}
}
