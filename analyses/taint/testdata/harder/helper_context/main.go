// Helpers call helpers, and build objects for each caller.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func l1(s string) string { return l2(s) + " " }
func l2(s string) string { return l3(s) + " " }
func l3(s string) string { return l4(s) + " " }
func l4(s string) string { return l5(s) + " " }
func l5(s string) string { return l6(s) + " " }
func l6(s string) string { return strings.TrimSpace(s) }

func deep(w http.ResponseWriter, r *http.Request) {
	db.Query(l1(r.FormValue("q"))) // taint: sql
	db.Query(l1("SELECT 1"))       // clean
}

type query struct{ parts []string }

func from(table string) *query { return &query{parts: []string{"SELECT * FROM", table}} }

func (q *query) where(cond string) *query {
	q.parts = append(q.parts, "WHERE", cond)
	return q
}

func (q *query) String() string { return strings.Join(q.parts, " ") }

func fluent(w http.ResponseWriter, r *http.Request) {
	db.Query(from("ships").where(r.FormValue("c")).String()) // taint: sql
	db.Query(from("ships").where("afloat").String())         // clean
}

func param(r *http.Request, name, usual string) string {
	if v := r.FormValue(name); v != "" {
		return v
	}
	return usual
}

func size(s string) string {
	if len(s) > 9 {
		return "/srv/long"
	}
	return "/srv/short"
}

func defaults(w http.ResponseWriter, r *http.Request) {
	os.Open(param(r, "f", "/srv/a"))       // taint: path
	os.Open(size(param(r, "f", "/srv/a"))) // clean
}

func main() {
	http.HandleFunc("/deep", deep)
	http.HandleFunc("/fluent", fluent)
	http.HandleFunc("/defaults", defaults)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
