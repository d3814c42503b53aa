package balance

import (
	"cmp"
	"fmt"
	"slices"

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
	// balanced stance. Its priority may name only the player's own abilities.
	Tactic combat.Tactic `json:"policy,omitzero"`
	// Policy, if set, replaces Tactic. [Solve] needs it to be a pure function of
	// the fight's state, and [Simulate] calls it from several goroutines. If it
	// panics, the call that ran it returns an error with the value and the stack.
	Policy combat.Policy `json:"-"`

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
	start  engine.Fight
	policy combat.Policy
	// If the policy is a Tactic, these are its stance and its priority.
	stance   engine.Stance
	priority []engine.Slot
}

func (m Matchup) prepare() (*preparedMatchup, error) {
	rules, err := combat.New(*m.rules())
	if err != nil {
		return nil, err
	}
	fight, err := rules.Start(m.Player, m.Enemy, 0)
	if err != nil {
		return nil, err
	}
	b := &preparedMatchup{start: *inner(fight), policy: m.Policy}
	if m.Policy == nil {
		err = b.setTactic(m.Tactic, m.Player.Abilities)
	}
	return b, err
}

// setTactic checks a tactic and looks up the slots of its abilities.
func (b *preparedMatchup) setTactic(t combat.Tactic, abilities []string) error {
	t.Stance = cmp.Or(t.Stance, combat.Balanced)
	if _, err := t.Stance.MarshalText(); err != nil {
		return fmt.Errorf("%w: policy.stance: %w", ErrInvalid, err)
	}
	for i, id := range t.Priority {
		slot := b.slot(combat.Action{Type: combat.UseAbility, Ability: id})
		if slot == engine.Idle {
			return fmt.Errorf("%w: policy.priority[%d]: %.40q is not among the player's abilities %q", ErrInvalid, i, id, abilities)
		}
		if !slices.Contains(b.priority, slot) {
			b.priority = append(b.priority, slot)
		}
	}
	b.stance, b.policy = t.Stance, t.Move
	return nil
}

func inner(f *combat.Fight) *engine.Fight { return (*engine.Sealed)(f).Open() }

// slot returns the slot of the player's action, or Idle if it lacks it.
func (b *preparedMatchup) slot(a combat.Action) engine.Slot {
	return b.start.Match.Fighters[engine.Player].Slot(a.Type, a.Ability, a.Item)
}

func (b *preparedMatchup) isTactic() bool { return b.stance != 0 }

// choose returns the player's choice, or the reason that it is illegal.
func (b *preparedMatchup) choose(f *combat.Fight) (engine.Choice, error) {
	in := inner(f)
	if b.isTactic() { // the same choice as Tactic.Move, without looking up IDs; sampling is a quarter faster
		for _, slot := range b.priority {
			if in.Match.Legal(&in.State, slot) {
				return engine.Choice{Stance: b.stance, Slot: slot}, nil
			}
		}
		return engine.Choice{Stance: b.stance, Slot: engine.AttackSlot}, nil
	}
	move := b.policy(f)
	choice := engine.Choice{Stance: move.Stance, Slot: b.slot(move.Action)}
	if !engine.ValidStance(choice.Stance) || !in.Match.Legal(&in.State, choice.Slot) {
		_, err := f.Clone().Step(move)
		return choice, policyError(f, err)
	}
	return choice, nil
}

func policyError(f *combat.Fight, err error) error {
	return fmt.Errorf("balance: the policy's move in round %d, at %d HP against %d: %w", f.Round(), f.Player().HP, f.Enemy().HP, err)
}
