package hollows_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

func chatLine(text string) string { return `chat {"message":"` + text + `"}` }

func TestAZoneKeepsItsLastFewMessages(t *testing.T) {
	g := newGame(t)
	g.do(cat, "move cave")
	var said []hollows.ChatMessage
	for _, text := range []string{"one", "two", "<b>100%s</b>", "four"} {
		chatted := eventOf[hollows.Chatted](t, g.do(ann, chatLine(text)).Events)
		assert.Equal(t, []string{"Ann", "camp", text}, []string{chatted.Agent.Name, chatted.Zone, chatted.Text})
		said = append(said, hollows.ChatMessage{Author: "Ann", Text: text, Time: g.Now().UnixMilli()})
		g.wait(time.Minute)
	}
	assert.Equal(t, said[1:], g.see(bob).Chat)
	assert.Empty(t, g.see(cat).Chat)
}

func TestChatIsMeasuredInCharacters(t *testing.T) {
	g := newGame(t)
	g.refuses(ann, chatLine(strings.Repeat("a", 21)), hollows.ErrBadRequest)
	g.refusesAction(ann, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "\xff"}}, hollows.ErrBadRequest)
	g.do(ann, chatLine(strings.Repeat("火", 20)))
}
