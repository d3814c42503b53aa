// Package docs holds the manual, so that a server can show it wherever it is installed.
package docs

import "embed"

// Pages has each page of the manual as Markdown, under its file's name.
//
//go:embed *.md
var Pages embed.FS
