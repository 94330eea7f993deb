// Data passes through workers, shared state and deferred calls.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

var db, _ = sql.Open("postgres", "")

type job struct {
	url, out string
	reply    chan string
}

var jobs = make(chan job, 8)

func worker() {
	for j := range jobs {
		http.Get(j.url)  // taint: ssrf
		os.Create(j.out) // clean
		j.reply <- j.url
	}
}

func submit(w http.ResponseWriter, r *http.Request) {
	j := job{r.FormValue("u"), "/tmp/out", make(chan string)}
	jobs <- j
	select {
	case s := <-j.reply:
		io.WriteString(w, s) // taint: xss
	case <-time.After(time.Second):
	}
}

func group(w http.ResponseWriter, r *http.Request) {
	var wg sync.WaitGroup
	var a, b string
	wg.Go(func() { a = r.FormValue("a") })
	wg.Go(func() { b = "x" })
	wg.Wait()
	os.Open(a) // taint: path
	os.Open(b) // clean
}

var cache, presets sync.Map
var last atomic.Pointer[job]
var motd atomic.Value

func save(w http.ResponseWriter, r *http.Request) {
	cache.Store("k", r.FormValue("v"))
	presets.Store(r.FormValue("k"), "v")
	last.Store(&job{url: r.FormValue("u"), out: "/tmp/x"})
	motd.Store(r.FormValue("m"))
}

func load(w http.ResponseWriter, r *http.Request) {
	v, _ := cache.Load("k")
	db.Exec(v.(string)) // taint: sql
	p, _ := presets.Load("k")
	db.Exec(p.(string))        // clean
	http.Get(last.Load().url)  // taint: ssrf
	os.Open(last.Load().out)   // clean
	fmt.Fprint(w, motd.Load()) // taint: xss
}

func deferred(w http.ResponseWriter, r *http.Request) {
	f := "/tmp/a"
	defer os.Remove(f) // clean
	defer func() {
		os.Remove(f) // taint: path
	}()
	f = r.FormValue("f")
}

func named(s string) (out string) { defer func() { out = "ls" }(); return s }
func late(s string) (out string)  { defer func() { out += s }(); return "ls " }

func results(w http.ResponseWriter, r *http.Request) {
	exec.Command("sh", "-c", named(r.FormValue("a"))).Run() // clean
	exec.Command("sh", "-c", late(r.FormValue("a"))).Run()  // taint: command
}

func recovered(w http.ResponseWriter, r *http.Request) {
	defer func() {
		if e := recover(); e != nil {
			fmt.Fprintf(w, "<p>%v</p>", e) // taint: xss
		}
	}()
	panic("bad " + r.FormValue("a"))
}

func cleared(w http.ResponseWriter, r *http.Request) {
	f := r.FormValue("f")
	reset := func() { f = "/tmp/a" }
	reset()
	os.Open(f) // clean
	g := "/tmp/b"
	show := func() string { return g }
	os.Open(show()) // clean
	g = r.FormValue("g")
	os.Open(show()) // taint: path
}

type key int

const (
	userKey key = iota
	zoneKey
)

type user struct{ name, role string }

func auth(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c, _ := r.Cookie("u")
		ctx := context.WithValue(r.Context(), userKey, &user{c.Value, "guest"})
		next(w, r.WithContext(context.WithValue(ctx, zoneKey, "eu")))
	}
}

func profile(_ http.ResponseWriter, r *http.Request) {
	u := r.Context().Value(userKey).(*user)
	db.Exec("SET a = " + u.name)                              // taint: sql
	db.Exec("SET ROLE " + u.role)                             // clean
	db.Exec("SET z = " + r.Context().Value(zoneKey).(string)) // clean
}

func main() {
	http.HandleFunc("/submit", submit)
	http.HandleFunc("/group", group)
	http.HandleFunc("/save", save)
	http.HandleFunc("/load", load)
	http.HandleFunc("/deferred", deferred)
	http.HandleFunc("/results", results)
	http.HandleFunc("/recovered", recovered)
	http.HandleFunc("/cleared", cleared)
	go worker()
	http.Handle("/p", auth(profile))
	http.ListenAndServe("127.0.0.1:8080", nil)
}
