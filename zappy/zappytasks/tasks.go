// Package zappytasks has tasks in Zappy, for package episode. An agent plays them
// through the tools of package zappytools.
//
// Each milestone counts once, so nothing is gained by losing progress and making it again.
package zappytasks

import (
	"slices"
	"sync"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/zappy"
)

// Tasks returns zappy/level-2 and zappy/level-4. They have their own copy of the
// rules, so changes to the default rules do not affect them.
func Tasks() []*episode.Task {
	var tasks []*episode.Task
	for _, task := range builtIn() {
		tasks = append(tasks, new(*task))
	}
	return tasks
}

var builtIn = sync.OnceValue(func() (tasks []*episode.Task) {
	for _, d := range []*definition{levelTwo(), levelFour()} {
		task, err := d.task()
		if err != nil {
			panic("zappytasks: " + d.id + ": " + err.Error())
		}
		tasks = append(tasks, task)
	}
	return tasks
})

// pinnedRules must stay as they are, so that scores can be compared between releases.
func pinnedRules() *zappy.Rules {
	return &zappy.Rules{
		Costs: zappy.Costs{
			Forward: 7, Right: 7, Left: 7, Look: 7, Inventory: 1, Broadcast: 7,
			Fork: 42, Eject: 7, Take: 7, Set: 7, Incantation: 300,
		},
		StartFood: 10, MealInterval: 126, RespawnInterval: 20,
		Density: zappy.Stock{
			zappy.Food: 500, zappy.Linemate: 300, zappy.Deraumere: 150, zappy.Sibur: 100,
			zappy.Mendiane: 100, zappy.Phiras: 80, zappy.Thystame: 50,
		},
		Rituals: []zappy.Requirement{
			{Players: 1, Stones: zappy.Stock{zappy.Linemate: 1}},
			{Players: 2, Stones: zappy.Stock{zappy.Linemate: 1, zappy.Deraumere: 1, zappy.Sibur: 1}},
			{Players: 2, Stones: zappy.Stock{zappy.Linemate: 2, zappy.Sibur: 1, zappy.Phiras: 2}},
		},
	}
}

// levelTwo has little linemate and little food to start with. In the standard game a
// quarter of the tiles will do for the ritual, so random commands would succeed.
func levelTwo() *definition {
	rules := pinnedRules()
	rules.StartFood, rules.Density[zappy.Linemate] = 5, 20
	return &definition{
		id: "zappy/level-2", summary: "Stay fed, and reach level 2 alone",
		briefing: "Linemate is rare here, and you start with little food.",
		side:     20, rules: rules, players: 1, level: 2, maxCalls: 100, maxTicks: 5000,
		milestones: []milestone{
			{"carrying more food than at the start", 10, anyPlayer(func(_ *zappy.World, p zappy.Player) bool {
				return p.Carried[zappy.Food] > rules.StartFood
			})},
			{"coming to a tile with linemate", 20, anyPlayer(func(w *zappy.World, p zappy.Player) bool {
				return w.Tile(p.At).Stock[zappy.Linemate] > 0
			})},
			{"starting the ritual", 20, anyPlayer(func(_ *zappy.World, p zappy.Player) bool { return p.InRitual })},
		},
	}
}

func levelFour() *definition {
	return &definition{
		id: "zappy/level-4", summary: "Recruit a second player, and bring both to level 4",
		briefing: "To recruit, send Fork and then call zappy_join. The new player hatches where the egg was laid. " +
			"You command both, and each eats while the other acts.",
		side: 10, rules: pinnedRules(), players: 2, level: 4, maxCalls: 200, maxTicks: 10_000,
		milestones: []milestone{
			{"recruiting", 5, playersAtLevel(2, 1)},
			{"one player at level 2", 5, playersAtLevel(1, 2)},
			{"both at level 2", 15, playersAtLevel(2, 2)},
			{"both at level 3", 35, playersAtLevel(2, 3)},
		},
	}
}

// A condition judges a world and its living players.
type condition func(*zappy.World, []zappy.Player) bool

func anyPlayer(test func(*zappy.World, zappy.Player) bool) condition {
	return func(w *zappy.World, players []zappy.Player) bool {
		return slices.ContainsFunc(players, func(p zappy.Player) bool { return test(w, p) })
	}
}

func playersAtLevel(count, level int) condition {
	return func(_ *zappy.World, players []zappy.Player) bool {
		found := 0
		for _, p := range players {
			if p.Level >= level {
				found++
			}
		}
		return found >= count
	}
}
