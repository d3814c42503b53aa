package doccheck

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestPackagesHaveDocsAndExamples(t *testing.T) {
	repo := os.DirFS(testenv.Root(t))
	isLibrary, hasDoc, hasExample := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, name := range testenv.Files(t, ".go") {
		dir, source := path.Dir(name), read(t, repo, name)
		folders := strings.Split(dir, "/")
		if slices.Contains(folders, "testdata") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.PackageClauseOnly|parser.ParseComments)
		require.NoError(t, err)
		isLibrary[dir] = !slices.Contains(folders, "internal") && folders[0] != "examples"
		if strings.HasSuffix(name, "_test.go") {
			hasExample[dir] = hasExample[dir] || strings.Contains(source, "\nfunc Example")
		} else {
			hasDoc[dir] = hasDoc[dir] || file.Doc.Text() != ""
		}
	}
	require.True(t, isLibrary["zappy"])
	for _, dir := range slices.Sorted(maps.Keys(isLibrary)) {
		assert.True(t, hasDoc[dir], "%s has no package comment", dir)
		if isLibrary[dir] {
			assert.True(t, hasExample[dir], "%s has no Example function", dir)
		}
	}
}

func TestIndexListsEveryExample(t *testing.T) {
	repo := os.DirFS(testenv.Root(t))
	index := read(t, repo, "examples/README.md")
	entries, err := fs.ReadDir(repo, "examples")
	require.NoError(t, err)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "internal" {
			assert.Contains(t, index, "]("+entry.Name()+")", "examples/README.md does not list %s", entry.Name())
		}
	}
}
