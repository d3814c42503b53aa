package zappy

import "slices"

// endOfTime is the last tick. It leaves room to add any cost without overflow.
const endOfTime Tick = 1 << 62

// A timerQueue holds timers of equal length. They fall due in the order in which
// they were set, so the schedule needs no heap, and a command costs the same
// however many players there are.
type timerQueue = queue[timer]

// A timer is not removed when it is cancelled, but skipped when it comes up.
type timer struct {
	due    Tick
	player *player
	id     uint64 // 0 for a meal
}

func (t *timer) stale() bool {
	if t.id == 0 {
		return t.player.gone
	}
	return t.id != t.player.timerID
}

func (w *World) startCommand(p *player, due Tick, timerID uint64) {
	p.due, p.timerID = due, timerID
	w.commandTimers[w.queueOf[p.commands.at(0).Verb]].push(timer{due, p, timerID})
	w.busy++
}

func (w *World) stopCommand(p *player) {
	if p.timerID != 0 {
		p.due, p.timerID = 0, 0
		w.busy--
	}
}

func (w *World) scheduleMeal(p *player) {
	if w.rules.MealInterval > 0 {
		p.nextMeal = w.now + w.rules.MealInterval
		w.meals.push(timer{due: p.nextMeal, player: p})
	}
}

// dropStaleTimers leaves a live timer at the head of each queue, for NextDue.
func (w *World) dropStaleTimers() {
	drop := func(l *timerQueue) {
		for l.size > 0 && l.at(0).stale() {
			l.pop()
		}
	}
	for i := range w.commandTimers {
		drop(&w.commandTimers[i])
	}
	drop(&w.meals)
}

// Now returns the game time. It stops at the tick on which a team wins.
func (w *World) Now() Tick { return w.now }

// NextDue returns the tick of the next thing that will happen with no further
// command, if there is one. It is always later than [World.Now].
func (w *World) NextDue() (Tick, bool) {
	next := endOfTime + 1
	for i := range w.commandTimers {
		if l := &w.commandTimers[i]; l.size > 0 {
			next = min(next, l.at(0).due)
		}
	}
	if w.meals.size > 0 {
		next = min(next, w.meals.at(0).due)
	}
	if w.rituals.size > 0 {
		next = min(next, (*w.rituals.at(0)).due)
	}
	if every := w.rules.RespawnInterval; every > 0 && w.depleted() {
		next = min(next, w.now-w.now%every+every)
	}
	if next > endOfTime || w.winner != nil {
		return 0, false
	}
	return next, true
}

// AllBusy reports whether there are players and each is waiting for a command
// or a ritual to end. A clock may then skip to [World.NextDue] without taking
// time from anyone.
func (w *World) AllBusy() bool { return w.busy > 0 && w.busy == len(w.players) }

// Advance moves the game time on to the tick given, and reports what happened
// up to and including it. Time never goes back. Within one tick:
//
//  1. Rituals end, in random order. If a team has now won, the game stops.
//  2. Commands whose time is up take effect, in random order.
//  3. Players eat or starve.
//  4. Those freed by steps 1 and 2 start their next commands, in random order.
//  5. Resources respawn.
//
// The orders are drawn afresh on each tick, so no team or early joiner is favoured.
func (w *World) Advance(to Tick) Report {
	report, _ := w.Apply(Input{Kind: InputAdvance, At: max(to, w.now)}) // never refused
	return report
}

func (w *World) advance(to Tick) {
	for w.now < to {
		due, ok := w.NextDue()
		if !ok || due > to {
			break
		}
		w.now = due
		w.tick()
		w.dropStaleTimers()
	}
	if w.winner == nil {
		w.now = max(w.now, min(to, endOfTime))
	}
}

func (w *World) tick() {
	released := w.endRituals()
	if w.winner != nil {
		return
	}
	idle := w.finishCommands()
	w.serveMeals()
	if len(released) > 0 { // otherwise they are in random order already
		idle = append(released, idle...)
		shuffle(w, idle)
	}
	for _, p := range idle {
		w.startCommands(p)
		w.finishHandover(p)
	}
	if every := w.rules.RespawnInterval; every > 0 && w.now%every == 0 {
		w.respawn()
	}
}

// endRituals ends those that are due, and returns their members.
func (w *World) endRituals() (released []*player) {
	var ending []*ritual
	for w.rituals.size > 0 && (*w.rituals.at(0)).due == w.now {
		ending = append(ending, w.rituals.pop())
	}
	if len(ending) == 0 {
		return nil
	}
	shuffle(w, ending)
	for _, r := range ending {
		w.endRitual(r)
		released = append(released, r.members...)
	}
	w.declareWinner()
	return released
}

// finishCommands performs the commands that are due, and returns their players.
func (w *World) finishCommands() (finished []*player) {
	for i := range w.commandTimers {
		for l := &w.commandTimers[i]; l.size > 0 && l.at(0).due == w.now; {
			if t := l.pop(); !t.stale() {
				finished = append(finished, t.player)
			}
		}
	}
	shuffle(w, finished)
	w.report.Replies = slices.Grow(w.report.Replies, len(finished))
	w.report.Events = slices.Grow(w.report.Events, len(finished))
	for _, p := range finished {
		w.stopCommand(p)
		w.perform(p)
	}
	return finished
}

func (w *World) serveMeals() {
	for w.meals.size > 0 && w.meals.at(0).due == w.now {
		if t := w.meals.pop(); !t.stale() {
			w.eat(t.player)
		}
	}
}

func (w *World) eat(p *player) {
	if p.stock[Food] > 0 {
		p.stock[Food]--
		w.emitPlayer(Ate, p)
	}
	if p.stock[Food] > 0 {
		w.scheduleMeal(p)
		return
	}
	w.tell(p, Reply{Kind: Dead})
	w.remove(p, Starved)
}
