package hollowsbot

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// The bot estimates strikes for itself, for speed. This keeps it true to the engine.
func TestEstimatesAgreeWithTheEngine(t *testing.T) {
	rules := combat.DefaultRules()
	engine, err := combat.New(rules)
	require.NoError(t, err)
	p, rng := newCombatTables(&rules), rand.New(rand.NewPCG(1, 2))

	for range 2000 {
		ability := &rules.Abilities[rng.IntN(len(rules.Abilities))]
		if ability.Multiplier == 0 {
			continue
		}
		player, by := randomFighter(rng, rules.Elements)
		enemy, on := randomFighter(rng, rules.Elements)
		own, other := rng.IntN(stanceCount), rng.IntN(stanceCount)
		strike := combat.Strike{
			Player: player, Enemy: enemy, PlayerStance: stances[own], EnemyStance: stances[other], Ability: ability.ID,
		}
		want, err := engine.Preview(strike)
		require.NoError(t, err)

		c := p.stanceMatchup(&by, &on, own, other, p.interactions[own][other])
		hit := p.hit(p.attack(&by, &on, ability), &c)
		require.InDelta(t, max(want.Base, 1), hit, 1e-3, "%+v", strike)
		require.InDelta(t, (1-want.Dodge)*(1-want.Block), c.lands, 1e-6, "%+v", strike)
		require.InDelta(t, 1+want.Crit*(rules.Crit.Multiplier-1), c.crit, 1e-6, "%+v", strike)
		require.GreaterOrEqual(t, p.worst(hit)+1e-6, float64(want.CritMax), "%+v", strike)
		require.InDelta(t, engine.FleeChance(player.SPD, enemy.SPD), p.fleeChance(&by, &on), 1e-6)
	}
}

func randomFighter(rng *rand.Rand, elements []combat.Element) (combat.Fighter, side) {
	f := combat.Fighter{
		ATK: 1 + rng.IntN(200), DEF: rng.IntN(100), SPD: rng.IntN(20), Luck: rng.IntN(60),
		BlockBonus: float64(rng.IntN(20)) / 100, DodgeBonus: float64(rng.IntN(20)) / 100,
	}
	if i := rng.IntN(len(elements) + 1); i < len(elements) {
		f.Element = elements[i]
	}
	return f, side{
		atk: float64(f.ATK), def: float64(f.DEF), spd: float64(f.SPD), luck: float64(f.Luck),
		block: f.BlockBonus, dodge: f.DodgeBonus, element: f.Element,
	}
}
