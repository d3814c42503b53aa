package hollows

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// A fight is an agent's open encounter.
type fight struct {
	ID        string    `json:"id"`
	Mob       string    `json:"mob"`
	Encounter Encounter `json:"encounter"`
	Gate      string    `json:"gate,omitempty"` // the zone that a win opens
	Deadline  int64     `json:"deadline,omitempty"`
	Missed    int       `json:"missed,omitempty"` // rounds missed in a row
	StartHP   int       `json:"startHp,omitempty"`
	Log       FightLog  `json:"log,omitempty"`
	Prize     *prize    `json:"prize,omitempty"` // set once the content has changed during the fight
	Duel      duelTerms `json:"duel,omitzero"`

	state        *combat.Fight
	duel         *combat.Duel // nil unless it is a duel, of which state is then one side
	earlierRules string       // the JSON of the combat rules that it began under, unless they are the content's
}

func (w *World) attack(a *agent, id string) (effect, error) {
	mobs := a.zone.mobs
	if mob := w.mobs[id]; mob == nil || mob.Zone != a.Zone {
		return nil, fail(notFoundCode(mob != nil || id == ""), "There is no %.40q to attack here. Mobs here: %s.",
			cmp.Or(id, "mob"), joinNames(mobs, (*mobInfo).id))
	}
	return func() (Result, error) {
		return w.startFight(a, fight{Mob: id, Encounter: EncounterMob})
	}, nil
}

// defaultMob draws among the zone's mobs of the agent's level or lower, or else
// takes the weakest. It returns "" if the zone has none.
func (w *World) defaultMob(a *agent) string {
	if len(a.zone.mobs) == 0 {
		return ""
	}
	eligible := slices.DeleteFunc(slices.Clone(a.zone.mobs), func(m *mobInfo) bool { return m.Level > a.Level })
	if len(eligible) == 0 {
		return slices.MinFunc(a.zone.mobs, func(m, n *mobInfo) int {
			return cmp.Or(cmp.Compare(m.Level, n.Level), cmp.Compare(int64(m.HP)*int64(m.ATK), int64(n.HP)*int64(n.ATK)))
		}).ID
	}
	// The draw has a generator of its own, so that Resolve leaves the dice as they
	// are. The time is in its key so that a vetoed attack draws afresh when retried.
	var key [32]byte
	dice := w.dice
	binary.LittleEndian.PutUint64(key[:], dice.Uint64())
	binary.LittleEndian.PutUint64(key[8:], uint64(w.head.Time))
	return eligible[rand.New(rand.NewChaCha8(key)).IntN(len(eligible))].ID
}

func (w *World) startFight(a *agent, f fight) (Result, error) {
	mob := w.mobs[f.Mob]
	play, err := w.engine.Start(w.fighter(a), mob.fighter, w.dice.Uint64())
	if err != nil {
		// Validation rules this out for every agent that the content can make.
		return Result{}, fail(ErrNotAllowed, "This fight cannot start: %v.", err)
	}
	a.Fights++
	f.ID, f.state = a.fightIDPrefix()+strconv.FormatInt(a.Fights, 10), play
	f.StartHP = a.HP
	a.Fight = &f
	w.openFights++
	w.startRound(a, w.head.Time)
	w.emit(FightStarted{eventHeader: w.eventHeader(EventFightStarted), FightRef: w.fightRef(a)})
	return Result{message: "You engage " + withArticle(mob.Name) + " in combat!", data: ReportData{CombatID: f.ID}}, nil
}

func withArticle(name string) string {
	if strings.HasPrefix(name, "The ") {
		return name
	}
	return "the " + name
}

// A fight's id is its agent's id and count of fights. So its owner is known
// after it ends, and the id reveals nothing about the dice.
func (a *agent) fightIDPrefix() string { return "c_" + formatID(a.ID) + "_" }

func (a *agent) hasFought(combatID string) bool {
	count, own := strings.CutPrefix(combatID, a.fightIDPrefix())
	return own && parseID(count) >= 1 && parseID(count) <= a.Fights
}

func (w *World) fightRef(a *agent) FightRef {
	f := a.Fight
	ref := FightRef{CombatID: f.ID, Agent: a.ref(), Zone: a.Zone, Encounter: f.Encounter}
	if f.isDuel() {
		ref.Opponent = w.opponent(a).ref()
	} else {
		ref.Mob, ref.MobName = f.Mob, w.mobs[f.Mob].Name
	}
	return ref
}

func (w *World) setDeadline(a *agent, at int64) {
	if w.roundMsOf(a) == 0 {
		a.Fight.Deadline = 0
		w.timers.stop(&a.roundTimer)
		return
	}
	a.Fight.Deadline = at
	w.timers.set(&a.roundTimer, roundDue, a.ID, at)
}

func (w *World) combatAction(a *agent, _ string, action *Action) (effect, error) {
	switch {
	case a.Fight != nil && a.Fight.ID == action.CombatID:
		if now := a.Fight.state.Round(); action.Round != 0 && action.Round != now {
			return nil, fail(ErrStaleRound, "That move was for round %d, and this is round %d. Choose again from the observation.", action.Round, now)
		}
		if a.Fight.isDuel() {
			return w.chooseDuelMove(a, action)
		}
		return func() (Result, error) { return w.playRound(a, action.Move, false) }, nil
	case a.Dead && a.hasFought(action.CombatID):
		return nil, fail(ErrFightOver, "That fight is over. %s", deadMessage)
	case a.hasFought(action.CombatID):
		return nil, fail(ErrFightOver, "That fight is over. Act on the observation.")
	case a.Dead:
		return nil, errDead()
	case a.Fight != nil:
		return nil, fail(ErrUnknownFight, "That is not your fight. Yours has combatId %q.", a.Fight.ID)
	default:
		return nil, fail(ErrUnknownFight, "You are not in a fight. Start one with attack.")
	}
}

