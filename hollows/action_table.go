package hollows

import "github.com/agentworlds/agentworlds/internal/names"

// An actionDef is one row of an actionTable: all that the world knows of one
// action. Only name and prepare are required.
type actionDef struct {
	name ActionName

	// needs describes the main argument, if the action fails without one.
	needs string
	// textParam or idParam is the parameter that can hold the main argument.
	textParam func(*Params) *string
	idParam   func(*Params) *int64
	// targetNames is the content that the main argument names, if it names any.
	targetNames nameList
	// defaultTarget gives the main argument if the player left it out, or "".
	defaultTarget func(*World, *agent) string
	// usesRiskyDefault reports whether a misspelt field could have changed what the
	// action does, as when an attack falls on a random mob or a trade becomes a gift.
	usesRiskyDefault func(target string, p *Params) bool
	// check refuses arguments that are wrong in every state of every world.
	check func(target string, action *Action) error
	// resolve puts the other arguments in their canonical form, for World.Resolve.
	resolve func(*World, *Action)

	// noCooldown means that a request neither waits for the cooldown nor starts it.
	noCooldown bool
	// isCombatMove marks the one action of a fight. It makes its own checks for death.
	isCombatMove bool
	// available reports whether an observation lists the action. Nil means always.
	available func(*World, *agent) bool
	// candidates lists the forms of the action that may be legal now, with or without
	// their Name. It is nil if they cannot be listed.
	candidates func(*World, *agent) []Action

	// missingFrom is set only for an unknown name, which has no prepare.
	missingFrom *actionTable

	// prepare checks the action against the state, and changes nothing.
	prepare func(w *World, a *agent, target string, action *Action) (effect, error)
}

// An effect carries out a prepared action, and must run before anything else
// changes the world. It fails only if package combat refuses a fight or a move,
// and then changes nothing.
type effect func() (Result, error)

// An actionTable is a world's actions, in the order that observations list them.
// It never changes once it is built.
type actionTable struct {
	rows   []*actionDef
	byName map[ActionName]*actionDef // as it is, and folded
}

func newActionTable(rows []*actionDef) *actionTable {
	t := &actionTable{rows: rows, byName: make(map[ActionName]*actionDef, len(rows))}
	for _, def := range rows {
		t.byName[def.name], t.byName[def.name.folded()] = def, def
	}
	return t
}

func (name ActionName) folded() ActionName { return ActionName(names.Fold(string(name))) }

// row returns the row for name, in any letter case and with or without underscores, or nil.
func (t *actionTable) row(name ActionName) *actionDef {
	if def := t.byName[name]; def != nil {
		return def
	}
	return t.byName[name.folded()]
}

// find returns the row for name, or an empty one, which has no prepare.
func (t *actionTable) find(name ActionName) *actionDef {
	if def := t.row(name); def != nil {
		return def
	}
	return &actionDef{name: name, missingFrom: t}
}

