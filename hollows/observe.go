package hollows

// Observe returns what an agent can see now. It changes nothing, and its cost
// does not grow with the number of agents.
func (w *World) Observe(id AgentID) (Observation, error) {
	a, err := w.agent(id)
	if err != nil {
		return Observation{}, err
	}
	o := Observation{
		Agent:      w.agentView(a),
		Zone:       a.zone.view,
		Inventory:  w.inventoryView(a),
		Combat:     w.combatView(a),
		Quests:     w.questViews(a),
		Chat:       w.chatIn(a.zone),
		World:      w.worldView(),
		Trades:     a.tradeViews(),
		Challenges: a.challengeViews(),
		Recap:      a.Recap,
		Cooldowns:  Cooldowns{RestMs: w.until(a.RestAt), GatherMs: w.until(a.GatherAt), ChatMs: w.until(a.ChatAt)},

		LearnableSkills: []string{},
		Craftable:       []string{},
		JoinableGuilds:  []Guild{},
	}
	o.Multipliers = w.multiplierViews()
	o.Zone.Gates = w.closedGates(a)
	o.Zone.NearbyPlayers = w.zoneAgents[a.zone.number].newestExcept(a, w.rules.NearbyPlayers)
	if !a.Dead && a.Fight == nil {
		o.LearnableSkills, o.Craftable, o.JoinableGuilds = w.learnable(a), w.craftable(a), w.joinableGuilds(a)
	}
	o.AvailableActions = w.availableActions(a)
	o.Extensions = w.extensionFields(a.ID)
	return o, nil
}

func (w *World) agentView(a *agent) AgentView {
	body, gear := a.derived.base, a.derived.gear
	view := AgentView{
		ID: a.ID, Name: a.Name, Level: a.Level, XP: a.XP, HP: a.HP, MaxHP: a.maxHP(),
		ATK: body.ATK, DEF: body.DEF, SPD: body.SPD + gear.SPD, Luck: body.Luck + gear.Luck,
		Gold: a.Gold, Corruption: a.corruption(), Zone: a.Zone, IsDead: a.Dead, SkillPoints: a.SkillPoints,
		EquipBonuses: EquipBonuses{ATK: gear.ATK, DEF: gear.DEF, HP: gear.HP},
		Skills:       copyNonNil(a.Skills),
	}
	if a.Guild != 0 {
		view.Guild = new(*w.guilds[a.Guild])
	}
	return view
}

func (w *World) inventoryView(a *agent) []ItemView {
	views := make([]ItemView, len(a.Items))
	for i, held := range a.Items {
		item := w.items[held.ItemCode]
		views[i] = ItemView{
			ItemCode: item.Code, Name: item.Name, Quantity: held.Quantity,
			Category: item.Category, Rarity: item.Rarity, Equipped: a.wears(item.Code),
		}
	}
	return views
}

func (w *World) combatView(a *agent) CombatView {
	f := a.Fight
	if f == nil {
		return CombatView{}
	}
	ref, player, enemy := w.fightRef(a), f.state.Player(), f.state.Enemy()
	kind, description := enemy.Describe()
	view := CombatView{
		Active: true, CombatID: f.ID, Round: f.state.Round(), Status: "awaiting_input",
		EncounterType: f.Encounter, DeadlineAt: f.Deadline,
		Enemy: &EnemyView{
			ID: ref.Mob, Name: ref.EnemyName(), HP: enemy.HP, MaxHP: enemy.MaxHP,
			Element: enemy.Element(), Archetype: kind, Description: description,
			Buffs: enemy.Buffs(), Debuffs: enemy.Debuffs(),
		},
		Player: &PlayerView{
			HP: player.HP, MaxHP: player.MaxHP, Stamina: player.Stamina, MaxStamina: player.MaxStamina,
			Buffs: player.Buffs(), Debuffs: player.Debuffs(), Abilities: player.Abilities(),
		},
	}
	if stance, ok := f.state.Revealed(); ok {
		view.Enemy.NextStance = stance
	}
	if f.isDuel() {
		view.Duel = w.duelView(a)
	}
	if a.fightsBoss() {
		view.Enemy.HP = w.head.BossHP
	}
	return view
}

func (w *World) worldView() WorldView {
	view := WorldView{Season: w.season()}
	if w.boss != nil {
		view.WorldBoss = &BossView{Name: w.boss.Name, HP: w.head.BossHP, MaxHP: w.bossTerms().MaxHP, IsAlive: w.head.BossHP > 0}
	}
	return view
}
