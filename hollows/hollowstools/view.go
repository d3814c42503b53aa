package hollowstools

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A Part is a section of a [View] that can be asked for.
type Part string

// The parts of a view.
const (
	PartYou        Part = "you"
	PartFight      Part = "fight"
	PartZone       Part = "zone"
	PartInventory  Part = "inventory"
	PartQuests     Part = "quests"
	PartPlayers    Part = "players" // with trade offers, challenges and guilds
	PartChat       Part = "chat"
	PartWorld      Part = "world"
	PartExtensions Part = "extensions"
	PartCan        Part = "can"
)

var allParts = []Part{PartYou, PartFight, PartZone, PartInventory, PartQuests, PartPlayers, PartChat, PartWorld, PartExtensions, PartCan}

// The default view cuts long lists. A part that is asked for is whole.
const (
	defaultPlayers = 8
	defaultChat    = 3
)

// A View is an observation made small for a language model. It names things by
// id, and leaves out what is empty.
type View struct {
	// Missed tells what happened in a fight without a move from the agent.
	Missed []string `json:"missed,omitempty"`
	You    *You     `json:"you,omitempty"`
	Fight  *Fight   `json:"fight,omitempty"`
	// AbilityHelp describes the abilities, in the default view of a fight.
	AbilityHelp map[string]string `json:"abilityHelp,omitempty"`
	Zone        *Zone             `json:"zone,omitempty"`
	Inventory   map[string]int    `json:"inventory,omitzero"` // by item code, with what is equipped
	Quests      []Quest           `json:"quests,omitempty"`

	Players    []hollows.NearbyPlayer `json:"players,omitempty"`
	Guilds     []hollows.Guild        `json:"guilds,omitempty"` // those that can be joined
	Trades     []Trade                `json:"trades,omitempty"`
	Challenges []Challenge            `json:"challenges,omitempty"`
	Chat       []string               `json:"chat,omitempty"`

	World       *hollows.WorldView         `json:"world,omitempty"`
	Multipliers []hollows.MultiplierView   `json:"multipliers,omitempty"` // those that are running, with the zone
	Extensions  map[string]json.RawMessage `json:"extensions,omitempty"`
	// Can lists the actions that are of use now, as "rest" or "craft: bandage, torch".
	Can []string `json:"can,omitempty"`
}

// You is the agent. Its stats count its gear.
type You struct {
	Name        string   `json:"name"`
	Zone        string   `json:"zone"`
	Level       int      `json:"level"`
	XP          int      `json:"xp"`
	HP          int      `json:"hp"`
	MaxHP       int      `json:"maxHp"`
	ATK         int      `json:"atk"`
	DEF         int      `json:"def"`
	SPD         int      `json:"spd"`
	Gold        int      `json:"gold"`
	Corruption  int      `json:"corruption,omitempty"`
	SkillPoints int      `json:"skillPoints,omitempty"`
	Dead        bool     `json:"dead,omitempty"`
	Guild       string   `json:"guild,omitempty"`
	Equipped    []string `json:"equipped,omitempty"`
	Skills      []string `json:"skills,omitempty"`
	// ReadyInSeconds has the wait for each of rest, gather and chat that is not ready.
	ReadyInSeconds map[hollows.ActionName]int `json:"readyInSeconds,omitempty"`
}

// Zone is where the agent is.
type Zone struct {
	Name      string         `json:"name"`
	Danger    int            `json:"danger"`
	Duels     bool           `json:"allowsDuels,omitempty"`
	Exits     []Exit         `json:"exits,omitempty"`
	Mobs      []Mob          `json:"mobs,omitempty"`
	Resources []Resource     `json:"resources,omitempty"`
	Shop      map[string]int `json:"shopPrices,omitempty"`
}

// An Exit is a connected zone, with whatever still bars the way.
type Exit struct {
	ID       string `json:"id"`
	Level    int    `json:"needsLevel,omitempty"`
	GateBoss *Mob   `json:"gateBoss,omitempty"` // a move starts the fight with it
}

