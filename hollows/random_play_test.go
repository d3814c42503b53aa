package hollows_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func pickOne[T any](dice *rand.Rand, from []T) (choice T) {
	if len(from) > 0 {
		choice = from[dice.IntN(len(from))]
	}
	return choice
}

// randomAction returns an action that the observation suggests, or now and
// then one that is wrong in some way.
func randomAction(dice *rand.Rand, c *hollows.Content, seen *hollows.Observation) hollows.Action {
	if dice.IntN(8) == 0 || seen.Agent.IsDead {
		return arbitraryAction(dice, c, seen)
	}
	held := pickOne(dice, seen.Inventory).ItemCode
	a := hollows.Action{Name: pickOne(dice, seen.AvailableActions), Target: held}
	switch a.Name {
	case hollows.ActionCombat:
		a.CombatID, a.Move = seen.Combat.CombatID, combat.Move{
			Stance: combat.Stances{}.All()[dice.IntN(4)],
			Action: pickOne(dice, []combat.Action{
				swing, swing, swing, swing, swing, swing, runAway, {Type: combat.Guard}, consume(held),
				{Type: combat.UseAbility, Ability: pickOne(dice, seen.Combat.Player.Abilities).ID},
			}),
		}
	case hollows.ActionMove:
		a.Target = pickOne(dice, seen.Zone.ConnectedZones)
	case hollows.ActionAttack, hollows.ActionGather, hollows.ActionRejectTrade, hollows.ActionCancelTrade:
		a.Target = ""
	case hollows.ActionBuy:
		a.Target, a.Params.Quantity = pickOne(dice, seen.Zone.Shop).ItemCode, dice.IntN(3)
	case hollows.ActionCraft:
		a.Target = pickOne(dice, seen.Craftable)
	case hollows.ActionClaimQuest:
		a.Target = pickOne(dice, seen.Quests).ID
	case hollows.ActionLearnSkill:
		a.Target = pickOne(dice, seen.LearnableSkills)
	case hollows.ActionChat:
		a.Params.Message = "hello"
	case hollows.ActionCreateGuild:
		a.Target = fmt.Sprint("Guild ", dice.IntN(5))
	case hollows.ActionJoinGuild:
		a.Target = fmt.Sprint(pickOne(dice, seen.JoinableGuilds).ID)
	case hollows.ActionAcceptTrade:
		a.Target = fmt.Sprint(pickOne(dice, seen.Trades).ID)
	case hollows.ActionChallenge:
		a.Target, a.Params = "", hollows.Params{TargetAgentID: pickOne(dice, seen.Zone.NearbyPlayers).ID, Wager: dice.IntN(4), ToTheDeath: dice.IntN(3) == 0}
	case hollows.ActionAcceptChallenge, hollows.ActionDeclineChallenge, hollows.ActionCancelChallenge:
		a.Target = fmt.Sprint(pickOne(dice, seen.Challenges).ID)
	case hollows.ActionTrade:
		one := []hollows.Stack{{ItemCode: held, Quantity: 1}}
		a.Params = hollows.Params{
			TargetAgentID: pickOne(dice, seen.Zone.NearbyPlayers).ID,
			OfferGold:     dice.IntN(3), OfferItems: slices.Repeat(one, dice.IntN(3)),
			RequestGold: dice.IntN(3), RequestItems: slices.Repeat(one, dice.IntN(2)),
		}
	}
	return a
}

// arbitraryAction ignores the agent's state.
func arbitraryAction(dice *rand.Rand, c *hollows.Content, seen *hollows.Observation) hollows.Action {
	number := func() int { return pickOne(dice, []int{0, 0, 1, 2, -1, 999, 1000, math.MaxInt, math.MinInt}) }
	item := pickOne(dice, c.Items).Code
	name, _, _ := strings.Cut(pickOne(dice, append([]string{"combat_action", "dance"}, everyAction...)), " ")
	return hollows.Action{
		Name: hollows.ActionName(name),
		Target: pickOne(dice, []string{
			"", "air", fmt.Sprint(number()), item, item,
			pickOne(dice, c.Zones).ID, pickOne(dice, c.Mobs).ID, pickOne(dice, c.Quests).ID, pickOne(dice, c.Skills).ID,
		}),
		Params: hollows.Params{
			Quantity: number(), TargetAgentID: hollows.AgentID(number()), OfferGold: number(), RequestGold: number(), Wager: number(),
			OfferItems: []hollows.Stack{{ItemCode: item, Quantity: number()}},
		},
		CombatID: pickOne(dice, []string{seen.Combat.CombatID, "c_1_1", "c_2_2"}),
		Move:     combat.Move{Stance: []combat.Stance{"", combat.Aggressive, combat.Balanced, combat.Defensive, combat.Evasive, "no such"}[dice.IntN(6)], Action: combat.Action{Type: combat.ActionType(dice.IntN(7)), Item: item}},
	}
}

// randomWorld is smallWorld with the default, random combat, and shorter seasons.
func randomWorld(tb testing.TB) *hollows.Content {
	c := smallWorld(tb)
	c.Combat = combat.DefaultRules()
	for i := range c.Mobs {
		m := &c.Mobs[i]
		m.Archetype = c.Combat.Archetypes[i%len(c.Combat.Archetypes)].ID
		m.HP, m.ATK, m.XP = min(m.HP, 60), min(m.ATK, 25), 3*m.XP
	}
	c.Zones[0].PvP = true
	c.Rules.SeasonSeconds, c.WorldBoss.RespawnSeconds = 900, 120
	return c
}

// randomInput picks an input of any kind. It keeps four agents alive.
func randomInput(dice *rand.Rand, c *hollows.Content, g *game) hollows.Input {
	living := slices.DeleteFunc(g.everyone(), func(seen hollows.Observation) bool { return seen.Agent.IsDead })
	later := g.Now().Add(time.Duration(dice.IntN(40_000)) * time.Millisecond)
	switch roll := dice.IntN(200); {
	case len(living) < 4:
		return hollows.Input{Kind: hollows.InputEnter, Name: fmt.Sprint("Agent ", g.AgentCount()+dice.IntN(2))}
	case roll < 18:
		return hollows.Input{Kind: hollows.InputAdvance, At: later}
	case roll >= 192:
		return randomHostInput(dice, c, g)
	case roll < 22:
		return pickOne(dice, []hollows.Input{
			{Kind: hollows.InputResume, At: later},
			{Kind: hollows.InputSetClock, To: later.Add(-20 * time.Second)},
			{Kind: hollows.InputReseed, Seed: dice.Uint64()},
			{Kind: hollows.InputSetRoundTimeout, Agent: pickOne(dice, living).Agent.ID, RoundTimeout: time.Duration(dice.IntN(4)-1) * 10 * time.Second},
			{Kind: hollows.InputEnter, Name: "Too late", At: later},
		})
	}
	seen := pickOne(dice, living)
	if dice.IntN(40) == 0 {
		seen = pickOne(dice, g.everyone())
	}
	in := hollows.Input{Kind: hollows.InputAct, Agent: seen.Agent.ID, Action: randomAction(dice, c, &seen)}
	if dice.IntN(4) == 0 {
		in.Kind = hollows.InputRequest
		if dice.IntN(10) == 0 {
			in.Veto = &hollows.Error{Code: hollows.ErrNotAllowed, Message: "Not today."}
		}
	}
	return in
}

// everyone returns the observation of every agent that has entered.
func (g *game) everyone() []hollows.Observation {
	all := make([]hollows.Observation, g.AgentCount())
	for i := range all {
		all[i] = g.see(hollows.AgentID(i + 1))
	}
	return all
}
