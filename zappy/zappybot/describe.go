package zappybot

import (
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
)

// Describe puts one of these bots' broadcasts into words, for spectators. It reports
// false for any other text. It cannot check the signature, which needs the team's
// secret, so a forged broadcast is described too.
func Describe(broadcast string) (description string, ok bool) {
	frame, ok := decodeFrame(nil, broadcast)
	if !ok || frame[levelAt] == 0 || max(frame[levelAt+1], frame[levelAt+2], frame[levelAt+3]) > 1 {
		return "", false
	}
	s := readStatus(frame)
	doing := "gathering"
	switch {
	case s.calling:
		doing = "calling the team here"
	case s.atLeader:
		doing = "waiting with the leader"
	}
	parts := []string{fmt.Sprint(s.stock[zappy.Food], " food")}
	for resource, n := range s.stock {
		if n > 0 && zappy.Resource(resource) != zappy.Food {
			parts = append(parts, fmt.Sprint(n, " ", zappy.Resource(resource)))
		}
	}
	return fmt.Sprintf("Level %d, %s, with %s", s.level, doing, strings.Join(parts, ", ")), true
}
