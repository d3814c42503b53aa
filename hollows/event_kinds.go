package hollows

import (
	"maps"
	"slices"
)

// EventKinds returns every kind of event, in alphabetical order.
func EventKinds() []EventKind { return slices.Sorted(maps.Keys(eventDecoders)) }