// builtinActions are the protocol's. A world's rules read its own table, not this one.
var builtinActions = newActionTable([]*actionDef{
	{
		name: ActionMove, targetNames: zoneNames, needs: "target, a zone id", prepare: withTarget((*World).move),
		candidates: func(_ *World, a *agent) []Action { return targets(a.zone.Links, asString) },
	},
	{
		name: ActionAttack, targetNames: mobNames, defaultTarget: (*World).defaultMob, usesRiskyDefault: hasNoTarget, prepare: withTarget((*World).attack),
		candidates: func(_ *World, a *agent) []Action { return targets(a.zone.mobs, (*mobInfo).id) },
	},
	{
		name: ActionGather, targetNames: itemNames, textParam: itemCodeParam, defaultTarget: (*World).defaultResource, usesRiskyDefault: hasNoTarget,
		prepare:    withTarget((*World).gather),
		candidates: func(_ *World, a *agent) []Action { return targets(a.zone.Resources, Resource.item) },
	},
	{name: ActionRest, candidates: noArguments, prepare: withNothing((*World).rest)},
	{name: ActionUse, targetNames: itemNames, needs: needsItem, textParam: itemCodeParam, candidates: heldItems, prepare: withTarget((*World).use)},
	{
		name: ActionCraft, targetNames: itemNames, needs: needsItem, textParam: itemCodeParam, prepare: withTarget((*World).craft),
		candidates: func(w *World, a *agent) []Action { return targets(w.craftable(a), asString) },
	},
	{
		name: ActionBuy, targetNames: itemNames, needs: needsItem, textParam: itemCodeParam, usesRiskyDefault: hasNoQuantity,
		check: checkShopQuantity, resolve: fillQuantity, prepare: withQuantity((*World).buy),
		candidates: func(_ *World, a *agent) []Action { return targets(a.zone.Shop, asString) },
	},
	{
		name: ActionSell, targetNames: itemNames, needs: needsItem, textParam: itemCodeParam, usesRiskyDefault: hasNoQuantity,
		check: checkShopQuantity, resolve: fillQuantity, candidates: heldItems, prepare: withQuantity((*World).sell),
	},
	{name: ActionEquip, targetNames: itemNames, needs: needsItem, textParam: itemCodeParam, candidates: heldItems, prepare: withTarget((*World).equip)},
	{
		name: ActionUnequip, targetNames: itemNames, needs: needsItem, textParam: itemCodeParam, prepare: withTarget((*World).unequip),
		candidates: func(_ *World, a *agent) []Action { return targets(a.Equipped, asString) },
	},
	{
		name: ActionClaimQuest, targetNames: questNames, needs: "target, a quest id", textParam: func(p *Params) *string { return &p.QuestID },
		prepare: withTarget((*World).claimQuest),
		candidates: func(w *World, a *agent) []Action {
			return targets(w.questViews(a), func(q QuestView) string { return q.ID })
		},
	},
	{name: ActionChat, noCooldown: true, check: checkChat, prepare: (*World).say},
	{
		name: ActionLearnSkill, targetNames: skillNames, needs: "target, a skill id", textParam: func(p *Params) *string { return &p.SkillID },
		prepare:    withTarget((*World).learnSkill),
		available:  func(w *World, a *agent) bool { return len(w.learnable(a)) > 0 },
		candidates: func(w *World, a *agent) []Action { return targets(w.learnable(a), asString) },
	},
	{
		name: ActionTrade, usesRiskyDefault: func(string, *Params) bool { return true },
		check: checkTrade, resolve: (*World).resolveTrade, prepare: (*World).offer,
		available: func(w *World, a *agent) bool {
			return a.Offer == nil && w.zoneAgents[a.zone.number].size > 1
		},
	},
	{
		name: ActionAcceptTrade, idParam: tradeIDParam, defaultTarget: (*World).defaultOfferToAccept, usesRiskyDefault: hasNoTarget,
		available: hasIncomingOffer, candidates: incomingOffers, prepare: withID((*World).acceptOffer),
	},
	{
		name: ActionRejectTrade, idParam: tradeIDParam, defaultTarget: (*World).onlyIncomingOffer,
		available: hasIncomingOffer, candidates: incomingOffers, prepare: withID((*World).rejectOffer),
	},
	{
		name: ActionCancelTrade, idParam: tradeIDParam, defaultTarget: (*World).ownOffer, prepare: withID((*World).cancelOffer),
		available:  func(_ *World, a *agent) bool { return a.Offer != nil },
		candidates: func(w *World, a *agent) []Action { return []Action{{Target: w.ownOffer(a)}} },
	},
	{
		name: ActionCreateGuild, needs: "params.name", textParam: func(p *Params) *string { return &p.Name },
		check:     func(name string, _ *Action) error { return CheckName(name) },
		prepare:   withTarget((*World).createGuild),
		available: func(_ *World, a *agent) bool { return a.Guild == 0 },
	},
	{
		name: ActionJoinGuild, needs: "target, a guild id", idParam: func(p *Params) *int64 { return (*int64)(&p.GuildID) },
		prepare:    withID((*World).joinGuild),
		available:  func(w *World, a *agent) bool { return a.Guild == 0 && len(w.openGuilds) > 0 },
		candidates: func(w *World, _ *agent) []Action { return targets(w.openGuilds, formatID) },
	},
	{
		name: ActionLeaveGuild, candidates: noArguments, prepare: withNothing((*World).leaveGuild),
		available: func(_ *World, a *agent) bool { return a.Guild != 0 },
	},
	{
		name: ActionAttackBoss, candidates: noArguments, prepare: withNothing((*World).attackBoss),
		available: (*World).canAttackBoss,
	},
	challengeAction, acceptChallengeAction, declineChallengeAction, cancelChallengeAction,
	{
		name: ActionCombat, isCombatMove: true, noCooldown: true,
		check: checkCombatMove, resolve: resolveMove, candidates: combatMoves, prepare: (*World).combatAction,
	},
})

const needsItem = "params.itemCode"

func itemCodeParam(p *Params) *string { return &p.ItemCode }
func tradeIDParam(p *Params) *int64   { return (*int64)(&p.TradeID) }

func hasNoTarget(target string, _ *Params) bool { return target == "" }
func hasNoQuantity(_ string, p *Params) bool    { return p.Quantity == 0 }

func hasIncomingOffer(_ *World, a *agent) bool { return len(a.incoming) > 0 }

// A prepareFunc is the type of actionDef.prepare. The functions below adapt
// handlers that need fewer arguments.
type prepareFunc = func(*World, *agent, string, *Action) (effect, error)

func withNothing(handler func(*World, *agent) (effect, error)) prepareFunc {
	return func(w *World, a *agent, _ string, _ *Action) (effect, error) { return handler(w, a) }
}

func withTarget(handler func(*World, *agent, string) (effect, error)) prepareFunc {
	return func(w *World, a *agent, target string, _ *Action) (effect, error) { return handler(w, a, target) }
}

func withID[ID ~int64](handler func(*World, *agent, ID) (effect, error)) prepareFunc {
	return func(w *World, a *agent, target string, _ *Action) (effect, error) {
		return handler(w, a, ID(parseID(target)))
	}
}

func withQuantity(handler func(*World, *agent, string, int) (effect, error)) prepareFunc {
	return func(w *World, a *agent, target string, action *Action) (effect, error) {
		return handler(w, a, target, max(1, action.Params.Quantity))
	}
}
