// Package gate checks a change to the content of The Hollows before it ships.
//
// [Check] compares content with a baseline, and reports each [Finding]: a fight
// that its intended player loses, one that has become far easier, one that cannot
// be finished, or a source of too much gold. Package gatetest runs it in a test.
//
// Each mob is fought by two players of its level. The intended one is that of
// [career.Bestiary.Intended]. The strong one has every skill that its level allows,
// the best gear that it could come by and a budget of potions, and it plays the
// tactic that [balance.Search] finds.
//
// The strong player wins nearly every fight, so its win rate cannot show that one
// got easier. The measure is its limit instead: the factor by which the mob's HP
// and ATK can both be multiplied before the player loses half of the time. So
// much ATK swamps armor, so a second measure is the HP that the real mob takes from
// the intended tactic in the best gear.
package gate
