// Each flow looks like one that a check, a deletion or a dead callee would stop.
package main

import (
	"database/sql"
	"fmt"
	"html"
	"net/http"
	"os"
	"regexp"
	"strings"
)

var db, _ = sql.Open("postgres", "")

var columns = []string{"name", "age"}

func defaulted(w http.ResponseWriter, r *http.Request) {
	c := r.FormValue("c")
	if c == "" {
		c = "name"
	}
	found := false
	for _, k := range columns {
		if k == c {
			found = true
		}
	}
	if found {
		db.Query(c) // clean
	}
	db.Query(c) // taint: sql
}

func replacedInLoop(w http.ResponseWriter, r *http.Request) {
	c, found := r.FormValue("c"), false
	for _, k := range columns {
		if k == c {
			found = true
			c = r.FormValue("d")
			break
		}
	}
	if found {
		db.Query(c) // taint: sql
	}
}

var (
	quotes  = regexp.MustCompile(`['"]`)
	leading = regexp.MustCompile(`^[^a-z]+`)
	other   = regexp.MustCompile(`[^a-z]`)
)

func patterns(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	db.Query(quotes.ReplaceAllString(s, ""))   // taint: sql
	db.Query(leading.ReplaceAllString(s, ""))  // taint: sql
	db.Query(other.ReplaceAllString(s, "$0"))  // taint: sql
	db.Query(other.ReplaceAllString("a b", s)) // taint: sql
	if !leading.MatchString(s) {
		db.Query(s) // taint: sql
	}
	if other.MatchString(s) {
		db.Query(s) // taint: sql
	}
}

func deletions(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"a": r.FormValue("a"), "b": r.FormValue("b"), "c": r.FormValue("c")}
	delete(m, "a")
	defer delete(m, "b")
	os.Open(m["b"]) // taint: path
	m["a"] = r.FormValue("a")
	os.Open(m["a"]) // taint: path
	if len(r.Form) > 1 {
		delete(m, "c")
	}
	os.Open(m["c"]) // taint: path
	inner := map[string]string{"f": "a"}
	deep := map[string]map[string]string{"u": inner, "s": {"f": "a"}}
	inner["f"] = r.FormValue("f")
	os.Open(deep["u"]["f"]) // taint: path
}

type opener interface{ open(string) }
type disk struct{}
type backup struct{}
type tape struct{}

func (disk) open(s string) {
	os.Open(s) // taint: path
}
func (*backup) open(s string) {
	os.Open(s) // taint: path
}
func (tape) open(s string) {
	os.Open(s) // clean
}

func choose(n int, old bool) opener {
	if old {
		return tape{}
	}
	if n > 1 {
		return &backup{}
	}
	return &disk{}
}

type hook struct{ run func(string) string }

var shared = hook{html.EscapeString}

func relax(w http.ResponseWriter, r *http.Request) { shared.run = strings.TrimSpace }

func callees(w http.ResponseWriter, r *http.Request) {
	choose(len(r.Form), false).open(r.FormValue("a"))
	fmt.Fprint(w, shared.run(r.FormValue("a"))) // taint: xss
	h := hook{html.EscapeString}
	if len(r.Form) > 1 {
		h.run = func(s string) string { return s }
	}
	fmt.Fprint(w, h.run(r.FormValue("a"))) // taint: xss
	remove := os.Remove
	remove = func(string) error { return nil }
	remove(r.FormValue("a")) // clean
}

func main() {
	http.HandleFunc("/defaulted", defaulted)
	http.HandleFunc("/replacedInLoop", replacedInLoop)
	http.HandleFunc("/patterns", patterns)
	http.HandleFunc("/deletions", deletions)
	http.HandleFunc("/relax", relax)
	http.HandleFunc("/callees", callees)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
