// Iterators are chained, collected and pulled.
package main

import (
	"database/sql"
	"fmt"
	"html"
	"iter"
	"log"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func values(xs ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, x := range xs {
			if !yield(x) {
				return
			}
		}
	}
}

func mapped[A, B any](seq iter.Seq[A], f func(A) B) iter.Seq[B] {
	return func(yield func(B) bool) {
		for a := range seq {
			if !yield(f(a)) {
				return
			}
		}
	}
}

func chained(w http.ResponseWriter, r *http.Request) {
	for s := range mapped(values(r.FormValue("s")), strings.ToUpper) {
		fmt.Fprint(w, s) // taint: xss
	}
	for s := range mapped(values(r.FormValue("s")), html.EscapeString) {
		fmt.Fprint(w, s) // clean
	}
}

func collected(w http.ResponseWriter, r *http.Request) {
	db.Query(slices.Collect(values(r.FormValue("q")))[0]) // taint: sql
	db.Query(slices.Collect(values("SELECT 1"))[0])       // clean
}

func pulled(w http.ResponseWriter, r *http.Request) {
	next, stop := iter.Pull(values(r.FormValue("f")))
	defer stop()
	f, _ := next()
	os.Open(f) // taint: path
}

func firstOf(seq iter.Seq[string]) string {
	for s := range seq {
		return s
	}
	return "true"
}

func returned(w http.ResponseWriter, r *http.Request) {
	exec.Command("sh", "-c", firstOf(slices.Values(r.Form["l"]))).Run()    // taint: command
	exec.Command("sh", "-c", firstOf(slices.Values([]string{"id"}))).Run() // clean
}

func entries(w http.ResponseWriter, r *http.Request) {
	for k, v := range maps.All(map[string]string{"a": r.FormValue("a")}) {
		os.Open(k) // clean
		os.Open(v) // taint: path
	}
}

func main() {
	http.HandleFunc("/chained", chained)
	http.HandleFunc("/collected", collected)
	http.HandleFunc("/pulled", pulled)
	http.HandleFunc("/returned", returned)
	http.HandleFunc("/entries", entries)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
