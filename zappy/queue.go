package zappy

// A queue is a first-in, first-out list in a ring buffer.
type queue[T any] struct {
	ring       []T // its length is a power of two
	head, size int
}

func (q *queue[T]) at(i int) *T { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

func (q *queue[T]) push(v T) {
	if q.size == len(q.ring) {
		q.grow()
	}
	*q.at(q.size) = v
	q.size++
}

func (q *queue[T]) grow() {
	ring := make([]T, max(1, 2*q.size))
	n := copy(ring, q.ring[q.head:])
	copy(ring[n:], q.ring[:q.head])
	q.ring, q.head = ring, 0
}

func (q *queue[T]) pop() T {
	v := q.ring[q.head]
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.size--
	return v
}
