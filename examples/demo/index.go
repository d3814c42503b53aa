package main

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"

	"github.com/agentworlds/agentworlds/docs"
)

//go:embed index.html
var indexHTML string

var index = template.Must(template.New("index").Parse(indexHTML))

// serveIndex mounts the index page, and the manual that it links to.
func (d *demo) serveIndex(zappyPort int) {
	// The handlers ignore a failure to write, which means that the visitor has gone.
	d.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		_ = index.Execute(w, struct {
			Host, Hostname string
			ZappyPort      int
		}{r.Host, (&url.URL{Host: r.Host}).Hostname(), zappyPort})
	})
	// An open index asks for the port again and again, since a restart may change it.
	d.mux.HandleFunc("GET /zappy-port", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, zappyPort) })
	d.mux.HandleFunc("GET /docs/{page}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8") // some browsers would download text/markdown
		http.ServeFileFS(w, r, docs.Pages, r.PathValue("page"))
	})
}
