package search

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Problem is a fight, or a run of them, for which to find a tactic.
type Problem struct {
	Start  engine.Fight
	Fights int // in the run
	// Next replaces a fight of the run that is over, whose index it is given, with
	// the one that follows. It reports whether there is one.
	Next func(f *engine.Fight, index int) bool
	// Opponent returns the choice of a script or a duellist, or else the zero one.
	Opponent  func(f *engine.Fight, index int) (engine.Choice, error)
	MaxRounds int // of one fight
}

// patience is the number of rounds for which an attempt may bring its enemy no
// nearer to death. It is then given up, so that stalling cannot use up the effort.
const patience = 100

// attempt is a fight or a run in progress. Assignment copies it.
type attempt struct {
	engine.Fight
	seed      uint64
	index     int // of the fight in its run
	victories int
	rounds    int // over the whole run
	over      bool

	lowestHP, lowestAt int // the enemy's least HP so far, and the round that it fell to that
}

func (s *searcher) begin(a *attempt) {
	*a = attempt{Fight: s.Start, seed: s.random.Uint64(), lowestHP: s.Start.HP.Enemy}
	if s.exploring && s.random.IntN(2) == 0 {
		s.wander(a)
	}
}

// wander opens an attempt with some random moves. The incumbent then learns what
// to do in states that it would reach only after another edit.
func (s *searcher) wander(a *attempt) {
	for more := true; more && !a.over; more = s.random.IntN(3) == 0 {
		s.step(a, engine.Choice{Stance: s.anyStance(), Slot: s.anySlot(&a.Fight)})
	}
}

// step plays one round.
func (s *searcher) step(a *attempt, choice engine.Choice) {
	opponent, err := s.Opponent(&a.Fight, a.index)
	if s.spent++; err == nil && s.spent%1024 == 0 {
		err = s.ctx.Err()
	}
	if s.err != nil || err != nil {
		s.fail(err)
		a.over = true
		return
	}
	a.State.Plan = [2]engine.Choice{choice, opponent}
	round := a.seed + uint64(a.index)<<48 + uint64(a.Round)<<16
	for more := true; more; more = a.PlayStage(&s.log) {
		a.Dice = engine.NewDice(round + uint64(a.State.Stage)<<8 + uint64(a.State.Hits))
	}
	if a.rounds++; a.HP.Enemy < a.lowestHP {
		a.lowestHP, a.lowestAt = a.HP.Enemy, a.Round
	}
	if a.Outcome == engine.Victory {
		a.victories++
	}
	switch {
	case a.Outcome == engine.Ongoing:
		a.over = a.Round > s.MaxRounds || a.Round-a.lowestAt > patience
	case s.Next(&a.Fight, a.index):
		a.index, a.lowestHP, a.lowestAt = a.index+1, a.HP.Enemy, 0
	default:
		a.over = true
	}
}

func (s *searcher) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// finish plays an attempt to its end, and returns its score.
func (s *searcher) finish(a *attempt, t *engine.Tactic) int64 {
	for !a.over {
		s.step(a, t.Choose(&a.Fight))
	}
	return s.score(a)
}

// win is the score of a victory. Scores are integers, so that a search gives the
// same result on every CPU.
const win = 100_000

func (s *searcher) score(a *attempt) int64 {
	if a.victories < s.Fights {
		left := int64(s.Fights-a.index-1)*win + win*int64(a.HP.Enemy)/int64(a.Match.Fighters[engine.Enemy].MaxHP)
		return -left / int64(s.Fights) * s.marginPercent / 100
	}
	// Of two equally safe victories, the quicker is a little better.
	slowness := win / 20 * int64(a.rounds) / int64(a.rounds+20)
	return win + (win*reserves(&a.Fight)/reserves(&s.Start)-slowness)*s.marginPercent/100
}

// reserves is the player's HP with that in its potions, so that a tactic gains
// nothing by drinking one that it does not need.
func reserves(f *engine.Fight) int64 {
	player := &f.Match.Fighters[engine.Player]
	total := int64(f.HP.Player)
	for i := range player.Items {
		heals := min(player.Actions[int(player.FirstItem)+i].Heals(), player.MaxHP)
		total += int64(heals) * int64(f.State.Sides[engine.Player].Charges[i])
	}
	return total
}
