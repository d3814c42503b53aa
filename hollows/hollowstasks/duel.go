package hollowstasks

import (
	"errors"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

const (
	duelLevel = 12
	duelArmor = "iron_plate"
	// rival is the second agent to enter.
	rival hollows.AgentID = 2
)

var duelSkills = []string{"heavy_strike", "iron_skin", "berserker_rage", "silent_step", "poison_blade", "shadow_meld", "arcane_knowledge", "healing_light"}

func duel(content hollows.Content) Config {
	return Config{
		ID: "hollows/duel", MaxCalls: 100, MaxTime: time.Hour, Stock: duelScript.play,
		Goal: Goal{
			Summary: "Win a duel against the stock bot",
			Scoring: "A win earns 1. Otherwise, wounding your rival earns up to 0.2.",
			Score:   scoreDuel,
		},
		Briefing: "The duel has begun. Your rival has the same level, stats, armor and skills as you, and neither of you has a potion. There is no second try.",
		Setup:    startDuel,
		Others:   func(w *hollows.World) { moveRival(w, content) },
	}
}

func scoreDuel(p Progress) episode.Status {
	switch {
	case p.Won:
		return reached
	case p.Ended != nil:
		return episode.Status{End: episode.Lost}
	}
	return episode.Status{Score: wounds(&p.Now.Combat) / 5}
}

func startDuel(w *hollows.World, agent hollows.AgentID) error {
	_, err := w.Enter("Rival")
	act := func(id hollows.AgentID, action hollows.Action) {
		_, actErr := w.Act(id, action)
		err = errors.Join(err, actErr)
	}
	for _, id := range []hollows.AgentID{agent, rival} {
		err = errors.Join(err, prepare(w, id, duelLevel, "bone_throne", 0, hollows.Stack{ItemCode: duelArmor, Quantity: 1}))
		act(id, hollows.Action{Name: hollows.ActionEquip, Target: duelArmor})
		for _, skill := range duelSkills {
			act(id, hollows.Action{Name: hollows.ActionLearnSkill, Target: skill})
		}
		act(id, hollows.Action{Name: hollows.ActionRest}) // to fill the HP that the armor adds
	}
	act(rival, hollows.Action{Name: hollows.ActionChallenge, Params: hollows.Params{TargetAgentID: agent}})
	act(agent, hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: 1}})
	return err
}

// moveRival chooses the rival's move for the round. A new bot chooses each one, so
// that the world holds all the state there is to clone.
func moveRival(w *hollows.World, content hollows.Content) {
	seen, err := w.Observe(rival)
	if err != nil || !seen.Combat.Active || seen.Combat.Duel.Moved {
		return
	}
	if _, err := w.Act(rival, hollowsbot.New(content, hollowsbot.Config{}).Decide(seen).Action); err != nil {
		panic(err) // the tool call fails with it
	}
}
