package hollowstasks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A script is a stock agent. It sees only the tools' replies.
type script struct {
	skills, gear []string // to learn and to buy at the start
	potion       string
	potions      int // how many to keep
	// prey lists the mob to hunt at each level, from the starting one. Past its end the script goes to gate.
	prey []string
	gate string

	stances   []combat.Stance // by round; the last one holds from then on
	abilities []string        // the best first
	// stunAt is an effect on the enemy that Shield Bash answers.
	stunAt string
}

var (
	levelFiveScript = script{
		potion: "health_potion", potions: 1, prey: []string{"gate_rat", "gate_rat", "gate_rat", "gate_rat"},
		stances: []combat.Stance{combat.Aggressive}, abilities: []string{"power_strike"},
	}
	firstGateScript = script{
		skills: []string{"heavy_strike", "titans_grip", "iron_skin", "arcane_knowledge"},
		gear:   []string{"grave_iron_sword", "iron_plate", "bone_shield"},
		potion: "greater_health_potion", potions: 10, prey: []string{"bone_archer", "death_acolyte"}, gate: "the_mines",
		stances: []combat.Stance{combat.Aggressive}, abilities: []string{"arcane_bolt", "power_strike"}, stunAt: "blade_raised",
	}
	duelScript = script{
		stances:   []combat.Stance{combat.Evasive, combat.Aggressive, combat.Evasive},
		abilities: []string{"arcane_bolt", "elemental_burst", "power_strike"},
	}
)

// A client makes calls, and keeps the latest reply. After an error it makes no more.
type client struct {
	ctx    context.Context
	caller tool.Caller
	hollowstools.Reply
	err error
}

func (c *client) call(name string, input any) {
	if c.err == nil {
		c.Reply, c.err = tool.Call[hollowstools.Reply](c.ctx, c.caller, name, input)
	}
}

type actInput struct {
	Action hollows.ActionName `json:"action"`
	Target string             `json:"target,omitempty"`
	Params hollows.Params     `json:"params,omitzero"`
}

func (c *client) observe() { c.call("hollows_observe", struct{}{}) }

func (c *client) act(action hollows.ActionName, target string) {
	c.call("hollows_act", actInput{Action: action, Target: target})
}

// targets returns what the latest reply offers for an action.
func (c *client) targets(action hollows.ActionName) []string {
	for _, entry := range c.Can {
		if list, found := strings.CutPrefix(entry, string(action)+": "); found {
			return strings.Split(list, ", ")
		}
	}
	return nil
}

func (s script) play(ctx context.Context, p episode.Player) error {
	c := &client{ctx: ctx, caller: p}
	c.observe()
	for _, skill := range s.skills {
		c.act(hollows.ActionLearnSkill, skill)
	}
	for _, item := range s.gear {
		c.act(hollows.ActionBuy, item)
		c.act(hollows.ActionEquip, item)
	}
	if c.err != nil {
		return c.err
	}
	startLevel, potions := c.You.Level, 0
	for c.err == nil {
		switch {
		case c.Fight != nil:
			potions = c.Fight.Consumables[s.potion]
			c.call("hollows_combat", s.move(c.Fight))
		case !c.OK:
			return fmt.Errorf("the script was refused: %s", c.Message)
		case c.You.Dead || len(s.prey) == 0:
			return nil
		default:
			potions += s.betweenFights(c, c.You.Level-startLevel, potions)
		}
	}
	return c.err
}

// betweenFights makes one call, and returns how many potions it bought.
func (s script) betweenFights(c *client, levelsGained, potions int) int {
	you, finished := c.You, c.targets(hollows.ActionClaimQuest)
	hurt := you.HP < you.MaxHP*3/4
	switch restIn := you.ReadyInSeconds[hollows.ActionRest]; {
	case len(finished) > 0:
		c.act(hollows.ActionClaimQuest, finished[0])
	case hurt && restIn > 0:
		c.call("hollows_wait", map[string]int{"seconds": restIn})
	case hurt:
		c.act(hollows.ActionRest, "")
	case potions < s.potions && you.Gold >= potionPrice:
		c.act(hollows.ActionBuy, s.potion)
		return 1
	case levelsGained < len(s.prey):
		c.act(hollows.ActionAttack, s.prey[levelsGained])
	default:
		c.act(hollows.ActionMove, s.gate)
	}
	return 0
}

// potionPrice is enough gold for the potion of any script.
const potionPrice = 30

func (s script) move(f *hollowstools.Fight) combat.Move {
	const stun = "shield_bash"
	stance := s.stances[min(f.Round, len(s.stances))-1]
	use := func(ability string) combat.Move {
		return combat.Move{Stance: stance, Action: combat.Action{Type: combat.UseAbility, Ability: ability}}
	}
	_, canStun := f.Abilities[stun]
	threatened := s.stunAt != "" && slices.ContainsFunc(f.Enemy.Effects, func(effect string) bool { return strings.HasPrefix(effect, s.stunAt) })
	switch {
	case threatened && canStun:
		return use(stun)
	case f.HP < f.MaxHP*2/5 && f.Consumables[s.potion] > 0:
		return combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.UseConsumable, Item: s.potion}}
	}
	spare := f.Stamina
	if s.stunAt != "" {
		spare -= 2 // the cost of the stun
	}
	for _, ability := range s.abilities {
		if cost, ready := f.Abilities[ability]; ready && cost <= spare {
			return use(ability)
		}
	}
	return combat.Move{Stance: stance, Action: combat.Action{Type: combat.BasicAttack}}
}
