// Interfaces are composed, embedded, registered and asserted.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"probes/plugins/step"
)

var db, _ = sql.Open("postgres", "")

func init() {
	step.Register("escape", step.Escape{})
	step.Register("upper", step.Func(strings.ToUpper))
}

func composed(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	t := r.FormValue("t")
	io.WriteString(w, step.Both{A: step.Func(strings.TrimSpace), B: step.Escape{}}.Apply(t)) // clean
	io.WriteString(w, step.Both{A: step.Escape{}, B: &step.Prefix{Text: t}}.Apply("a"))      // taint: xss
	io.WriteString(w, step.Both{A: step.Escape{}, B: &step.Prefix{Text: "<p>"}}.Apply(t))    // clean
	io.WriteString(w, step.Lookup(r.FormValue("s")).Apply(t))                                // taint: xss
	io.WriteString(w, step.Lookup("escape").Apply(t))                                        // clean
	io.WriteString(w, step.Lookup(r.FormValue("s")).Apply("a"))                              // clean
}

type source interface{ Path() string }
type fixed struct{}
type asked struct{ r *http.Request }
type overriding struct{ asked }
type inheriting struct{ source }

func (fixed) Path() string      { return "/srv/a" }
func (a asked) Path() string    { return a.r.URL.Path }
func (overriding) Path() string { return "/srv/b" }

func choose(trusted bool, r *http.Request) source {
	if trusted {
		return fixed{}
	}
	return asked{r}
}

func pathOf[S source](s S) string { return s.Path() }

func embedded(w http.ResponseWriter, r *http.Request) {
	os.Open(source(overriding{asked{r}}).Path()) // clean
	os.Open(source(inheriting{asked{r}}).Path()) // taint: path
	os.Open(source(inheriting{fixed{}}).Path())  // clean
	os.Open(choose(true, r).Path())              // clean
	os.Open(choose(false, r).Path())             // taint: path
	os.Open(pathOf(fixed{}))                     // clean
	os.Open(pathOf(asked{r}))                    // taint: path
	var s source = asked{r}
	s = fixed{}
	os.Open(s.Path()) // clean
}

func literal(v any) string {
	switch v := v.(type) {
	case int:
		return strconv.Itoa(v)
	case string:
		return "'" + v + "'"
	case []any:
		return literal(v[0])
	case fmt.Stringer:
		return v.String()
	}
	return "NULL"
}

func switched(w http.ResponseWriter, r *http.Request) {
	db.Exec(literal(len(r.FormValue("a"))))    // clean
	db.Exec(literal([]any{r.FormValue("a")}))  // taint: sql
	db.Exec(literal(r.URL))                    // taint: sql
	db.Exec(literal([]byte(r.FormValue("a")))) // clean
}

type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

func save(ctx context.Context, q querier, name string) {
	q.ExecContext(ctx, "INSERT INTO t VALUES ($1)", name)   // clean
	q.ExecContext(ctx, "INSERT INTO t VALUES ('"+name+"')") // taint: sql
}

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

type conn struct{ *sql.DB }

func abstracted(w http.ResponseWriter, r *http.Request) {
	save(r.Context(), db, r.FormValue("n"))
	conn{db}.Exec(r.FormValue("q")) // taint: sql
	var d doer = &http.Client{}
	req, _ := http.NewRequest("POST", r.FormValue("u"), nil)
	d.Do(req) // taint: ssrf
	req, _ = http.NewRequest("POST", "https://a.example", r.Body)
	d.Do(req) // clean
}

func main() {
	http.HandleFunc("/composed", composed)
	http.HandleFunc("/embedded", embedded)
	http.HandleFunc("/switched", switched)
	http.HandleFunc("/abstracted", abstracted)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
