package realm

import (
	"context"
	"sync"
	"time"
)

const storeCheckInterval = 5 * time.Second

// Run keeps the realm's time until ctx ends, and then returns nil. Rounds time
// out, offers expire and seasons end on time, whether or not anyone calls; in
// between, Run sleeps.
//
// A stall, such as a stopped process, a sleeping laptop or a clock that jumps
// ahead, is like a restart: every open fight gets a whole new deadline. If the
// clock is set back, game time follows it, and every wait has as long left as it had.
//
// With a store, Run also reloads the realm after a failed commit, for as long as
// that takes, and finishes the last commit before it returns. It gives up only
// with [ErrStale] or [hollows.ErrBadSave].
//
// A realm runs once. When Run returns, the channels from [Realm.Subscribe] and
// [Realm.Watch] are closed, and further calls fail with [ErrStopped], except
// [Realm.View], [Realm.Save] and those that return no error.
func (r *Realm) Run(ctx context.Context) error {
	if err := r.start(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	workers.Go(func() {
		select {
		case <-r.closing:
			cancel()
		case <-ctx.Done():
		}
	})
	stopped := make(chan struct{})
	if r.config.Record != nil {
		workers.Go(func() { r.recordLoop(stopped) })
	}
	defer func() {
		cancel()
		r.stop()
		close(stopped)
		workers.Wait()
		close(r.closed)
	}()
	resumeErasures := func() {
		if r.hasIdleErasures() {
			workers.Go(func() { r.resumeErasures(ctx) })
		}
	}
	resumeErasures()
	var heartbeat <-chan time.Time
	if r.store != nil {
		heartbeat = time.Tick(storeCheckInterval)
	}
	for {
		r.tick()
		select {
		case <-ctx.Done():
			return nil
		case <-r.timer.C():
		case <-heartbeat:
			r.checkStore()
			resumeErasures()
		case cause := <-r.commits.reloadCause:
			if err := r.reload(ctx, cause); err != nil {
				return err
			}
		}
	}
}

// Close stops the realm as the end of Run's context does: it finishes the last
// commit and ends the recording. Only a realm that may never run needs it, such as
// one that a test steps by hand. It leaves the store open, and always returns nil.
func (r *Realm) Close() error {
	r.closeOnce.Do(func() { close(r.closing) })
	_ = r.Run(context.Background()) // returns at once: it is closing, running already or stopped
	<-r.closed
	return nil
}

// tick is a step that only passes time and resets the timer.
func (r *Realm) tick() {
	_, _ = r.runStep(func(*state) { r.timer.Stop() }) // while the store is down, no time passes
}

func (r *Realm) start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.life.Start()
}

func (r *Realm) stop() {
	r.mu.Lock()
	r.life.Stop()
	r.timer.Stop()
	r.mu.Unlock()

	r.commits.writer.Wait()
	r.mu.Lock()
	r.wakeFollowers()
	r.mu.Unlock()
	r.events.Close()
	r.watchers.close()
}
