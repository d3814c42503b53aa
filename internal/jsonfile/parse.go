package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"
)

// A node is one JSON value and where it is in the file.
type node struct {
	name     string // its key, in an object
	offset   int
	raw      []byte
	children []*node
}

func (n *node) isObject() bool { return n.raw[0] == '{' }
func (n *node) isList() bool   { return n.raw[0] == '[' }
func (n *node) isNull() bool   { return n.raw[0] == 'n' }

// member returns the named member of an object, or nil.
func (n *node) member(name string) *node {
	for _, child := range n.children {
		if strings.EqualFold(child.name, name) {
			return child
		}
	}
	return nil
}

// parse checks the file's encoding and syntax, and returns its tree.
func (d *decoder) parse() (*node, error) {
	for offset := 0; offset < len(d.data); {
		r, size := utf8.DecodeRune(d.data[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return nil, d.errorf(offset, "", "the text is not UTF-8; save the file as UTF-8")
		}
		offset += size
	}
	// Unmarshal places a syntax error exactly, where a Decoder does not.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.data, new(json.RawMessage))); ok {
		return nil, d.errorf(max(0, int(syntax.Offset)-1), "", "not valid JSON: %w", syntax)
	}
	tokens := json.NewDecoder(bytes.NewReader(d.data))
	tokens.UseNumber()
	return d.parseValue(tokens, 0)
}

func (d *decoder) parseValue(tokens *json.Decoder, depth int) (*node, error) {
	rest := bytes.TrimLeft(d.data[tokens.InputOffset():], " \t\r\n,:")
	n := &node{offset: len(d.data) - len(rest)}
	first, err := tokens.Token()
	if err != nil {
		return nil, err
	}
	if open, ok := first.(json.Delim); ok {
		if depth == MaxDepth {
			return nil, d.errorf(n.offset, "", "nested more than %d deep", MaxDepth)
		}
		if n.children, err = d.parseChildren(tokens, open == '{', depth+1); err != nil {
			return nil, err
		}
	}
	n.raw = d.data[n.offset:tokens.InputOffset()]
	return n, nil
}

// parseChildren reads the rest of an object or a list, with its closing bracket.
func (d *decoder) parseChildren(tokens *json.Decoder, named bool, depth int) ([]*node, error) {
	var children []*node
	for tokens.More() {
		var name string
		if named {
			key, err := tokens.Token()
			if err != nil {
				return nil, err
			}
			name, _ = key.(string)
		}
		child, err := d.parseValue(tokens, depth)
		if err != nil {
			return nil, err
		}
		child.name = name
		children = append(children, child)
	}
	_, err := tokens.Token()
	return children, err
}
