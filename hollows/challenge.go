package hollows

import (
	"cmp"
	"slices"
)

// ChallengeID identifies a challenge. Ids count from 1 and are never used again.
type ChallengeID int64

// A Challenge is one agent's invitation to another to fight a duel. It never changes.
type Challenge struct {
	ID   ChallengeID `json:"id"`
	From AgentRef    `json:"from"`
	To   AgentRef    `json:"to"`
	// Wager is the gold that each side stakes.
	Wager int `json:"wager"`
	// ToTheDeath means that a fighter who falls dies. Otherwise it is left with 1 HP.
	ToTheDeath bool  `json:"toTheDeath"`
	ExpiresAt  int64 `json:"expiresAt"`
}

func (c *Challenge) id() string { return formatID(c.ID) }

// The actions that lead to a duel. The duel itself is played with [ActionCombat].
const (
	ActionChallenge        ActionName = "challenge"
	ActionAcceptChallenge  ActionName = "accept_challenge"
	ActionDeclineChallenge ActionName = "decline_challenge"
	ActionCancelChallenge  ActionName = "cancel_challenge"
)

// The rows of builtinActions for challenges.
var (
	challengeAction = &actionDef{
		name: ActionChallenge, needs: "params.targetAgentId, an id from nearbyPlayers",
		idParam:          func(p *Params) *int64 { return (*int64)(&p.TargetAgentID) },
		usesRiskyDefault: func(string, *Params) bool { return true },
		check:            checkWager, prepare: (*World).challenge, candidates: challengeTargets,
		available: func(w *World, a *agent) bool {
			return a.zone.PvP && a.Challenge == nil && w.zoneAgents[a.zone.number].size > 1
		},
	}
	acceptChallengeAction = &actionDef{
		name: ActionAcceptChallenge, needs: "params.challengeId, an id from the observation's challenges", idParam: challengeIDParam,
		available: isChallenged, candidates: incomingChallenges, prepare: withID((*World).acceptChallenge),
	}
	declineChallengeAction = &actionDef{
		name: ActionDeclineChallenge, idParam: challengeIDParam, defaultTarget: (*World).onlyIncomingChallenge,
		available: isChallenged, candidates: incomingChallenges, prepare: withID((*World).declineChallenge),
	}
	cancelChallengeAction = &actionDef{
		name: ActionCancelChallenge, idParam: challengeIDParam, defaultTarget: (*World).ownChallenge, prepare: withID((*World).cancelChallenge),
		available:  func(_ *World, a *agent) bool { return a.Challenge != nil },
		candidates: func(w *World, a *agent) []Action { return []Action{{Target: w.ownChallenge(a)}} },
	}
)

func challengeIDParam(p *Params) *int64 { return (*int64)(&p.ChallengeID) }

func isChallenged(_ *World, a *agent) bool { return len(a.challenges) > 0 }

func incomingChallenges(_ *World, a *agent) []Action { return targets(a.challenges, (*Challenge).id) }

func challengeTargets(w *World, a *agent) []Action {
	if !a.zone.PvP {
		return nil
	}
	nearby := w.zoneAgents[a.zone.number].newestExcept(a, w.rules.NearbyPlayers)
	return targets(nearby, func(p NearbyPlayer) string { return formatID(p.ID) })
}

func (*World) ownChallenge(a *agent) string {
	if a.Challenge == nil {
		return ""
	}
	return a.Challenge.id()
}

func (*World) onlyIncomingChallenge(a *agent) string {
	if len(a.challenges) != 1 {
		return ""
	}
	return a.challenges[0].id()
}

func checkWager(_ string, action *Action) error {
	if wager := action.Params.Wager; wager < 0 || wager > MaxGold/2 {
		return fail(ErrBadRequest, "wager is a whole number from 0 to %d.", MaxGold/2)
	}
	return nil
}

func (w *World) challenge(a *agent, target string, action *Action) (effect, error) {
	to, err := w.agent(AgentID(parseID(target)))
	switch {
	case !a.zone.PvP:
		return nil, w.errNoPvP(a.zone)
	case to == a:
		return nil, fail(ErrNotHere, "Agent %d is you. Challenge one of nearbyPlayers.", a.ID)
	case err != nil || to.Dead || to.zone != a.zone:
		return nil, fail(ErrNotHere, "Agent %s is not near you. Challenge one of nearbyPlayers.", target)
	case a.Challenge != nil:
		return nil, fail(ErrFull, "Your challenge %d is still pending. Use cancel_challenge first.", a.Challenge.ID)
	case len(to.challenges) >= w.rules.MaxIncomingTrades:
		return nil, fail(ErrFull, "%s has too many challenges waiting. Try again later.", to.Name)
	}
	if err := a.checkGold(int64(action.Params.Wager)); err != nil {
		return nil, err
	}
	return func() (Result, error) {
		w.head.LastChallenge++
		c := &Challenge{
			ID: w.head.LastChallenge, From: a.ref(), To: to.ref(),
			Wager: action.Params.Wager, ToTheDeath: action.Params.ToTheDeath, ExpiresAt: w.after(w.rules.TradeSeconds),
		}
		a.Challenge = c
		w.indexChallenge(a)
		w.emit(ChallengeMade{eventHeader: w.eventHeader(EventChallengeMade), Challenge: *c})
		result := resultf("You send challenge %d to %s. The duel starts as soon as it is accepted.", c.ID, to.Name)
		result.data.ChallengeID = c.ID
		return result, nil
	}, nil
}

