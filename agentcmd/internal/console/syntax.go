package console

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolschema"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
)

// commandName reads "/Spawn_Agent" and "simpleminer_spawn_agent" as "spawn_agent".
func commandName(typed string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(typed), "/"), toolwire.Prefix)
}

func (c *console) findTool(typed string) (toolschema.Tool, error) {
	for _, def := range c.tools {
		if def.Name == toolwire.Prefix+commandName(typed) {
			return def, nil
		}
	}
	return toolschema.Tool{}, fmt.Errorf("there is no command %.70q: /help lists them", typed)
}

func (c *console) findCommandType(typed string) (agentcmd.CommandType, error) {
	var names []string
	for _, kind := range c.book.Commands() {
		if strings.EqualFold(kind.Name, typed) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return agentcmd.CommandType{}, fmt.Errorf("command_type is %.70q: it must be one of %s", typed, strings.Join(names, ", "))
}

// parseCall turns the words of a line into a tool's name and input.
func (c *console) parseCall(words []word) (name string, input json.RawMessage, err error) {
	def, err := c.findTool(words[0].value)
	if err != nil {
		return "", nil, err
	}
	var members map[string]any
	switch def.Name {
	case toolwire.QueueCommand:
		members, err = c.bindCommand(def, words[1:])
	case toolwire.Run:
		members, err = c.bindRun(def, words[1:])
	default:
		members, err = bind(toolUsage(def), consoleFields(def), words[1:])
	}
	if err != nil {
		return "", nil, err
	}
	input, err = json.Marshal(members)
	return def.Name, input, err
}

// bindCommand gives /queue_command its first two values and its own options, and the command the rest.
func (c *console) bindCommand(def toolschema.Tool, words []word) (map[string]any, error) {
	fields := consoleFields(def)
	var own, rest []word
	unnamed := 2
	for _, w := range words {
		i := indexOf(fields, w.name)
		if w.name == "" && unnamed == 0 || w.name != "" && i < 0 {
			rest = append(rest, w)
			continue
		}
		if own = append(own, w); w.name == "" || fields[i].Required {
			unnamed = max(unnamed-1, 0)
		}
	}
	members, err := bind(toolUsage(def), fields, own)
	if err != nil {
		return nil, err
	}
	kind, err := c.findCommandType(fmt.Sprint(members["command_type"]))
	if err != nil {
		return nil, err
	}
	params := toolschema.Params(kind, c.book.Rules())
	members["command_type"] = kind.Name
	members["params"], err = bind(usage(kind.Name, params), params, rest)
	return members, err
}

// bindRun reads an agent's id, and then commands with the word "then" between them.
func (c *console) bindRun(def toolschema.Tool, words []word) (map[string]any, error) {
	members, err := bind(toolUsage(def), def.Fields[:1], words[:min(1, len(words))])
	if err != nil {
		return nil, err
	}
	var commands []map[string]any
	for rest := words[1:]; ; {
		end := slices.IndexFunc(rest, func(w word) bool { return w.name == "" && strings.EqualFold(w.value, "then") })
		if end < 0 {
			end = len(rest)
		}
		if end == 0 {
			return nil, fmt.Errorf("a command is missing; usage: %s", toolUsage(def))
		}
		kind, err := c.findCommandType(rest[0].value)
		if err != nil {
			return nil, err
		}
		fields := toolschema.Params(kind, c.book.Rules())
		params, err := bind(usage(kind.Name, fields), fields, rest[1:end])
		if err != nil {
			return nil, err
		}
		commands = append(commands, map[string]any{"command_type": kind.Name, "params": params})
		if end == len(rest) {
			members["commands"] = commands
			return members, nil
		}
		rest = rest[end+1:]
	}
}

// bind gives named words to their fields, and the others to the remaining fields in order.
func bind(usage string, fields []toolschema.Field, words []word) (map[string]any, error) {
	members := map[string]any{}
	isFree := func(f toolschema.Field) bool { return members[f.Name] == nil }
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
			value, err := readValue(fields[i], w.value)
			if err != nil {
				return nil, err
			}
			members[fields[i].Name] = value
		}
	}
	for _, f := range fields {
		if f.Required && isFree(f) {
			return nil, fmt.Errorf("%s is missing; usage: %s", f.Name, usage)
		}
	}
	return members, nil
}

