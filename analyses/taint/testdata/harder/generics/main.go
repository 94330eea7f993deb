// Generic containers, constraints with methods, and the generic library.
package main

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v T) { s.items = append(s.items, v) }
func (s *stack[T]) top() T   { return s.items[len(s.items)-1] }

type file struct{ name, backup string }

func stacked(w http.ResponseWriter, r *http.Request) {
	var a, b stack[file]
	a.push(file{r.FormValue("f"), "/b"})
	b.push(file{"/a", "/b"})
	os.Open(a.top().name)   // taint: path
	os.Open(a.top().backup) // clean
	os.Open(b.top().name)   // clean
}

type raw string
type fixed string

func (r raw) sql() string { return string(r) }
func (fixed) sql() string { return "1" }

func clause[T interface{ sql() string }](v T) string { return "SELECT " + v.sql() }

func constrained(w http.ResponseWriter, r *http.Request) {
	db.Query(clause(raw(r.FormValue("q"))))   // taint: sql
	db.Query(clause(fixed(r.FormValue("q")))) // clean
}

func decode[T any](r *http.Request) (T, error) {
	var v T
	err := json.NewDecoder(r.Body).Decode(&v)
	return v, err
}

func decoded(w http.ResponseWriter, r *http.Request) {
	in, _ := decode[struct {
		URL string
		N   int
	}](r)
	http.Get(in.URL)                           // taint: ssrf
	http.Get(fmt.Sprint("https://node", in.N)) // clean
}

func concat[S ~string](a, b S) string { return string(a + b) }

func library(w http.ResponseWriter, r *http.Request) {
	db.Query(concat(raw("SELECT "), raw(r.FormValue("q"))))              // taint: sql
	db.Query(cmp.Or(r.FormValue("q"), "SELECT 1"))                       // taint: sql
	db.Query(strings.Join(slices.Sorted(maps.Keys(r.URL.Query())), ",")) // taint: sql
	files := slices.Clone([]file{{r.FormValue("f"), "/b"}})
	os.Open(files[0].name)   // taint: path
	os.Open(files[0].backup) // clean
}

func main() {
	http.HandleFunc("/stacked", stacked)
	http.HandleFunc("/constrained", constrained)
	http.HandleFunc("/decoded", decoded)
	http.HandleFunc("/library", library)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
