// The basic kinds of flow, each with one more twist.
package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"html"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var db, _ = sql.Open("postgres", "")

var current, fallback struct{ dir string }
var target = &current

func setDir(s string) { target.dir = s }
func resetAll(ps ...*string) {
	for _, p := range ps {
		*p = ""
	}
}

func globals(w http.ResponseWriter, r *http.Request) {
	setDir(r.FormValue("d"))
	os.Open(current.dir)  // taint: path
	os.Open(fallback.dir) // clean
}

type resetter interface{ reset() }
type line struct{ s string }

func (l *line) reset()      { l.s = "true" }
func field(l *line) *string { return &l.s }

func overwrites(w http.ResponseWriter, r *http.Request) {
	a := &line{r.FormValue("a")}
	resetter(a).reset()
	exec.Command("sh", "-c", a.s).Run() // clean
	b := &line{r.FormValue("a")}
	*field(b) = "true"
	exec.Command("sh", "-c", b.s).Run() // clean
	c := &line{r.FormValue("a")}
	f := c.reset
	f()
	exec.Command("sh", "-c", c.s).Run() // clean
	d := line{r.FormValue("a")}
	if r.Method == "GET" {
		d.reset()
	} else {
		d.s = "false"
	}
	exec.Command("sh", "-c", d.s).Run() // clean
	e := line{"true"}
	*field(&e) = r.FormValue("a")
	exec.Command("sh", "-c", e.s).Run() // taint: command
	x, y := r.FormValue("a"), "true"
	p := &x
	p = &y
	exec.Command("sh", "-c", *p).Run() // clean
	q := &x
	pp := &q
	*pp = &y
	exec.Command("sh", "-c", *q).Run() // clean
}

func put(m map[string]string, k, v string)     { m[k] = v }
func get(m map[string]string, k string) string { return m[k] }

type headers struct{ m map[string]string }

func entries(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{}
	put(m, "a", r.FormValue("a"))
	put(m, "b", "1")
	db.Exec(get(m, "a")) // taint: sql
	db.Exec(get(m, "b")) // clean
	put(m, "a", "1")
	db.Exec(get(m, "a")) // clean
	h := headers{map[string]string{"a": r.FormValue("a"), "b": "1"}}
	db.Exec(h.m["b"]) // clean
	h.m["a"] = "1"
	db.Exec(h.m["a"]) // clean
	n := map[string]string{"a": r.FormValue("a")}
	n["a"] = html.EscapeString(n["a"])
	fmt.Fprint(w, n["a"]) // clean
	for _, k := range []string{"a"} {
		db.Exec(n[k]) // taint: sql
	}
	var s sync.Map
	s.Store("a", r.FormValue("a"))
	s.Store("b", "1")
	v, _ := s.Load("b")
	db.Exec(v.(string)) // clean
}

func firstOf(s ...string) string        { return s[0] }
func lastOf(s ...string) string         { return s[len(s)-1] }
func cut(s []string) (string, []string) { return s[0], s[1:] }
func fill(dst []string, s string)       { dst[1] = s }

func variadics(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("a")
	db.Exec(firstOf("a", t)) // clean
	db.Exec(firstOf(t, "a")) // taint: sql
	db.Exec(lastOf("a", t))  // taint: sql
	head, rest := cut([]string{"a", t})
	db.Exec(head)    // clean
	db.Exec(rest[0]) // taint: sql
	buf := make([]string, 2)
	fill(buf, t)
	db.Exec(buf[0]) // clean
	db.Exec(buf[1]) // taint: sql
	base := []string{"ls"}
	longer := append(base, t)
	db.Exec(strings.Join(base, " "))   // clean
	db.Exec(strings.Join(longer, " ")) // taint: sql
	var list []string
	list = append(list, "a")
	db.Exec(strings.Join(list, " ")) // clean
	list = append(list, t)
	db.Exec(strings.Join(list, " ")) // taint: sql
	list = nil
	list = append(list, "b")
	db.Exec(strings.Join(list, " ")) // clean
}

func sanitiser(kind string) func(string) string {
	switch kind {
	case "html":
		return html.EscapeString
	case "path":
		return filepath.Base
	}
	return func(s string) string { return s }
}

