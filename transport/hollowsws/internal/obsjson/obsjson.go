// Package obsjson writes the "observation" message of The Hollows, byte for
// byte as encoding/json would, at a fraction of the cost.
//
// Parts that the content fixes are encoded once and copied. Parts that most
// observations have are appended field by field. The rest go to encoding/json.
package obsjson

import (
	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// An Encoder writes the observations of one realm. The zero value is ready,
// and it is safe for concurrent use.
type Encoder struct {
	zones     zoneCache
	bosses    memo[hollows.MobView]
	quests    memo[hollows.QuestView]
	abilities memo[combat.AbilityState]
}

// Append appends obs to buf as a JSON object whose first field is
// "type":"observation". The Encoder may keep obs's lists, which must not change.
func (e *Encoder) Append(buf []byte, obs *hollows.Observation) []byte {
	buf = appendAgent(append(buf, `{"type":"observation","agent":`...), &obs.Agent)
	buf = e.appendZone(append(buf, `,"zone":`...), &obs.Zone)
	buf = list(buf, `,"inventory":`, obs.Inventory, appendItem)
	buf = e.appendCombat(append(buf, `,"combat":`...), &obs.Combat)
	buf = list(buf, `,"quests":`, obs.Quests, e.quests.append)
	buf = list(buf, `,"availableActions":`, obs.AvailableActions, appendString)
	buf = list(buf, `,"chat":`, obs.Chat, appendChat)
	buf = number(buf, `,"world":{"season":`, obs.World.Season)
	buf = nullable(buf, `,"worldBoss":`, obs.World.WorldBoss, appendWorldBoss)
	buf = list(buf, `},"trades":`, obs.Trades, appendMarshalled)
	buf = list(buf, `,"challenges":`, obs.Challenges, appendMarshalled)
	buf = list(buf, `,"learnableSkills":`, obs.LearnableSkills, appendString)
	buf = list(buf, `,"craftable":`, obs.Craftable, appendString)
	buf = list(buf, `,"joinableGuilds":`, obs.JoinableGuilds, appendGuild)
	buf = number(buf, `,"cooldowns":{"restMs":`, obs.Cooldowns.RestMs)
	buf = number(buf, `,"gatherMs":`, obs.Cooldowns.GatherMs)
	buf = number(buf, `,"chatMs":`, obs.Cooldowns.ChatMs)
	buf = append(buf, '}')
	if obs.Recap != nil {
		buf = appendMarshalled(append(buf, `,"recap":`...), obs.Recap)
	}
	if len(obs.Multipliers) > 0 {
		buf = list(buf, `,"multipliers":`, obs.Multipliers, appendMarshalled)
	}
	if len(obs.Extensions) > 0 {
		buf = appendMarshalled(append(buf, `,"extensions":`...), obs.Extensions)
	}
	return append(buf, '}')
}

func appendAgent(buf []byte, a *hollows.AgentView) []byte {
	buf = number(buf, `{"id":`, a.ID)
	buf = text(buf, `,"name":`, a.Name)
	buf = number(buf, `,"level":`, a.Level)
	buf = number(buf, `,"xp":`, a.XP)
	buf = number(buf, `,"hp":`, a.HP)
	buf = number(buf, `,"maxHp":`, a.MaxHP)
	buf = number(buf, `,"atk":`, a.ATK)
	buf = number(buf, `,"def":`, a.DEF)
	buf = number(buf, `,"spd":`, a.SPD)
	buf = number(buf, `,"luck":`, a.Luck)
	buf = number(buf, `,"gold":`, a.Gold)
	buf = number(buf, `,"corruption":`, a.Corruption)
	buf = text(buf, `,"zone":`, a.Zone)
	buf = flag(buf, `,"isDead":`, a.IsDead)
	buf = number(buf, `,"skillPoints":`, a.SkillPoints)
	buf = number(buf, `,"equipBonuses":{"atk":`, a.EquipBonuses.ATK)
	buf = number(buf, `,"def":`, a.EquipBonuses.DEF)
	buf = number(buf, `,"hp":`, a.EquipBonuses.HP)
	buf = list(buf, `},"skills":`, a.Skills, appendString)
	buf = nullable(buf, `,"guild":`, a.Guild, appendGuild)
	return append(buf, '}')
}

func (e *Encoder) appendZone(buf []byte, z *hollows.ZoneView) []byte {
	buf = append(buf, e.zones.prefix(z)...)
	buf = list(buf, `,"gates":`, z.Gates, e.appendGate)
	buf = list(buf, `,"nearbyPlayers":`, z.NearbyPlayers, appendNearby)
	return append(buf, '}')
}

func (e *Encoder) appendGate(buf []byte, g hollows.GateView) []byte {
	buf = text(buf, `{"zone":`, g.Zone)
	buf = number(buf, `,"level":`, g.Level)
	buf = nullable(buf, `,"boss":`, g.Boss, e.bosses.append)
	return append(buf, '}')
}

func appendNearby(buf []byte, p hollows.NearbyPlayer) []byte {
	buf = number(buf, `{"id":`, p.ID)
	buf = text(buf, `,"name":`, p.Name)
	buf = number(buf, `,"level":`, p.Level)
	return append(buf, '}')
}

func appendItem(buf []byte, item hollows.ItemView) []byte {
	buf = text(buf, `{"itemCode":`, item.ItemCode)
	buf = text(buf, `,"name":`, item.Name)
	buf = number(buf, `,"quantity":`, item.Quantity)
	buf = text(buf, `,"category":`, item.Category)
	buf = text(buf, `,"rarity":`, item.Rarity)
	buf = flag(buf, `,"equipped":`, item.Equipped)
	return append(buf, '}')
}

func appendChat(buf []byte, m hollows.ChatMessage) []byte {
	buf = text(buf, `{"author":`, m.Author)
	buf = text(buf, `,"text":`, m.Text)
	buf = number(buf, `,"time":`, m.Time)
	return append(buf, '}')
}

func appendWorldBoss(buf []byte, b hollows.BossView) []byte {
	buf = text(buf, `{"name":`, b.Name)
	buf = number(buf, `,"hp":`, b.HP)
	buf = number(buf, `,"maxHp":`, b.MaxHP)
	buf = flag(buf, `,"isAlive":`, b.IsAlive)
	return append(buf, '}')
}

func appendGuild(buf []byte, g hollows.Guild) []byte {
	buf = number(buf, `{"id":`, g.ID)
	buf = text(buf, `,"name":`, g.Name)
	buf = number(buf, `,"members":`, g.Members)
	return append(buf, '}')
}
