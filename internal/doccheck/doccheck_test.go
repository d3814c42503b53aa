package doccheck

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestDocs(t *testing.T) {
	repo := os.DirFS(testenv.Root(t))
	for _, problem := range check(t, repo, testenv.Files(t, ".md"), testenv.Files(t, ".go")) {
		t.Error(problem)
	}
}

func TestCheckFindsFaults(t *testing.T) {
	repo := fstest.MapFS{
		"main.go":   {Data: []byte("func main() {\n\tx := 1\n\n\tprintln(x)\n}\n")},
		"README.md": {Data: []byte("# The `go` tool, briefly\r\n")},
		"docs/a.md": {Data: []byte(strings.Join([]string{
			"# Top",
			"[fine](../README.md#the-go-tool-briefly) [fine](#top) [fine](/main.go#L2) [fine](https://example.com/x)",
			"[gone](b.md) `f[T](x)` [stale](../README.md#old)",
			"```go", "x := 1", "", "  println(x)", "```",
			"```go", "x := 2", "```",
			"```go", "x :=", "```",
			"```sh", "[not a link](c.md)", "```",
			`<img src="shot.png">`,
		}, "\n"))},
	}
	assert.Equal(t, []string{
		"docs/a.md:9: the sample is not an excerpt of any .go file",
		"docs/a.md:12: the sample is not an excerpt of any .go file",
		"docs/a.md:3: the link to b.md is broken",
		"docs/a.md:3: the link to ../README.md#old is broken",
		"docs/a.md:18: the link to shot.png is broken",
	}, check(t, repo, []string{"README.md", "docs/a.md"}, []string{"main.go"}))
}

// check returns what is wrong with the pages, given the files that samples may quote.
func check(t *testing.T, repo fs.FS, pages, goFiles []string) (problems []string) {
	var sources []string
	for _, name := range goFiles {
		sources = append(sources, unindent(read(t, repo, name)))
	}
	for _, name := range pages {
		p := parsePage(read(t, repo, name))
		for _, sample := range p.samples {
			excerpt := unindent(sample.text)
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, excerpt) }) {
				problems = append(problems, fmt.Sprintf("%s:%d: the sample is not an excerpt of any .go file", name, sample.line))
			}
		}
		for _, link := range p.links {
			if !resolves(t, repo, name, link.text) {
				problems = append(problems, fmt.Sprintf("%s:%d: the link to %s is broken", name, link.line, link.text))
			}
		}
	}
	return problems
}

// resolves reports whether a link on the page from leads to a file and, in a
// Markdown file, to a heading. Links out of the repository are taken on trust.
func resolves(t *testing.T, repo fs.FS, from, link string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	target := path.Join(path.Dir(from), u.Path)
	switch {
	case u.IsAbs():
		return true
	case u.Path == "":
		target = from
	case path.IsAbs(u.Path):
		target = path.Join(".", u.Path)
	}
	if _, err := fs.Stat(repo, target); err != nil {
		return false
	}
	if u.Fragment == "" || path.Ext(target) != ".md" {
		return true
	}
	return slices.Contains(parsePage(read(t, repo, target)).anchors, u.Fragment)
}

func read(t *testing.T, repo fs.FS, name string) string {
	data, err := fs.ReadFile(repo, name)
	require.NoError(t, err)
	return string(data)
}
