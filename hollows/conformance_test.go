package hollows_test

import (
	"cmp"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/worldtest"
)

func TestConformance(t *testing.T) {
	happened := map[string]bool{}
	t.Run("small world", func(t *testing.T) { conformance(t, randomWorld(t), happened).Run(t, 4, 1500) })
	t.Run("default world", func(t *testing.T) { conformance(t, new(hollows.DefaultContent()), happened).Run(t, 1, 1000) })
	for _, text := range everyAction {
		assert.Contains(t, happened, string(command(t, text).Name))
	}
	for _, kind := range []string{"killed", "fled", "died", "levelled_up", "refused", "boss_slain", "boss_returned", "season_ended", "operated", "content_changed", "fight_ended", "challenge_made", "challenge_closed", "duel_ended"} {
		assert.Contains(t, happened, kind)
	}
}

// conformance returns the subject for some content. It notes in happened each
// action that is carried out, and each kind of event.
func conformance(t *testing.T, content *hollows.Content, happened map[string]bool) worldtest.Subject[*hollows.World, hollows.Input, hollows.Result, hollows.Event] {
	var (
		cfg   = hollows.Config{Content: content}
		books *ledger
		store recordStore
		steps int
	)
	return worldtest.Subject[*hollows.World, hollows.Input, hollows.Result, hollows.Event]{
		New: func(seed uint64) (*hollows.World, error) {
			books, store = &ledger{content: content, accounts: map[hollows.AgentID]bag{}}, recordStore{}
			return hollows.New(hollows.Config{Content: content, Seed: seed})
		},
		RandomInput: func(world *hollows.World, dice *rand.Rand) hollows.Input {
			before := &game{World: world, tb: t}
			in := randomInput(dice, content, before)
			// The ledger learns from a clone what the input is about to do.
			result, err := world.Clone().Apply(in)
			if err == nil && result.Refusal == nil {
				books.enterAction(in, before)
				happened[string(in.Action.Name)] = true
			}
			for _, event := range result.Events {
				books.enterEvent(t, event)
				happened[string(event.Kind())] = true
			}
			return in
		},
		Events:      func(result hollows.Result) []hollows.Event { return result.Events },
		DecodeEvent: hollows.UnmarshalEvent,
		Restore:     func(from io.Reader) (*hollows.World, error) { return hollows.Restore(cfg, from) },
		Record:      func(world *hollows.World, to io.Writer) (io.Closer, error) { return world.Record(to) },
		Replay: func(from io.Reader) (*hollows.World, error) {
			replay, err := hollows.NewReplay(from, hollows.Config{})
			if err == nil {
				err = replay.Run()
			}
			if err != nil {
				return nil, err
			}
			return replay.World(), nil
		},
		Check: func(t *testing.T, world *hollows.World) {
			g := &game{World: world, tb: t, cfg: cfg}
			everyone := g.everyone()
			for _, seen := range everyone {
				checkBounds(t, &seen, &content.Rules)
				require.Empty(t, nilList(reflect.ValueOf(seen)))
				require.Equal(t, books.balance(seen.Agent.ID), holdings(&seen))
			}
			store.apply(g)
			if steps++; steps%25 == 0 {
				stored := store.load(g)
				require.Equal(t, g.saved(), stored.saved())
				require.Equal(t, everyone, stored.everyone())
				require.Equal(t, g.ranking(0), stored.ranking(0))
			}
		},
	}
}

func checkBounds(t *testing.T, seen *hollows.Observation, rules *hollows.Rules) {
	a := seen.Agent
	if a.HP < 0 || a.HP > a.MaxHP || a.IsDead != (a.HP == 0) || a.Gold < 0 || a.SkillPoints < 0 ||
		a.Corruption < 0 || a.Corruption > rules.MaxCorruption ||
		slices.ContainsFunc(seen.Inventory, func(item hollows.ItemView) bool { return item.Quantity < 1 }) {
		t.Fatalf("out of bounds: %+v holding %+v", a, seen.Inventory)
	}
}

// nilList returns the type of a list within v that JSON would write as null.
func nilList(v reflect.Value) (found string) {
	switch v.Kind() {
	case reflect.Pointer:
		return nilList(v.Elem())
	case reflect.Struct:
		for def, field := range v.Fields() {
			if omitted := field.IsZero() && strings.HasSuffix(def.Tag.Get("json"), ",omitempty"); !omitted {
				found = cmp.Or(found, nilList(field))
			}
		}
	case reflect.Slice:
		if v.IsNil() {
			return v.Type().String()
		}
		for i := range v.Len() {
			found = cmp.Or(found, nilList(v.Index(i)))
		}
	}
	return found
}

// A ledger works out, apart from the world, what each agent should hold.
type ledger struct {
	content  *hollows.Content
	accounts map[hollows.AgentID]bag
}

const goldEntry = "(gold)"

