// Analysed one package at a time, each flow is reported at the call.
package main

import (
	"io"
	"net/http"
	"os"

	"layers/lib"
	"layers/mid"
)

func handle(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	mid.Search(s, "a")                // taint: sql
	mid.Search("a = $1", s)           // clean
	lib.NewStore(s).Find(lib.Query{}) // taint: sql
	store := lib.NewStore("t")
	store.Find(lib.Query{Arg: s}) // clean
	store.SetTable(s)
	store.Find(lib.Query{}) // taint: sql

	os.Open(lib.Second("a", s))      // taint: path
	os.Open(lib.Second(s, "a"))      // clean
	os.Open(lib.Last("a", "b", s))   // taint: path
	os.Open(lib.Last(s, "b"))        // clean
	os.Open(lib.Checked(s))          // clean
	os.Open(lib.Escape(s))           // taint: path
	io.WriteString(w, lib.Escape(s)) // clean
	lib.Print(w, s)                  // taint: xss
	lib.Print(os.Stderr, s)          // clean
	lib.Remove(s)                    // taint: path
	os.Open(lib.Motto())             // taint: path
	lib.Each(s, func(name string) {
		os.Open(name) // taint: path
	})

	var in struct{ File string }
	lib.Bind(r, &in)
	os.Open(in.File) // taint: path
	out, _ := http.NewRequest("GET", "https://a.example", nil)
	os.Open(lib.Name(r))   // taint: path
	os.Open(lib.Name(out)) // clean
}

func main() { http.HandleFunc("/", handle) }
