package realm

import "context"

// Health returns nil if the realm is taking requests. Otherwise it returns the
// error that a request would get, such as [ErrUnavailable] or [ErrStopped].
func (r *Realm) Health(ctx context.Context) error {
	return r.do(ctx, func(*state) error { return nil })
}

// Durable reports whether the realm has a [Store]. One without forgets its
// agents and its spent claims when the process ends.
func (r *Realm) Durable() bool { return r.store != nil }
