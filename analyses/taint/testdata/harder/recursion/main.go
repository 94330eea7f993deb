// Accumulators, trees and recursive closures.
package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
)

var db, _ = sql.Open("postgres", "")

func join(acc string, rest []string) string {
	if len(rest) == 0 {
		return acc
	}
	return join(acc+rest[0], rest[1:])
}

func accumulated(w http.ResponseWriter, r *http.Request) {
	db.Query(join("SELECT ", r.Form["c"]))   // taint: sql
	db.Query(join("SELECT ", []string{"1"})) // clean
}

type node struct {
	Label    string
	Children []*node
	icon     string
}

func (n *node) labels() string {
	s := n.Label
	for _, c := range n.Children {
		s += c.labels()
	}
	return s
}

func tree(w http.ResponseWriter, r *http.Request) {
	var theirs node
	json.NewDecoder(r.Body).Decode(&theirs)
	ours := &node{Label: "a", Children: []*node{{Label: "b"}}}
	fmt.Fprint(w, theirs.Children[0].Children[0].labels()) // taint: xss
	fmt.Fprint(w, ours.labels())                           // clean
	os.Open(theirs.Children[0].icon)                       // clean
}

func rotate(a, b, c string, n int) string {
	if n == 0 {
		return a
	}
	return rotate(b, c, a, n-1)
}

func rotated(w http.ResponseWriter, r *http.Request) {
	os.Open(rotate("/a", "/b", r.FormValue("f"), 2)) // taint: path
}

func closure(w http.ResponseWriter, r *http.Request) {
	var retry func(u, log string, n int)
	retry = func(u, log string, n int) {
		if n > 0 {
			retry(u, log, n-1)
			return
		}
		http.Get(u)    // taint: ssrf
		os.Create(log) // clean
	}
	retry(r.FormValue("u"), "/tmp/log", 3)
}

func main() {
	http.HandleFunc("/accumulated", accumulated)
	http.HandleFunc("/tree", tree)
	http.HandleFunc("/rotated", rotated)
	http.HandleFunc("/closure", closure)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
