package hollowstools_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
)

func TestAHostsStanceIsOffered(t *testing.T) {
	content := hollows.DefaultContent()
	content.Combat.Stances.Custom = map[combat.Stance]combat.StanceRules{"berserk": {ATK: 2, DEF: 0.5}}
	p, _ := barePlayer(t, hollows.Config{Content: &content})
	list := jsonOf(t, p.tools.Specs())
	assert.Contains(t, list, `"evasive","berserk"]`)
	assert.Contains(t, list, "the stance berserk: ATK x2, DEF x0.5")
	assert.Contains(t, p.text("lookup", `{"kind":"rules"}`), `"berserk":{"atk":2`)
	p.must("act", attackRat)
	p.must("combat", `{"stance":"Berserk","action":{"type":"basic_attack"}}`)
}

func TestStatusesAreDescribed(t *testing.T) {
	p, world := barePlayer(t, hollows.Config{})
	p.must("act", attackRat)
	seen, err := world.Observe(1)
	assert.NoError(t, err)
	for want, effect := range map[string]combat.Effect{
		"burn: 6 damage a round, 2 stacks, 3 rounds": {ID: "burn", Type: "damage", Value: 6, Stacks: 2, Duration: 3},
		"regrowth: heals 4 a round":                  {ID: "regrowth", Type: "heal", Value: 4, Duration: 1, Lasting: true},
		"ward: absorbs 20, 2 rounds":                 {ID: "ward", Type: "absorb", Value: 20, Duration: 2},
		"frozen: cannot act, 2 rounds":               {ID: "frozen", Type: "skip", Duration: 2},
		"charging, 2 rounds":                         {ID: "charging", Type: "mark", Duration: 2},
	} {
		seen.Combat.Enemy.Buffs = []combat.Effect{effect}
		assert.Equal(t, []string{want}, hollowstools.ViewOf(&seen, time.Time{}).Fight.Enemy.Effects)
	}
}
