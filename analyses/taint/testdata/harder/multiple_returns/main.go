// Results are forwarded, spread and wrapped in errors.
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func parse(r *http.Request) (string, string, error)   { return "ships", r.FormValue("c"), nil }
func forward(r *http.Request) (string, string, error) { return parse(r) }
func first(a, _ string, _ error) string               { return a }
func middle(_, b string, _ error) string              { return b }

func spread(w http.ResponseWriter, r *http.Request) {
	db.Query(first(forward(r)))  // clean
	db.Query(middle(forward(r))) // taint: sql
}

type missing struct{ name, hint string }

func (m *missing) Error() string { return "no " + m.name }

func find(name string) (string, error) { return "", &missing{name, "look again"} }

func custom(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	s, err := find(r.FormValue("n"))
	fmt.Fprint(w, s)   // clean
	fmt.Fprint(w, err) // taint: xss
	var m *missing
	if errors.As(err, &m) {
		fmt.Fprint(w, m.name) // taint: xss
		fmt.Fprint(w, m.hint) // clean
	}
}

func cut(w http.ResponseWriter, r *http.Request) {
	dir, file, _ := strings.Cut(r.FormValue("p"), ":")
	os.Open(dir) // taint: path
	dir, file = "/srv", dir
	os.Open(dir)  // clean
	os.Open(file) // taint: path
}

func main() {
	http.HandleFunc("/spread", spread)
	http.HandleFunc("/custom", custom)
	http.HandleFunc("/cut", cut)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