// A Mob is an enemy that can be fought.
type Mob struct {
	ID      string         `json:"id"`
	Level   int            `json:"level"`
	HP      int            `json:"hp"`
	ATK     int            `json:"atk"`
	DEF     int            `json:"def"`
	Element combat.Element `json:"element,omitzero"`
	XP      int            `json:"xp"`
	Gold    int            `json:"gold"`
	// Description tells of its mechanic, if it has one.
	Description string `json:"description,omitempty"`
}

// A Resource is an item that can be gathered.
type Resource struct {
	ID    string   `json:"id"`
	Tools []string `json:"needsOneOf,omitempty"`
}

// A Quest is a task and the agent's progress in it.
type Quest struct {
	ID       string `json:"id"`
	Goal     string `json:"goal,omitempty"`
	Progress string `json:"progress"` // such as "2/5"
}

// A Trade is an open offer, from or to the agent.
type Trade struct {
	ID       hollows.TradeID `json:"id"`
	From     string          `json:"from"`
	To       string          `json:"to"`
	YouGive  []string        `json:"youGive"`
	YouGet   []string        `json:"youGet"`
	Incoming bool            `json:"incoming,omitempty"`
}

// ViewOf returns the parts of an observation that are asked for. With none, it
// returns the default view: the agent and its fight if it is in one, and otherwise
// everything but the world's state. now is the game time, for the round's deadline.
func ViewOf(seen *hollows.Observation, now time.Time, parts ...Part) View {
	isDefault := len(parts) == 0
	if isDefault {
		parts = defaultParts(seen)
	}
	var v View
	if seen.Recap != nil {
		v.Missed = seen.Recap.Narrative
	}
	for _, part := range parts {
		switch part {
		case PartYou:
			v.You = youOf(seen)
		case PartFight:
			v.Fight = fightOf(seen, now)
		case PartZone:
			v.Multipliers = seen.Multipliers
			v.Zone = zoneOf(&seen.Zone)
		case PartInventory:
			v.Inventory = inventoryOf(seen, func(hollows.ItemView) bool { return true })
		case PartQuests:
			v.Quests = mapSlice(seen.Quests, questOf)
		case PartPlayers:
			v.Players, v.Guilds, v.Trades = seen.Zone.NearbyPlayers, seen.JoinableGuilds, tradesOf(seen)
			v.Challenges = challengesOf(seen)
		case PartChat:
			v.Chat = mapSlice(seen.Chat, func(m hollows.ChatMessage) string { return fmt.Sprintf("%s says %q", m.Author, m.Text) })
		case PartWorld:
			v.World = &seen.World
		case PartExtensions:
			v.Extensions = seen.Extensions
		case PartCan:
			v.Can = possibleActions(seen, !slices.Contains(parts, PartZone))
		}
	}
	if isDefault {
		v.AbilityHelp = abilityHelp(seen)
		v.Players = v.Players[:min(len(v.Players), defaultPlayers)]
		v.Guilds = v.Guilds[:min(len(v.Guilds), defaultPlayers)]
		v.Chat = v.Chat[max(0, len(v.Chat)-defaultChat):]
	}
	return v
}

func defaultParts(seen *hollows.Observation) []Part {
	switch {
	case seen.Agent.IsDead:
		return []Part{PartYou}
	case seen.Combat.Active:
		return []Part{PartYou, PartFight}
	}
	parts := []Part{PartYou, PartZone, PartInventory, PartQuests, PartPlayers, PartChat, PartExtensions, PartCan}
	if slices.Contains(seen.AvailableActions, hollows.ActionAttackBoss) {
		parts = append(parts, PartWorld)
	}
	return parts
}

func youOf(seen *hollows.Observation) *You {
	a := &seen.Agent
	you := &You{
		Name: a.Name, Zone: a.Zone, Level: a.Level, XP: a.XP, HP: a.HP, MaxHP: a.MaxHP,
		ATK: a.ATK + a.EquipBonuses.ATK, DEF: a.DEF + a.EquipBonuses.DEF, SPD: a.SPD,
		Gold: a.Gold, Corruption: a.Corruption, SkillPoints: a.SkillPoints, Dead: a.IsDead, Skills: a.Skills,
		Equipped:       itemCodes(seen, func(item hollows.ItemView) bool { return item.Equipped }),
		ReadyInSeconds: map[hollows.ActionName]int{},
	}
	if a.Guild != nil {
		you.Guild = a.Guild.Name
	}
	for _, action := range []hollows.ActionName{hollows.ActionRest, hollows.ActionGather, hollows.ActionChat} {
		if wait := waitFor(action, seen); wait > 0 {
			you.ReadyInSeconds[action] = wholeSeconds(wait)
		}
	}
	return you
}

