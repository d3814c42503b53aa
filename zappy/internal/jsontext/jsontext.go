// Package jsontext carries text that need not be UTF-8 through JSON, whose
// strings would replace the invalid bytes.
package jsontext

import "unicode/utf8"

// Fields is embedded in a JSON object. At most one of them is set.
type Fields struct {
	Text   string `json:"text,omitzero"`
	Base64 []byte `json:"textBase64,omitzero"`
}

// From returns the fields for a text.
func From(text string) Fields {
	if utf8.ValidString(text) {
		return Fields{Text: text}
	}
	return Fields{Base64: []byte(text)}
}

// Value returns the text.
func (f Fields) Value() string { return f.Text + string(f.Base64) }
