// Checks stand in helpers, on fields, and before a fallback.
package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

var columns = map[string]struct{}{"name": {}, "born": {}}

func fallback(w http.ResponseWriter, r *http.Request) {
	col := r.FormValue("sort")
	if _, ok := columns[col]; !ok {
		col = "name"
	}
	db.Query("SELECT id FROM poets ORDER BY " + col) // clean
}

var formats = []string{"png", "gif"}

func contained(w http.ResponseWriter, r *http.Request) {
	format, name := r.FormValue("format"), r.FormValue("name")
	if !slices.Contains(formats, format) {
		return
	}
	os.Open("/srv/logo." + format) // clean
	os.Open("/srv/" + name)        // taint: path
}

func theirList(w http.ResponseWriter, r *http.Request) {
	tool := r.FormValue("tool")
	if slices.Contains(r.URL.Query()["allowed"], tool) {
		exec.Command(tool).Run() // taint: command
	}
}

func isDirection(s string) bool {
	switch s {
	case "ASC", "DESC":
		return true
	}
	return false
}

func isShort(s string) bool { return len(s) < 20 }

func helper(w http.ResponseWriter, r *http.Request) {
	dir := r.FormValue("dir")
	if isShort(dir) {
		db.Query("SELECT id FROM poets ORDER BY name " + dir) // taint: sql
	}
	if isDirection(dir) {
		db.Query("SELECT id FROM poets ORDER BY name " + dir) // clean
	}
}

type listing struct{ Sort, Filter string }

func (l *listing) check() error {
	if _, ok := columns[l.Sort]; !ok {
		return errors.New("bad column")
	}
	return nil
}

func field(w http.ResponseWriter, r *http.Request) {
	var l listing
	json.NewDecoder(r.Body).Decode(&l)
	if err := l.check(); err != nil {
		db.Query("SELECT " + l.Sort) // taint: sql
		return
	}
	db.Query("SELECT id FROM poets ORDER BY " + l.Sort) // clean
	db.Query("SELECT id FROM poets WHERE " + l.Filter)  // taint: sql
}

func either(w http.ResponseWriter, r *http.Request) {
	to := r.FormValue("to")
	if to == "/a" || to == "/b" {
		http.Redirect(w, r, to, http.StatusFound) // clean
	}
	if to == "/a" || len(to) < 9 {
		http.Redirect(w, r, to, http.StatusFound) // taint: redirect
	}
}

func changedAfter(w http.ResponseWriter, r *http.Request) {
	format := r.FormValue("format")
	if !slices.Contains(formats, format) {
		return
	}
	format += r.FormValue("suffix")
	os.Open(format) // taint: path
}

func filtered(w http.ResponseWriter, r *http.Request) {
	var kept []string
	for _, c := range r.URL.Query()["col"] {
		if _, ok := columns[c]; ok {
			kept = append(kept, c)
		}
	}
	db.Query("SELECT " + strings.Join(kept, ",") + " FROM poets") // clean
}

var word = regexp.MustCompile(`^[a-z_]+$`)
var loose = regexp.MustCompile(`[a-z_]+`)

func matched(w http.ResponseWriter, r *http.Request) {
	table := r.FormValue("table")
	if word.MatchString(table) {
		db.Query("SELECT id FROM " + table) // clean
	}
	if loose.MatchString(table) {
		db.Query("SELECT id FROM " + table) // taint: sql
	}
}

func denied(w http.ResponseWriter, r *http.Request) {
	table := r.FormValue("table")
	if _, ok := columns[table]; ok {
		return
	}
	db.Query("SELECT id FROM " + table) // taint: sql
}

func main() {
	http.HandleFunc("/fallback", fallback)
	http.HandleFunc("/contained", contained)
	http.HandleFunc("/theirList", theirList)
	http.HandleFunc("/helper", helper)
	http.HandleFunc("/field", field)
	http.HandleFunc("/either", either)
	http.HandleFunc("/changedAfter", changedAfter)
	http.HandleFunc("/filtered", filtered)
	http.HandleFunc("/matched", matched)
	http.HandleFunc("/denied", denied)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
