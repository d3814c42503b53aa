package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// lockWait lets a process that is stopping finish its last save.
const lockWait = 2 * time.Second

// ErrLocked means that another process holds a file's lock.
var ErrLocked = errors.New("in use by another process")

// Lock takes an exclusive advisory lock for path, which lasts until unlock is
// called or the process ends. It returns [ErrLocked] after waiting 2 seconds.
//
// [Write] replaces a file, so the lock is on an empty one beside it, whose name
// ends in ".lock". That is never removed, or two processes could lock one each.
func Lock(ctx context.Context, path string) (unlock func() error, err error) {
	target, err := Resolve(path)
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(target + ".lock")
	if _, err := lock.TryLockContext(waiting, 20*time.Millisecond); err != nil {
		if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("%s is %w", path, ErrLocked)
		}
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return lock.Unlock, nil
}
