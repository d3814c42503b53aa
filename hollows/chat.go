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
	if w.inForce(a.Mute) {
		return nil, w.sanctionError(ErrNotAllowed, "muted", a.Mute)
	}
	if left := w.until(a.ChatAt); left > 0 {
		return nil, waitError(ErrTooEarly, ActionChat, left)
	}
	return func() (Result, error) {
		a.ChatAt = w.after(w.rules.ChatSeconds)
		w.post(a.zone, a.Name, text)
		w.emit(Chatted{eventHeader: w.eventHeader(EventChatted), Agent: a.ref(), Zone: a.Zone, Text: text})
		return resultf("Your words carry through %s.", a.zone.Name), nil
	}, nil
}

// post adds a message to a zone's chat.
func (w *World) post(z *zoneInfo, author, text string) {
	history := append(slices.Clip(w.chat[z.number]), ChatMessage{Author: author, Text: text, Time: w.head.Time})
	w.chat[z.number] = history[max(0, len(history)-w.rules.ChatHistory):]
	w.changed.chat(z.ID)
}
