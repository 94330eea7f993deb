// Constants arrive through fields, results and package variables.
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
)

var db, _ = sql.Open("postgres", "")

type config struct{ unsafe bool }

func (c config) run(line string) {
	if c.unsafe {
		exec.Command("sh", "-c", line).Run() // clean
	}
}

func inField(w http.ResponseWriter, r *http.Request) { config{}.run(r.FormValue("line")) }

func mode() string { return "production" }

var verbose = false

func inResult(w http.ResponseWriter, r *http.Request) {
	switch mode() {
	case "development":
		db.Exec(r.FormValue("q")) // clean
	case "production":
		os.Open(r.FormValue("f")) // taint: path
	}
	if verbose {
		fmt.Fprint(w, r.FormValue("q")) // clean
	}
}

var open bool

func toggle(w http.ResponseWriter, r *http.Request) { open = r.Method == "POST" }

func toggled(w http.ResponseWriter, r *http.Request) {
	if open {
		http.Get(r.FormValue("u")) // taint: ssrf
	}
}

func render(s string, escape bool) string {
	if escape {
		s = html.EscapeString(s)
	}
	return s
}

func page(s string, trusted bool) string { return "<p>" + render(s, !trusted) + "</p>" }

func twoLevels(w http.ResponseWriter, r *http.Request) {
	io.WriteString(w, page(r.FormValue("s"), false)) // clean
	io.WriteString(w, page(r.FormValue("s"), true))  // taint: xss
}

func emptyLoop(w http.ResponseWriter, r *http.Request) {
	q, n := "SELECT 1", 0
	for i := 0; i < n; i++ {
		q += r.FormValue("q")
	}
	db.Query(q) // clean
}

func main() {
	http.HandleFunc("/inField", inField)
	http.HandleFunc("/inResult", inResult)
	http.HandleFunc("/toggle", toggle)
	http.HandleFunc("/toggled", toggled)
	http.HandleFunc("/twoLevels", twoLevels)
	http.HandleFunc("/emptyLoop", emptyLoop)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
