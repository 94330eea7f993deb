// Checks pin data to known values, or only seem to.
package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type column string

const (
	byName column = "name"
	byDate column = "date"
)

func (c column) valid() bool { return c == byName || c == byDate }

func parseColumn(s string) (column, error) {
	switch c := column(strings.ToLower(s)); c {
	case byName, byDate:
		return c, nil
	}
	return "", fmt.Errorf("bad column %q", s)
}

func lenient(s string) column {
	if s == "" {
		return byName
	}
	return column(s)
}

func typedColumn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	c, err := parseColumn(r.FormValue("by"))
	if err != nil {
		fmt.Fprint(w, err) // taint: xss
		return
	}
	db.Query("SELECT 1 ORDER BY " + string(c)) // clean
	d := lenient(r.FormValue("then"))
	db.Query("SELECT 1 ORDER BY " + string(d)) // taint: sql
	if d.valid() {
		db.Query("SELECT 1 ORDER BY " + string(d)) // clean
	}
}

func oneOf(s string, options ...string) bool {
	for _, o := range options {
		if s == o {
			return true
		}
	}
	return false
}

func looped(w http.ResponseWriter, r *http.Request) {
	dir := r.FormValue("dir")
	if oneOf(dir, "asc", "desc") {
		db.Query("SELECT 1 ORDER BY a " + dir) // clean
	}
	if oneOf(dir, "asc", r.FormValue("other")) {
		db.Query("SELECT 1 ORDER BY a " + dir) // taint: sql
	}
	found := false
	for _, o := range []string{"asc", "desc"} {
		if o == dir {
			found = true
			break
		}
	}
	if !found {
		return
	}
	db.Query("SELECT 1 ORDER BY a " + dir) // clean
}

func defaulted(w http.ResponseWriter, r *http.Request) {
	dir := strings.ToUpper(r.FormValue("dir"))
	if dir != "ASC" && dir != "DESC" {
		dir = "ASC"
	}
	db.Query("SELECT 1 ORDER BY a " + dir) // clean
	unit := r.FormValue("unit")
	if unit == "km" || len(unit) < 40 {
		db.Query("SELECT " + unit) // taint: sql
	}
	kind := r.FormValue("kind")
	switch kind {
	case "":
		return
	default:
		log.Print("odd kind")
		fallthrough
	case "a":
		db.Query("SELECT " + kind) // taint: sql
	}
}

var tools = map[string]struct{}{"df": {}, "uptime": {}}
var learned = map[string]bool{"df": true}

func learn(w http.ResponseWriter, r *http.Request) { learned[r.FormValue("tool")] = true }

func mustKnow(tool string) {
	if _, ok := tools[tool]; !ok {
		panic("unknown tool")
	}
}

func sets(w http.ResponseWriter, r *http.Request) {
	tool := r.FormValue("tool")
	if learned[tool] {
		exec.Command(tool).Run() // taint: command
	}
	if _, ok := tools[r.FormValue("other")]; ok {
		exec.Command(tool).Run() // taint: command
	}
	mustKnow(tool)
	exec.Command(tool).Run() // clean
}

func again(w http.ResponseWriter, r *http.Request) {
	if _, ok := tools[r.FormValue("tool")]; ok {
		exec.Command(r.FormValue("tool")).Run() // clean
		exec.Command(r.FormValue("next")).Run() // taint: command
	}
}

func isWord(s string) bool {
	for _, c := range s {
		if !(c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '_') {
			return false
		}
	}
	return true
}

func noSpaces(s string) bool {
	for _, c := range s {
		if c == ' ' {
			return false
		}
	}
	return true
}

func characters(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("table")
	if isWord(t) {
		db.Query("SELECT 1 FROM " + t) // clean
	}
	if noSpaces(t) {
		os.Open("/srv/" + t) // taint: path
	}
}

var hosts = []string{"a.example", "b.example"}

func urls(w http.ResponseWriter, r *http.Request) {
	raw := r.FormValue("u")
	u, err := url.Parse(raw)
	if err != nil {
		return
	}
	if u.Scheme == "https" {
		http.Get(u.String()) // taint: ssrf
	}
	if strings.Contains(raw, "a.example") {
		http.Get(raw) // taint: ssrf
	}
	if slices.Contains(hosts, u.Hostname()) {
		http.Get(u.String()) // clean
	}
}

type listing struct{ Sort, Filter string }

func (l *listing) normalise() {
	switch l.Sort {
	case "name", "date":
	default:
		l.Sort = "name"
	}
}

func normalised(w http.ResponseWriter, r *http.Request) {
	var l listing
	json.NewDecoder(r.Body).Decode(&l)
	l.normalise()
	db.Query("SELECT 1 ORDER BY " + l.Sort) // clean
	db.Query("SELECT 1 WHERE " + l.Filter)  // taint: sql
}

func filtered(w http.ResponseWriter, r *http.Request) {
	var kept, rest []string
	for _, t := range strings.Split(r.FormValue("tools"), ",") {
		if _, ok := tools[t]; !ok {
			rest = append(rest, t)
			continue
		}
		kept = append(kept, t)
	}
	exec.Command("sh", "-c", strings.Join(kept, ";")).Run() // clean
	exec.Command("sh", "-c", strings.Join(rest, ";")).Run() // taint: command
}

func folded(w http.ResponseWriter, r *http.Request) {
	dir := r.FormValue("dir")
	if i := slices.Index(hosts, dir); i >= 0 {
		http.Get("https://" + hosts[i]) // clean
	}
	if strings.EqualFold(dir, "desc") {
		db.Query("SELECT 1 ORDER BY a " + dir) // clean
	}
	switch strings.ToLower(dir) {
	case "asc", "desc":
		db.Query("SELECT 1 ORDER BY a " + dir) // clean
	}
}

func main() {
	http.HandleFunc("/typedColumn", typedColumn)
	http.HandleFunc("/looped", looped)
	http.HandleFunc("/defaulted", defaulted)
	http.HandleFunc("/learn", learn)
	http.HandleFunc("/sets", sets)
	http.HandleFunc("/again", again)
	http.HandleFunc("/characters", characters)
	http.HandleFunc("/urls", urls)
	http.HandleFunc("/normalised", normalised)
	http.HandleFunc("/filtered", filtered)
	http.HandleFunc("/folded", folded)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
