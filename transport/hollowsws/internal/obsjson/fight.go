package obsjson

import "github.com/agentworlds/agentworlds/hollows"

func (e *Encoder) appendCombat(buf []byte, c *hollows.CombatView) []byte {
	buf = flag(buf, `{"active":`, c.Active)
	if c.CombatID != "" {
		buf = text(buf, `,"combatId":`, c.CombatID)
	}
	if c.Round != 0 {
		buf = number(buf, `,"round":`, c.Round)
	}
	if c.Status != "" {
		buf = text(buf, `,"status":`, c.Status)
	}
	if c.EncounterType != "" {
		buf = text(buf, `,"encounterType":`, c.EncounterType)
	}
	if c.DeadlineAt != 0 {
		buf = number(buf, `,"deadlineAt":`, c.DeadlineAt)
	}
	if c.Enemy != nil {
		buf = appendEnemy(append(buf, `,"enemy":`...), c.Enemy)
	}
	if c.Player != nil {
		buf = e.appendPlayer(append(buf, `,"player":`...), c.Player)
	}
	if c.Duel != nil {
		buf = appendMarshalled(append(buf, `,"duel":`...), c.Duel)
	}
	return append(buf, '}')
}

func appendEnemy(buf []byte, enemy *hollows.EnemyView) []byte {
	buf = text(buf, `{"id":`, enemy.ID)
	buf = text(buf, `,"name":`, enemy.Name)
	buf = number(buf, `,"hp":`, enemy.HP)
	buf = number(buf, `,"maxHp":`, enemy.MaxHP)
	buf = text(buf, `,"element":`, enemy.Element.String())
	buf = text(buf, `,"archetype":`, enemy.Archetype)
	buf = list(buf, `,"buffs":`, enemy.Buffs, appendMarshalled)
	buf = list(buf, `,"debuffs":`, enemy.Debuffs, appendMarshalled)
	if enemy.NextStance != "" {
		buf = appendMarshalled(append(buf, `,"nextStance":`...), enemy.NextStance)
	}
	if enemy.Description != "" {
		buf = text(buf, `,"description":`, enemy.Description)
	}
	return append(buf, '}')
}

func (e *Encoder) appendPlayer(buf []byte, p *hollows.PlayerView) []byte {
	buf = number(buf, `{"hp":`, p.HP)
	buf = number(buf, `,"maxHp":`, p.MaxHP)
	buf = number(buf, `,"stamina":`, p.Stamina)
	buf = number(buf, `,"maxStamina":`, p.MaxStamina)
	buf = list(buf, `,"buffs":`, p.Buffs, appendMarshalled)
	buf = list(buf, `,"debuffs":`, p.Debuffs, appendMarshalled)
	buf = list(buf, `,"abilities":`, p.Abilities, e.abilities.append)
	return append(buf, '}')
}
