package archcheck

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	geth    = "github.com/ethereum/go-ethereum"
	testify = "github.com/stretchr/testify"
	xExp    = "golang.org/x/exp"
	nats    = "github.com/nats-io"
	wallet  = "hollows/wallet"
)

var (
	rulesPackages = []string{"combat", "hollows", "zappy", "agentcmd", "agentcmd/voxel"}
	worldOf       = map[string]string{"combat": "The Hollows", "hollows": "The Hollows", "zappy": "Zappy", "agentcmd": "SimpleMiner"}
)

// A law forbids some of the dependencies that its scope selects.
type law struct {
	text    string
	scope   func(g graph, pkg string) []string
	forbids func(pkg, dep string) bool
}

func direct(g graph, pkg string) []string     { return g[pkg].imports }
func transitive(g graph, pkg string) []string { return g.reach(g[pkg].imports) }
func ofTests(g graph, pkg string) []string    { return g.reach(g[pkg].testImports) }

var laws = []law{
	{"rules use only each other, internal packages and x/exp", transitive, func(pkg, dep string) bool {
		internal := !external(dep) && slices.Contains(strings.Split(dep, "/"), "internal")
		return isRules(pkg) && !isRules(dep) && !internal && !under(dep, xExp)
	}},
	// An embedder's go mod tidy downloads whatever these tests need.
	{"tests of rules use no module but testify and x/exp", ofTests, func(pkg, dep string) bool {
		return isRules(pkg) && external(dep) && !under(dep, testify, xExp)
	}},
	{"the library does not use the examples", direct, func(pkg, dep string) bool {
		return !under(pkg, "examples") && under(dep, "examples")
	}},
	{"worlds and kadi use no transport", transitive, func(pkg, dep string) bool {
		return (world(pkg) != "" || under(pkg, "kadi")) && under(dep, "transport")
	}},
	{"worlds do not use each other", transitive, func(pkg, dep string) bool {
		return world(pkg) != "" && world(dep) != "" && world(pkg) != world(dep)
	}},
	{"combat knows nothing of hollows", transitive, func(pkg, dep string) bool {
		return under(pkg, "combat") && under(dep, "hollows")
	}},
	{"kadi knows no world", transitive, func(pkg, dep string) bool {
		return under(pkg, "kadi") && world(dep) != ""
	}},
	{"in the library only transport/kadinats links NATS", transitive, func(pkg, dep string) bool {
		return !under(pkg, "transport/kadinats", "examples") && under(dep, nats)
	}},
	// It is under the LGPL, so linking it must be the embedder's own choice.
	{"in the library only hollows/wallet links go-ethereum", transitive, func(pkg, dep string) bool {
		return !under(pkg, wallet, "examples") && under(dep, geth)
	}},
	{"examples reach go-ethereum through hollows/wallet or payer", direct, func(pkg, dep string) bool {
		return under(pkg, "examples") && pkg != "examples/internal/payer" && under(dep, geth)
	}},
}

func isRules(pkg string) bool { return slices.Contains(rulesPackages, pkg) }

func world(pkg string) string {
	top, _, _ := strings.Cut(pkg, "/")
	return worldOf[top]
}

func (g graph) breaches() (found []string) {
	for pkg := range g {
		for _, l := range laws {
			for _, dep := range l.scope(g, pkg) {
				if l.forbids(pkg, dep) {
					found = append(found, fmt.Sprintf("%s depends on %s, but %s", pkg, dep, l.text))
				}
			}
		}
	}
	slices.Sort(found)
	return found
}

func TestImports(t *testing.T) {
	g := loadGraph(t)
	require.Contains(t, g[wallet].imports, geth+"/crypto", "the graph was not read properly")
	for _, breach := range g.breaches() {
		t.Error(breach)
	}
}

func TestEachLawCanBeBroken(t *testing.T) {
	uses := func(imports ...string) node { return node{imports: imports} }
	g := graph{
		"hollows":             uses("combat", "internal/dice", xExp+"/constraints"),
		"internal/dice":       uses("golang.org/x/sync/errgroup"),
		"zappy":               {testImports: []string{testify + "/assert", "zappy/arena"}},
		"zappy/arena":         uses("zappy", "golang.org/x/time/rate"),
		"zappy/zappybot":      uses("transport/zappytcp"),
		"transport/viewer":    uses("hollows", "zappy", "examples/internal/program"),
		"agentcmd/minerbot":   uses("combat"),
		"combat/balance":      uses("hollows"),
		"kadi":                uses(nats + "/nats.go"),
		"kadi/tool":           uses("agentcmd"),
		"transport/hollowsws": uses(wallet),
		wallet:                uses(geth + "/crypto"),
		"examples/demo":       uses(wallet, geth+"/ethclient"),
	}
	assert.ElementsMatch(t, []string{
		"hollows depends on golang.org/x/sync/errgroup, but rules use only each other, internal packages and x/exp",
		"zappy depends on golang.org/x/time/rate, but tests of rules use no module but testify and x/exp",
		"transport/viewer depends on examples/internal/program, but the library does not use the examples",
		"zappy/zappybot depends on transport/zappytcp, but worlds and kadi use no transport",
		"agentcmd/minerbot depends on combat, but worlds do not use each other",
		"combat/balance depends on hollows, but combat knows nothing of hollows",
		"kadi depends on " + nats + "/nats.go, but in the library only transport/kadinats links NATS",
		"kadi/tool depends on agentcmd, but kadi knows no world",
		"transport/hollowsws depends on " + geth + "/crypto, but in the library only hollows/wallet links go-ethereum",
		"examples/demo depends on " + geth + "/ethclient, but examples reach go-ethereum through hollows/wallet or payer",
	}, g.breaches())
}
