package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestTheDemo(t *testing.T) {
	program := testenv.Build(t, "examples/demo")
	t.Run("the broker refuses other machines", func(t *testing.T) {
		demo := program.Start(t, "-addr", "127.0.0.1:0")
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+demo.Addr(t)+"/kadi", nil)
		require.NoError(t, err)
		request.Header.Set("X-Forwarded-For", "192.0.2.1")
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		assert.Equal(t, http.StatusForbidden, reply.StatusCode)
	})
	t.Run("a visitor follows the index page", func(t *testing.T) { visit(t, program) })
}

func visit(t *testing.T, program testenv.Program) {
	demo := program.Start(t, "-addr", "127.0.0.1:0", "-speed", "20")
	addr := demo.Addr(t)
	page := testenv.Browser(t, "http://"+addr+"/")
	awaitIn := func(frame int, selector, pattern string) {
		t.Helper()
		page.Await(fmt.Sprintf(`/%s/.test(frames[%d].document.querySelector(%q)?.textContent)`, pattern, frame, selector))
	}
	// follow prepares a command as the index page gives it.
	follow := func(world int) func() *testenv.Process {
		command := strings.Fields(page.Await(fmt.Sprintf(`document.querySelectorAll("pre")[%d].textContent`, world)))
		require.Equal(t, []string{"go", "run"}, command[:2])
		program := testenv.Build(t, command[2])
		return func() *testenv.Process { return program.Start(t, command[3:]...) }
	}

	awaitIn(0, "#fights", "Victory")
	awaitIn(0, "#lots", "gold")
	awaitIn(2, "#outcomes", "Placed")
	awaitIn(1, "#figures", `Game(?!1Tick)\d`)

	enter := follow(0)
	for range 2 {
		enter().Await(t, regexp.MustCompile(`Bot \w+ enters The Gate`))
	}
	for join, tries := follow(1), 1; ; tries++ { // a team is refused between games
		team := join()
		if team.Wait(t) == nil {
			break
		}
		require.Less(t, tries, 100, team.Output())
	}
	assert.NoError(t, follow(2)().Wait(t))

	page.CheckOnAPhone()
	const docs = `[...document.querySelectorAll("a[href^=docs]")]`
	assert.Equal(t, "# ,# ,# ,# ,# ", page.Await(`Promise.all(`+docs+`.map(async (a) => (await (await fetch(a.href)).text()).slice(0, 2))).then(String)`))
	assert.Empty(t, page.Faults())
	assert.NoError(t, demo.Stop(t, os.Interrupt))

	program.Start(t, "-addr", addr).Addr(t)
	reply, err := http.Get("http://" + addr + "/zappy-port")
	require.NoError(t, err)
	defer reply.Body.Close()
	port, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	page.AwaitText("section:nth-child(2) pre", fmt.Sprintf("-p %s ", port))
}
