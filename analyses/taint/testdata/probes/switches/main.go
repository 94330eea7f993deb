// Settings that are constant make some flows dead.
package main

import (
	"database/sql"
	"html"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
)

var db, _ = sql.Open("postgres", "")

type mode int

const (
	strict mode = iota
	loose
)

type settings struct {
	mode mode
	raw  bool
}

func render(s settings, text string) string {
	if s.raw {
		return text
	}
	return html.EscapeString(text)
}

func page(s settings, text string) string { return "<p>" + render(s, text) + "</p>" }

func byStruct(w http.ResponseWriter, r *http.Request) {
	io.WriteString(w, page(settings{}, r.FormValue("t")))          // clean
	io.WriteString(w, page(settings{raw: true}, r.FormValue("t"))) // taint: xss
}

type store struct{ mode mode }

func newStore(m mode) *store { return &store{m} }
func (s *store) name(n string) string {
	switch s.mode {
	case loose:
		return n
	default:
		return filepath.Base(n)
	}
}

func byField(w http.ResponseWriter, r *http.Request) {
	os.Open(newStore(strict).name(r.FormValue("n"))) // clean
	os.Open(newStore(loose).name(r.FormValue("n")))  // taint: path
}

var allowShell = false
var maintenance = false

func enabled() bool                                 { return allowShell }
func toggle(w http.ResponseWriter, r *http.Request) { maintenance = true }

func byGlobal(w http.ResponseWriter, r *http.Request) {
	if enabled() {
		exec.Command("sh", "-c", r.FormValue("c")).Run() // clean
	}
	if maintenance {
		exec.Command("sh", "-c", r.FormValue("c")).Run() // taint: command
	}
	if os.Getenv("SHELL_OK") != "" {
		exec.Command("sh", "-c", r.FormValue("c")).Run() // taint: command
	}
}

const retries = 0
const env = "prod"

func byLoop(w http.ResponseWriter, r *http.Request) {
	target := "https://a.example"
	for i := 0; i < retries; i++ {
		target = r.FormValue("fallback")
	}
	http.Get(target) // clean
	for range 2 {
		http.Get(target) // taint: ssrf
		target = r.FormValue("fallback")
	}
}

func pick(e, dev, prod string) string {
	if e == "dev" {
		return dev
	}
	return prod
}

func refuse() { panic("disabled") }

func byString(w http.ResponseWriter, r *http.Request) {
	db.Exec(pick(env, r.FormValue("q"), "VACUUM")) // clean
	db.Exec(pick(env, "VACUUM", r.FormValue("q"))) // taint: sql
	refuse()
	db.Exec(r.FormValue("q")) // clean
}

func unused(q string) {
	db.Exec(q) // clean
}

func byFunc(w http.ResponseWriter, r *http.Request) {
	var hook func(string)
	if env == "dev" {
		hook = unused
	}
	if hook != nil {
		hook(r.FormValue("q"))
	}
}

func main() {
	http.HandleFunc("/byStruct", byStruct)
	http.HandleFunc("/byField", byField)
	http.HandleFunc("/toggle", toggle)
	http.HandleFunc("/byGlobal", byGlobal)
	http.HandleFunc("/byLoop", byLoop)
	http.HandleFunc("/byString", byString)
	http.HandleFunc("/byFunc", byFunc)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
