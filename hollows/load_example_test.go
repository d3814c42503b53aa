package hollows_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func ExampleContent_Amend() {
	content := hollows.DefaultContent()
	err := content.Amend(strings.NewReader(`{
		"version": 1,
		"rules": {"restSeconds": 60},
		"mobs": [
			{"id": "gate_rat", "hp": 30},
			{"id": "ember_moth", "name": "Ember Moth", "zone": "the_gate", "level": 3,
			 "hp": 60, "atk": 8, "def": 2, "spd": 9, "element": "fire", "archetype": "assassin",
			 "xp": 14, "gold": 6, "drops": [{"item": "torchwood", "percent": 50}]}
		],
		"combat": {
			"stances": {"defensive": {"block": 0.3}},
			"abilities": [{"id": "cleave", "name": "Cleave", "stamina": 4, "multiplier": 1.5, "pierce": 0.5}]
		},
		"skills": [{"id": "butcher", "name": "Butcher", "description": "Unlocks Cleave.", "abilities": ["cleave"]}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	rat, moth := content.Mobs[0], content.Mobs[len(content.Mobs)-1]
	fmt.Println(rat.Name, rat.HP, rat.ATK)
	fmt.Println(moth.Name, moth.HP, moth.ATK)
	// Output:
	// Gate Rat 30 4
	// Ember Moth 60 8
}

func ExampleContent_Amend_mechanics() {
	content := hollows.DefaultContent()
	content.Combat.Scripts = map[string]combat.Script{"copy": func(f *combat.Fight) combat.Move {
		last, _ := f.LastMove()
		return combat.Move{Stance: last.Stance}
	}}
	err := content.Amend(strings.NewReader(`{
		"combat": {
			"statuses": [{"id": "thirst", "damage": 2}, {"id": "mending", "heal": 1}],
			"archetypes": [{"id": "mimic", "kind": "brute", "description": "It copies your last stance.",
				"script": "copy", "phases": [{"stances": {"balanced": 1}}]}]
		},
		"items": [{"code": "deep_axe", "bonus": {"spd": -2}, "statuses": ["thirst"]}],
		"skills": [{"id": "healing_light", "statuses": ["mending"]}],
		"mobs": [{"id": "gate_rat", "archetype": "mimic"}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	world, err := hollows.New(hollows.Config{Content: &content})
	if err != nil {
		log.Fatal(err)
	}
	agent, rat, err := world.Fighters(hollows.Loadout{Level: 1, Skills: []string{"healing_light"}, Gear: []string{"deep_axe"}}, "gate_rat")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(agent.SPD, agent.Statuses, rat.Archetype)
	// Output: 3 [mending thirst] mimic
}

func ExampleContent_Validate() {
	content := hollows.DefaultContent()
	content.Mobs[0].HP = 0
	content.Mobs[0].Drops[0].Item = "rat_tail"
	fmt.Println(content.Validate())
	// Output:
	// hollows: bad content: mobs[gate_rat].hp: is 0; want 1 to 1000000
	// mobs[gate_rat].drops[0].item: "rat_tail" is not in items
}

// A host pins today's numbers by saving them, since a later release may
// rebalance the defaults.
func ExampleLoadContent() {
	pinned, err := json.MarshalIndent(hollows.DefaultContent(), "", "  ")
	if err != nil {
		log.Fatal(err)
	}
	content, err := hollows.LoadContent(bytes.NewReader(pinned))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(content.Zones), "zones, starting at", content.Rules.StartZone)
	// Output: 8 zones, starting at the_gate
}
