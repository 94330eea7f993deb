// A write comes too late for a read, or goes to another object.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
)

var db, _ = sql.Open("postgres", "")

func deferredInOrder(w http.ResponseWriter, r *http.Request) {
	stmt := "SELECT 1"
	defer func() {
		db.Exec(stmt) // taint: sql
	}()
	defer func() { stmt = r.FormValue("stmt") }()
	defer func() {
		db.Exec(stmt) // clean
	}()
}

func innerMap(w http.ResponseWriter, r *http.Request) {
	m := map[string]map[string]string{"user": {}, "site": {"dir": "/srv"}}
	m["user"]["dir"] = r.FormValue("dir")
	os.ReadDir(m["user"]["dir"]) // taint: path
	os.ReadDir(m["site"]["dir"]) // clean
}

func sharedInnerMap(w http.ResponseWriter, r *http.Request) {
	inner := map[string]string{}
	m := map[string]map[string]string{"user": inner, "site": inner}
	m["user"]["dir"] = r.FormValue("dir")
	os.ReadDir(m["site"]["dir"]) // taint: path
}

func exchange(p, q **string) { *p, *q = *q, *p }

func swapped(w http.ResponseWriter, r *http.Request) {
	a, b := r.FormValue("u"), "https://a.example/"
	p, q := &a, &b
	exchange(&p, &q)
	http.Get(*q) // taint: ssrf
	http.Get(*p) // clean
}

func main() {
	http.HandleFunc("/deferredInOrder", deferredInOrder)
	http.HandleFunc("/innerMap", innerMap)
	http.HandleFunc("/sharedInnerMap", sharedInnerMap)
	http.HandleFunc("/swapped", swapped)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
