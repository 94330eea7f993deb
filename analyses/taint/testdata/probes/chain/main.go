// Middleware, adapters and a small router sit between the request and the sink.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

var db, _ = sql.Open("postgres", "")

type key int

const (
	userKey key = iota
	traceKey
	runKey
)

type user struct{ name, role string }

func auth(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, _, _ := r.BasicAuth()
		ctx := context.WithValue(r.Context(), userKey, &user{name: name, role: "guest"})
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func traced(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := context.WithValue(r.Context(), traceKey, strconv.FormatInt(time.Now().UnixNano(), 36))
		next.ServeHTTP(&recorder{ResponseWriter: w}, r.WithContext(ctx))
	})
}

type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(c int) { r.status = c; r.ResponseWriter.WriteHeader(c) }

func get[T any](ctx context.Context, k key) T {
	v, _ := ctx.Value(k).(T)
	return v
}

func profile(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), time.Second)
	defer cancel()
	u := get[*user](ctx, userKey)
	db.QueryContext(ctx, "SELECT 1 FROM users WHERE name = '"+u.name+"'") // taint: sql
	db.QueryContext(ctx, "SET ROLE "+u.role)                              // clean
	os.Create("/var/trace/" + get[string](ctx, traceKey))                 // clean
	fmt.Fprintf(w, "<p>%s</p>", u.name)                                   // taint: xss
}

type Ctx struct {
	w    http.ResponseWriter
	r    *http.Request
	vars map[string]string
}

func (c *Ctx) Param(k string) string { return c.r.URL.Query().Get(k) }
func (c *Ctx) HTML(s string) {
	c.w.Header().Set("Content-Type", "text/html")
	io.WriteString(c.w, s) // taint: xss
}
func (c *Ctx) Text(s string) {
	c.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	io.WriteString(c.w, s) // clean
}

type router struct{ routes map[string]func(*Ctx) error }

func (t *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &Ctx{w, r, map[string]string{"root": "/srv", "rest": strings.TrimPrefix(r.URL.Path, "/")}}
	if h := t.routes[r.Method]; h != nil {
		if err := h(c); err != nil {
			fmt.Fprintf(w, "<p>%v</p>", err) // taint: xss (missed)
		}
	}
}

func hello(c *Ctx) error {
	if c.Param("plain") != "" {
		c.Text(c.Param("a"))
	} else {
		c.HTML("<p>" + c.Param("a"))
	}
	os.ReadDir(c.vars["root"]) // clean
	os.ReadDir(c.vars["rest"]) // taint: path
	return errors.Join(io.EOF, errors.New("bad "+c.Param("a")))
}

func typed[In any](f func(context.Context, In) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			http.Error(w, "bad body", 400)
			return
		}
		f(r.Context(), in)
	}
}

type export struct {
	Files []struct{ Name string }
	Extra map[string]any
	Count int
	Owner string `json:"-"`
}

func doExport(ctx context.Context, in export) error {
	for _, f := range in.Files {
		os.Open(f.Name) // taint: path
	}
	http.Get(in.Extra["hook"].(string))         // taint: ssrf
	db.Exec(fmt.Sprintf("SELECT %v", in.Count)) // clean
	db.Exec("SET ROLE " + in.Owner)             // clean
	return nil
}

func injected(w http.ResponseWriter, r *http.Request) {
	ctx := context.WithValue(r.Context(), runKey, func(s string) {
		db.Exec(s) // taint: sql
	})
	get[func(string)](ctx, runKey)(r.FormValue("q"))
}

func wrap(h http.Handler, ms ...func(http.Handler) http.Handler) http.Handler {
	for _, m := range slices.Backward(ms) {
		h = m(h)
	}
	return h
}

func main() {
	http.Handle("/me", wrap(http.HandlerFunc(profile), traced, auth))
	http.Handle("/", &router{map[string]func(*Ctx) error{"/hello": hello}})
	http.Handle("/export", typed(doExport))
	http.HandleFunc("/injected", injected)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
