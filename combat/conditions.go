package combat

import (
	"math"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Conditions are tests of a fight as a round opens, from the side of the fighter
// that is choosing. All must hold, and a zero field tests nothing.
type Conditions struct {
	// HPBelow and OpponentHPBelow hold when HP is less than this share of max HP.
	HPBelow         float64 `json:"hpBelow,omitempty"`
	OpponentHPBelow float64 `json:"opponentHpBelow,omitempty"`
	// HPAtLeast and OpponentHPAtLeast are their opposites.
	HPAtLeast         float64 `json:"hpAtLeast,omitempty"`
	OpponentHPAtLeast float64 `json:"opponentHpAtLeast,omitempty"`

	// These name a status that is, or is not, on the fighter: one of
	// [Rules.Statuses], "poison", "stun", "riposte", or an ability with a modifier.
	Has           string `json:"has,omitempty"`
	Lacks         string `json:"lacks,omitempty"`
	OpponentHas   string `json:"opponentHas,omitempty"`
	OpponentLacks string `json:"opponentLacks,omitempty"`

	// These name an ability that the opponent has off cooldown, or does not.
	OpponentReady    string `json:"opponentReady,omitempty"`
	OpponentNotReady string `json:"opponentNotReady,omitempty"`

	FromRound int `json:"fromRound,omitempty"` // rounds count from 1

	// The last two are only for players. OpponentStance holds when a feint has shown it.
	StaminaAtLeast int    `json:"staminaAtLeast,omitempty"`
	OpponentStance Stance `json:"opponentStance,omitzero"`
}

// convert allocates nothing. An unknown stance becomes one that never holds.
func (w *Conditions) convert(r *engine.Rules) engine.Conditions {
	share := func(x float64) engine.Ratio {
		return engine.Ratio(math.Round(min(max(x, 0), 1) * float64(engine.Whole)))
	}
	out := engine.Conditions{
		HPBelow: share(w.HPBelow), OpponentHPBelow: share(w.OpponentHPBelow),
		HPAtLeast: share(w.HPAtLeast), OpponentHPAtLeast: share(w.OpponentHPAtLeast),
		Has: w.Has, Lacks: w.Lacks, OpponentHas: w.OpponentHas, OpponentLacks: w.OpponentLacks,
		OpponentReady: w.OpponentReady, OpponentNotReady: w.OpponentNotReady,
		FromRound: w.FromRound, StaminaAtLeast: int32(min(max(w.StaminaAtLeast, 0), MaxStat+1)),
	}
	if w.OpponentStance != "" {
		if out.OpponentStance = r.Stance(string(w.OpponentStance)); out.OpponentStance == 0 {
			out.OpponentStance = math.MaxUint8
		}
	}
	return out
}

func (w *Conditions) check(c checker, r *engine.Rules, lastRound int) {
	checkShares(c, "hpAtLeast", w.HPAtLeast, "hpBelow", w.HPBelow)
	checkShares(c, "opponentHpAtLeast", w.OpponentHPAtLeast, "opponentHpBelow", w.OpponentHPBelow)
	c.whole("fromRound", w.FromRound, 0, lastRound)
	c.stat("staminaAtLeast", w.StaminaAtLeast)
	if w.OpponentStance != "" {
		c.stance("opponentStance", r, w.OpponentStance)
	}
	if w.OpponentReady != "" && strings.EqualFold(w.OpponentReady, w.OpponentNotReady) {
		c.fail("opponentNotReady", "opponentReady names %q too, so the two never hold together", w.OpponentReady)
	}
	checkAbility(c, r, "opponentReady", w.OpponentReady)
	checkAbility(c, r, "opponentNotReady", w.OpponentNotReady)
	checkStatusPair(c, r, "has", w.Has, "lacks", w.Lacks)
	checkStatusPair(c, r, "opponentHas", w.OpponentHas, "opponentLacks", w.OpponentLacks)
}

func checkAbility(c checker, r *engine.Rules, field, id string) {
	if id != "" {
		index[struct{}](r.AbilityIDs).find(c, field, id)
	}
}

func checkShares(c checker, leastField string, least float64, belowField string, below float64) {
	if from, to := c.share(leastField, least), c.share(belowField, below); to > 0 && from >= to {
		c.fail(leastField, "%v is not under %s, so the two never hold together", least, belowField)
	}
}

func checkStatusPair(c checker, r *engine.Rules, hasField, has, lacksField, lacks string) {
	known := index[struct{}](r.ConditionIDs)
	if has != "" {
		known.find(c, hasField, has)
	}
	if lacks != "" && known.find(c, lacksField, lacks) != nil && strings.EqualFold(has, lacks) {
		c.fail(lacksField, "%s names %q too, so the two never hold together", hasField, has)
	}
}

// forEnemy checks the conditions of a try, and returns nil if it has none.
func (w *Conditions) forEnemy(c checker, r *engine.Rules) *engine.Conditions {
	if *w == (Conditions{}) {
		return nil
	}
	w.check(c, r, MaxDuration)
	if w.StaminaAtLeast != 0 {
		c.fail("staminaAtLeast", "an enemy has no stamina")
	}
	if w.OpponentStance != "" {
		c.fail("opponentStance", "an enemy is never shown the player's stance")
	}
	return new(w.convert(r))
}
