package realm

// Durable reports whether the realm has a [Store]. One without forgets its
// agents and its spent claims when the process ends.
func (r *Realm) Durable() bool { return r.store != nil }
