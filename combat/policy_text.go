package combat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// String describes the tactic in words: a line for each entry of When, and then
// one for what it does otherwise.
func (t Tactic) String() string {
	var lines []string
	for _, w := range t.When {
		move := fmt.Sprintf("%s, %v", cmp.Or(w.Use, "the usual action"), cmp.Or(w.Stance, t.Stance, Balanced))
		if tests := w.tests(); len(tests) > 0 {
			move += ", if " + strings.Join(tests, " and ")
		}
		lines = append(lines, move)
	}
	usual := fmt.Sprintf("%s, %v", strings.Join(append(slices.Clone(t.Priority), BasicAttack.String()), " or else "), cmp.Or(t.Stance, Balanced))
	return strings.Join(append(lines, usual), "\n")
}

// tests describes each of the conditions.
func (w When) tests() (tests []string) {
	add := func(set bool, format string, args ...any) {
		if set {
			tests = append(tests, fmt.Sprintf(format, args...))
		}
	}
	hp := func(whose string, least, below float64) {
		add(least > 0 && below > 0, "%s HP is from %.4g%% to under %.4g%%", whose, 100*least, 100*below)
		add(least > 0 && below == 0, "%s HP is at least %.4g%%", whose, 100*least)
		add(least == 0 && below > 0, "%s HP is under %.4g%%", whose, 100*below)
	}
	hp("your", w.HPAtLeast, w.HPBelow)
	hp("the enemy's", w.OpponentHPAtLeast, w.OpponentHPBelow)
	add(w.Has != "", "you have %s", w.Has)
	add(w.Lacks != "", "you lack %s", w.Lacks)
	add(w.OpponentHas != "", "the enemy has %s", w.OpponentHas)
	add(w.OpponentLacks != "", "the enemy lacks %s", w.OpponentLacks)
	add(w.OpponentStance != "", "the enemy will be %v", w.OpponentStance)
	add(w.OpponentReady != "", "the enemy's %s is ready", w.OpponentReady)
	add(w.OpponentNotReady != "", "the enemy's %s is not ready", w.OpponentNotReady)
	add(w.FromRound > 0, "round %d has come", w.FromRound)
	add(w.StaminaAtLeast > 0, "you have %d stamina", w.StaminaAtLeast)
	add(w.Ready != "" && w.ReadyWithin == 0, "%s is ready", w.Ready)
	add(w.Ready != "" && w.ReadyWithin == 1, "%s is ready by next round", w.Ready)
	add(w.Ready != "" && w.ReadyWithin > 1, "%s is ready within %d rounds", w.Ready, w.ReadyWithin)
	return tests
}
