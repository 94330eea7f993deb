// Embedding, conversion, copies and long chains of constructors.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
)

var db, _ = sql.Open("postgres", "")

type base struct{ id, kind string }
type middle struct{ *base }
type outer struct {
	middle
	note string
}

func embedded(w http.ResponseWriter, r *http.Request) {
	o := outer{middle{&base{r.FormValue("id"), "ship"}}, "n"}
	db.Query(o.id)            // taint: sql
	db.Query(o.kind + o.note) // clean
}

type twin struct{ id, kind string }

func converted(w http.ResponseWriter, r *http.Request) {
	t := twin(base{r.FormValue("id"), "ship"})
	os.Open(t.id)   // taint: path
	os.Open(t.kind) // clean
}

func (b base) withKind(k string) base {
	b.kind = k
	return b
}

func copies(w http.ResponseWriter, r *http.Request) {
	a := base{"1", "ship"}
	b := a.withKind(r.FormValue("k"))
	db.Query(a.kind)                  // clean
	db.Query(b.kind)                  // taint: sql
	db.Query(b.withKind("boat").kind) // clean
}

type c1 struct{ next *c2 }
type c2 struct{ next *c3 }
type c3 struct{ next *c4 }
type c4 struct{ url string }

func new1(u string) *c1 { return &c1{new2(u)} }
func new2(u string) *c2 { return &c2{new3(u)} }
func new3(u string) *c3 { return &c3{new4(u)} }
func new4(u string) *c4 { return &c4{u} }

func chain(w http.ResponseWriter, r *http.Request) {
	http.Get(new1(r.FormValue("u")).next.next.next.url)    // taint: ssrf
	http.Get(new1("https://a.example").next.next.next.url) // clean
}

type call struct {
	w http.ResponseWriter
	r *http.Request
}

func (c *call) param(name string) string { return c.r.FormValue(name) }

func (c *call) html(s string) {
	c.w.Write([]byte(s)) // taint: xss
}

func held(w http.ResponseWriter, r *http.Request) {
	c := &call{w, r}
	c.html(c.param("s"))
}

func main() {
	http.HandleFunc("/embedded", embedded)
	http.HandleFunc("/converted", converted)
	http.HandleFunc("/copies", copies)
	http.HandleFunc("/chain", chain)
	http.HandleFunc("/held", held)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
