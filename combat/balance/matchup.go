package balance

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Matchup is a player, an enemy, and the way that the player fights.
type Matchup struct {
	fileHeader

	Name   string         `json:"name,omitempty"` // for reports; optional
	Player combat.Fighter `json:"player"`
	Enemy  combat.Fighter `json:"enemy"`

	// Tactic is how the player fights. The zero value makes basic attacks in the
	// balanced stance. It must pass [combat.Tactic.Check].
	Tactic combat.Tactic `json:"policy,omitzero"`
	// Policy, if set, replaces Tactic. [Solve] needs it to be a pure function of
	// the fight's state, and [Simulate] calls it from several goroutines. If it
	// panics, the call that ran it returns an error with the value and the stack.
	Policy combat.Policy `json:"-"`

	// Then makes the matchup a run: these enemies follow Enemy, one after another.
	// The player keeps its HP and its items' charges, and starts each fight as it
	// did the first in every other way. The run is a victory if every fight is. It
	// ends when the player falls or flees, and goes on if an enemy flees.
	Then []Encounter `json:"then,omitempty"`
	// Times, if above 1, is how often the run goes through Enemy and Then.
	Times int `json:"times,omitempty"`
	// VictoryHeal is the share of max HP, rounded down, that the player regains
	// between a victory and the next fight.
	VictoryHeal float64 `json:"victoryHeal,omitempty"`

	// Duel makes the enemy a second player, with no archetype. EnemyTactic and
	// EnemyPolicy are then how it fights, and it sees itself as the player.
	Duel        bool          `json:"duel,omitempty"`
	EnemyTactic combat.Tactic `json:"enemyPolicy,omitzero"`
	EnemyPolicy combat.Policy `json:"-"`

	// Rules are combat.DefaultRules if nil.
	Rules *combat.Rules `json:"rules,omitempty"`
}

func (m Matchup) rules() *combat.Rules {
	if m.Rules == nil {
		return new(combat.DefaultRules())
	}
	return m.Rules
}

// preparedMatchup is a validated matchup, ready to be fought any number of times.
type preparedMatchup struct {
	start   engine.Fight
	duel    *combat.Duel // the same start, if it is a duel
	players [2]player    // the second only in a duel

	next        *preparedMatchup // the following fight of a run
	victoryHeal int              // HP
}

// player is the way that one side chooses.
type player struct {
	policy combat.Policy
	tactic *engine.Tactic // the same as policy, if that is a Tactic
}

func (m Matchup) prepare() (*preparedMatchup, error) {
	rules, err := combat.New(*m.rules())
	if err != nil {
		return nil, err
	}
	if err := m.checkRun(); err != nil {
		return nil, err
	}
	if m.Duel {
		return m.prepareDuel(rules)
	}
	if m.EnemyPolicy != nil || !reflect.ValueOf(m.EnemyTactic).IsZero() {
		return nil, fmt.Errorf(`%w: enemyPolicy: only the enemy of a duel has one; add "duel": true`, ErrInvalid)
	}
	return m.prepareRun(rules)
}

func (m Matchup) prepareDuel(rules *combat.Engine) (*preparedMatchup, error) {
	duel, err := rules.StartDuel(m.Player, m.Enemy, 0)
	if err != nil {
		return nil, err
	}
	b := &preparedMatchup{start: *inner(duel.Side(0)), duel: duel}
	return b, cmp.Or(
		b.players[engine.Player].set(duel.Side(0), "policy", m.Tactic, m.Policy),
		b.players[engine.Enemy].set(duel.Side(1), "enemyPolicy", m.EnemyTactic, m.EnemyPolicy),
	)
}

// set takes the policy if there is one, and otherwise checks and takes the tactic.
func (p *player) set(f *combat.Fight, field string, t combat.Tactic, policy combat.Policy) error {
	if policy != nil {
		p.policy = policy
		return nil
	}
	if err := t.Check(f); err != nil {
		return fmt.Errorf("%w: %s.%s", ErrInvalid, field, strings.TrimPrefix(err.Error(), combat.ErrInvalidTactic.Error()+": "))
	}
	p.policy, p.tactic = t.Move, compile(t, inner(f))
	return nil
}

func inner(f *combat.Fight) *engine.Fight { return (*engine.Sealed)(f).Open() }

// choose returns the choices that open a round, or the reason that one is illegal.
func (b *preparedMatchup) choose(f *combat.Fight) (plan [2]engine.Choice, err error) {
	if plan[engine.Player], err = b.players[engine.Player].choose(f); err == nil {
		plan[engine.Enemy], err = b.chooseForEnemy(f)
	}
	return plan, err
}

// chooseForEnemy returns the choice of a duellist or a script, or else the zero one.
func (b *preparedMatchup) chooseForEnemy(f *combat.Fight) (choice engine.Choice, err error) {
	in := inner(f)
	if b.duel != nil {
		in.Viewer = engine.Enemy
		choice, err = b.players[engine.Enemy].choose(f)
		in.Viewer = engine.Player
	} else if script := in.Script(); script != nil {
		choice, err = script(in)
	}
	return choice, err
}

// choose returns the choice of the side from which f is seen.
func (p *player) choose(f *combat.Fight) (engine.Choice, error) {
	in := inner(f)
	if p.tactic != nil {
		return p.tactic.Choose(in), nil
	}
	move := p.policy(f)
	choice := engine.Choice{
		Stance: in.Match.Rules.Stance(string(move.Stance)),
		Slot:   in.Match.Fighters[in.Viewer].Slot(move.Action.Type, move.Action.Ability, move.Action.Item),
	}
	if choice.Stance == 0 || !in.Match.Legal(&in.State, in.Viewer, choice.Slot) {
		return choice, policyError(f, f.Check(move))
	}
	return choice, nil
}

func policyError(f *combat.Fight, err error) error {
	whose := [...]string{engine.Player: "policy", engine.Enemy: "enemy policy"}[inner(f).Viewer]
	return fmt.Errorf("balance: the %s's move in round %d, at %d HP against %d: %w", whose, f.Round(), f.Player().HP, f.Enemy().HP, err)
}
