package market_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/internal/worldtest"
)

const (
	gold     = "(gold)"
	wagerWon = "(wager won)"
)

// TestConformance plays at random with both extensions. After each input, what
// agents, the escrow and the wagers of duels hold must be what the rest of the game
// has created, less the tax and the lots of erased sellers.
func TestConformance(t *testing.T) {
	content := hollows.DefaultContent()
	content.Zones[0].PvP = true
	cfg := hollows.Config{
		Content:          &content,
		Extensions:       []hollows.Extension{market.New(), achievements.New()},
		OnExtensionError: func(err error) { t.Error(err) },
	}
	var (
		supply   map[string]int
		store    map[string]hollows.Record
		steps    int
		happened = map[string]bool{}
	)
	worldtest.Subject[*hollows.World, hollows.Input, hollows.Result, hollows.Event]{
		New: func(seed uint64) (*hollows.World, error) {
			supply, store = map[string]int{}, map[string]hollows.Record{}
			return hollows.New(hollows.Config{Content: &content, Seed: seed, Extensions: cfg.Extensions, OnExtensionError: cfg.OnExtensionError})
		},
		RandomInput: func(world *hollows.World, dice *rand.Rand) hollows.Input {
			in := randomInput(&game{World: world, tb: t}, dice)
			result, _ := world.Clone().Apply(in)
			for _, event := range result.Events {
				happened[account(t, supply, event)] = true
			}
			return in
		},
		Events:      func(result hollows.Result) []hollows.Event { return result.Events },
		DecodeEvent: hollows.UnmarshalEvent,
		Restore:     func(from io.Reader) (*hollows.World, error) { return hollows.Restore(cfg, from) },
		Record:      func(world *hollows.World, to io.Writer) (io.Closer, error) { return world.Record(to) },
		Replay: func(from io.Reader) (*hollows.World, error) {
			replay, err := hollows.NewReplay(from, cfg)
			if err != nil {
				return nil, err
			}
			err = replay.Run()
			return replay.World(), err
		},
		Check: func(t *testing.T, world *hollows.World) {
			g := &game{World: world, tb: t}
			require.Equal(t, withoutZeros(supply), withoutZeros(g.holdings()))
			changes, err := world.Changes()
			require.NoError(t, err)
			for _, record := range changes {
				store[record.Key] = record
			}
			if steps++; steps%100 == 0 {
				stored, err := hollows.RestoreRecords(cfg, slices.Collect(maps.Values(store)))
				require.NoError(t, err)
				require.Empty(t, stored.Advance(world.Now()))
				require.Equal(t, g.saved(), (&game{World: stored, tb: t}).saved())
			}
		},
	}.Run(t, 2, 1000)
	for _, name := range []string{market.EventListed, market.EventSold, market.EventReturned, market.EventDestroyed, achievements.EventEarned, wagerWon} {
		assert.Contains(t, happened, name)
	}
}

// account updates supply with what an event created or destroyed, and returns the
// name of an extension's event, or wagerWon. Wagers and the market's own transfers
// must cancel out.
func account(t *testing.T, supply map[string]int, event hollows.Event) string {
	switch e := event.(type) {
	case hollows.Changed:
		if e.Cause != hollows.CauseExtension && e.Cause != hollows.CauseWager {
			supply[gold] += e.Gold
			for _, stack := range e.Items {
				supply[stack.ItemCode] += stack.Quantity
			}
		}
	case hollows.DuelEnded:
		if e.Winner != 0 && e.Wager > 0 {
			return wagerWon
		}
	case hollows.ExtensionEvent:
		var deal market.Deal
		switch e.Name {
		case market.EventSold:
			require.NoError(t, json.Unmarshal(e.Data, &deal))
			supply[gold] -= deal.Price / 20
		case market.EventDestroyed:
			require.NoError(t, json.Unmarshal(e.Data, &deal))
			supply[deal.ItemCode] -= deal.Quantity
		}
		return e.Name
	}
	return ""
}

