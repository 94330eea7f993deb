// Data passes through generic containers, iterators and recursive structures.
package main

import (
	"cmp"
	"container/list"
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"iter"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v T) { s.items = append(s.items, v) }
func (s *stack[T]) all() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, v := range s.items {
			if !yield(i, v) {
				return
			}
		}
	}
}

func apply[T, U any](in []T, f func(T) U) (out []U) {
	for _, v := range in {
		out = append(out, f(v))
	}
	return out
}

func stacks(w http.ResponseWriter, r *http.Request) {
	var a, b stack[string]
	a.push(r.FormValue("a"))
	b.push("b")
	for i, v := range a.all() {
		os.Open(v)             // taint: path
		os.Open(fmt.Sprint(i)) // clean
	}
	for _, v := range b.all() {
		os.Open(v) // clean
	}
	tags := r.Form["t"]
	fmt.Fprint(w, strings.Join(apply(tags, html.EscapeString), ",")) // clean
	fmt.Fprint(w, strings.Join(apply(tags, strings.TrimSpace), ",")) // taint: xss
}

func library(w http.ResponseWriter, r *http.Request) {
	for p := range strings.SplitSeq(r.FormValue("p"), ",") {
		os.Remove(p) // taint: path
	}
	m := map[string]string{"a": r.FormValue("a"), "b": "x"}
	db.Exec(strings.Join(slices.Sorted(maps.Keys(m)), ","))    // clean
	db.Exec(strings.Join(slices.Collect(maps.Values(m)), ",")) // taint: sql
	n := map[string]string{}
	maps.Copy(n, m)
	db.Exec(n["a"])                        // taint: sql
	db.Exec(cmp.Or(r.FormValue("a"), "x")) // taint: sql
	l := list.New()
	l.PushBack(r.FormValue("l"))
	db.Exec(l.Front().Value.(string)) // taint: sql
	next, stop := iter.Pull(slices.Values(r.Form["x"]))
	defer stop()
	v, _ := next()
	db.Exec(v) // taint: sql
}

func rewritten(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"a": r.FormValue("a")}
	m["a"] = "x"
	os.Open(m["a"]) // clean
	pair := [2]string{"ls", r.FormValue("a")}
	exec.Command(pair[0]).Run() // clean
	s := []string{"ls", r.FormValue("a")}
	exec.Command(s[0]).Run() // clean
	exec.Command(s[1]).Run() // taint: command
}

type node struct {
	Op, Text string
	Kids     []*node
}

func (n *node) text() string {
	s := n.Text
	for _, k := range n.Kids {
		s += k.text()
	}
	return s
}

func (n *node) shape() string {
	if len(n.Kids) == 0 {
		return "?"
	}
	return "(" + n.Kids[0].shape() + ")"
}

func swap(a, b string, n int) (string, string) {
	if n == 0 {
		return a, b
	}
	return swap(a, b, n-1)
}

func tree(w http.ResponseWriter, r *http.Request) {
	var n node
	json.NewDecoder(r.Body).Decode(&n)
	db.Query(n.Kids[0].text()) // taint: sql
	db.Query(n.shape())        // clean
	a, b := swap(r.FormValue("a"), "b", len(n.Kids))
	db.Query(a) // taint: sql
	db.Query(b) // clean
}

type mode int

const (
	strict mode = iota
	loose
)

type policy struct{ mode mode }

func (p policy) pick(s string) string {
	if p.mode == loose {
		return s
	}
	return "/srv/a"
}

var unsafeMode = false

func modes(w http.ResponseWriter, r *http.Request) {
	os.Open(policy{strict}.pick(r.FormValue("a"))) // clean
	os.Open(policy{loose}.pick(r.FormValue("a")))  // taint: path
	if unsafeMode {
		os.Open(r.FormValue("a")) // clean
	}
}

func main() {
	http.HandleFunc("/stacks", stacks)
	http.HandleFunc("/library", library)
	http.HandleFunc("/rewritten", rewritten)
	http.HandleFunc("/tree", tree)
	http.HandleFunc("/modes", modes)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
