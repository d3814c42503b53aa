package hollowsadmin

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// parseParams refuses unknown and repeated parameters. Otherwise a misspelt
// filter would select everything, and a misspelt reason would be lost.
func parseParams(raw string, known ...string) (url.Values, error) {
	params, err := url.ParseQuery(raw)
	if err != nil {
		return nil, badRequest(err)
	}
	for name, values := range params {
		if !slices.Contains(known, name) {
			return nil, badRequest(fmt.Errorf("there is no parameter %.40q: use %s", name, strings.Join(known, ", ")))
		}
		if len(values) > 1 {
			return nil, badRequest(fmt.Errorf("%s is given more than once", name))
		}
	}
	return params, nil
}

func parseNumber(text string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("use a whole number from %d to %d", least, most)
	}
	return n, nil
}

func parseTime(text string) (time.Time, error) {
	// The plus sign of an offset arrives as a space unless the client escaped it.
	t, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+"))
	if err != nil {
		return t, errors.New("use a time such as 2026-01-31T18:00:00Z")
	}
	return t, nil
}