func indexOf(fields []toolschema.Field, name string) int {
	return slices.IndexFunc(fields, func(f toolschema.Field) bool { return strings.EqualFold(f.Name, name) })
}

// readValue returns the JSON value that a word stands for.
func readValue(f toolschema.Field, text string) (any, error) {
	switch f.Schema.Type {
	case "number", "integer":
		if exact, err := strconv.ParseUint(text, 10, 64); err == nil {
			return exact, nil
		}
		if n, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n, nil
		}
		return nil, fmt.Errorf("%s is %.70q: it must be a finite number", f.Name, text)
	case "boolean":
		if truth, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
			return truth, nil
		}
		return nil, fmt.Errorf("%s is %.70q: it must be true or false", f.Name, text)
	case "array":
		return strings.Fields(strings.ReplaceAll(text, ",", " ")), nil
	}
	return text, nil
}

// consoleFields leaves out params, which is spelt as words, and request_id, since a console loses no answers.
func consoleFields(def toolschema.Tool) []toolschema.Field {
	return slices.DeleteFunc(slices.Clone(def.Fields), func(f toolschema.Field) bool { return f.Name == "params" || f.Name == "request_id" })
}

func toolUsage(def toolschema.Tool) string {
	if def.Name == toolwire.QueueCommand {
		return "/queue_command <agent_id> <command_type> <params...> [chain=true]"
	}
	if def.Name == toolwire.Run {
		return "/run <agent_id> <command_type> <params...> [then <command_type> <params...>]..."
	}
	return usage("/"+commandName(def.Name), consoleFields(def))
}

func usage(head string, fields []toolschema.Field) string {
	parts := []string{head}
	for _, f := range fields {
		if f.Required {
			parts = append(parts, "<"+f.Name+">")
		} else {
			parts = append(parts, "["+f.Name+"]")
		}
	}
	return strings.Join(parts, " ")
}

// help describes everything briefly, or the named console commands and command types in full.
func (c *console) help(out io.Writer, topics []word) error {
	for _, topic := range topics {
		if kind, err := c.findCommandType(topic.value); err == nil {
			fields := toolschema.Params(kind, c.book.Rules())
			explain(out, usage(kind.Name, fields), kind.Description, fields)
			continue
		}
		def, err := c.findTool(topic.value)
		if err != nil {
			return err
		}
		explain(out, toolUsage(def), def.Description, consoleFields(def))
	}
	if len(topics) > 0 {
		return nil
	}
	for _, def := range c.tools {
		summary, _, _ := strings.Cut(def.Description, ". ")
		explain(out, toolUsage(def), strings.TrimSuffix(summary, ".")+".", nil)
	}
	explain(out, "/help [command or type]", "Say more about one, such as /help GOTO.", nil)
	fmt.Fprintln(out, "\nCommand types:")
	for _, kind := range c.book.Commands() {
		fmt.Fprintln(out, "   ", usage(kind.Name, toolschema.Params(kind, c.book.Rules())))
	}
	fmt.Fprintln(out, "\nGive values in order, or as name=value. Quote one that has spaces, and write a list as a,b.")
	return nil
}

func explain(out io.Writer, usage, description string, fields []toolschema.Field) {
	fmt.Fprintf(out, "%s\n    %s\n", usage, description)
	for _, f := range fields {
		if f.Schema.Description != "" {
			fmt.Fprintf(out, "    %s: %s\n", f.Name, f.Schema.Description)
		}
	}
}
