package doccheck

import (
	"regexp"
	"strings"
)

var (
	fenceLine   = regexp.MustCompile("^\\s*(```+|~~~+)\\s*(\\S*)")
	headingLine = regexp.MustCompile(`^#{1,6}\s+(.*\S)`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
	// Inline links and images, link definitions, and HTML attributes.
	linkTarget = regexp.MustCompile(`(?:\]\(|^\[[^\]^]+\]:\s+|\b(?:src|href)=")([^\s)"]+)`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

// page is what the checks need of a Markdown file.
type page struct {
	samples []snippet // the Go code blocks
	links   []snippet
	anchors []string
}

type snippet struct {
	line int
	text string
}

func parsePage(markdown string) page {
	var (
		p     page
		fence string // the marker of the open code block
		inGo  bool
	)
	for i, line := range strings.Split(markdown, "\n") {
		marker := fenceLine.FindStringSubmatch(line)
		switch {
		case marker != nil && fence == "":
			fence, inGo = marker[1], strings.EqualFold(marker[2], "go")
			if inGo {
				p.samples = append(p.samples, snippet{line: i + 1})
			}
		case marker != nil && strings.HasPrefix(marker[1], fence):
			fence = ""
		case fence == "":
			p.addProse(i+1, line)
		case inGo:
			p.samples[len(p.samples)-1].text += line + "\n"
		}
	}
	return p
}

func (p *page) addProse(number int, line string) {
	if heading := headingLine.FindStringSubmatch(line); heading != nil {
		slug := notInSlug.ReplaceAllString(strings.ToLower(heading[1]), "")
		p.anchors = append(p.anchors, strings.ReplaceAll(slug, " ", "-"))
	}
	for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
		p.links = append(p.links, snippet{number, link[1]})
	}
}

// unindent trims each line and puts a newline on both sides of it, so that one
// result contains another only by whole lines.
func unindent(code string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(code)) {
		b.WriteString("\n" + strings.TrimSpace(line))
	}
	return b.String() + "\n"
}
