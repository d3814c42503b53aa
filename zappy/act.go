package zappy

import "cmp"

// Act adds a command to the end of a player's queue. If the player is idle the
// command starts now. Its effect and its reply come when its time is up, so
// the report holds only what takes no time, such as the start of a ritual.
//
// Past [Dialect.QueueLimit] the error is [ErrQueueFull]. A Classic server drops
// such a command, and a Square server offers it again after the next reply.
func (w *World) Act(id PlayerID, c Command) (Report, error) {
	return w.Apply(Input{Kind: InputAct, Player: id, Command: c})
}

func (w *World) act(id PlayerID, c Command) error {
	p := w.find(id)
	if err := cmp.Or(w.checkCanAct(p), c.Validate()); err != nil {
		return err
	}
	p.commands.push(c)
	w.startCommands(p)
	if p.ritual != nil {
		w.dropStaleTimers()
	}
	return nil
}

func (w *World) checkCanAct(p *player) error {
	switch {
	case w.winner != nil:
		return ErrGameOver
	case p == nil:
		return ErrUnknownPlayer
	case p.control != attached:
		return ErrDetached
	case p.commands.size >= w.dialect.QueueLimit():
		return ErrQueueFull
	}
	return nil
}

// startCommands starts p's commands until one takes time.
func (w *World) startCommands(p *player) {
	for p.timerID == 0 && p.ritual == nil && p.commands.size > 0 {
		verb := p.commands.at(0).Verb
		if verb == Fork {
			w.emitPlayer(ForkStarted, p)
		}
		switch {
		case verb == Incantation:
			w.startRitual(p)
		case w.costs[verb] == 0:
			w.perform(p)
		default:
			w.lastTimerID++
			w.startCommand(p, w.now+w.costs[verb], w.lastTimerID)
		}
	}
}

// perform carries out and answers p's oldest command.
func (w *World) perform(p *player) {
	switch c := p.commands.at(0); c.Verb {
	case Forward:
		w.step(p, p.heading)
		w.emitPlayer(Moved, p)
		w.answer(p, Reply{Kind: OK})
	case Right:
		w.turn(p, p.heading.Right())
	case Left:
		w.turn(p, p.heading.Left())
	case Look:
		w.answer(p, Reply{Kind: Seen, Tiles: w.look(p)})
	case Inventory:
		w.answer(p, Reply{Kind: Carried, Stock: p.stock})
	case Broadcast:
		w.broadcast(p, c.Text)
	case ConnectNbr:
		w.answer(p, Reply{Kind: Slots, N: p.team.freeSlots()})
	case Fork:
		w.answer(p, Reply{Kind: w.fork(p)})
	case Eject:
		w.answer(p, Reply{Kind: w.eject(p)})
	case Take:
		w.answer(p, Reply{Kind: w.transfer(p, Took, c.Resource, 1)})
	case Set:
		w.answer(p, Reply{Kind: w.transfer(p, Dropped, c.Resource, -1)})
	default:
		w.answer(p, Reply{Kind: KO})
	}
}

func (w *World) turn(p *player, to Heading) {
	p.heading = to
	w.emitPlayer(Turned, p)
	w.answer(p, Reply{Kind: OK})
}

func (w *World) look(p *player) []Tile {
	seen := make([]Tile, w.dialect.Tiles(p.level))
	for i, offset := range w.vision[:len(seen)] {
		seen[i] = w.tiles[w.index(w.torus.Move(p.at, p.heading, offset))]
	}
	return seen
}

func (w *World) broadcast(p *player, text string) {
	for _, listener := range w.players {
		if listener != p {
			w.tell(listener, Reply{Kind: Message, From: w.torus.Sound(listener.at, listener.heading, p.at), Text: text})
		}
	}
	w.emitPlayer(Spoke, p).Text = text
	w.answer(p, Reply{Kind: OK})
}

func (w *World) fork(p *player) ReplyKind {
	if w.maxEggs >= 0 && len(p.team.eggs) >= w.maxEggs {
		return KO
	}
	w.emitPlayer(EggLaid, p).Egg = w.layEgg(p.team, p.at, p.id)
	return OK
}

func (w *World) eject(p *player) ReplyKind {
	victims := w.neighbours(p)
	for _, v := range victims {
		w.step(v, p.heading)
		w.emitPlayer(Pushed, v)
		if w.dialect == Classic {
			w.tell(v, Reply{Kind: Ejected, From: pushedFrom(p.heading, v.heading)})
		}
	}
	if destroyed := w.destroyEggs(p.at); !destroyed && len(victims) == 0 {
		return KO
	}
	w.emitPlayer(Shoved, p)
	return OK
}

// pushedFrom returns where a push came from. It compares headings, since
// positions are ambiguous on a map that is one or two tiles wide.
func pushedFrom(pusher, victim Heading) Direction {
	return [4]Direction{Back, LeftSide, Front, RightSide}[(pusher+4-victim)%4]
}

// transfer moves a unit from the ground to p, or back if gain is -1.
func (w *World) transfer(p *player, kind EventKind, r Resource, gain int) ReplyKind {
	ground := w.ground(p.at)
	if ground[r] < gain || p.stock[r] < -gain {
		return KO
	}
	p.stock[r] += gain
	ground[r] -= gain
	w.addResource(w.index(p.at), r, -gain)
	e := w.emitPlayer(kind, p)
	e.Resource, e.Ground = r, ground
	return OK
}
