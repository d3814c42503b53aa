package archcheck

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

const module = "github.com/agentworlds/agentworlds/"

// graph has this module's packages, by their paths within it. Imports of other
// modules keep their full paths, and those of the standard library are left out.
type graph map[string]node

type node struct{ imports, testImports []string }

func loadGraph(t *testing.T) graph {
	testenv.Files(t, ".go") // go test's cache cannot see what go list reads

	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", "list", "-json=ImportPath,Imports,TestImports,XTestImports", "./...")
	cmd.Dir, cmd.Stderr = testenv.Root(t), &stderr
	out, err := cmd.Output()
	require.NoError(t, err, "%s", &stderr)

	g := graph{}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p struct {
			ImportPath                         string
			Imports, TestImports, XTestImports []string
		}
		require.NoError(t, dec.Decode(&p))
		g[strings.TrimPrefix(p.ImportPath, module)] = node{
			imports:     shorten(p.Imports),
			testImports: shorten(slices.Concat(p.TestImports, p.XTestImports)),
		}
	}
	return g
}

func shorten(imports []string) (short []string) {
	for _, path := range imports {
		if external(path) { // so far this module's paths are full ones too
			short = append(short, strings.TrimPrefix(path, module))
		}
	}
	return short
}

// external reports whether a path begins with a host's name.
func external(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return strings.Contains(first, ".")
}

// reach returns the packages given and all that this module's code imports on their behalf.
func (g graph) reach(start []string) (reached []string) {
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if path := queue[0]; !slices.Contains(reached, path) {
			reached = append(reached, path)
			queue = append(queue, g[path].imports...)
		}
	}
	return reached
}

// under reports whether path is one of the folders, or inside one.
func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", folder+"/")
	})
}
