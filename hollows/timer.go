package hollows

import (
	"cmp"
	"container/heap"
)

type timerKind uint8

const (
	roundDue timerKind = iota
	offerDue
	challengeDue
	bossDue
	seasonDue
	extensionDue
)

type timer struct {
	at       int64
	kind     timerKind
	agent    AgentID
	key      string // of the record of an extension's timer
	position int    // its index in the heap plus 1; 0 if it is not set
}

// A timerHeap has a total order, so that a restored world fires its timers as the
// original would have.
type timerHeap []*timer

func (h *timerHeap) set(t *timer, kind timerKind, agent AgentID, at int64) {
	t.kind, t.agent, t.at = kind, agent, at
	if t.position == 0 {
		heap.Push(h, t)
	} else {
		heap.Fix(h, t.position-1)
	}
}

func (h *timerHeap) stop(t *timer) {
	if t.position != 0 {
		heap.Remove(h, t.position-1)
	}
}

func (h *timerHeap) Len() int { return len(*h) }

func (h *timerHeap) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.kind, b.kind), cmp.Compare(a.agent, b.agent), cmp.Compare(a.key, b.key)) < 0
}

func (h *timerHeap) Swap(i, j int) {
	s := *h
	s[i], s[j] = s[j], s[i]
	s[i].position, s[j].position = i+1, j+1
}

func (h *timerHeap) Push(x any) {
	t := x.(*timer)
	*h = append(*h, t)
	t.position = len(*h)
}

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	last.position = 0
	return last
}
