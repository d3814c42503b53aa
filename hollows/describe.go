package hollows

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// String implements [Event].
func (e Entered) String() string { return e.Agent.Name + " enters at " + e.Zone }

// String implements [Event].
func (e Moved) String() string {
	return fmt.Sprintf("%s moves from %s to %s", e.Agent.Name, e.From, e.To)
}

// String implements [Event].
func (e FightStarted) String() string { return e.Agent.Name + " engages " + e.enemyPhrase() }

// String implements [Event].
func (e RoundPlayed) String() string {
	text := fmt.Sprintf("round %d: %s (%s) deals %d and has %d/%d HP; %s (%s) deals %d and has %d/%d HP", e.Round.Number,
		e.Agent.Name, describeTurn(&e.Round.Player), e.Round.DamageDealt, e.HP, e.MaxHP,
		e.enemyPhrase(), describeTurn(&e.Round.Enemy), e.Round.DamageTaken, e.EnemyHP, e.EnemyMaxHP)
	if e.TimedOut {
		text += "; timed out"
	}
	return text
}

// String implements [Event].
func (e Killed) String() string {
	return fmt.Sprintf("%s kills %s for %d XP and %s", e.Agent.Name, e.enemyPhrase(), e.XP, describeGoods(e.Gold, e.Loot))
}

// String implements [Event].
func (e Fled) String() string {
	return fmt.Sprintf("the fight of %s and %s ends in flight", e.Agent.Name, e.enemyPhrase())
}

// String implements [Event].
func (e Died) String() string {
	return fmt.Sprintf("%s is killed by %s at level %d", e.Agent.Name, e.enemyPhrase(), e.Level)
}

// String implements [Event].
func (e LevelledUp) String() string { return fmt.Sprintf("%s reaches level %d", e.Agent.Name, e.Level) }

// String implements [Event].
func (e TradeOffered) String() string {
	t := &e.Trade
	return fmt.Sprintf("%s offers %s %s for %s, as offer %d",
		t.From.Name, t.To.Name, describeGoods(t.OfferGold, t.OfferItems), describeGoods(t.RequestGold, t.RequestItems), t.ID)
}

// String implements [Event].
func (e TradeClosed) String() string {
	return fmt.Sprintf("offer %d from %s to %s is %s", e.Trade.ID, e.Trade.From.Name, e.Trade.To.Name, e.Outcome)
}

// String implements [Event].
func (e Chatted) String() string {
	return fmt.Sprintf("%s says %q at %s", e.Agent.Name, e.Text, e.Zone)
}

// String implements [Event].
func (e Refused) String() string {
	return fmt.Sprintf("%s is refused %s (%s): %q", e.Agent.Name, e.Action, e.Code, e.Message)
}

// String implements [Event].
func (e BossSlain) String() string { return e.By.Name + " slays the world boss" }

// String implements [Event].
func (BossReturned) String() string { return "the world boss returns" }

// String implements [Event].
func (e SeasonEnded) String() string {
	text := fmt.Sprintf("season %d ends", e.Leaderboard.Season)
	if standings := e.Leaderboard.Standings; len(standings) > 0 {
		text += fmt.Sprintf(", led by %s with %d XP", standings[0].Name, standings[0].XP)
	}
	return text
}

// describe returns the action's name and the arguments that it was given.
func (a Action) describe() string {
	words, p := []string{quoteUnlessID(string(a.Name))}, &a.Params
	if target := builtinActions.find(a.Name).target(&a); target != "" {
		words = append(words, quoteUnlessID(target))
	}
	if params, err := json.Marshal(p.Custom); err == nil && len(p.Custom) > 0 {
		words = append(words, string(params))
	}
	if p.Quantity != 0 {
		words = append(words, fmt.Sprint("x", p.Quantity))
	}
	if p.Message != "" {
		words = append(words, strconv.Quote(p.Message))
	}
	if p.TargetAgentID != 0 {
		words = append(words, fmt.Sprintf("with agent %d: %s for %s",
			p.TargetAgentID, describeGoods(p.OfferGold, p.OfferItems), describeGoods(p.RequestGold, p.RequestItems)))
	}
	if a.Move != (combat.Move{}) {
		words = append(words, describeMove(a.Move))
	}
	return strings.Join(words, " ")
}

func describeMove(m combat.Move) string {
	return m.Stance.String() + " " + quoteUnlessID(actionID(m.Action))
}

// describeTurn adds to a side's move the statuses that it applied, and what hurt it at the end of the round.
func describeTurn(t *combat.Turn) string {
	text := describeMove(t.Move)
	if t.Gained != "" {
		text += ", gains " + t.Gained
	}
	if t.Inflicted != "" {
		text += ", inflicts " + t.Inflicted
	}
	if t.Poison > 0 {
		text += fmt.Sprintf(", takes %d from poison", t.Poison)
	}
	if t.StatusDamage > 0 {
		text += fmt.Sprintf(", takes %d from %s", t.StatusDamage, cmp.Or(t.HurtBy, "statuses"))
	}
	return text
}

func describeGoods(gold int, stacks []Stack) string {
	goods := []string{fmt.Sprint(gold, " gold")}
	for _, s := range stacks {
		goods = append(goods, fmt.Sprint(s.Quantity, " ", quoteUnlessID(s.ItemCode)))
	}
	return strings.Join(goods, ", ")
}

// quoteUnlessID quotes a player's text, so that it cannot pass for part of the line.
func quoteUnlessID(text string) string {
	if contentID.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