func holdings(seen *hollows.Observation) bag {
	held := bag{goldEntry: seen.Agent.Gold}
	for _, item := range seen.Inventory {
		held[item.ItemCode] = item.Quantity
	}
	return held
}

func (l *ledger) balance(id hollows.AgentID) bag {
	if l.accounts[id] == nil {
		l.accounts[id] = bag{goldEntry: 0}
	}
	return l.accounts[id]
}

func (l *ledger) post(id hollows.AgentID, sign, gold int, stacks ...hollows.Stack) {
	account := l.balance(id)
	account[goldEntry] += sign * gold
	for _, s := range stacks {
		if account[s.ItemCode] += sign * s.Quantity; account[s.ItemCode] == 0 {
			delete(account, s.ItemCode)
		}
	}
}

func entryWhere[T any](entries []T, match func(T) bool) T {
	return entries[slices.IndexFunc(entries, match)]
}

func (l *ledger) enterAction(in hollows.Input, before *game) {
	id, target := in.Agent, in.Action.Target
	one := hollows.Stack{ItemCode: target, Quantity: 1}
	some := hollows.Stack{ItemCode: target, Quantity: max(1, in.Action.Params.Quantity)}
	price := func() int {
		return entryWhere(l.content.Items, func(i hollows.Item) bool { return i.Code == target }).Price
	}
	switch in.Action.Name {
	case hollows.ActionBuy:
		l.post(id, 1, -price()*some.Quantity, some)
	case hollows.ActionSell:
		l.post(id, -1, -(price()*l.content.Rules.SellPercent/100)*some.Quantity, some)
	case hollows.ActionUse:
		l.post(id, -1, 0, one)
	case hollows.ActionCraft:
		l.post(id, -1, 0, entryWhere(l.content.Recipes, func(r hollows.Recipe) bool { return r.Item == target }).Materials...)
		l.post(id, 1, 0, one)
	case hollows.ActionClaimQuest:
		l.post(id, 1, entryWhere(l.content.Quests, func(q hollows.Quest) bool { return q.ID == target }).Gold)
	case hollows.ActionGather:
		one.ItemCode = entryWhere(before.see(id).Zone.Resources, func(r hollows.ResourceView) bool {
			hasTool := len(r.Tools) == 0 || slices.ContainsFunc(r.Tools, func(tool string) bool { return l.balance(id)[tool] > 0 })
			return hasTool && (target == "" || target == r.ID)
		}).ID
		l.post(id, 1, 0, one)
	}
}

func (l *ledger) enterEvent(t *testing.T, event hollows.Event) {
	switch e := event.(type) {
	case hollows.RoundPlayed:
		if p := e.Round.Player; p.Action.Type == combat.UseConsumable && p.Events.Has(combat.Acted) {
			l.post(e.Agent.ID, -1, 0, hollows.Stack{ItemCode: p.Action.Item, Quantity: 1})
		}
	case hollows.Killed:
		mob := entryWhere(l.content.Mobs, func(m hollows.Mob) bool { return m.ID == e.Mob })
		require.LessOrEqual(t, e.Gold, mob.Gold)
		for _, loot := range e.Loot {
			require.True(t, slices.ContainsFunc(mob.Drops, func(d hollows.Drop) bool { return d.Item == loot.ItemCode && d.Percent > 0 }))
		}
		l.post(e.Agent.ID, 1, e.Gold, e.Loot...)
	case hollows.Changed:
		if e.Cause == hollows.CauseOperation {
			l.post(e.Agent.ID, 1, e.Gold, e.Items...)
		}
	case hollows.ChallengeClosed:
		if c := e.Challenge; e.Outcome == hollows.ChallengeAccepted {
			l.post(c.From.ID, -1, c.Wager)
			l.post(c.To.ID, -1, c.Wager)
		}
	case hollows.DuelEnded:
		for _, side := range e.Sides {
			l.post(cmp.Or(e.Winner, side.Agent.ID), 1, e.Wager) // each side's wager, to the winner or back
		}
	case hollows.TradeClosed:
		if trade := e.Trade; e.Outcome == hollows.TradeAccepted {
			for id, sign := range map[hollows.AgentID]int{trade.From.ID: -1, trade.To.ID: 1} {
				l.post(id, sign, trade.OfferGold, trade.OfferItems...)
				l.post(id, -sign, trade.RequestGold, trade.RequestItems...)
			}
		}
	}
}

// A recordStore keeps the latest value of each key, as a database would.
type recordStore map[string][]byte

func (s recordStore) apply(g *game) {
	changes, err := g.Changes()
	require.NoError(g.tb, err)
	for _, r := range changes {
		s[r.Key] = r.Value
	}
}

func (s recordStore) load(g *game) *game {
	var records []hollows.Record
	for key, value := range s {
		records = append(records, hollows.Record{Key: key, Value: value})
	}
	world, err := hollows.RestoreRecords(g.cfg, records)
	require.NoError(g.tb, err)
	require.Empty(g.tb, world.Advance(g.Now()))
	return &game{World: world, tb: g.tb}
}