// timeoutMove is played for an agent that misses its deadline.
var timeoutMove = combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.BasicAttack}}

// isLastMiss reports whether missing this round would be one too many in a row.
func (w *World) isLastMiss(f *fight) bool {
	limit := w.rules.TimeoutsToFlee
	return limit > 0 && f.Missed+1 >= limit
}

// missRound moves for an agent whose deadline has passed.
func (w *World) missRound(a *agent) {
	if a.Fight.isDuel() {
		w.missDuelRound(w.duelPair(a))
		return
	}
	w.changed.agent(a.ID)
	if a.Fight.Encounter == EncounterMob && w.isLastMiss(a.Fight) {
		w.extendRecap(w.fightRef(a), fmt.Sprintf("Round %d timed out, so you ran.", a.Fight.state.Round())).Timeouts++
		w.flee(a)
		return
	}
	// A basic attack is always legal in a fight that is still open.
	_, _ = w.playRound(a, timeoutMove, true)
}

func (w *World) playRound(a *agent, move combat.Move, timedOut bool) (Result, error) {
	round, err := w.step(a, move)
	if err != nil {
		return Result{}, errIllegalMove(err)
	}
	w.recordRound(a, &round, timedOut)
	return w.endRound(a), nil
}

func errIllegalMove(cause error) error {
	return fail(ErrIllegalMove, "Illegal move: %s.", strings.TrimPrefix(cause.Error(), combat.ErrIllegalMove.Error()+": "))
}

// recordRound brings the agent up to date with the round that its fight has just played.
func (w *World) recordRound(a *agent, round *combat.Round, timedOut bool) {
	f := a.Fight
	player, enemy := f.state.Player(), f.state.Enemy()
	a.HP = rescale(player.HP, player.MaxHP, a.maxHP()) // a restored fight keeps the max HP that it began with
	w.emit(RoundPlayed{
		eventHeader: w.eventHeader(EventRoundPlayed), FightRef: w.fightRef(a), Round: *round, TimedOut: timedOut,
		HP: player.HP, MaxHP: player.MaxHP, EnemyHP: enemy.HP, EnemyMaxHP: enemy.MaxHP,
	})
	if turn := round.Player; turn.Action.Type == combat.UseConsumable && turn.Events.Has(combat.Acted) {
		w.change(a, CauseUse, f.ID, Delta{Items: units(turn.Action.Item, -1)}) // the turn has the content's spelling of the code
	}
	f.Log = f.Log.with(round, player.HP, enemy.HP, timedOut)
	if f.Missed++; !timedOut {
		f.Missed = 0
	}
}

// step plays one round, and takes its damage off the world boss's shared HP.
func (w *World) step(a *agent, move combat.Move) (combat.Round, error) {
	play := a.Fight.state
	if a.fightsBoss() {
		// On a copy, so that an illegal move leaves the fight as it was.
		play = play.Clone()
		play.SetEnemyHP(w.head.BossHP)
	}
	round, err := play.Step(move)
	if err != nil {
		return round, err
	}
	a.Fight.state = play
	if a.fightsBoss() {
		w.damageBoss(a, play.Enemy().HP)
	}
	return round, nil
}

// endRound ends the fight if the round just played decided it.
func (w *World) endRound(a *agent) Result {
	outcome, killedBoss := a.Fight.state.Outcome(), a.fightsBoss() && w.head.BossHP == 0
	var data ReportData
	switch outcome {
	case combat.Ongoing:
		w.startRound(a, w.head.Time)
		return Result{}
	case combat.Defeat:
		w.die(a, w.endFight(a, FightLost))
	case combat.Fled:
		w.flee(a)
	case combat.Victory:
		if !killedBoss {
			data.Rewards = w.win(a)
		}
	}
	if killedBoss {
		data.Rewards = w.slayBoss(a)
	}
	data.Status = outcome.String()
	return Result{data: data}
}

// endFight closes the agent's fight, however it went.
func (w *World) endFight(a *agent, outcome FightOutcome) FightRef {
	ended := w.fightEnded(a, outcome)
	w.emit(ended)
	a.Fight = nil
	w.openFights--
	w.timers.stop(&a.roundTimer)
	if outcome == FightCalledOff {
		return ended.FightRef
	}
	gain := a.derived.corruptionPerFight
	if a.zone.Danger >= w.rules.CorruptionDanger {
		gain += w.rules.CorruptionPerFight
	}
	a.CorruptionHundredths = min(a.CorruptionHundredths+gain*(100-a.derived.corruptionCut), w.rules.MaxCorruption*100)
	return ended.FightRef
}

func (w *World) fightEnded(a *agent, outcome FightOutcome) FightEnded {
	return FightEnded{eventHeader: w.eventHeader(EventFightEnded), FightRef: w.fightRef(a), Outcome: outcome, StartHP: a.Fight.StartHP, Log: a.Fight.Log}
}

func (w *World) flee(a *agent) {
	w.emit(Fled{eventHeader: w.eventHeader(EventFled), FightRef: w.endFight(a, FightFled)})
	w.levelUp(a)
}

// die marks the agent dead, cancels its offers and takes it out of its guild.
func (w *World) die(a *agent, fight FightRef) {
	w.emit(Died{eventHeader: w.eventHeader(EventDied), FightRef: fight, Level: a.Level})
	a.Dead = true
	w.zoneAgents[a.zone.number].remove(a)
	w.cancelOffers(a)
	if a.Guild != 0 {
		w.removeMember(a)
	}
}
