// Stacks, queues, matrices and maps of structs hold data.
package main

import (
	"database/sql"
	"fmt"
	"html"
	"log"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(v T) { s.items = append(s.items, v) }
func (s *Stack[T]) Pop() (v T, ok bool) {
	if len(s.items) == 0 {
		return v, false
	}
	v, s.items = s.items[len(s.items)-1], s.items[:len(s.items)-1]
	return v, true
}

type Pair[A, B any] struct {
	First  A
	Second B
}

func Swap[A, B any](p Pair[A, B]) Pair[B, A] { return Pair[B, A]{p.Second, p.First} }

type Set[T comparable] map[T]struct{}

func SetOf[T comparable](vs ...T) Set[T] {
	s := Set[T]{}
	for _, v := range vs {
		s[v] = struct{}{}
	}
	return s
}
func (s Set[T]) Has(v T) bool { _, ok := s[v]; return ok }

var units = SetOf("km", "mi")

func generic(w http.ResponseWriter, r *http.Request) {
	var a, b Stack[string]
	a.Push(r.FormValue("a"))
	b.Push("ls")
	x, _ := a.Pop()
	y, _ := b.Pop()
	exec.Command("sh", "-c", x).Run() // taint: command
	exec.Command("sh", "-c", y).Run() // clean
	p := Swap(Pair[string, string]{x, y})
	exec.Command("sh", "-c", p.First).Run()  // clean
	exec.Command("sh", "-c", p.Second).Run() // taint: command
	if units.Has(x) {
		db.Query("SELECT " + x) // clean
	}
	if SetOf(r.Form["u"]...).Has(x) {
		db.Query("SELECT " + x) // taint: sql
	}
}

type account struct{ name, home string }

func nested(w http.ResponseWriter, r *http.Request) {
	byID := map[int]*account{1: {home: "/home/a"}}
	byID[1].name = r.FormValue("n")
	os.Open(byID[1].home) // clean
	os.Open(byID[1].name) // taint: path
	groups := map[string][]account{}
	groups["x"] = append(groups["x"], account{r.FormValue("n"), "/home/b"})
	for g, as := range groups {
		for _, a := range as {
			os.Open(g + a.home) // clean
			os.Open(a.name)     // taint: path
		}
	}
	grid := [][]string{{"a", "b"}, {"c", r.FormValue("n")}}
	db.Exec(grid[1][1]) // taint: sql
	db.Exec(grid[0][0]) // clean
	rows := []account{{"a", "/a"}, {r.FormValue("n"), "/b"}}
	db.Exec(rows[1].name) // taint: sql
	db.Exec(rows[0].name) // clean
	for _, row := range rows {
		row.home = r.FormValue("h")
	}
	os.Open(rows[0].home) // clean
	var arr [2]string
	arr[0] = "a"
	arr[1] = r.FormValue("n")
	db.Exec(arr[0]) // clean
	db.Exec(arr[1]) // taint: sql
}

func arrays(w http.ResponseWriter, r *http.Request) {
	a := [2]string{"a", "b"}
	b := a
	b[0] = r.FormValue("n")
	db.Exec(a[0]) // clean
	db.Exec(b[0]) // taint: sql
	base := []string{"tar", "cf"}
	more := append(slices.Clone(base), r.FormValue("f"))
	exec.Command("sh", "-c", strings.Join(base, " ")).Run() // clean
	exec.Command("sh", "-c", strings.Join(more, " ")).Run() // taint: command
}

func inverted(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"a": r.FormValue("a")}
	inv := map[string]string{}
	for k, v := range m {
		inv[v] = k
	}
	for k, v := range inv {
		db.Exec(k) // taint: sql
		db.Exec(v) // clean
	}
	merged := map[string]string{"dir": "/srv"}
	maps.Copy(merged, m)
	os.Open(merged["a"]) // taint: path
	opts := map[string]any{"limit": 10, "table": "t", "where": r.FormValue("w")}
	db.Exec(fmt.Sprint("SELECT * FROM ", opts["table"]))   // clean
	db.Exec(fmt.Sprint("SELECT * FROM t ", opts["where"])) // taint: sql
	counts := map[string]int{}
	counts[r.FormValue("w")]++
	fmt.Fprint(w, counts[r.FormValue("w")]) // clean
	fmt.Fprint(w, counts)                   // taint: xss
}

func inPlace(w http.ResponseWriter, r *http.Request) {
	items := strings.Split(r.FormValue("i"), ",")
	for i, s := range items {
		items[i] = html.EscapeString(s)
	}
	fmt.Fprint(w, strings.Join(items, "<br>")) // clean
	db.Exec(strings.Join(items, ","))          // taint: sql
	parts := []string{r.FormValue("a")}
	parts = []string{"x"}
	db.Exec(parts[0]) // clean
}

func main() {
	http.HandleFunc("/generic", generic)
	http.HandleFunc("/nested", nested)
	http.HandleFunc("/arrays", arrays)
	http.HandleFunc("/inverted", inverted)
	http.HandleFunc("/inPlace", inPlace)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
