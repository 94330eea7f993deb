// Handlers reach a store through embedded interfaces, decorators and options.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"html"
	"net/http"
	"os"
	"strings"
)

var db, _ = sql.Open("postgres", "")

type finder interface {
	Find(ctx context.Context, q string)
}
type rawStore struct{ conn *sql.DB }
type boundStore struct{ conn *sql.DB }
type logged struct{ finder }

func (s *rawStore) Find(ctx context.Context, q string) {
	s.conn.QueryRowContext(ctx, "SELECT 1 WHERE a = "+q) // taint: sql
}

func (s *boundStore) Find(ctx context.Context, q string) {
	s.conn.QueryRowContext(ctx, "SELECT 1 WHERE a = "+q) // clean
}

type server struct{ users, stats finder }

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.users.Find(r.Context(), r.PathValue("id"))
	s.stats.Find(r.Context(), "1")
}

type settings struct{ dir, host string }
type option func(*settings)

func withDir(d string) option  { return func(s *settings) { s.dir = d } }
func withHost(h string) option { return func(s *settings) { s.host = h } }

func configure(opts ...option) *settings {
	s := &settings{dir: "/srv"}
	for _, o := range opts {
		o(s)
	}
	return s
}

func options(w http.ResponseWriter, r *http.Request) {
	s := configure(withDir(r.FormValue("d")), withHost("https://a.example"))
	os.ReadDir(s.dir)                          // taint: path
	http.Get(s.host)                           // clean
	os.ReadDir(configure(withDir("/tmp")).dir) // clean
}

type querier interface {
	Exec(q string, args ...any) (sql.Result, error)
}

func remove(q querier, id string) {
	q.Exec("DELETE FROM a WHERE id = $1", id) // clean
	q.Exec("DELETE FROM b WHERE id = " + id)  // taint: sql
}

func inTx(f func(*sql.Tx)) { tx, _ := db.Begin(); defer tx.Commit(); f(tx) }

func transaction(w http.ResponseWriter, r *http.Request) {
	inTx(func(tx *sql.Tx) { remove(tx, r.Header.Get("Id")) })
}

type query struct {
	where []string
	args  []any
}

func (q *query) Where(c string, a ...any) *query {
	q.where = append(q.where, c)
	q.args = append(q.args, a...)
	return q
}
func (q *query) String() string { return "SELECT 1 WHERE " + strings.Join(q.where, " AND ") }

func fluent(w http.ResponseWriter, r *http.Request) {
	a := new(query).Where("a = ?", r.FormValue("a")).Where("b")
	db.Query(a.String(), a.args...) // clean
	b := new(query).Where("a = " + r.FormValue("a"))
	db.Query(fmt.Sprint(b)) // taint: sql
	ids := r.URL.Query()["id"]
	db.Query("SELECT 1 WHERE id IN (" + strings.Repeat("?,", len(ids)) + ")") // clean
}

var steps = map[string]func(string) string{"up": strings.ToUpper, "trim": strings.TrimSpace}

func functions(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, steps[r.FormValue("op")](r.FormValue("v"))) // taint: xss
	fmt.Fprint(w, steps[r.FormValue("op")]("fixed"))          // clean
	esc := html.EscapeString
	fmt.Fprint(w, esc(r.FormValue("v"))) // clean
	run := db.Exec
	run(r.FormValue("q")) // taint: sql
	get := r.URL.Query().Get
	os.Remove(get("f")) // taint: path
}

func main() {
	http.HandleFunc("/options", options)
	http.HandleFunc("/transaction", transaction)
	http.HandleFunc("/fluent", fluent)
	http.HandleFunc("/functions", functions)
	http.Handle("/u/{id}", &server{logged{&rawStore{db}}, logged{&boundStore{db}}})
	http.ListenAndServe("127.0.0.1:8080", nil)
}
