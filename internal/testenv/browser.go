package testenv

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A Page is a tab of headless Chromium. Its methods fail the test on any error.
type Page struct {
	t        testing.TB
	commands *json.Encoder
	answers  *json.Decoder
}

// Browser opens url in a page of 1440 by 900, which lasts as long as the test.
// The test is skipped if Chromium or what [Node] needs is missing.
func Browser(t testing.TB, url string) *Page {
	t.Helper()
	cmd := Node(t, "browser.js", lookPath(t, "chromium"))
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	// At the end of its input the script closes Chromium, which a kill would orphan.
	cmd.Cancel, cmd.WaitDelay = stdin.Close, 30*time.Second
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	page := &Page{t: t, commands: json.NewEncoder(stdin), answers: json.NewDecoder(stdout)}
	page.Open(url)
	return page
}

func (p *Page) do(command ...string) string {
	p.t.Helper()
	require.NoError(p.t, p.commands.Encode(command))
	var answer struct{ Value, Error string }
	require.NoError(p.t, p.answers.Decode(&answer))
	require.Empty(p.t, answer.Error, "%q", command)
	return answer.Value
}

// Open goes to another URL.
func (p *Page) Open(url string) { p.t.Helper(); p.do("open", url) }

// Await waits until a JavaScript expression is truthy, and returns it as a string.
func (p *Page) Await(expression string) string { p.t.Helper(); return p.do("await", expression) }

// AwaitText waits until the first element that matches a CSS selector holds text.
func (p *Page) AwaitText(selector, text string) {
	p.t.Helper()
	p.Await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

// Click clicks the middle of the first element that matches a selector.
func (p *Page) Click(selector string) { p.t.Helper(); p.do("click", selector) }

// Resize sets the size of the window.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	p.do("resize", strconv.Itoa(width), strconv.Itoa(height))
}

// CheckOnAPhone asserts that the page fits a narrow screen, and that each link and
// control there is at least 24 px a side. It leaves the window at 1440 by 900.
func (p *Page) CheckOnAPhone() {
	p.t.Helper()
	p.Resize(360, 740)
	p.Await("document.documentElement.scrollWidth <= innerWidth")
	assert.Equal(p.t, "[]", p.Await(`JSON.stringify([...document.querySelectorAll("a, button, input, select")]
		.filter((target) => target.checkVisibility() && Math.min(target.offsetWidth, target.offsetHeight) < 24)
		.map((target) => target.outerHTML))`), "targets under 24 px")
	p.Resize(1440, 900)
}

// Faults returns, a line each, what has gone wrong since it was last called:
// console errors, exceptions, and requests to any host but 127.0.0.1.
func (p *Page) Faults() string { p.t.Helper(); return p.do("faults") }