func (w *World) errNoPvP(here *zoneInfo) error {
	allowed := slices.DeleteFunc(slices.Clone(w.zoneList), func(z *zoneInfo) bool { return !z.PvP })
	return fail(ErrNotHere, "%s allows no duels. Zones that do: %s.", here.Name, joinNames(allowed, func(z *zoneInfo) string { return z.ID }))
}

func (w *World) indexChallenge(from *agent) {
	c := from.Challenge
	to := w.agents[c.To.ID-1]
	i, _ := slices.BinarySearchFunc(to.challenges, c, func(a, b *Challenge) int { return cmp.Compare(a.ID, b.ID) })
	to.challenges = slices.Insert(to.challenges, i, c)
	w.timers.set(&from.challengeTimer, challengeDue, from.ID, c.ExpiresAt)
}

func (w *World) closeChallenge(c *Challenge, outcome ChallengeOutcome) {
	from, to := w.agents[c.From.ID-1], w.agents[c.To.ID-1]
	from.Challenge = nil
	w.timers.stop(&from.challengeTimer)
	to.challenges = slices.DeleteFunc(to.challenges, func(other *Challenge) bool { return other == c })
	w.changed.agent(from.ID)
	w.emit(ChallengeClosed{eventHeader: w.eventHeader(EventChallengeClosed), Challenge: *c, Outcome: outcome})
}

// cancelChallenges closes every challenge from and to the agent.
func (w *World) cancelChallenges(a *agent) {
	if a.Challenge != nil {
		w.closeChallenge(a.Challenge, ChallengeCancelled)
	}
	for len(a.challenges) > 0 {
		w.closeChallenge(a.challenges[0], ChallengeCancelled)
	}
}

func (a *agent) incomingChallenge(id ChallengeID) (*Challenge, error) {
	if i := slices.IndexFunc(a.challenges, func(c *Challenge) bool { return c.ID == id }); i >= 0 {
		return a.challenges[i], nil
	}
	return nil, fail(ErrWhichChallenge, "Name a challenge made to you in params.challengeId. Pending: %s.", joinNames(a.challenges, (*Challenge).id))
}

func (w *World) acceptChallenge(a *agent, id ChallengeID) (effect, error) {
	c, err := a.incomingChallenge(id)
	if err != nil {
		return nil, err
	}
	from := w.agents[c.From.ID-1]
	switch {
	case !a.zone.PvP:
		return nil, w.errNoPvP(a.zone)
	case from.zone != a.zone:
		return nil, fail(ErrNotHere, "%s is now at %s. You must be in one zone to duel.", from.Name, from.Zone)
	case from.Fight != nil:
		return nil, fail(ErrNotAllowed, "%s is in a fight. Accept when it ends.", from.Name)
	case from.Gold < c.Wager:
		return nil, fail(ErrNoGold, "%s can no longer pay the wager. Use decline_challenge.", from.Name)
	case max(a.Gold, from.Gold) > MaxGold-c.Wager:
		return nil, fail(ErrFull, "One of you could not carry the winnings. Ask for a smaller wager.")
	}
	if err := a.checkGold(int64(c.Wager)); err != nil {
		return nil, err
	}
	return func() (Result, error) { return w.startDuel(c) }, nil
}

func (w *World) declineChallenge(a *agent, id ChallengeID) (effect, error) {
	c, err := a.incomingChallenge(id)
	if err != nil {
		return nil, err
	}
	return func() (Result, error) {
		w.closeChallenge(c, ChallengeDeclined)
		return resultf("You decline challenge %d from %s.", c.ID, c.From.Name), nil
	}, nil
}

func (w *World) cancelChallenge(a *agent, id ChallengeID) (effect, error) {
	c := a.Challenge
	switch {
	case c == nil:
		return nil, fail(ErrWhichChallenge, "You have no pending challenge.")
	case id != c.ID:
		return nil, fail(ErrWhichChallenge, "Your pending challenge is %d.", c.ID)
	}
	return func() (Result, error) {
		w.closeChallenge(c, ChallengeCancelled)
		return resultf("You cancel challenge %d.", c.ID), nil
	}, nil
}

// editChallenge replaces the agent's challenge with an edited copy, since clones share the old one.
func (w *World) editChallenge(from *agent, edit func(*Challenge)) {
	old := from.Challenge
	from.Challenge = new(*old)
	edit(from.Challenge)
	incoming := w.agents[old.To.ID-1].challenges
	incoming[slices.Index(incoming, old)] = from.Challenge
	w.changed.agent(from.ID)
}

func (a *agent) challengeViews() []Challenge {
	views := []Challenge{}
	if a.Challenge != nil {
		views = append(views, *a.Challenge)
	}
	for _, c := range a.challenges {
		views = append(views, *c)
	}
	return views
}
