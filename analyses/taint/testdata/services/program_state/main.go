// The order of writes, aliases and stored functions decide what a sink sees.
package main

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"html"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
)

var db, _ = sql.Open("postgres", "")

type config struct {
	inner *paths
	name  string
}
type paths struct{ log, data string }

func (c *config) defaults()        { c.inner.log = "/var/log/a" }
func (c config) rename(s string)   { c.name = s }
func (c *config) setName(s string) { c.name = s }

func nested(w http.ResponseWriter, r *http.Request) {
	c := &config{inner: &paths{r.FormValue("l"), r.FormValue("d")}}
	c.defaults()
	os.Open(c.inner.log)  // clean
	os.Open(c.inner.data) // taint: path
	c.rename(r.FormValue("n"))
	os.Open(c.name) // clean
	c.setName(r.FormValue("n"))
	os.Open(c.name) // taint: path
	c.setName("a")
	os.Open(c.name) // clean
	shallow := *c
	shallow.inner.log = r.FormValue("x")
	os.Open(c.inner.log) // taint: path
	*c = config{name: "b", inner: &paths{}}
	os.Open(c.inner.data) // clean
}

func exchange(a, b *string) { *a, *b = *b, *a }

func swapped(w http.ResponseWriter, r *http.Request) {
	a, b := r.FormValue("a"), "b"
	exchange(&a, &b)
	os.Open(a) // clean
	os.Open(b) // taint: path
	prev := "x"
	for _, v := range r.Form["v"] {
		os.Open(prev) // taint: path
		prev = v
	}
	for _, v := range r.Form["v"] {
		p := &paths{log: v}
		p.log = "a"
		os.Open(p.log) // clean
	}
}

func containers(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"a": r.FormValue("a")}
	delete(m, "a")
	os.Open(m["a"]) // clean
	n := map[string]string{"a": r.FormValue("a")}
	clear(n)
	os.Open(n["a"]) // clean
	s := []string{r.FormValue("a")}
	s[0] = "a"
	os.Open(s[0]) // clean
	args := []string{"-c", r.FormValue("a")}
	exec.Command("sh", args...).Run() // taint: command
	deep := map[string]map[string]string{"u": {"f": r.FormValue("f")}, "s": {"f": "a"}}
	os.Open(deep["u"]["f"]) // taint: path
	os.Open(deep["s"]["f"]) // clean
	rows := []paths{{"a", r.FormValue("a")}, {"b", "c"}}
	for _, p := range rows {
		os.Open(p.log)  // clean
		os.Open(p.data) // taint: path
	}
	tags := r.Form["t"]
	out := make([]string, len(tags))
	for i := range tags {
		out[i] = html.EscapeString(tags[i])
	}
	fmt.Fprint(w, out) // clean
	kv := map[string]string{}
	set := func(k, v string) { kv[k] = v }
	set("a", r.FormValue("a"))
	set("b", "b")
	os.Open(kv["b"]) // clean
	os.Open(kv["a"]) // taint: path
}

type bus struct{ subs map[string][]func(string) }

func (b *bus) on(t string, f func(string)) { b.subs[t] = append(b.subs[t], f) }
func (b *bus) emit(t, v string) {
	for _, f := range b.subs[t] {
		f(v)
	}
}

var events = &bus{map[string][]func(string){}}

func init() {
	events.on("upload", func(s string) {
		os.Open(s) // taint: path
	})
}

func emit(w http.ResponseWriter, r *http.Request) { events.emit("upload", r.FormValue("f")) }

var hooks sync.Map
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func stored(w http.ResponseWriter, r *http.Request) {
	hooks.Store("h", func(s string) {
		db.Exec(s) // taint: sql
	})
	h, _ := hooks.Load("h")
	h.(func(string))(r.FormValue("a"))
	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	b.WriteString(r.FormValue("a"))
	w.Write(b.Bytes()) // taint: xss
}

type renderer interface{ render(string) string }
type raw struct{}
type escaped struct{}

func (raw) render(s string) string     { return s }
func (escaped) render(s string) string { return html.EscapeString(s) }

func pick(kind string) renderer {
	if kind == "raw" {
		return raw{}
	}
	return escaped{}
}

func factory(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, pick("raw").render(r.FormValue("a")))  // taint: xss
	fmt.Fprint(w, pick("safe").render(r.FormValue("a"))) // clean
	var x renderer = raw{}
	x = escaped{}
	fmt.Fprint(w, x.render(r.FormValue("a"))) // clean
	f := strings.TrimSpace
	const strict = true
	if strict {
		f = html.EscapeString
	}
	fmt.Fprint(w, f(r.FormValue("a"))) // clean
	g := struct{ f func(string) string }{strings.TrimSpace}
	g.f = html.EscapeString
	fmt.Fprint(w, g.f(r.FormValue("a"))) // clean
	var v any = r.FormValue("a")
	if len(r.Form) > 1 {
		v = 1
	}
	switch v := v.(type) {
	case int:
		fmt.Fprint(w, v) // clean
	case string:
		fmt.Fprint(w, v) // taint: xss
	}
}

var current = "/srv/a"

func globals(w http.ResponseWriter, r *http.Request) {
	current = r.FormValue("a")
	os.Open(current) // taint: path
}

func get[T any](ctx context.Context, k any) T { v, _ := ctx.Value(k).(T); return v }

type ctxKey string

func contexts(w http.ResponseWriter, r *http.Request) {
	ctx := context.WithValue(context.WithValue(r.Context(), ctxKey("a"), r.FormValue("a")), ctxKey("b"), "b")
	os.Open(get[string](ctx, ctxKey("a")))                                      // taint: path
	os.Open(get[string](ctx, ctxKey("b")))                                      // clean
	os.Open(get[string](context.WithValue(ctx, ctxKey("a"), "c"), ctxKey("a"))) // clean
}

func main() {
	http.HandleFunc("/nested", nested)
	http.HandleFunc("/swapped", swapped)
	http.HandleFunc("/containers", containers)
	http.HandleFunc("/emit", emit)
	http.HandleFunc("/stored", stored)
	http.HandleFunc("/factory", factory)
	http.HandleFunc("/globals", globals)
	http.HandleFunc("/contexts", contexts)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
