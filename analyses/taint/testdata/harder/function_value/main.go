// Tables of functions, library functions as values, and method expressions.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

var db, _ = sql.Open("postgres", "")

var actions = map[string]func(string){
	"drop": func(t string) {
		db.Exec("DROP TABLE " + t) // taint: sql
	},
	"log": func(t string) { log.Print(t) },
}

func table(w http.ResponseWriter, r *http.Request) { actions[r.FormValue("do")](r.FormValue("table")) }

func library(w http.ResponseWriter, r *http.Request) {
	remove, query := os.Remove, db.Query
	remove(r.FormValue("f"))             // taint: path
	remove("/tmp/lock")                  // clean
	query(r.FormValue("q"))              // taint: sql
	query("SELECT $1", r.FormValue("q")) // clean
	get := r.FormValue
	http.Get(get("u")) // taint: ssrf
}

func compose(fs ...func(string) string) func(string) string {
	return func(s string) string {
		for _, f := range fs {
			s = f(s)
		}
		return s
	}
}

func composed(w http.ResponseWriter, r *http.Request) {
	tidy := compose(strings.TrimSpace, strings.ToLower)
	fmt.Fprint(w, tidy(r.FormValue("s"))) // taint: xss
	fmt.Fprint(w, tidy(" Hello "))        // clean
}

type job struct{ line string }

func (j *job) text() string { return j.line }

func expression(w http.ResponseWriter, r *http.Request) {
	text := (*job).text
	exec.Command("sh", "-c", text(&job{r.FormValue("l")})).Run() // taint: command
	exec.Command("sh", "-c", text(&job{"id"})).Run()             // clean
}

func mapped(w http.ResponseWriter, r *http.Request) {
	db.Exec(strings.Map(func(c rune) rune { return c }, r.FormValue("q")))         // taint: sql
	db.Exec(os.Expand("DROP $t", func(k string) string { return r.FormValue(k) })) // taint: sql
}

func main() {
	http.HandleFunc("/table", table)
	http.HandleFunc("/library", library)
	http.HandleFunc("/composed", composed)
	http.HandleFunc("/expression", expression)
	http.HandleFunc("/mapped", mapped)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
