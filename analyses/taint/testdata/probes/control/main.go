// Defers, goroutines, iterators and jumps order the writes.
package main

import (
	"database/sql"
	"fmt"
	"html"
	"iter"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func lifo(r *http.Request) (s string) {
	defer func() { s = "fixed" }()
	defer func() { s = r.FormValue("a") }()
	return "start"
}

func fifo(r *http.Request) (s string) {
	defer func() { s = r.FormValue("a") }()
	defer func() { s = "fixed" }()
	return "start"
}

func unnamed(r *http.Request) string {
	s := "start"
	defer func() { s = r.FormValue("a") }()
	return s
}

func escaped(r *http.Request) (s string) {
	defer func(p *string) { *p = html.EscapeString(*p) }(&s)
	return r.FormValue("a")
}

type temp struct{ dir string }

func (t temp) byValue() {
	os.RemoveAll(t.dir) // clean
}

func (t *temp) byPointer() {
	os.RemoveAll(t.dir) // taint: path
}

func deferred(w http.ResponseWriter, r *http.Request) {
	db.Exec(lifo(r))          // clean
	db.Exec(fifo(r))          // taint: sql
	db.Exec(unnamed(r))       // clean
	fmt.Fprint(w, escaped(r)) // clean
	t := temp{"/tmp/a"}
	defer t.byValue()
	defer t.byPointer()
	t.dir = r.FormValue("d")
}

func pairs(r *http.Request) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, k := range []string{"a", "b"} {
			if !yield(k, r.FormValue(k)) {
				return
			}
		}
	}
}

func first(s iter.Seq2[string, string]) (string, string) {
	for k, v := range s {
		return k, v
	}
	return "", ""
}

func only(s iter.Seq[string], keep func(string) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for v := range s {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

func ranged(w http.ResponseWriter, r *http.Request) {
	k, v := first(pairs(r))
	db.Exec(k) // clean
	db.Exec(v) // taint: sql
	cols, vals := "", ""
	for k, v := range pairs(r) {
		cols += k
		vals += v
	}
	db.Exec(cols) // clean
	db.Exec(vals) // taint: sql
	vals = "1"
	db.Exec(vals) // clean
	for s := range only(slices.Values(r.Form["a"]), func(s string) bool { return s == "x" }) {
		db.Exec(s) // clean
	}
	for s := range only(strings.Lines(v), func(s string) bool { return s != "" }) {
		db.Exec(s) // taint: sql
	}
}

func rotated(w http.ResponseWriter, r *http.Request) {
	a, b, c := "a", "b", r.FormValue("c")
	for range 3 {
		os.Open(a) // taint: path
		a, b = b, c
	}
	s := r.FormValue("s")
retry:
	db.Exec(s) // taint: sql
	s = "VACUUM"
	if _, err := db.Exec(s); err != nil { // clean
		goto retry
	}
}

func selected(w http.ResponseWriter, r *http.Request) {
	asked, fixed := make(chan string, 1), make(chan string, 1)
	chans := make(chan chan string, 1)
	chans <- asked
	(<-chans) <- r.FormValue("a")
	fixed <- "ls"
	select {
	case s := <-asked:
		exec.Command("sh", "-c", s).Run() // taint: command
	case s := <-fixed:
		exec.Command("sh", "-c", s).Run() // clean
	}
	jobs := make(chan func(), 1)
	u := r.FormValue("u")
	jobs <- func() {
		http.Head(u) // taint: ssrf
	}
	go (<-jobs)()
}

func joined(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	var got string
	done := make(chan struct{})
	go func() {
		got = r.FormValue("a")
		close(done)
	}()
	<-done
	os.Open(got) // taint: path
	name := r.FormValue("n")
	name = "/srv/a"
	go func() {
		os.Open(name) // clean
	}()
	errc := make(chan error, 1)
	go func() { errc <- fmt.Errorf("no %s", got) }()
	fmt.Fprint(w, <-errc) // taint: xss
}

func walk(depth int, s string, visit func(string)) {
	if depth == 0 {
		visit(s)
		return
	}
	walk(depth-1, s+"/a", visit)
}

func recursive(w http.ResponseWriter, r *http.Request) {
	walk(3, r.FormValue("a"), func(s string) {
		os.Open(s) // taint: path
	})
	walk(3, "/srv", func(s string) {
		os.Open(s) // clean
	})
	var nest func(int) string
	nest = func(n int) string {
		if n == 0 {
			return r.FormValue("a")
		}
		return "(" + nest(n-1) + ")"
	}
	db.Exec(nest(2)) // taint: sql
}

func main() {
	http.HandleFunc("/deferred", deferred)
	http.HandleFunc("/ranged", ranged)
	http.HandleFunc("/rotated", rotated)
	http.HandleFunc("/selected", selected)
	http.HandleFunc("/joined", joined)
	http.HandleFunc("/recursive", recursive)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
