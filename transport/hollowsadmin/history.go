package hollowsadmin

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func (a admin) history(r *http.Request) (realm.Page, error) {
	query, err := parseQuery(r.URL.RawQuery)
	if err != nil {
		return realm.Page{}, badRequest(err)
	}
	page, err := a.world.History(r.Context(), query)
	if page.Entries == nil {
		page.Entries = []realm.Entry{}
	}
	return page, err
}

// parseQuery refuses unknown parameters, since a misspelt filter would select everything.
func parseQuery(raw string) (q realm.Query, err error) {
	params, err := url.ParseQuery(raw)
	if err != nil {
		return q, err
	}
	for name, values := range params {
		if len(values) > 1 && name != "kind" {
			return q, fmt.Errorf("%s is given twice", name)
		}
		switch value := values[0]; name {
		case "agent":
			var id int64
			if id, err = strconv.ParseInt(value, 10, 32); err == nil && id < 1 {
				err = errors.New("ids start at 1")
			}
			q.Agent = hollows.AgentID(id)
		case "kind":
			for kind := range strings.SplitSeq(strings.Join(values, ","), ",") {
				q.Kinds = append(q.Kinds, hollows.EventKind(kind))
			}
		case "from":
			q.From, err = strconv.ParseInt(value, 10, 64)
		case "limit":
			q.Limit, err = strconv.Atoi(value)
		case "since":
			q.Since, err = time.Parse(time.RFC3339, value)
		case "until":
			q.Until, err = time.Parse(time.RFC3339, value)
		default:
			err = errors.New("use agent, kind, from, limit, since or until")
		}
		if err != nil {
			return q, fmt.Errorf("parameter %q: %w", name, err)
		}
	}
	return q, nil
}
