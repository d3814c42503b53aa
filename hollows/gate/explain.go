package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// explain says what stands out in a sample of fights.
func explain(kind Kind, p *Play) (sentences []string) {
	const notable = 0.4
	rounds := p.Odds.Rounds
	if rounds == 0 {
		return []string{"The player can neither win, die nor flee."}
	}
	say := func(worthSaying bool, format string, args ...any) {
		if worthSaying {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	if kind == Easier {
		var uses []string
		for _, a := range slices.SortedStableFunc(slices.Values(p.Player.Actions), func(a, b balance.ActionBreakdown) int { return cmp.Compare(b.Uses, a.Uses) }) {
			if share := a.Uses / rounds; share >= 0.1 && len(uses) < 3 && a.ID != "counter" {
				uses = append(uses, a.ID+" "+percent(share))
			}
		}
		say(len(uses) > 0, "The player's most used actions, by share of rounds: %s.", strings.Join(uses, ", "))
		say(p.Enemy.LostActions > notable*rounds, "The mob loses %s of its actions.", percent(p.Enemy.LostActions/rounds))
		healed := p.Player.Healing / float64(p.Matchup.Player.HP)
		say(healed > 5, "The player heals %.0f times its HP, most by %s.", healed, topSource(p.Player, healing))
		return sentences
	}
	say(true, "A fight lasts %.1f rounds. The player deals %.0f damage to the mob's %d HP, and takes %.0f to its own %d.",
		rounds, p.Player.Damage, p.Matchup.Enemy.HP, p.Enemy.Damage, p.Matchup.Player.HP)
	say(kind == Lost && p.Enemy.Damage > 0, "The largest part comes from %s.", topSource(p.Enemy, damage))
	say(p.Enemy.Healing > notable*p.Player.Damage, "The mob heals %.0f HP, most by %s.", p.Enemy.Healing, topSource(p.Enemy, healing))
	say(p.Enemy.Absorbed > p.Player.Damage, "The mob absorbs %.0f more.", p.Enemy.Absorbed)
	say(p.Player.LostActions > notable/2*rounds, "The player loses %s of its actions.", percent(p.Player.LostActions/rounds))
	say(kind == Lost && p.Odds.Fled > notable, "%s of fights end in flight.", percent(p.Odds.Fled))
	return sentences
}

func damage(damage, _ float64) float64   { return damage }
func healing(_, healing float64) float64 { return healing }

// topSource returns the action or status with the most damage or healing.
func topSource(side balance.SideBreakdown, amount func(damage, healing float64) float64) string {
	top, most := "", 0.0
	for _, a := range side.Actions {
		if n := amount(a.Damage, a.Healing); n > most {
			top, most = a.ID, n
		}
	}
	for _, s := range side.Statuses {
		if n := amount(s.Damage, s.Healing); n > most {
			top, most = s.ID, n
		}
	}
	return top
}
