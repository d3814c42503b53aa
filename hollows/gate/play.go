package gate

import (
	"context"
	"errors"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

// A Play is a sample of one player's fights with a mob.
type Play struct {
	Loadout hollows.Loadout
	Matchup balance.Matchup
	balance.Breakdown
	// Unfinished is the share of fights that reached [Bounds.MaxRounds]. The player
	// then tries to flee, so they are also in the odds. If it cannot even do that,
	// Unfinished is 1 and the breakdown is empty.
	Unfinished float64
}

// HPLost returns the mean share of its HP that the player loses.
func (p *Play) HPLost() float64 {
	return max(0, 1-p.Odds.HP.Mean()/float64(p.Matchup.Player.HP))
}

// roundsToKill estimates the rounds that the enemy's HP would last, if its wounds
// carried over from fight to fight. It returns false if they heal as fast as they are dealt.
func (p *Play) roundsToKill() (float64, bool) {
	wounds := p.Player.Damage - p.Enemy.Healing
	return float64(p.Matchup.Enemy.HP) * p.Odds.Rounds / wounds, wounds > 0
}

// maxRounds returns the length at which a fight with a mob is given up.
func (c *checker) maxRounds(w *world, mob string) int {
	const ifOff, worldBossFactor = 1000, 10
	switch {
	case c.MaxRounds < 0:
		return ifOff
	case w.isWorldBoss(mob):
		return worldBossFactor * c.MaxRounds
	}
	return c.MaxRounds
}

func (c *checker) playIntended(ctx context.Context, w *world, mob string) (Play, error) {
	loadout := w.bestiary.Loadout(w.mobs[mob].Level)
	m, err := w.bestiary.Matchup(mob, loadout)
	if err != nil {
		return Play{}, err
	}
	return c.play(ctx, loadout, m, c.maxRounds(w, mob), c.Fights)
}

// play samples a matchup. Where fights are long, it plays fewer.
func (c *checker) play(ctx context.Context, loadout hollows.Loadout, m balance.Matchup, maxRounds, fights int) (Play, error) {
	const pilot, usualRounds, roundsToFlee = 20, 30, 1000
	play := Play{Loadout: loadout, Matchup: m}
	m.Tactic.When = slices.Concat([]combat.When{{Conditions: combat.Conditions{FromRound: maxRounds + 1}, Use: "flee"}}, m.Tactic.When)
	cfg := balance.Config{Fights: pilot, Seed: c.Seed, Workers: 1, MaxRounds: maxRounds + roundsToFlee}
	odds, err := balance.Simulate(ctx, m, cfg)
	if err == nil {
		cfg.Fights = max(1, int(float64(fights)*usualRounds/max(odds.Rounds, usualRounds)))
		play.Breakdown, err = balance.Explain(ctx, m, cfg)
	}
	if errors.Is(err, balance.ErrEndless) {
		play.Unfinished = 1
		return play, nil
	}
	for _, share := range play.Odds.Lengths[min(maxRounds+1, len(play.Odds.Lengths)):] {
		play.Unfinished += share
	}
	return play, err
}
