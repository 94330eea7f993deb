// Checks in helpers, loops and methods pin request data to a fixed set.
package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

var columns = []string{"name", "age"}

func contains(w http.ResponseWriter, r *http.Request) {
	c := r.FormValue("c")
	if !slices.Contains(columns, c) {
		c = "name"
	}
	db.Query("SELECT 1 ORDER BY " + c) // clean
}

func valid(s string) bool {
	switch s {
	case "asc", "desc":
		return true
	}
	return false
}

func predicate(w http.ResponseWriter, r *http.Request) {
	d := r.FormValue("d")
	if valid(d) {
		db.Query("SELECT 1 ORDER BY a " + d) // clean
		return
	}
	db.Query("SELECT 1 ORDER BY a " + d) // taint: sql
}

var tools = map[string]struct{}{"df": {}, "du": {}}

func checkTool(s string) error {
	if _, ok := tools[s]; !ok {
		return fmt.Errorf("unknown tool %q", s)
	}
	return nil
}

func byError(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if err := checkTool(t); err != nil {
		return
	}
	exec.Command(t).Run() // clean
}

func either(w http.ResponseWriter, r *http.Request) {
	d := strings.ToLower(r.FormValue("d"))
	if d != "asc" && d != "desc" {
		return
	}
	db.Query("SELECT 1 ORDER BY a " + d) // clean
}

func looped(w http.ResponseWriter, r *http.Request) {
	c := r.FormValue("c")
	for _, k := range columns {
		if k == c {
			db.Query("SELECT " + c) // clean
		}
	}
}

func flagged(w http.ResponseWriter, r *http.Request) {
	c := r.FormValue("c")
	found := false
	for _, k := range columns {
		if k == c {
			found = true
			break
		}
	}
	if !found {
		return
	}
	db.Query("SELECT " + c) // clean
}

type listing struct{ Sort, Filter string }

func field(w http.ResponseWriter, r *http.Request) {
	var in listing
	json.NewDecoder(r.Body).Decode(&in)
	switch in.Sort {
	case "name", "age":
	default:
		return
	}
	db.Query("SELECT 1 ORDER BY " + in.Sort) // clean
	db.Query("SELECT 1 WHERE " + in.Filter)  // taint: sql
}

var seen = map[string]bool{"a": true}

func grows(w http.ResponseWriter, r *http.Request) {
	seen[r.FormValue("add")] = true
	if n := r.FormValue("n"); seen[n] {
		os.Open(n) // taint: path
	}
}

func main() {
	http.HandleFunc("/contains", contains)
	http.HandleFunc("/predicate", predicate)
	http.HandleFunc("/byError", byError)
	http.HandleFunc("/either", either)
	http.HandleFunc("/looped", looped)
	http.HandleFunc("/flagged", flagged)
	http.HandleFunc("/field", field)
	http.HandleFunc("/grows", grows)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
