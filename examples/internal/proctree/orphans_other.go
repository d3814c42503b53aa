//go:build !linux

package proctree

// Orphans does nothing on this system. On Linux it finds the descendants that
// have left their process group.
type Orphans struct{}

// AdoptOrphans does nothing on this system.
func AdoptOrphans() (Orphans, error) { return Orphans{}, nil }

// Kill does nothing on this system.
func (Orphans) Kill() {}
