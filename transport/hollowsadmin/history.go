package hollowsadmin

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// maxWaitSeconds keeps a long poll within the usual timeouts of proxies.
const maxWaitSeconds = 30

// history returns a page. If there is nothing yet, it first waits as long as the request allows.
func (a admin) history(r *http.Request) (realm.Page, error) {
	q, wait, err := a.parseQuery(r)
	if err != nil {
		return realm.Page{}, err
	}
	page, err := a.world.History(r.Context(), q)
	if err != nil || wait == 0 || len(page.Entries) > 0 || page.More {
		return page, err
	}

	q.From = page.Next
	waiting, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	defer context.AfterFunc(a.polling, cancel)()
	for _, err := range a.world.Follow(waiting, q) {
		if err != nil && waiting.Err() == nil {
			return realm.Page{}, err
		}
		break // there is an entry, or the wait is over
	}
	return a.world.History(r.Context(), q)
}

func (a admin) parseQuery(r *http.Request) (q realm.Query, wait time.Duration, err error) {
	params, err := parseParams(r.URL.RawQuery, "agent", "kind", "since", "until", "from", "limit", "wait")
	if err != nil {
		return q, 0, err
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		var n int64
		switch value := params.Get(name); name {
		case "agent":
			if strings.Trim(value, "0123456789") == "" {
				value = "id:" + value
			}
			agent, err := a.find(r.Context(), value)
			if err != nil {
				return q, 0, err
			}
			q.Agent = agent.ID
		case "kind":
			for kind := range strings.SplitSeq(value, ",") {
				q.Kinds = append(q.Kinds, hollows.EventKind(strings.ToLower(strings.TrimSpace(kind))))
			}
		case "since":
			q.Since, err = parseTime(value)
		case "until":
			q.Until, err = parseTime(value)
		case "from":
			q.From, err = parseNumber(value, 0, math.MaxInt64)
		case "limit":
			n, err = parseNumber(value, 1, realm.MaxPage)
			q.Limit = int(n)
		case "wait":
			n, err = parseNumber(value, 0, maxWaitSeconds)
			wait = time.Duration(n) * time.Second
		}
		if err != nil {
			return q, 0, badRequest(fmt.Errorf("%s is %.40q: %w", name, params.Get(name), err))
		}
	}
	return q, wait, nil
}
