package hollows

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// maxFightLog is the most bytes in a FightLog, which is some 300 rounds.
const maxFightLog = 16 << 10

// A FightLog is the rounds of a fight, in about 50 bytes each. It holds what
// happened, so reading it needs neither the content nor the dice. Past 16 KiB it
// loses its earliest rounds.
//
// Each round ends in a semicolon. Its words are its number, 1 if it timed out or
// else 0, and then the fields of a [TurnSummary] for the player and for the enemy.
type FightLog string

// A RoundSummary is one round of a [FightLog].
type RoundSummary struct {
	Number   int         `json:"number"`
	TimedOut bool        `json:"timedOut,omitzero"`
	Player   TurnSummary `json:"player"`
	Enemy    TurnSummary `json:"enemy"`
}

// A TurnSummary is one side of a [RoundSummary].
type TurnSummary struct {
	Stance string        `json:"stance"`
	Action string        `json:"action"` // the id of an ability or a consumable, or else the type of action
	Events combat.Events `json:"events"`
	Damage int           `json:"damage"` // all that the other side took, with counters, ripostes and poison
	HP     int           `json:"hp"`     // left after the round
}

// with returns the log with one more round.
func (l FightLog) with(round *combat.Round, hp, enemyHP int, timedOut bool) FightLog {
	line := strconv.AppendInt(make([]byte, 0, 128), int64(round.Number), 10)
	if timedOut {
		line = append(line, " 1"...)
	} else {
		line = append(line, " 0"...)
	}
	line = appendTurn(line, &round.Player, round.DamageDealt, hp)
	line = appendTurn(line, &round.Enemy, round.DamageTaken, enemyHP)
	log := string(l) + string(append(line, ';'))
	for len(log) > maxFightLog {
		_, log, _ = strings.Cut(log, ";")
	}
	return FightLog(log)
}

func appendTurn(line []byte, turn *combat.Turn, damage, hp int) []byte {
	for _, word := range []string{turn.Stance.String(), actionID(turn.Action)} {
		line = append(append(line, ' '), url.QueryEscape(word)...)
	}
	for _, n := range []int64{int64(turn.Events), int64(damage), int64(hp)} {
		line = strconv.AppendInt(append(line, ' '), n, 10)
	}
	return line
}

func actionID(action combat.Action) string {
	switch action.Type {
	case combat.UseAbility:
		return action.Ability
	case combat.UseConsumable:
		return action.Item
	default:
		return action.Type.String()
	}
}

// Rounds reads the log. It fails only if the log is damaged.
func (l FightLog) Rounds() ([]RoundSummary, error) {
	rounds := []RoundSummary{}
	for line := range strings.FieldsFuncSeq(string(l), func(r rune) bool { return r == ';' }) {
		var r RoundSummary
		p, e := &r.Player, &r.Enemy
		_, err := fmt.Sscan(line, &r.Number, &r.TimedOut,
			&p.Stance, &p.Action, &p.Events, &p.Damage, &p.HP, &e.Stance, &e.Action, &e.Events, &e.Damage, &e.HP)
		for _, word := range []*string{&p.Stance, &p.Action, &e.Stance, &e.Action} {
			if err == nil {
				*word, err = url.QueryUnescape(*word)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("hollows: reading the fight log at %.40q: %w", line, err)
		}
		rounds = append(rounds, r)
	}
	return rounds, nil
}

// Retell describes each round in one line, under the names of the two sides.
func (l FightLog) Retell(player, enemy string) ([]string, error) {
	rounds, err := l.Rounds()
	lines := make([]string, len(rounds))
	for i, r := range rounds {
		lines[i] = fmt.Sprintf("round %d: %s %s; %s %s", r.Number, player, r.Player.describe(), enemy, r.Enemy.describe())
		if r.TimedOut {
			lines[i] += "; timed out"
		}
	}
	return lines, err
}

var notableEvents = []struct {
	event combat.Events
	words string
}{
	{combat.LostAction, "lost to a stun"}, {combat.Critical, "critical"}, {combat.Dodged, "dodged"},
	{combat.Blocked, "blocked"}, {combat.Riposted, "riposted"}, {combat.Stunned, "stuns"},
	{combat.Poisoned, "poisons"}, {combat.Cured, "cures"}, {combat.Escaped, "escapes"},
}

func (t TurnSummary) describe() string {
	move := quoteUnlessID(t.Stance) + " " + quoteUnlessID(t.Action)
	var notes []string
	for _, notable := range notableEvents {
		if t.Events.Has(notable.event) {
			notes = append(notes, notable.words)
		}
	}
	return fmt.Sprintf("(%s) deals %d and has %d HP", strings.Join(append([]string{move}, notes...), ", "), t.Damage, t.HP)
}

// FightEnded is a whole fight, however it ended. It comes before the [Killed],
// [Died] or [Fled] with the same CombatID.
type FightEnded struct {
	eventHeader
	FightRef
	Outcome FightOutcome `json:"outcome"`
	StartHP int          `json:"startHp,omitzero"` // the agent's; 0 if it was saved by a version that kept no log
	Log     FightLog     `json:"log"`
}

// FightOutcome says how a fight ended for the agent.
type FightOutcome string

// The ends of a fight.
const (
	FightWon       FightOutcome = "victory"
	FightLost      FightOutcome = "defeat"
	FightFled      FightOutcome = "fled"
	FightDrawn     FightOutcome = "draw"       // only a duel
	FightCalledOff FightOutcome = "called_off" // by the host
)

// Agents implements [Event].
func (e FightEnded) Agents() []AgentRef { return []AgentRef{e.Agent} }

// String implements [Event].
func (e FightEnded) String() string {
	return fmt.Sprintf("fight %s of %s and %s ends: %s", e.CombatID, e.Agent.Name, e.enemyPhrase(), e.Outcome)
}

// Retell describes each round in one line.
func (e FightEnded) Retell() ([]string, error) {
	return e.Log.Retell(e.Agent.Name, e.enemyPhrase())
}
