package realm

import (
	"context"
	"errors"
	"time"
)

// Run keeps the realm's time until ctx ends, and then returns nil. Rounds time
// out, offers expire and seasons end on time, whether or not anyone calls; in
// between, Run sleeps.
//
// A realm runs once. When Run returns, the channels from [Realm.Subscribe] and
// [Realm.Watch] are closed, and further calls fail with [ErrStopped].
func (r *Realm) Run(ctx context.Context) error {
	if err := r.start(); err != nil {
		return err
	}
	defer r.stop()
	for {
		if err := r.tick(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-r.alarm.timer.C:
		}
	}
}

// tick is a step that only lets time pass, and has the alarm set afresh.
func (r *Realm) tick(ctx context.Context) error {
	_, err := step(ctx, r, func(*state) (struct{}, error) {
		r.alarm.cancel()
		return struct{}{}, nil
	})
	return err
}

func (r *Realm) start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.stopped:
		return ErrStopped
	case r.running:
		return errors.New("realm: already running: call Run once")
	}
	r.running = true
	return nil
}

func (r *Realm) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	r.alarm.cancel()
	r.events.Close()
	r.watchers.close()
}

// An alarm wakes Run. It is only ever brought forward: most deadlines are met,
// and waking once for nothing is cheaper than moving the timer after each move.
type alarm struct {
	timer *time.Timer
	at    time.Time // zero if it is not set
}

func newAlarm() alarm {
	a := alarm{timer: time.NewTimer(0)}
	a.cancel()
	return a
}

// ringBy makes the alarm ring at t, unless it is set for sooner.
func (a *alarm) ringBy(t time.Time) {
	if a.at.IsZero() || t.Before(a.at) {
		a.at = t
		a.timer.Reset(time.Until(t))
	}
}

func (a *alarm) cancel() {
	a.at = time.Time{}
	a.timer.Stop()
}