// waitFor returns what is left of an action's own cooldown, if it has one.
func waitFor(action hollows.ActionName, seen *hollows.Observation) time.Duration {
	switch action {
	case hollows.ActionRest:
		return time.Duration(seen.Cooldowns.RestMs) * time.Millisecond
	case hollows.ActionGather:
		return time.Duration(seen.Cooldowns.GatherMs) * time.Millisecond
	case hollows.ActionChat:
		return time.Duration(seen.Cooldowns.ChatMs) * time.Millisecond
	default:
		return 0
	}
}

// wholeSeconds rounds up, so that a wait of that long is enough.
func wholeSeconds(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }

func zoneOf(z *hollows.ZoneView) *Zone {
	zone := &Zone{Name: z.Name, Danger: z.DangerLevel, Duels: z.PvP, Mobs: mapSlice(z.Mobs, mobOf), Shop: map[string]int{}}
	for _, id := range z.ConnectedZones {
		exit := Exit{ID: id}
		if i := slices.IndexFunc(z.Gates, func(g hollows.GateView) bool { return g.Zone == id }); i >= 0 {
			if exit.Level = z.Gates[i].Level; z.Gates[i].Boss != nil {
				exit.GateBoss = new(mobOf(*z.Gates[i].Boss))
			}
		}
		zone.Exits = append(zone.Exits, exit)
	}
	for _, r := range z.Resources {
		zone.Resources = append(zone.Resources, Resource{ID: r.ID, Tools: r.Tools})
	}
	for _, entry := range z.Shop {
		zone.Shop[entry.ItemCode] = entry.Price
	}
	return zone
}

func mobOf(m hollows.MobView) Mob {
	return Mob{
		ID: m.ID, Level: m.Level, HP: m.HP, ATK: m.ATK, DEF: m.DEF, Element: m.Element,
		XP: m.XPReward, Gold: m.GoldReward, Description: m.Description,
	}
}

func questOf(q hollows.QuestView) Quest {
	return Quest{ID: q.ID, Goal: q.Description, Progress: fmt.Sprintf("%d/%d", q.Progress, q.Objective.Amount)}
}

func tradesOf(seen *hollows.Observation) []Trade {
	return mapSlice(seen.Trades, func(t hollows.Trade) Trade {
		view := Trade{ID: t.ID, From: t.From.Name, To: t.To.Name, YouGive: goods(t.OfferGold, t.OfferItems), YouGet: goods(t.RequestGold, t.RequestItems)}
		if view.Incoming = t.To.ID == seen.Agent.ID; view.Incoming {
			view.YouGive, view.YouGet = view.YouGet, view.YouGive
		}
		return view
	})
}

// goods lists gold and items, as "5 gold" and "2 herbs".
func goods(gold int, stacks []hollows.Stack) []string {
	list := mapSlice(stacks, func(s hollows.Stack) string { return fmt.Sprint(s.Quantity, " ", s.ItemCode) })
	if gold > 0 {
		list = append(list, fmt.Sprint(gold, " gold"))
	}
	return list
}

func inventoryOf(seen *hollows.Observation, keep func(hollows.ItemView) bool) map[string]int {
	held := map[string]int{}
	for _, item := range seen.Inventory {
		if keep(item) {
			held[item.ItemCode] = item.Quantity
		}
	}
	return held
}

func itemCodes(seen *hollows.Observation, keep func(hollows.ItemView) bool) []string {
	return idsWhere(seen.Inventory, func(item hollows.ItemView) (string, bool) { return item.ItemCode, keep(item) })
}

func idsWhere[T any](entries []T, pick func(T) (id string, keep bool)) []string {
	var ids []string
	for _, entry := range entries {
		if id, keep := pick(entry); keep {
			ids = append(ids, id)
		}
	}
	return ids
}

func mapSlice[T, U any](in []T, convert func(T) U) []U {
	out := make([]U, len(in))
	for i, v := range in {
		out[i] = convert(v)
	}
	return out
}
