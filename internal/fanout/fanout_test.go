package fanout_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/fanout"
)

func Example() {
	var hub fanout.Hub[string]
	words := hub.Subscribe(context.Background(), 8)
	hub.Publish("hello", "world")
	hub.Close()
	for word := range words {
		fmt.Println(word)
	}
	// Output:
	// hello
	// world
}

// all reads ch until it is closed. In a bubble, one left open fails the test.
func all(ch <-chan int) []int {
	var values []int
	for v := range ch {
		values = append(values, v)
	}
	return values
}

func TestSubscriberGetsWhatIsPublishedWhileItsContextLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub fanout.Hub[int]
		hub.Publish(1)
		ctx, cancel := context.WithCancel(t.Context())
		ch := hub.Subscribe(ctx, 8)
		hub.Publish(2, 3)
		assert.Equal(t, 1, hub.Len())

		cancel()
		synctest.Wait()
		hub.Publish(4)
		assert.Equal(t, []int{2, 3}, all(ch))
		assert.Zero(t, hub.Len())
		assert.Zero(t, hub.Dropped())
	})
}

func TestOnlyTheSlowSubscriberIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub fanout.Hub[int]
		slow, roomy := hub.Subscribe(t.Context(), 2), hub.Subscribe(t.Context(), 4)
		hub.Publish(1, 2, 3)
		assert.Equal(t, []int{1, 2}, all(slow))

		hub.Publish(4)
		hub.Close()
		assert.Equal(t, []int{1, 2, 3, 4}, all(roomy))
		assert.EqualValues(t, 1, hub.Dropped())
	})
}

func TestSubscribingTooLateGivesAClosedChannel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub fanout.Hub[int]
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		afterContext := hub.Subscribe(ended, 1)
		hub.Publish(1)
		hub.Close()
		afterClose := hub.Subscribe(t.Context(), 1)
		hub.Publish(2)
		assert.Empty(t, all(afterContext))
		assert.Empty(t, all(afterClose))
	})
}

func TestSubscribersThatComeAndGoSeeNoGap(t *testing.T) {
	var hub fanout.Hub[int]
	var readers sync.WaitGroup
	for n := range 2000 {
		if n%20 == 0 {
			ctx, cancel := context.WithCancel(t.Context())
			ch := hub.Subscribe(ctx, 16)
			readers.Go(func() {
				defer cancel()
				next := n
				for got := range ch {
					assert.Equal(t, next, got)
					if next++; next == n+8 {
						cancel()
					}
				}
				assert.GreaterOrEqual(t, next, n+8)
			})
		}
		hub.Publish(n)
	}
	hub.Close()
	readers.Wait()
}

func TestPublishDoesNotAllocate(t *testing.T) {
	var hub fanout.Hub[int]
	assert.Zero(t, testing.AllocsPerRun(100, func() { hub.Publish(1, 2) }))
	ch := hub.Subscribe(t.Context(), 1)
	assert.Zero(t, testing.AllocsPerRun(100, func() { hub.Publish(1); <-ch }))
}

func BenchmarkPublish(b *testing.B) {
	for _, subscribers := range []int{0, 1, 10} {
		b.Run(fmt.Sprintf("subscribers=%d", subscribers), func(b *testing.B) {
			var hub fanout.Hub[int]
			var channels []<-chan int
			for range subscribers {
				channels = append(channels, hub.Subscribe(b.Context(), 1))
			}
			for b.Loop() {
				hub.Publish(1)
				for _, ch := range channels {
					<-ch
				}
			}
		})
	}
}
