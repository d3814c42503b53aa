package main

import (
	"fmt"
	"regexp"
	"strings"
)

func (c *invocation) markdownFlag() {
	c.BoolVar(&c.markdown, "markdown", false, "print Markdown, for a pull request")
}

// markup matches what Markdown could take for markup. An underscore within a word is not.
var markup = regexp.MustCompile("[][\\\\`*<>|&#@~$]|\\b_+|_+\\b")

func escapeMarkdown(text string) string {
	return markup.ReplaceAllStringFunc(printable(text), func(s string) string { return `\` + strings.Join(strings.Split(s, ""), `\`) })
}

func (c *invocation) printHeading(text string) {
	if c.markdown {
		text = "### " + text
	}
	fmt.Fprintf(c.stdout, "%s\n\n", text)
}

// printItem prints an item of a list, with some notes under it.
func (c *invocation) printItem(text string, notes ...string) {
	bullet, indent, escape := "", "    ", printable
	if c.markdown {
		bullet, indent, escape = "- ", "  - ", escapeMarkdown
	}
	fmt.Fprintln(c.stdout, bullet+escape(text))
	for _, note := range notes {
		fmt.Fprintln(c.stdout, indent+escape(note))
	}
}

// printRows prints a table whose first row is its head.
func (c *invocation) printRows(rows [][]string) {
	if !c.markdown {
		printTable(c.stdout, rows)
		return
	}
	for i, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(c.stdout, "| %s ", escapeMarkdown(cell))
		}
		fmt.Fprintln(c.stdout, "|")
		if i == 0 {
			fmt.Fprintln(c.stdout, "|---"+strings.Repeat("|--:", len(row)-1)+"|")
		}
	}
}
