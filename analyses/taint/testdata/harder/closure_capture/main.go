// Closures nest, share state and serve as options.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

func cell() (get func() string, set func(string)) {
	v := "SELECT 1"
	return func() string { return v }, func(s string) { v = s }
}

func shared(w http.ResponseWriter, r *http.Request) {
	getA, setA := cell()
	getB, setB := cell()
	setA(r.FormValue("q"))
	setB("SELECT 2")
	db.Query(getA()) // taint: sql
	db.Query(getB()) // clean
}

type options struct{ dir, log string }

func withDir(d string) func(*options) { return func(o *options) { o.dir = d } }
func withLog(l string) func(*options) { return func(o *options) { o.log = l } }

func build(opts ...func(*options)) *options {
	o := &options{dir: "/srv", log: "/var/log/a"}
	for _, opt := range opts {
		opt(o)
	}
	return o
}

func optioned(w http.ResponseWriter, r *http.Request) {
	o := build(withDir(r.FormValue("dir")), withLog("/var/log/b"))
	os.ReadDir(o.dir)                      // taint: path
	os.Create(o.log)                       // clean
	os.ReadDir(build(withDir("/opt")).dir) // clean
}

func curried(w http.ResponseWriter, r *http.Request) {
	join := func(a string) func(string) func() string {
		return func(b string) func() string { return func() string { return a + b } }
	}
	exec.Command("sh", "-c", join("ls ")(r.FormValue("d"))()).Run() // taint: command
	exec.Command("sh", "-c", join("ls ")("/")()).Run()              // clean
}

func cleared(w http.ResponseWriter, r *http.Request) {
	to := r.FormValue("to")
	home := func() { to = "/" }
	home()
	http.Redirect(w, r, to, http.StatusFound) // clean
}

func main() {
	http.HandleFunc("/shared", shared)
	http.HandleFunc("/optioned", optioned)
	http.HandleFunc("/curried", curried)
	http.HandleFunc("/cleared", cleared)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
