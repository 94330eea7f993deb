// Requests are validated the way services do it.
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var db, _ = sql.Open("postgres", "")

var (
	slug    = regexp.MustCompile(`^[a-z0-9-]{1,32}$`)
	loose   = regexp.MustCompile(`[a-z]+`)
	columns = map[string]string{"n": "name", "d": "created"}
	errBad  = errors.New("bad request")
)

type search struct{ Table, Sort, Dir, Text string }

func (s search) validate() error {
	var errs []error
	if !slug.MatchString(s.Table) {
		return errBad
	}
	if s.Dir != "asc" && s.Dir != "desc" {
		return fmt.Errorf("dir: %w", errBad)
	}
	if !loose.MatchString(s.Text) {
		errs = append(errs, errBad)
	}
	return errors.Join(errs...)
}

func read(r *http.Request) (search, error) {
	q := r.URL.Query()
	s := search{q.Get("t"), q.Get("s"), q.Get("d"), q.Get("q")}
	if err := s.validate(); err != nil {
		return search{}, err
	}
	return s, nil
}

func find(w http.ResponseWriter, r *http.Request) {
	s, err := read(r)
	if err != nil {
		fmt.Fprint(w, err) // clean
		return
	}
	db.Query("SELECT 1 FROM " + s.Table + " ORDER BY a " + s.Dir) // clean
	db.Query("SELECT 1 ORDER BY " + s.Sort)                       // taint: sql
	db.Query("SELECT 1 ORDER BY " + columns[s.Sort])              // clean
	db.Query("SELECT 1 WHERE " + s.Text)                          // taint: sql
}

func check(s string) (string, bool) { return s, s == "a" || s == "b" }

func flags(w http.ResponseWriter, r *http.Request) {
	s, ok := check(r.FormValue("s"))
	db.Exec(s) // taint: sql
	if ok {
		db.Exec(s) // clean
	}
	t := r.FormValue("t")
	valid := slug.MatchString(t)
	if !valid {
		log.Print("odd")
	}
	os.Open(t) // taint: path
	if valid {
		os.Open(t) // clean
		t += r.FormValue("ext")
		os.Open(t) // taint: path
	}
}

func fatal(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if !slug.MatchString(t) {
		log.Panicf("bad %q", t)
	}
	os.Open(t) // clean
}

func require(w http.ResponseWriter, ok bool) bool {
	if !ok {
		http.Error(w, "bad", 400)
	}
	return ok
}

func helper(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("t")
	if !require(w, slug.MatchString(t)) {
		return
	}
	os.Open(t) // clean
}

func local(to string) string {
	if !strings.HasPrefix(to, "/app/") {
		return "/"
	}
	return to
}

func redirects(w http.ResponseWriter, r *http.Request) {
	to := r.FormValue("to")
	http.Redirect(w, r, local(to), 302) // taint: redirect
	if strings.HasPrefix(to, "/") {
		http.Redirect(w, r, to, 302) // taint: redirect
	}
	if strings.HasSuffix(to, ".example") {
		http.Redirect(w, r, to, 302) // taint: redirect
	}
	n, _ := strconv.Atoi(to)
	http.Redirect(w, r, fmt.Sprintf("/page/%d", n), 302) // clean
}

func inside(root, name string) (string, error) {
	p := filepath.Join(root, name)
	rel, err := filepath.Rel(root, p)
	if err != nil || strings.HasPrefix(rel, "..") {
		return "", errBad
	}
	return p, nil
}

func paths(w http.ResponseWriter, r *http.Request) {
	if p, err := inside("/srv", r.FormValue("f")); err == nil {
		os.Open(p) // clean
	}
	if f := r.FormValue("f"); filepath.Ext(f) == ".png" {
		os.Open(f) // taint: path
	}
	root, _ := os.OpenRoot("/srv")
	root.Open(r.FormValue("f")) // clean
	if ip := net.ParseIP(r.FormValue("ip")); ip != nil {
		exec.Command("sh", "-c", "ping "+ip.String()).Run() // clean
	}
	host := r.FormValue("ip")
	if net.ParseIP(host) != nil {
		exec.Command("sh", "-c", "ping "+host).Run() // clean
	}
}

type report struct{ name, script string }

var reports = []report{{"daily", "run daily"}, {"weekly", "run weekly"}}

func table(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("n")
	for _, rep := range reports {
		if rep.name == name {
			exec.Command("sh", "-c", rep.script+name).Run() // clean
		} else {
			exec.Command("sh", "-c", rep.script+name).Run() // taint: command
		}
	}
	if slices.ContainsFunc(reports, func(x report) bool { return x.name == name }) {
		exec.Command("sh", "-c", name).Run() // clean
	}
	switch {
	case name == "a", name == "b":
		exec.Command("sh", "-c", name).Run() // clean
	case len(name) > 3:
		exec.Command("sh", "-c", name).Run() // taint: command
	}
}

func digits(s string) string {
	return strings.Map(func(c rune) rune {
		if c >= '0' && c <= '9' {
			return c
		}
		return -1
	}, s)
}

func stripped(w http.ResponseWriter, r *http.Request) {
	db.Exec("SELECT " + digits(r.FormValue("n")))                       // clean
	db.Exec("SELECT " + strings.Map(unicode.ToUpper, r.FormValue("n"))) // taint: sql
	var b strings.Builder
	for _, c := range r.FormValue("n") {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			b.WriteRune(c)
		}
	}
	db.Exec("SELECT " + b.String()) // clean
}

func main() {
	http.HandleFunc("/find", find)
	http.HandleFunc("/flags", flags)
	http.HandleFunc("/fatal", fatal)
	http.HandleFunc("/helper", helper)
	http.HandleFunc("/redirects", redirects)
	http.HandleFunc("/paths", paths)
	http.HandleFunc("/table", table)
	http.HandleFunc("/stripped", stripped)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
