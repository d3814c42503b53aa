package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	replyTimeout = 30 * time.Second // for one reply
	// minFightHP is the least HP with which an agent starts a fight: a rat cannot kill it.
	minFightHP = 25
)

// An agent fights rats and walks between two zones, so that every request
// changes what is stored. It shares a machine with the server, so it picks a
// few fields out of each reply: decoding one costs more than serving it.
type agent struct {
	conn *websocket.Conn
	next []byte // the next request
}

func dial(ctx context.Context, url, key string) (*agent, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	conn, _, err := websocket.Dial(ctx, strings.TrimSuffix(url, "/")+"/?mode=agent", nil)
	if err != nil {
		return nil, err
	}
	a := &agent{conn: conn, next: fmt.Appendf(nil, `{"type":"auth","apiKey":%q}`, key)}
	if err := a.exchange(`{"type":"observation"`, a.plan); err != nil {
		return nil, errors.Join(err, conn.CloseNow())
	}
	return a, nil
}

// request makes one request, and reports whether it was carried out.
func (a *agent) request() (succeeded bool, err error) {
	err = a.exchange(`{"type":"action_result"`, func(reply []byte) {
		if succeeded = string(field(reply, `"success":`)) == "true"; bytes.Contains(reply, []byte(`"observation":`)) {
			a.plan(reply)
		} else {
			a.next = []byte(`{"type":"ping"}`)
		}
	})
	return succeeded, err
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// exchange sends the next request, and passes use the first message that has
// the prefix or is an error.
func (a *agent) exchange(prefix string, use func([]byte)) error {
	defer time.AfterFunc(replyTimeout, func() { _ = a.conn.CloseNow() }).Stop()
	err := a.conn.Write(context.Background(), websocket.MessageText, a.next)
	for answered := false; err == nil && !answered; {
		err = a.read(func(message []byte) {
			if answered = bytes.HasPrefix(message, []byte(prefix)) || bytes.HasPrefix(message, []byte(`{"type":"error"`)); answered {
				use(message)
			}
		})
	}
	return err
}

func (a *agent) read(use func([]byte)) error {
	_, reader, err := a.conn.Reader(context.Background())
	if err != nil {
		return err
	}
	message := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(message)
	message.Reset()
	if _, err = message.ReadFrom(reader); err == nil {
		use(message.Bytes())
	}
	return err
}

// plan chooses the next request from a message that holds an observation.
func (a *agent) plan(message []byte) {
	const action = `{"type":"action","action":%q,"target":%q}`
	_, seen, _ := bytes.Cut(message, []byte(`"agent":`))
	hp, _ := strconv.Atoi(string(field(seen, `"hp":`)))
	switch fight := field(seen, `"active":true,"combatId":`); {
	case fight != nil:
		a.next = fmt.Appendf(a.next[:0], `{"type":"combat_action","combatId":%s,"stance":"balanced","action":{"type":"basic_attack"}}`, fight)
	case string(field(seen, `"zone":`)) != `"the_gate"`:
		a.next = fmt.Appendf(a.next[:0], action, "move", "the_gate")
	case hp >= minFightHP && rand.N(2) == 0:
		a.next = fmt.Appendf(a.next[:0], action, "attack", "gate_rat")
	default:
		a.next = fmt.Appendf(a.next[:0], action, "move", "tomb_halls")
	}
}

// field returns the simple JSON value after the first key in message, or nil.
func field(message []byte, key string) []byte {
	_, rest, _ := bytes.Cut(message, []byte(key))
	if end := bytes.IndexAny(rest, ",}"); end > 0 {
		return rest[:end]
	}
	return nil
}