func (g *game) holdings() map[string]int {
	held := g.escrow()
	for id := range hollows.AgentID(g.AgentCount()) {
		seen := g.see(id + 1)
		held[gold] += seen.Agent.Gold
		if duel := seen.Combat.Duel; duel != nil {
			held[gold] += duel.Wager
		}
		for _, item := range seen.Inventory {
			held[item.ItemCode] += item.Quantity
		}
	}
	return held
}

func withoutZeros(amounts map[string]int) map[string]int {
	maps.DeleteFunc(amounts, func(_ string, n int) bool { return n == 0 })
	return amounts
}

func pick[T any](dice *rand.Rand, from ...T) T { return from[dice.IntN(len(from))] }

func randomInput(g *game, dice *rand.Rand) hollows.Input {
	operate := func(op hollows.Op) hollows.Input {
		return hollows.Input{Kind: hollows.InputOperate, Batch: &hollows.Batch{ID: fmt.Sprint(dice.Uint64()), Ops: []hollows.Op{op}}}
	}
	var living []hollows.AgentID
	for id := range hollows.AgentID(g.AgentCount()) {
		if !g.see(id + 1).Agent.IsDead {
			living = append(living, id+1)
		}
	}
	if len(living) < 4 {
		goods := []hollows.Stack{{ItemCode: dust, Quantity: pick(dice, 50, hollows.MaxStack)}, {ItemCode: scrap, Quantity: 50}}
		return operate(hollows.Op{Op: hollows.OpEnrol, Name: fmt.Sprint("Agent ", g.AgentCount()), Gold: pick(dice, 400, 400, hollows.MaxGold-50), Items: goods})
	}
	id, later := pick(dice, living...), g.Now().Add(time.Duration(dice.IntN(20*60))*time.Minute)
	act := hollows.Input{Kind: pick(dice, hollows.InputAct, hollows.InputAct, hollows.InputRequest), Agent: id}
	switch roll := dice.IntN(100); {
	case roll < 4:
		return hollows.Input{Kind: hollows.InputAdvance, At: later}
	case roll < 10:
		return pick(dice,
			hollows.Input{Kind: hollows.InputResume, At: later},
			hollows.Input{Kind: hollows.InputSetClock, To: later},
			hollows.Input{Kind: hollows.InputReseed, Seed: dice.Uint64()},
			hollows.Input{Kind: hollows.InputContent, Change: &hollows.ContentChange{Amendment: fmt.Sprintf(`{"rules":{"sellPercent":%d}}`, dice.IntN(50))}},
			operate(hollows.Op{Op: hollows.OpErase, Agent: id}),
			operate(hollows.Op{Op: hollows.OpKick, Agent: id}),
			operate(hollows.Op{Op: hollows.OpTeleport, Agent: id, Zone: "black_pit"}),
			operate(hollows.Op{Op: hollows.OpGrant, Agent: id, Items: []hollows.Stack{{ItemCode: dust, Quantity: max(1, hollows.MaxStack-g.dustOf(id))}}}),
		)
	case roll < 35:
		act.Action = list(pick(dice, dust, dust, scrap, ore), dice.IntN(9), dice.IntN(120))
	case roll < 45:
		act.Action = pick(dice, buy(dice.IntN(100)), cancel(dice.IntN(100)))
	case roll < 50:
		terms := hollows.Params{TargetAgentID: pick(dice, living...), Wager: dice.IntN(50), ToTheDeath: dice.IntN(2) == 0}
		act.Action = hollows.Action{Name: hollows.ActionChallenge, Params: terms}
	case roll < 55 && len(g.see(id).Challenges) > 0:
		act.Action = hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: pick(dice, g.see(id).Challenges...).ID}}
	default:
		legal, err := g.LegalActions(id)
		require.NoError(g.tb, err)
		act.Action = pick(dice, legal...)
		_, err = g.Clone().Act(id, act.Action)
		require.NoError(g.tb, err)
	}
	return act
}
