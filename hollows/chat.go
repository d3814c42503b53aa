package hollows

import (
	"slices"
	"unicode/utf8"
)

func (w *World) say(a *agent, _ string, action *Action) (effect, error) {
	text := action.Params.Message
	if utf8.RuneCountInString(text) > w.rules.ChatLength {
		return nil, fail(ErrBadRequest, "A chat message has at most %d characters.", w.rules.ChatLength)
	}
	if left := w.until(a.ChatAt); left > 0 {
		return nil, waitError(ErrTooEarly, ActionChat, left)
	}
	return func() (Result, error) {
		a.ChatAt = w.after(w.rules.ChatSeconds)
		history := append(slices.Clip(w.chat[a.zone.number]), ChatMessage{Author: a.Name, Text: text, Time: w.head.Time})
		w.chat[a.zone.number] = history[max(0, len(history)-w.rules.ChatHistory):]
		w.changed.chat(a.Zone)
		w.emit(Chatted{eventHeader: w.eventHeader(EventChatted), Agent: a.ref(), Zone: a.Zone, Text: text})
		return resultf("Your words carry through %s.", a.zone.Name), nil
	}, nil
}
