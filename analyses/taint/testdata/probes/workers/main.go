// Jobs cross goroutines through pools, replies and a bus.
package main

import (
	"database/sql"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

var db, _ = sql.Open("postgres", "")

type task struct {
	url, out string
	reply    chan string
}

var tasks = make(chan *task, 4)

func work() {
	for {
		select {
		case t := <-tasks:
			http.Get(t.url)  // taint: ssrf
			os.Create(t.out) // clean
			t.reply <- "fetched " + t.url
		case <-time.After(time.Minute):
		}
	}
}

func submit(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	t := &task{url: r.FormValue("u"), out: "/tmp/out", reply: make(chan string, 1)}
	tasks <- t
	io.WriteString(w, <-t.reply) // taint: xss
}

func stage(in <-chan string, f func(string) string) <-chan string {
	out := make(chan string)
	go func() {
		defer close(out)
		for s := range in {
			out <- f(s)
		}
	}()
	return out
}

func emit(items ...string) <-chan string {
	c := make(chan string, len(items))
	for _, s := range items {
		c <- s
	}
	close(c)
	return c
}

func staged(w http.ResponseWriter, r *http.Request) {
	for s := range stage(stage(emit(r.Form["a"]...), strings.TrimSpace), html.EscapeString) {
		fmt.Fprint(w, s) // clean
		db.Exec(s)       // taint: sql
	}
	for s := range stage(emit("VACUUM"), strings.ToLower) {
		db.Exec(s) // clean
	}
}

func gathered(w http.ResponseWriter, r *http.Request) {
	var wg sync.WaitGroup
	names, sizes := make([]string, 2), make([]string, 2)
	for i, k := range []string{"a", "b"} {
		wg.Go(func() {
			names[i] = r.FormValue(k)
			sizes[i] = strconv.Itoa(len(names[i]))
		})
	}
	wg.Wait()
	os.Open(names[0]) // taint: path
	os.Open(sizes[0]) // clean
}

type event interface{ topic() string }
type renamed struct{ to string }
type purged struct{ dir string }

func (renamed) topic() string { return "renamed" }
func (purged) topic() string  { return "purged" }

type bus struct{ subs map[string][]func(event) }

func (b *bus) on(t string, f func(event)) { b.subs[t] = append(b.subs[t], f) }
func (b *bus) publish(e event) {
	for _, f := range b.subs[e.topic()] {
		go f(e)
	}
}

var events = &bus{subs: map[string][]func(event){}}

func apply(e event) {
	switch e := e.(type) {
	case renamed:
		os.Rename("/srv/old", e.to) // taint: path
	case purged:
		os.RemoveAll(e.dir) // clean
	}
}

func init() {
	go work()
	events.on("renamed", apply)
	events.on("purged", apply)
}

func rename(w http.ResponseWriter, r *http.Request) {
	events.publish(renamed{r.FormValue("to")})
	events.publish(purged{"/srv/cache"})
}

type config struct{ upstream, logDir string }

var current atomic.Pointer[config]
var hooks sync.Map

func configure(w http.ResponseWriter, r *http.Request) {
	current.Store(&config{upstream: r.FormValue("up"), logDir: "/var/log"})
	hooks.Store("run", func(s string) {
		exec.Command("sh", "-c", s).Run() // taint: command
	})
}

func use(w http.ResponseWriter, r *http.Request) {
	c := current.Load()
	http.Get(c.upstream) // taint: ssrf
	os.ReadDir(c.logDir) // clean
	if h, ok := hooks.Load("run"); ok {
		h.(func(string))(r.FormValue("line"))
	}
}

func later(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	time.AfterFunc(time.Hour, func() {
		os.Remove(name) // taint: path
	})
	lazy := sync.OnceValue(func() string { return name })
	fixed := sync.OnceValue(func() string { return "/srv/a" })
	os.Open(lazy())  // taint: path
	os.Open(fixed()) // clean
}

func main() {
	http.HandleFunc("/submit", submit)
	http.HandleFunc("/staged", staged)
	http.HandleFunc("/gathered", gathered)
	http.HandleFunc("/rename", rename)
	http.HandleFunc("/configure", configure)
	http.HandleFunc("/use", use)
	http.HandleFunc("/later", later)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
