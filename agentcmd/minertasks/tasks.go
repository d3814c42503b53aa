// Package minertasks has tasks in SimpleMiner, for package episode. An agent plays them
// through the tools of package minertools, apart from those that add and remove agents.
//
// Each milestone counts once, so nothing is gained by losing progress and making it again.
package minertasks

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Tasks returns simpleminer/iron-pickaxe, simpleminer/diamond and simpleminer/hut. They
// have their own copy of the rules and the catalog, so changes to the defaults do not affect them.
func Tasks() []*episode.Task {
	var tasks []*episode.Task
	for _, task := range builtIn() {
		tasks = append(tasks, new(*task))
	}
	return tasks
}

var builtIn = sync.OnceValue(func() (tasks []*episode.Task) {
	shared, err := newTemplate()
	if err != nil {
		panic("minertasks: the embedded rules: " + err.Error())
	}
	for _, d := range []*definition{ironPickaxe(), diamond(), hut()} {
		d.template = shared
		tasks = append(tasks, d.task())
	}
	return tasks
})

func ironPickaxe() *definition {
	return &definition{
		id: "simpleminer/iron-pickaxe", summary: "From nothing, hold an iron pickaxe",
		maxCalls: 200, maxTime: 15 * time.Minute,
		milestones: []milestone{
			{"Oak_Log", 5}, {"Oak_Planks", 5}, {"Wooden_Pickaxe", 10}, {"Cobblestone", 10},
			{"Stone_Pickaxe", 15}, {"Iron_Ore", 15}, {"Iron_Ingot", 15},
		},
		item: "Iron_Pickaxe",
	}
}

func diamond() *definition {
	return &definition{
		id: "simpleminer/diamond", summary: "From nothing, hold a diamond",
		maxCalls: 300, maxTime: 30 * time.Minute,
		milestones: []milestone{
			{"Oak_Log", 5}, {"Wooden_Pickaxe", 10}, {"Stone_Pickaxe", 15}, {"Iron_Ingot", 15}, {"Iron_Pickaxe", 15}, {"Diamond_Ore", 25},
		},
		item: "Diamond",
	}
}

func hut() *definition {
	return &definition{
		id: "simpleminer/hut", summary: "Build a hut to a blueprint, from gathered materials",
		maxCalls: 300, maxTime: 20 * time.Minute,
		milestones: []milestone{{"Oak_Log", 5}, {"Wooden_Pickaxe", 5}, {"Cobblestone", 5}},
		blueprint: &blueprint{
			// The site is level and clear of trees on every seed.
			corner: agentcmd.Cell{X: -2, Y: -2, Z: 64},
			layers: [][]string{
				{"CCCCC", "C...C", "C...C", "C...C", "CC.CC"},
				{"PPPPP", "P...P", "P...P", "P...P", "PP.PP"},
				{"PPPPP", "PPPPP", "PPPPP", "PPPPP", "PPPPP"},
			},
			percent: 75,
		},
	}
}

// pinnedRules must stay as they are, so that scores can be compared between releases.
//
//go:embed rules.json
var pinnedRules []byte

// An episode's terrain takes at most 4 MiB during a call, which is enough for the widest
// look, and 384 KiB between calls.
const (
	maxChunks     = 512
	maxIdleChunks = 48
)

// A template is what the episodes of every task share.
type template struct {
	tools *tool.Set

	mu    sync.Mutex
	world *voxel.World // with no agent or edit, so that a new seed replaces all its terrain
}

// emptyWorld copies the template's world, which saves checking and indexing the rules again.
func (t *template) emptyWorld(seed uint64) *voxel.World {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.world.CloneWithSeed(seed)
}

func newTemplate() (*template, error) {
	var pinned struct {
		Agents  agentcmd.Rules
		Drops   voxel.DropRules
		Catalog agentcmd.Catalog
	}
	if err := json.Unmarshal(pinnedRules, &pinned); err != nil {
		return nil, err
	}
	world, err := voxel.New(voxel.Config{
		Terrain: "hills/1", Agents: agentcmd.Config{Rules: &pinned.Agents, Catalog: &pinned.Catalog, MaxAgents: 1},
		Drops: &pinned.Drops, MaxChunks: maxChunks,
	})
	if err != nil {
		return nil, err
	}
	all, err := minertools.New(nil, world.Rulebook(), minertools.Config{}) // each episode binds its own host
	if err != nil {
		return nil, err
	}
	tools, err := tool.NewSet(slices.DeleteFunc(all.Tools(), func(t *tool.Tool) bool {
		return t.Spec().Name == toolwire.SpawnAgent || t.Spec().Name == toolwire.DespawnAgent
	})...)
	return &template{tools: tools, world: world}, err
}
