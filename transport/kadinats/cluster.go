package kadinats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi"
)

const (
	beaconInterval = 500 * time.Millisecond
	// discoveryTime is how long the other brokers have to answer a first beacon.
	discoveryTime = 250 * time.Millisecond
)

var (
	errNoNATS   = errors.New("the connection to NATS was lost")
	errReplaced = errors.New("the other broker opened a new link")

	validSubject = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)
)

// Config configures a [Cluster]. URL is required.
type Config struct {
	// URL is that of a NATS server, or several separated by commas.
	URL string
	// Options give credentials and TLS settings, such as [nats.UserCredentials]
	// and [nats.RootCAs]. The cluster sets the handlers of the connection's events.
	Options []nats.Option
	// Subject begins every subject that the cluster uses. Brokers with another
	// form another cluster. Default "kadi".
	Subject string
	// Logger is told when NATS or a link is gained or lost. Nil discards.
	Logger *slog.Logger
}

// A Cluster keeps one broker linked to all the others on its NATS.
type Cluster struct {
	broker  *kadi.Broker
	logger  *slog.Logger
	subject string
	self    uint64
	nc      *nats.Conn
	ctx     context.Context // ends at Close
	cancel  context.CancelFunc
	running sync.WaitGroup
	joining chan struct{} // signalled by each new connection to NATS

	// mu is never held across a call to NATS, which may block.
	mu        sync.Mutex
	links     map[uint64]*link // by the other broker's id
	lastLink  uint64
	connected bool
	ready     bool
	outages   uint64
}

// Join connects b to NATS, and keeps it in the cluster until [Cluster.Close]. It
// returns once b knows the other brokers' tools, so call it before serving clients.
// Its context limits only that wait.
//
// It fails if the settings are wrong or NATS refuses them. If NATS is out of reach
// it does not wait, and b serves its own clients until NATS is there.
func Join(ctx context.Context, b *kadi.Broker, config Config) (*Cluster, error) {
	c := &Cluster{
		broker:  b,
		logger:  cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		subject: cmp.Or(config.Subject, "kadi"),
		self:    rand.Uint64(),
		joining: make(chan struct{}, 1),
		links:   map[uint64]*link{},
	}
	if strings.Trim(config.URL, ", \t\r\n") == "" {
		return nil, errors.New("the URL of NATS is empty")
	}
	if !validSubject.MatchString(c.subject) {
		return nil, fmt.Errorf("the subject must be words of letters, digits, '_' or '-', joined by dots, unlike %q", c.subject)
	}
	var err error
	if c.nc, err = c.connect(config); err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	for _, subject := range []string{c.inbox(c.self), c.subject + ".all"} {
		if _, err := c.nc.Subscribe(subject, c.receive); err != nil {
			return nil, errors.Join(fmt.Errorf("subscribing to %s: %w", subject, err), c.Close())
		}
	}
	c.running.Go(c.sendHeartbeats)
	if c.nc.IsConnected() {
		select {
		case <-c.joining:
			c.discover(ctx)
		case <-ctx.Done():
		}
	}
	if err := c.nc.LastError(); errors.Is(err, nats.ErrPermissionViolation) {
		return nil, errors.Join(fmt.Errorf("the user must be allowed to publish and subscribe to %s.*: %w", c.subject, err), c.Close())
	}
	if err := ctx.Err(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	c.running.Go(c.rejoin)
	return c, nil
}

// Close leaves the cluster, and tells the other brokers so. It does not close the
// broker, which goes on alone. It always returns nil.
func (c *Cluster) Close() error {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.running.Wait()
	c.nc.Close()
	c.setConnected(false)
	return nil
}

// Stats describes a broker's connection to NATS. [kadi.Broker.Stats] has its links.
type Stats struct {
	Connected bool
	// Ready says that it is connected, and has had time to learn the other brokers' tools.
	Ready   bool
	Outages uint64 // times that the connection was lost
}

// Stats returns the state and the counters. It never waits for NATS.
func (c *Cluster) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Stats{c.connected, c.ready, c.outages}
}