func compose(fs ...func(string) string) func(string) string {
	return func(s string) string {
		for _, f := range fs {
			s = f(s)
		}
		return s
	}
}

func curry(a string) func(string) func() string {
	return func(b string) func() string { return func() string { return a } }
}

func memo(f func(string) string) func(string) string {
	seen := map[string]string{}
	return func(k string) string {
		if v, ok := seen[k]; ok {
			return v
		}
		seen[k] = f(k)
		return seen[k]
	}
}

func funcs(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("a")
	fmt.Fprint(w, sanitiser("html")(t))                           // clean
	fmt.Fprint(w, sanitiser("path")(t))                           // taint: xss
	os.Open(sanitiser("")(t))                                     // taint: path
	fmt.Fprint(w, compose(strings.TrimSpace, strings.ToLower)(t)) // taint: xss
	db.Exec(curry("a")(t)())                                      // clean
	db.Exec(curry(t)("a")())                                      // taint: sql
	db.Exec(memo(strings.ToLower)(t))                             // taint: sql
	db.Exec(memo(func(string) string { return "a" })(t))          // clean
	var later []func() string
	for _, s := range []string{"a", "b"} {
		later = append(later, func() string { return s })
	}
	db.Exec(later[0]())                 // clean
	os.Open(os.ExpandEnv("$HOME/") + t) // taint: path
	filepath.WalkDir("/srv", func(p string, _ fs.DirEntry, _ error) error {
		os.Remove(p)           // clean
		return os.Rename(p, t) // taint: path
	})
}

type level int

const (
	off level = iota
	on
)

type flags struct{ raw level }

var defaults = flags{raw: off}

func isOn(l level) bool { return l >= on }
func limit() int        { return 3 }

func dead(w http.ResponseWriter, r *http.Request) {
	t := r.FormValue("a")
	if isOn(defaults.raw) {
		db.Exec(t) // clean
	}
	if limit()*2 == 6 {
		db.Exec(t) // taint: sql
	}
	modes := "ro"
	if len(modes) > 2 || modes+"x" == "rwx" {
		db.Exec(t) // clean
	}
	enabled := false
	func() { enabled = true }()
	if enabled {
		db.Exec(t) // taint: sql
	}
	features := map[string]bool{"raw": false, "list": true}
	if features["raw"] {
		db.Exec(t) // clean
	}
	var none []string
	for range none {
		db.Exec(t) // clean (false alarm: sql)
	}
	const bits = 1 | 4
	mask := bits
	if mask&2 != 0 {
		db.Exec(t) // clean
	}
}

func write(b *strings.Builder, s string) { b.WriteString(s) }

type doc struct{ head, body strings.Builder }

func building(w http.ResponseWriter, r *http.Request) {
	var a, b strings.Builder
	write(&a, r.FormValue("a"))
	write(&b, "1")
	db.Exec(a.String()) // taint: sql
	db.Exec(b.String()) // clean
	write(&b, a.String())
	db.Exec(b.String()) // taint: sql
	d := new(doc)
	d.head.WriteString("<h1>")
	fmt.Fprintf(&d.body, "%q", r.FormValue("a"))
	io.WriteString(w, d.head.String()) // clean
	io.WriteString(w, d.body.String()) // taint: xss
	buf := bytes.NewBufferString("SELECT ")
	db.Exec(buf.String()) // clean
	buf.WriteString(r.FormValue("a"))
	db.Exec(buf.String()) // taint: sql
	rs := []rune(r.FormValue("a"))
	slices.Reverse(rs)
	db.Exec(string(rs))                                                          // taint: sql
	db.Exec(regexp.MustCompile(`id=(.*)`).FindStringSubmatch(r.URL.RawQuery)[1]) // taint: sql
}

func main() {
	http.HandleFunc("/globals", globals)
	http.HandleFunc("/overwrites", overwrites)
	http.HandleFunc("/entries", entries)
	http.HandleFunc("/variadics", variadics)
	http.HandleFunc("/funcs", funcs)
	http.HandleFunc("/dead", dead)
	http.HandleFunc("/building", building)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
