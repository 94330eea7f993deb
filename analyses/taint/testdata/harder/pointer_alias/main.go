// Pointers to fields, pointers in containers, and swaps.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

type pair struct{ a, b string }

func (p *pair) first() *string { return &p.a }

func interior(w http.ResponseWriter, r *http.Request) {
	p := pair{"/a", "/b"}
	*p.first() = r.FormValue("f")
	os.Open(p.a) // taint: path
	os.Open(p.b) // clean
}

func swap(a, b *string) { *a, *b = *b, *a }

func swapped(w http.ResponseWriter, r *http.Request) {
	x, y := r.FormValue("q"), "SELECT 1"
	swap(&x, &y)
	db.Query(x) // clean
	db.Query(y) // taint: sql
}

func bindings(w http.ResponseWriter, r *http.Request) {
	var host, line, other string
	for name, p := range map[string]*string{"host": &host, "line": &line} {
		*p = r.FormValue(name)
	}
	http.Get(host)                        // taint: ssrf
	exec.Command("sh", "-c", other).Run() // clean
}

func ptr(s string) *string { return &s }

func boxed(w http.ResponseWriter, r *http.Request) {
	a, b := ptr(r.FormValue("q")), ptr("SELECT 1")
	db.Query(*a) // taint: sql
	db.Query(*b) // clean
}

func byValue(p pair, s string) { p.a = s }

func copied(w http.ResponseWriter, r *http.Request) {
	p := &pair{"/a", "/b"}
	byValue(*p, r.FormValue("f"))
	os.Open(p.a) // clean
}

func main() {
	http.HandleFunc("/interior", interior)
	http.HandleFunc("/swapped", swapped)
	http.HandleFunc("/bindings", bindings)
	http.HandleFunc("/boxed", boxed)
	http.HandleFunc("/copied", copied)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
