package agentcmd

import (
	"slices"
	"time"
)

// MaxTime is the game time at which the clock stops, so that sums of times cannot overflow.
const MaxTime = 100 * 365 * 24 * time.Hour

// Act checks a command and adds it to an agent's queue. It runs in its turn,
// whether or not those before it fail.
func (c *Crew) Act(id AgentID, cmd Command) (CommandID, error) { return c.enqueue(id, cmd, false) }

// Chain is like [Crew.Act], but the command fails as [Skipped] if the agent's
// previous command failed. So a failure skips the rest of a chain.
func (c *Crew) Chain(id AgentID, cmd Command) (CommandID, error) { return c.enqueue(id, cmd, true) }

func (c *Crew) enqueue(id AgentID, cmd Command, chained bool) (CommandID, error) {
	a, err := c.find(id)
	if err != nil {
		return 0, err
	}
	kind, err := c.book.check(cmd)
	if err != nil {
		return 0, err
	}
	if len(a.queue) >= c.book.rules.QueueSize {
		return 0, wrapError(ErrQueueFull, "%d commands are waiting", len(a.queue))
	}
	c.lastCommand++
	a.queue = append(a.queue, QueuedCommand{ID: c.lastCommand, Type: kind.Name, Command: cmd, Chained: chained})
	return c.lastCommand, nil
}

// ClearQueue stops an agent. The running command and all that wait fail as
// [Cancelled], and it returns their outcomes. It does nothing to an idle agent.
func (c *Crew) ClearQueue(id AgentID) ([]Outcome, error) {
	a, err := c.find(id)
	if err != nil {
		return nil, err
	}
	return c.cancelAll(a, "the queue was cleared"), nil
}

func (c *Crew) cancelAll(a *agent, why string) (outcomes []Outcome) {
	for a.running() || a.start() {
		outcomes = append(outcomes, c.finish(a, a.turn.Fail(Cancelled, why)))
	}
	return outcomes
}

// Idle reports whether no agent has anything to do.
func (c *Crew) Idle() bool {
	return !slices.ContainsFunc(c.agents, func(a *agent) bool { return a.running() || len(a.queue) > 0 })
}

// Advance passes one step of time, such as [Frame]. Each agent, in order of id,
// works on one command. It returns the outcomes of those that ended. A step may be
// of any length; one that is not positive does nothing.
func (c *Crew) Advance(step time.Duration) []Outcome {
	if step = min(step, MaxTime-c.now); step <= 0 {
		return nil
	}
	c.now += step
	c.searches.startStep(c.book.rules.searchBudget(step))
	var outcomes []Outcome
	for _, a := range c.agents {
		if !a.running() && !a.start() {
			continue
		}
		c.failure = failure{}
		// The engine may have cleared the queue from inside the step.
		if status := a.step(step); status >= Completed && a.running() {
			outcomes = append(outcomes, c.finish(a, status))
		}
	}
	return outcomes
}

// start takes the next command from the queue, if there is one.
func (a *agent) start() bool {
	if len(a.queue) == 0 {
		return false
	}
	a.current, a.queue[0] = a.queue[0], QueuedCommand{}
	if len(a.queue) == 1 {
		a.queue = a.queue[:0] // keeps the capacity, so that the next Act does not allocate
	} else {
		a.queue = a.queue[1:]
	}
	a.current.Status = InProgress
	a.turn = Turn{crew: a.turn.crew, agent: a}
	a.job = job{}
	return true
}

func (a *agent) step(step time.Duration) (status Status) {
	t := &a.turn
	defer func() {
		if cause := recover(); cause != nil {
			status = t.Fail(Panicked, panicText(cause))
		}
	}()
	if a.current.Chained && t.elapsed == 0 {
		if previous, failed := a.recent.lastFailed(); failed {
			return t.failf(Skipped, "command %d failed", previous)
		}
	}
	t.left, t.elapsed, t.stalled = step, t.elapsed+step, t.stalled+step
	status = a.current.Command.Step(t)
	if timeout := t.crew.book.rules.StuckTimeout; status < Completed && t.stalled >= timeout {
		return t.failf(TimedOut, "no progress for %v", timeout)
	}
	return status
}

func (c *Crew) finish(a *agent, status Status) Outcome {
	e := historyEntry{a.current.ID, c.now, a.turn.dropped, a.turn.wornOut, c.book.completed[a.current.Type]}
	if status != Completed {
		e.outcomeText = &outcomeText{a.current.Type, Failed, c.failure, a.effects}
	} else if a.effects != nil {
		e.outcomeText = &outcomeText{commandType: a.current.Type, status: Completed, effects: a.effects}
	}
	a.recent.add(e, c.book.rules.Outcomes)
	a.current, a.effects = QueuedCommand{}, nil
	return e.outcome(a.id)
}
