package zappytools

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxHeard     = 8   // things heard that are kept for the next reply
	maxHeardText = 300 // characters of one broadcast
	minCoded     = 48  // characters of a coded broadcast

	broadcastPrefix = "broadcast from "
)

// hearing holds what a player has heard since its last reply.
type hearing struct {
	heard   []string // oldest first
	unheard int      // those dropped from heard
	coded   int      // broadcasts that were only counted
}

// hear drops the oldest broadcast if it must drop something, since pushes and rituals change the player.
func (h *hearing) hear(text string) {
	if h.heard = append(h.heard, text); len(h.heard) > maxHeard {
		oldest := max(0, slices.IndexFunc(h.heard, func(text string) bool { return strings.HasPrefix(text, broadcastPrefix) }))
		h.heard, h.unheard = slices.Delete(h.heard, oldest, oldest+1), h.unheard+1
	}
}

// hearBroadcast only counts a coded text. Bots send many, which would crowd out what a model can read.
func (h *hearing) hearBroadcast(from, text string) {
	if isCoded(text) {
		h.coded++
		return
	}
	h.hear(fmt.Sprintf("%s%s: %.*s", broadcastPrefix, from, maxHeardText, text))
}

var base64Word = regexp.MustCompile(`^[\w+/=-]+$`)

// isCoded reports whether text is one long word of base64, in both letter cases.
func isCoded(text string) bool {
	return len(text) >= minCoded && base64Word.MatchString(text) && text != strings.ToLower(text) && text != strings.ToUpper(text)
}
