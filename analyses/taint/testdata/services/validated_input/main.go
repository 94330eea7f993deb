// Request data is validated or normalised in the ways that services do it.
package main

import (
	"database/sql"
	"errors"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type form struct{ Sort, Dir, File, Next string }

var sortable = map[string]bool{"a": true, "b": true}

func (f *form) validate() error {
	if !sortable[f.Sort] {
		return errors.New("sort")
	}
	return nil
}

func (f *form) normalise() {
	if f.Dir != "desc" {
		f.Dir = "asc"
	}
}

func methods(w http.ResponseWriter, r *http.Request) {
	f := &form{Sort: r.FormValue("s"), Dir: r.FormValue("d"), File: r.FormValue("f")}
	if f.validate() != nil {
		return
	}
	f.normalise()
	db.Query("ORDER BY " + f.Sort)  // clean
	db.Query("ORDER BY a " + f.Dir) // clean
	os.Open(f.File)                 // taint: path
}

type set[T comparable] map[T]struct{}

func (s set[T]) has(v T) bool { _, ok := s[v]; return ok }

func newSet[T comparable](vs ...T) set[T] {
	s := set[T]{}
	for _, v := range vs {
		s[v] = struct{}{}
	}
	return s
}

var hosts = newSet("a.example", "b.example")

func oneOf(s string, allowed ...string) (string, bool) {
	for _, a := range allowed {
		if s == a {
			return s, true
		}
	}
	return "", false
}

func sets(w http.ResponseWriter, r *http.Request) {
	if h := r.FormValue("h"); hosts.has(h) {
		http.Get("https://" + h) // clean
	}
	if v, ok := oneOf(r.FormValue("v"), "a", "b"); ok {
		db.Query(v) // clean
	}
	if v, ok := oneOf(r.FormValue("v"), "a", r.FormValue("w")); ok {
		db.Query(v) // taint: sql
	}
	if sortable[r.FormValue("s")] {
		db.Query(r.FormValue("t")) // taint: sql
	}
	c := r.FormValue("c")
	if slices.ContainsFunc([]string{"a", "b"}, func(s string) bool { return s == c }) {
		db.Query(c) // clean
	}
}

type format string

func typed(w http.ResponseWriter, r *http.Request) {
	switch f := format(r.FormValue("f")); f {
	case "csv", "pdf":
		exec.Command("sh", "-c", "export "+string(f)).Run() // clean
	case "raw":
		fallthrough
	default:
		exec.Command("sh", "-c", "export "+string(f)).Run() // taint: command
	}
	s := r.FormValue("s")
	if sortable[s] || len(s) < 9 {
		db.Query(s) // taint: sql
	}
	if sortable[s] {
		s += r.FormValue("t")
		db.Query(s) // taint: sql
	}
	d := r.FormValue("d")
	switch format(d) {
	case "csv", "pdf":
		db.Query(d) // clean
	}
}

func filtered(w http.ResponseWriter, r *http.Request) {
	var keep []string
	for _, c := range strings.Split(r.FormValue("c"), ",") {
		if !sortable[c] {
			continue
		}
		keep = append(keep, c)
	}
	db.Query(strings.Join(keep, ",")) // clean
	for k, vs := range r.URL.Query() {
		if sortable[k] {
			db.Query("WHERE "+k+" = ?", vs[0]) // clean
			db.Query("WHERE a = " + vs[0])     // taint: sql
		}
	}
}

func mustSort(s string) {
	if !sortable[s] {
		panic("sort")
	}
}

func panics(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	mustSort(s)
	db.Query(s) // clean
}

func repeated(w http.ResponseWriter, r *http.Request) {
	if !sortable[r.FormValue("s")] {
		return
	}
	db.Query("ORDER BY " + r.FormValue("s")) // clean
}

var unsafeChars = regexp.MustCompile(`[^a-zA-Z0-9_]+`)

func stripped(w http.ResponseWriter, r *http.Request) {
	db.Query("SELECT " + unsafeChars.ReplaceAllString(r.FormValue("s"), "")) // clean
	db.Query("SELECT " + strings.ReplaceAll(r.FormValue("s"), ";", ""))      // taint: sql
	os.Open(strings.ReplaceAll(r.FormValue("s"), "../", ""))                 // taint: path
	if s := r.FormValue("s"); !unsafeChars.MatchString(s) {
		db.Query("SELECT " + s) // clean
	}
}

func keyed(w http.ResponseWriter, r *http.Request) {
	v := url.Values{}
	v.Set("file", "/srv/a")
	v.Set("note", r.FormValue("n"))
	os.Open(v.Get("file")) // clean (false alarm: path)
	os.Open(v.Get("note")) // taint: path
}

func main() {
	http.HandleFunc("/methods", methods)
	http.HandleFunc("/sets", sets)
	http.HandleFunc("/typed", typed)
	http.HandleFunc("/filtered", filtered)
	http.HandleFunc("/panics", panics)
	http.HandleFunc("/repeated", repeated)
	http.HandleFunc("/stripped", stripped)
	http.HandleFunc("/keyed", keyed)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
