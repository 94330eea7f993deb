// Decorators, embedding, type switches, and library types behind interfaces.
package main

import (
	"database/sql"
	"html"
	"io"
	"log"
	"net/http"
	"os"
)

var db, _ = sql.Open("postgres", "")

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

func list(q querier, cond string) {
	q.Query("SELECT id FROM cars WHERE " + cond)         // taint: sql
	q.Query("SELECT id FROM cars WHERE make = $1", cond) // clean
}

type conn struct{ *sql.DB }

func behind(w http.ResponseWriter, r *http.Request) {
	list(db, r.FormValue("c"))
	var q querier = conn{db}
	q.Query(r.FormValue("c")) // taint: sql
	q.Query("SELECT 1")       // clean
}

type renderer interface{ render(string) string }
type plain struct{}
type bold struct{ renderer }
type escaped struct{ inner renderer }

func (plain) render(s string) string     { return s }
func (b bold) render(s string) string    { return "<b>" + b.renderer.render(s) + "</b>" }
func (e escaped) render(s string) string { return e.inner.render(html.EscapeString(s)) }

func decorated(w http.ResponseWriter, r *http.Request) {
	var a, b renderer = bold{plain{}}, bold{escaped{plain{}}}
	io.WriteString(w, a.render(r.FormValue("s"))) // taint: xss
	io.WriteString(w, b.render(r.FormValue("s"))) // clean
}

type fetch struct{ url string }
type purge struct{ dir string }

func handle(event any) {
	switch e := event.(type) {
	case fetch:
		http.Get(e.url) // taint: ssrf
	case *purge:
		os.RemoveAll(e.dir) // clean
	}
}

func events(w http.ResponseWriter, r *http.Request) {
	for _, e := range []any{fetch{r.FormValue("u")}, &purge{"/tmp/c"}} {
		handle(e)
	}
}

type files struct{ root string }

func (f *files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	os.Open(f.root + r.URL.Path) // taint: path
	os.Open(f.root)              // clean
}

func init() { http.Handle("/files/", &files{"/srv"}) }

func main() {
	http.HandleFunc("/behind", behind)
	http.HandleFunc("/decorated", decorated)
	http.HandleFunc("/events", events)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
