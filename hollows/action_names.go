package hollows

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/names"
)

// maxSuggestions is how many of the nearest names an error gives.
const maxSuggestions = 3

// A nameList returns the content that a name may stand for. It returns nil if the
// name is an id already, which is the common case and must cost little.
type nameList func(x *contentIndex, name string) []names.Entry

func zoneNames(x *contentIndex, name string) []names.Entry {
	return entriesUnless(x.zones[name] != nil, x.content.Zones, func(z *Zone) (string, string) { return z.ID, z.Name })
}

func mobNames(x *contentIndex, name string) []names.Entry {
	return entriesUnless(x.mobs[name] != nil, x.content.Mobs, func(m *Mob) (string, string) { return m.ID, m.Name })
}

func itemNames(x *contentIndex, name string) []names.Entry {
	return entriesUnless(x.items[name] != nil, x.content.Items, func(i *Item) (string, string) { return i.Code, i.Name })
}

func questNames(x *contentIndex, name string) []names.Entry {
	return entriesUnless(x.quests[name] != nil, x.content.Quests, func(q *Quest) (string, string) { return q.ID, q.Name })
}

func skillNames(x *contentIndex, name string) []names.Entry {
	return entriesUnless(x.skills[name] != nil, x.content.Skills, func(s *Skill) (string, string) { return s.ID, s.Name })
}

func abilityNames(x *contentIndex, name string) []names.Entry {
	abilities := x.content.Combat.Abilities
	for i := range abilities {
		if abilities[i].ID == name {
			return nil
		}
	}
	return entriesUnless(false, abilities, func(a *combat.Ability) (string, string) { return a.ID, a.Name })
}

func entriesUnless[T any](isID bool, all []T, label func(*T) (id, name string)) []names.Entry {
	if isID {
		return nil
	}
	entries := make([]names.Entry, len(all))
	for i := range all {
		entries[i].ID, entries[i].Name = label(&all[i])
	}
	return entries
}

// A nameLookup turns the names in one action into ids. It leaves a name that it cannot
// place as it was, so that the rules refuse it in their own words.
type nameLookup struct {
	content *contentIndex
	failure *names.Error // for the first ambiguous name, or else the first unknown one
}

func (l *nameLookup) id(name string, list nameList) string {
	if name == "" || list == nil {
		return name
	}
	entries := list(l.content, name)
	if entries == nil {
		return name
	}
	id, err := names.Match(name, entries)
	if failure, ok := errors.AsType[*names.Error](err); ok && (l.failure == nil || failure.Ambiguous && !l.failure.Ambiguous) {
		l.failure = failure
	}
	return cmp.Or(id, name)
}

// stacks returns a copy, since the list is the caller's. It stops at a name that fails.
func (l *nameLookup) stacks(sent []Stack) []Stack {
	stacks := slices.Clone(sent)
	for i := 0; i < len(stacks) && l.failure == nil; i++ {
		stacks[i].ItemCode = l.id(stacks[i].ItemCode, itemNames)
	}
	return stacks
}

// useIDs rewrites every name in an action as the content's id. It returns why one
// could not be, or nil.
func (x *contentIndex) useIDs(def *actionDef, action *Action) *names.Error {
	l := nameLookup{content: x}
	action.Name = def.name
	if def.targetNames != nil {
		action.Target = l.id(def.target(action), def.targetNames)
	}
	switch move := &action.Move.Action; {
	case def.name == ActionTrade:
		action.Params.OfferItems, action.Params.RequestItems = l.stacks(action.Params.OfferItems), l.stacks(action.Params.RequestItems)
	case def.isCombatMove && move.Type == combat.UseAbility:
		move.Ability = l.id(move.Ability, abilityNames)
	case def.isCombatMove && move.Type == combat.UseConsumable:
		move.Item = l.id(move.Item, itemNames)
	}
	return l.failure
}

func errAmbiguous(failure *names.Error) error {
	return fail(ErrBadRequest, "%v. Send one of those ids.", failure)
}

// addSuggestions adds the nearest names to the rules' refusal of an unknown one.
func addSuggestions(err error, unknown *names.Error) error {
	refusal, ok := errors.AsType[*Error](err)
	if ok && unknown != nil && (refusal.Code == ErrUnknownID || refusal.Code == ErrIllegalMove) {
		refusal.Message += suggest(unknown)
	}
	return err
}

func suggest(unknown *names.Error) string {
	if len(unknown.Choices) == 0 {
		return ""
	}
	return " The nearest names are " + strings.Join(unknown.Choices[:min(len(unknown.Choices), maxSuggestions)], ", ") + "."
}

// errUnknownAction refuses a name that is not in the table.
func (t *actionTable) errUnknownAction(name ActionName) error {
	refusal := fail(ErrUnknownAction, "There is no action %.40q. Choose from the observation's availableActions.", name)
	known := make([]ActionName, len(t.rows))
	for i, def := range t.rows {
		known[i] = def.name
	}
	_, err := names.MatchID(string(name), known)
	if unknown, ok := errors.AsType[*names.Error](err); ok {
		refusal.Message += suggest(unknown)
	}
	return refusal
}
