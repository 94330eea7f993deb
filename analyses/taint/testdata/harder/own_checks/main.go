// Checks and sanitisers that the program writes for itself.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type set map[string]bool

func (s set) has(k string) bool { return s[k] }

var tables = set{"a": true}

func method(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if tables.has(t) {
		db.Query("SELECT 1 FROM " + t) // clean
	}
}

func oneOf[T comparable](v T, all ...T) bool {
	for _, a := range all {
		if a == v {
			return true
		}
	}
	return false
}

func generic(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if oneOf(t, "a", "b") {
		db.Query("SELECT 1 FROM " + t) // clean
	}
	if oneOf(t, "a", r.FormValue("u")) {
		db.Query("SELECT 1 FROM " + t) // taint: sql
	}
}

func flagged(w http.ResponseWriter, r *http.Request) {
	t, ok := r.FormValue("t"), false
	for _, a := range []string{"a", "b"} {
		if a == t {
			ok = true
		}
	}
	if ok {
		db.Query("SELECT 1 FROM " + t) // clean
	}
}

func column(s string) (string, bool) {
	switch strings.ToLower(s) {
	case "name", "age":
		return s, true
	}
	return "", false
}

func normalised(w http.ResponseWriter, r *http.Request) {
	c, _ := column(r.FormValue("c"))
	db.Query("SELECT " + c) // clean
}

func passedBack(s string) (string, bool) { return s, tables[s] }

func withFlag(w http.ResponseWriter, r *http.Request) {
	if t, ok := passedBack(r.FormValue("t")); ok {
		db.Query("SELECT 1 FROM " + t) // clean
	}
}

func indexed(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if slices.Index([]string{"a", "b"}, t) < 0 {
		return
	}
	db.Query("SELECT 1 FROM " + t) // clean
}

func must(t string) {
	if !tables[t] {
		panic("no table")
	}
}

func asserted(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	must(t)
	db.Query("SELECT 1 FROM " + t) // clean
}

func wrongOne(w http.ResponseWriter, r *http.Request) {
	a, b := r.FormValue("a"), r.FormValue("b")
	if tables[a] {
		db.Query("SELECT 1 FROM " + b) // taint: sql
	}
}

var learned = map[string]bool{}

func learn(w http.ResponseWriter, r *http.Request) { learned[r.FormValue("t")] = true }

func polluted(w http.ResponseWriter, r *http.Request) {
	if t := r.FormValue("t"); learned[t] {
		db.Query("SELECT 1 FROM " + t) // taint: sql
	}
}

func fellThrough(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	switch t {
	default:
		log.Print("odd")
		fallthrough
	case "a":
		db.Query("SELECT 1 FROM " + t) // taint: sql
	}
}

func allOfThem(w http.ResponseWriter, r *http.Request) {
	cols := r.URL.Query()["c"]
	for _, c := range cols {
		if !tables[c] {
			return
		}
	}
	db.Query("SELECT " + strings.Join(cols, ",")) // clean
}

func onlyFirst(w http.ResponseWriter, r *http.Request) {
	cols := r.URL.Query()["c"]
	if tables[cols[0]] {
		db.Query("SELECT " + cols[0]) // clean
		db.Query("SELECT " + cols[1]) // taint: sql
	}
}

func captured(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if !tables[t] {
		return
	}
	go func() {
		db.Query("SELECT 1 FROM " + t) // clean
	}()
}

var hosts = map[string]bool{"a.example": true}

func host(w http.ResponseWriter, r *http.Request) {
	raw := r.FormValue("u")
	u, err := url.Parse(raw)
	if err != nil || !hosts[u.Hostname()] {
		return
	}
	http.Get(u.String()) // clean
	http.Get(raw)        // clean
	fmt.Fprint(w, raw)   // taint: xss
}

func inside(w http.ResponseWriter, r *http.Request) {
	p := filepath.Join("/srv", r.FormValue("f"))
	if strings.HasPrefix(p, "/srv/") {
		os.Open(p) // clean
	}
	if q := "/srv/" + r.FormValue("f"); strings.HasPrefix(q, "/srv/") {
		os.Open(q) // taint: path
	}
	if to := r.FormValue("to"); strings.HasPrefix(to, "/") {
		http.Redirect(w, r, to, http.StatusFound) // taint: redirect
	}
}

type order string

const ascending, descending order = "ASC", "DESC"

func (o order) valid() bool { return o == ascending || o == descending }

func named(w http.ResponseWriter, r *http.Request) {
	if o := order(r.FormValue("o")); o.valid() {
		db.Query("SELECT 1 ORDER BY 1 " + string(o)) // clean
	}
}

func twice(w http.ResponseWriter, r *http.Request) {
	if tables[r.FormValue("t")] {
		db.Query("SELECT 1 FROM " + r.FormValue("u")) // taint: sql
	}
}

func byFunc(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if slices.ContainsFunc([]string{"a"}, func(a string) bool { return a == t }) {
		db.Query("SELECT 1 FROM " + t) // clean
	}
}

func main() {
	http.HandleFunc("/method", method)
	http.HandleFunc("/generic", generic)
	http.HandleFunc("/flagged", flagged)
	http.HandleFunc("/normalised", normalised)
	http.HandleFunc("/withFlag", withFlag)
	http.HandleFunc("/indexed", indexed)
	http.HandleFunc("/asserted", asserted)
	http.HandleFunc("/wrongOne", wrongOne)
	http.HandleFunc("/learn", learn)
	http.HandleFunc("/polluted", polluted)
	http.HandleFunc("/fellThrough", fellThrough)
	http.HandleFunc("/allOfThem", allOfThem)
	http.HandleFunc("/onlyFirst", onlyFirst)
	http.HandleFunc("/captured", captured)
	http.HandleFunc("/host", host)
	http.HandleFunc("/inside", inside)
	http.HandleFunc("/named", named)
	http.HandleFunc("/twice", twice)
	http.HandleFunc("/byFunc", byFunc)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
