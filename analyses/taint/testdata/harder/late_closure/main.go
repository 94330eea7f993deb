// Closures run later than they are made, and elsewhere.
package main

import (
	"database/sql"
	"fmt"
	"html"
	"log"
	"net/http"
	"os"
	"slices"
	"strconv"
)

var db, _ = sql.Open("postgres", "")

func run(f func()) { f() }

func escapedFirst(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	name = html.EscapeString(name)
	run(func() {
		fmt.Fprint(w, name) // clean
		os.Open(name)       // taint: path
	})
	for range slices.Values([]int{1}) {
		fmt.Fprint(w, name) // clean
	}
}

func replacedFirst(w http.ResponseWriter, r *http.Request) {
	q := r.FormValue("q")
	q = "SELECT 1"
	go func() {
		db.Query(q) // clean
	}()
}

func setBetween(w http.ResponseWriter, r *http.Request) {
	q := "SELECT 1"
	f := func() {
		db.Query(q) // taint: sql
	}
	q = r.FormValue("q")
	run(f)
}

func setAfter(w http.ResponseWriter, r *http.Request) {
	q := "SELECT 1"
	run(func() {
		db.Query(q) // clean
	})
	q = r.FormValue("q")
	log.Print(q)
}

func keptFromLastTrip(w http.ResponseWriter, r *http.Request) {
	var q string
	var later []func()
	for _, s := range r.Form["q"] {
		q = s
		for _, f := range later {
			f()
		}
		q = "SELECT 1"
		later = append(later, func() {
			db.Query(q) // taint: sql
		})
	}
}

func bySibling(w http.ResponseWriter, r *http.Request) {
	file := "/a"
	set := func() { file = r.FormValue("f") }
	open := func() {
		os.Open(file) // taint: path
	}
	run(set)
	run(open)
}

func lowered(s string) func() string {
	s = strconv.Itoa(len(s))
	return func() string { return s }
}

func returned(w http.ResponseWriter, r *http.Request) {
	os.Open(lowered(r.FormValue("f"))()) // clean
}

var steps = map[string]func(string){
	"open": func(f string) {
		os.Open(f) // taint: path
	},
	"remove": func(f string) {
		os.Remove(f) // clean
	},
}

func byName(w http.ResponseWriter, r *http.Request) {
	steps["open"](r.FormValue("f"))
	steps["remove"]("/tmp/lock")
}

type step interface{ apply(string) string }
type keep struct{}
type drop struct{}

func (keep) apply(s string) string { return s }
func (drop) apply(string) string   { return "/a" }

func same(s string) string { return s }
func none(string) string   { return "/a" }

func tables(w http.ResponseWriter, r *http.Request) {
	byKind := map[string]step{"keep": keep{}, "drop": drop{}}
	os.Open(byKind["keep"].apply(r.FormValue("f"))) // taint: path
	os.Open(byKind["drop"].apply(r.FormValue("f"))) // clean
	funcs := map[string]func(string) string{"same": same, "none": none}
	os.Open(funcs["same"](r.FormValue("f")))           // taint: path
	os.Open(funcs["none"](r.FormValue("f")))           // clean
	os.Open(funcs[r.FormValue("k")](r.FormValue("f"))) // taint: path
}

func main() {
	http.HandleFunc("/escapedFirst", escapedFirst)
	http.HandleFunc("/replacedFirst", replacedFirst)
	http.HandleFunc("/setBetween", setBetween)
	http.HandleFunc("/setAfter", setAfter)
	http.HandleFunc("/keptFromLastTrip", keptFromLastTrip)
	http.HandleFunc("/bySibling", bySibling)
	http.HandleFunc("/returned", returned)
	http.HandleFunc("/byName", byName)
	http.HandleFunc("/tables", tables)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
