// The order of writes, loops and deferred calls decide what a sink sees.
package main

import (
	"container/list"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type form struct{ path, note string }

func (f *form) load(r *http.Request) { f.path, f.note = r.FormValue("p"), r.FormValue("n") }
func (f *form) clear()               { *f = form{path: "/srv/none"} }
func (f *form) maybeClear() {
	if f.note == "" {
		f.clear()
	}
}

func methods(w http.ResponseWriter, r *http.Request) {
	f := new(form)
	os.Open(f.path) // clean
	f.load(r)
	f.maybeClear()
	os.Open(f.path) // taint: path
	f.clear()
	os.Open(f.path) // clean
}

func entries(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"a": r.FormValue("a"), "b": r.FormValue("b"), "c": r.FormValue("c")}
	m["a"] = "1"
	delete(m, "c")
	db.Exec(m["a"]) // clean
	db.Exec(m["b"]) // taint: sql
	db.Exec(m["c"]) // clean
	s := []string{r.FormValue("a"), r.FormValue("b")}
	s[0] = "1"
	db.Exec(s[0]) // clean
	db.Exec(s[1]) // taint: sql
	clear(s)
	db.Exec(s[1]) // clean
}

func closures(w http.ResponseWriter, r *http.Request) {
	line := "ls"
	read := func() string { return line }
	write := func(s string) { line = s }
	exec.Command("sh", "-c", read()).Run() // clean
	write(r.FormValue("l"))
	exec.Command("sh", "-c", read()).Run() // taint: command
	write("pwd")
	exec.Command("sh", "-c", read()).Run() // clean
}

func accumulator() (func(string), func() string) {
	var parts []string
	return func(s string) { parts = append(parts, s) }, func() string { return strings.Join(parts, " ") }
}

func factories(w http.ResponseWriter, r *http.Request) {
	add1, get1 := accumulator()
	add2, get2 := accumulator()
	add1(r.FormValue("a"))
	add2("VACUUM")
	db.Exec(get1()) // taint: sql
	db.Exec(get2()) // clean
}

func parse(s string) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("parse: %v", p)
		}
	}()
	panic("bad " + s)
}

var errBad = errors.New("bad input")

func check(s string) error {
	if len(s) > 9 {
		return fmt.Errorf("%d bytes: %w", len(s), errBad)
	}
	return nil
}

func errs(w http.ResponseWriter, r *http.Request) {
	if err := check(r.FormValue("a")); err != nil {
		fmt.Fprint(w, err.Error()) // clean
	}
	if err := parse(r.FormValue("a")); err != nil {
		fmt.Fprint(w, err.Error()) // taint: xss
	}
}

func inTx(f func(*sql.Tx) error) (err error) {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	return f(tx)
}

func cleanups(w http.ResponseWriter, r *http.Request) {
	var undo []func()
	defer func() {
		for _, f := range undo {
			f()
		}
	}()
	a, b := r.FormValue("a"), "/tmp/lock"
	undo = append(undo, func() {
		os.Remove(a) // taint: path
		os.Remove(b) // clean
	})
	inTx(func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM " + a) // taint: sql
		return err
	})
}

var scratch string

func global(w http.ResponseWriter, r *http.Request) {
	scratch = r.FormValue("s")
	os.Open(scratch) // taint: path
}

type node struct {
	op, value string
	kids      []*node
}

func (n *node) text() string {
	s := n.value
	for _, k := range n.kids {
		s += n.op + k.text()
	}
	return s
}

func leaf(v string) *node     { return &node{value: v} }
func and(kids ...*node) *node { return &node{op: " AND ", kids: kids} }

func trees(w http.ResponseWriter, r *http.Request) {
	db.Query(and(leaf("a"), and(leaf(r.FormValue("c")))).text()) // taint: sql
	db.Query(and(leaf("a"), and(leaf("b"))).text())              // clean
}

type named struct{ s string }

func (n named) String() string { return "[" + n.s + "]" }

type masked struct{ s string }

func (masked) String() string { return "***" }

func stringers(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, "%v", named{r.FormValue("a")})  // taint: xss
	fmt.Fprintf(w, "%v", masked{r.FormValue("a")}) // clean
	l := list.New()
	l.PushBack(r.FormValue("a"))
	os.Open(l.Front().Value.(string)) // taint: path
	var out []byte
	for _, c := range []byte(r.FormValue("a")) {
		out = append(out, c)
	}
	os.Open(string(out)) // taint: path
}

func main() {
	http.HandleFunc("/methods", methods)
	http.HandleFunc("/entries", entries)
	http.HandleFunc("/closures", closures)
	http.HandleFunc("/factories", factories)
	http.HandleFunc("/errs", errs)
	http.HandleFunc("/cleanups", cleanups)
	http.HandleFunc("/global", global)
	http.HandleFunc("/trees", trees)
	http.HandleFunc("/stringers", stringers)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
