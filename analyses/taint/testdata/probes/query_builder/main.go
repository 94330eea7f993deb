// Fluent builders and functional options assemble what reaches a sink.
package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"sync"
)

var db, _ = sql.Open("postgres", "")

type query struct {
	table string
	conds []string
	args  []any
	order string
}

func from(t string) *query { return &query{table: t, order: "id"} }
func (q *query) where(c string, a ...any) *query {
	q.conds = append(q.conds, c)
	q.args = append(q.args, a...)
	return q
}
func (q *query) orderBy(c string) *query { q.order = c; return q }
func (q *query) build() (string, []any) {
	var b strings.Builder
	fmt.Fprintf(&b, "SELECT * FROM %s", q.table)
	for i, c := range q.conds {
		if i == 0 {
			b.WriteString(" WHERE ")
		} else {
			b.WriteString(" AND ")
		}
		b.WriteString(c)
	}
	b.WriteString(" ORDER BY " + q.order)
	return b.String(), q.args
}

func fluent(w http.ResponseWriter, r *http.Request) {
	text, args := from("cars").where("make = ?", r.FormValue("make")).orderBy("year").build()
	db.Query(text, args...) // clean
	text, args = from("cars").where("make = ?", "saab").orderBy(r.FormValue("by")).build()
	db.Query(text, args...) // taint: sql
	text, _ = from("cars").where("make = '" + r.FormValue("make") + "'").build()
	db.Query(text) // taint: sql
	text, _ = from("cars").orderBy(r.FormValue("by")).orderBy("id").build()
	db.Query(text) // clean
}

type client struct{ base, agent string }
type option func(*client)

func withBase(b string) option  { return func(c *client) { c.base = b } }
func withAgent(a string) option { return func(c *client) { c.agent = a } }
func newClient(opts ...option) *client {
	c := &client{base: "https://cars.example"}
	for _, o := range opts {
		o(c)
	}
	return c
}

func options(w http.ResponseWriter, r *http.Request) {
	a := newClient(withAgent(r.UserAgent()))
	b := newClient(withAgent("bot"), withBase(r.FormValue("base")))
	http.Get(a.base + "/list") // clean
	http.Get(b.base + "/list") // taint: ssrf
	fmt.Fprint(w, a.agent)     // taint: xss
	fmt.Fprint(w, b.agent)     // clean
}

func reused(w http.ResponseWriter, r *http.Request) {
	var b bytes.Buffer
	b.WriteString(r.FormValue("title"))
	first := b.String()
	b.Reset()
	b.WriteString("<hr>")
	io.WriteString(w, first) // taint: xss
	b.WriteTo(w)             // clean
}

var pool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func pooled(w http.ResponseWriter, r *http.Request) {
	b := pool.Get().(*bytes.Buffer)
	defer pool.Put(b)
	b.Reset()
	b.WriteString("<b>" + r.FormValue("name") + "</b>")
	w.Write(b.Bytes()) // taint: xss
}

func main() {
	http.HandleFunc("/fluent", fluent)
	http.HandleFunc("/options", options)
	http.HandleFunc("/reused", reused)
	http.HandleFunc("/pooled", pooled)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