func (c *Cluster) setConnected(connected bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connected && !connected {
		c.outages++
	}
	c.connected, c.ready = connected, false
	if connected {
		select {
		case c.joining <- struct{}{}:
		default:
		}
		return
	}
	for _, l := range c.links {
		_ = l.fail(errNoNATS)
	}
}

func (c *Cluster) rejoin() {
	for {
		select {
		case <-c.joining:
			c.discover(c.ctx)
		case <-c.ctx.Done():
			return
		}
	}
}

// discover makes the cluster ready once the brokers that answer a beacon have sent
// their state. The wait is bounded, so that a faulty broker keeps no other out.
func (c *Cluster) discover(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*lease)
	defer cancel()
	c.send(c.subject+".all", frame{kind: beacon})
	for wait := discoveryTime; retry.Sleep(ctx, wait) == nil && c.broker.Stats().Links < len(c.openLinks()); {
		wait = discoveryTime / 10
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ready = c.connected && len(c.joining) == 0
}

func (c *Cluster) sendHeartbeats() {
	for retry.Sleep(c.ctx, beaconInterval) == nil {
		c.send(c.subject+".all", frame{kind: beacon})
		for _, l := range c.openLinks() {
			_ = l.sendFrame(heartbeat, nil) // an error ends the link
		}
	}
}

func (c *Cluster) openLinks() []*link {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.links))
}

func (c *Cluster) inbox(broker uint64) string {
	return c.subject + "." + strconv.FormatUint(broker, 36)
}

// send publishes a frame outside any link. If it is lost, a later one does its job.
func (c *Cluster) send(subject string, f frame) {
	f.from = c.self
	_ = c.nc.Publish(subject, f.appendTo(nil))
}

func (c *Cluster) receive(m *nats.Msg) {
	f, ok := parseFrame(m.Data)
	if !ok || f.from == c.self {
		return
	}
	c.mu.Lock()
	l, opener := c.links[f.from], c.self < f.from
	c.mu.Unlock()
	switch {
	case f.kind == beacon && l != nil:
	case f.kind == beacon && opener:
		c.open(f)
	case f.kind == beacon:
		c.send(c.inbox(f.from), frame{kind: beacon}) // so that it opens the link at once
	case l != nil && l.id == f.link:
		l.accept(f)
	case f.kind == closing:
	case !opener && f.sequence == 0 && (l == nil || l.id < f.link):
		c.open(f)
	default:
		c.send(c.inbox(f.from), frame{kind: closing, link: f.link})
	}
}

// open starts a link to the sender of f, which is a beacon or the link's first frame.
func (c *Cluster) open(f frame) {
	maxPayload, subject := int(c.nc.MaxPayload()), c.inbox(f.from)
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.links[f.from]
	if c.ctx.Err() != nil || f.kind == beacon && old != nil {
		return
	}
	if old != nil {
		_ = old.fail(errReplaced)
	}
	if f.kind == beacon {
		c.lastLink++
		f.link = c.lastLink
	}
	l := newLink(c.self, f.link, maxPayload, func(payload []byte) error { return c.nc.Publish(subject, payload) })
	if f.kind != beacon {
		l.accept(f)
	}
	c.links[f.from] = l
	c.running.Go(func() { c.serve(f.from, l) })
}

func (c *Cluster) serve(peer uint64, l *link) {
	c.logger.Info("kadinats: linked to a broker", "subject", c.inbox(peer))
	err := c.broker.Link(c.ctx, l)
	if c.ctx.Err() == nil {
		c.logger.Warn("kadinats: lost a broker", "subject", c.inbox(peer), "reason", err)
	}
	if errors.Is(err, kadi.ErrClosed) {
		c.cancel() // or each beacon would open a link to the closed broker
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.links[peer] == l {
		delete(c.links, peer)
	}
}
