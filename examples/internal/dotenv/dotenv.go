// Package dotenv reads a program's settings from the environment and a .env file.
package dotenv

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/joho/godotenv"
)

// asPlainLines drops byte-order marks, and stops a comment that ends in a lone CR from hiding the rest.
var asPlainLines = strings.NewReplacer("\ufeff", "", "\r", "\n")

// Read returns a function that looks a name up in the environment and then in the
// file, if there is one. Its errors never quote the file, which may hold secrets.
func Read(file string) (func(name string) string, error) {
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	values, err := godotenv.Unmarshal(asPlainLines.Replace(string(text)))
	if err != nil { // the parser's error quotes the file
		return nil, fmt.Errorf("%s must be UTF-8 text with a NAME=value on each line, and every quotation mark closed", file)
	}
	return func(name string) string { return strings.TrimSpace(cmp.Or(os.Getenv(name), values[name])) }, nil
}
