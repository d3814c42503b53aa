package hollows_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestRandomPlayKeepsTheBooks(t *testing.T) {
	happened := map[string]bool{}
	for seed, content := range []*hollows.Content{luckyWorld(t), luckyWorld(t), luckyWorld(t), nil} {
		g := newGameWith(t, hollows.Config{Content: content, Seed: uint64(seed)})
		players := newCrowd(g)
		books := &ledger{content: players.content, accounts: map[hollows.AgentID]bag{}}
		for step := range 1500 {
			next := players.next(g)
			before := &game{World: g.Clone(), tb: t}
			events, err := g.take(next)
			if err != nil {
				require.Equal(t, before.saved(), g.saved(), "seed %d, step %d: %+v", seed, step, next)
				continue
			}
			books.enterAction(next, before)
			happened[string(next.action.Name)] = true
			for _, event := range events {
				books.enterEvent(t, event)
				happened[fmt.Sprintf("%T", event)] = true
			}
			for _, seen := range g.everyone() {
				checkBounds(t, &seen, &players.content.Rules)
				require.Empty(t, nilList(reflect.ValueOf(seen)))
				require.Equal(t, books.balance(seen.Agent.ID), holdings(&seen), "seed %d, step %d: %+v", seed, step, next)
			}
		}
	}
	for _, text := range everyAction {
		assert.Contains(t, happened, string(command(t, text).Name))
	}
	for _, event := range []string{"Killed", "Fled", "Died", "LevelledUp", "BossSlain", "BossReturned", "SeasonEnded"} {
		assert.Contains(t, happened, "hollows."+event)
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
		for _, field := range v.Fields() {
			found = cmp.Or(found, nilList(field))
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

func (l *ledger) enterAction(t turn, before *game) {
	id, target := t.agent, t.action.Target
	one := hollows.Stack{ItemCode: target, Quantity: 1}
	some := hollows.Stack{ItemCode: target, Quantity: max(1, t.action.Params.Quantity)}
	price := func() int {
		return entryWhere(l.content.Items, func(i hollows.Item) bool { return i.Code == target }).Price
	}
	switch t.action.Name {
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

func TestCopiesOfAWorldPlayOnIdentically(t *testing.T) {
	for seed := range uint64(3) {
		g := newGameWith(t, hollows.Config{Content: luckyWorld(t), Seed: 10 + seed})
		players, store := newCrowd(g), recordStore{}
		store.apply(g)
		for range 60 {
			restored := &game{tb: t, cfg: g.cfg}
			restored.restore(g.saved())
			copies := []*game{{World: g.Clone(), tb: t}, restored, store.load(g)}
			for range 20 {
				next := players.next(g, copies...)
				events, err := g.take(next)
				store.apply(g)
				for i, other := range copies {
					otherEvents, otherErr := other.take(next)
					require.Equal(t, err, otherErr, "copy %d", i)
					require.Equal(t, events, otherEvents, "copy %d", i)
				}
			}
			save, seen, ranking := g.saved(), g.everyone(), g.ranking(0)
			for i, other := range copies {
				require.Equal(t, save, other.saved(), "copy %d", i)
				require.Equal(t, seen, other.everyone(), "copy %d", i)
				require.Equal(t, ranking, other.ranking(0), "copy %d", i)
			}
		}
	}
}
