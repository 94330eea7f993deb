// Replacers, wrapped writers, templates and builders in structs.
package main

import (
	"bufio"
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"os/exec"
	"strings"
	"text/template"
)

var db, _ = sql.Open("postgres", "")

func replaced(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	db.Query(strings.ReplaceAll("SELECT :c", ":c", s))          // taint: sql
	db.Query(strings.NewReplacer(":c", s).Replace("SELECT :c")) // taint: sql
	db.Query(strings.TrimPrefix("SELECT 1", s))                 // clean
	db.Query(string(fmt.Appendf(nil, "SELECT %s", s)))          // taint: sql
	db.Query(string(append([]byte("SELECT "), s...)))           // taint: sql
}

func buffered(w http.ResponseWriter, r *http.Request) {
	var a, b bytes.Buffer
	bw := bufio.NewWriter(&a)
	bw.WriteString(r.FormValue("s"))
	bw.Flush()
	b.WriteString("id")
	exec.Command("sh", "-c", a.String()).Run() // taint: command
	exec.Command("sh", "-c", b.String()).Run() // clean
}

type page struct{ head, body strings.Builder }

func (p *page) add(s string) { p.body.WriteString(s) }

func inStruct(w http.ResponseWriter, r *http.Request) {
	p := new(page)
	p.head.WriteString("<title>Hi</title>")
	p.add(r.FormValue("s"))
	io.WriteString(w, p.head.String()) // clean
	io.WriteString(w, p.body.String()) // taint: xss
}

var statement = template.Must(template.New("").Parse("SELECT {{.}}"))

func templated(w http.ResponseWriter, r *http.Request) {
	var a, b strings.Builder
	statement.Execute(&a, r.FormValue("c"))
	statement.Execute(&b, "1")
	db.Query(a.String()) // taint: sql
	db.Query(b.String()) // clean
}

type column struct{ name, alias string }

func (c column) String() string { return c.name }

func stringer(w http.ResponseWriter, r *http.Request) {
	db.Query(fmt.Sprintf("SELECT %s", column{r.FormValue("c"), "a"}))  // taint: sql
	db.Query(fmt.Sprintf("SELECT %s", column{"id", r.FormValue("a")})) // clean
}

func main() {
	http.HandleFunc("/replaced", replaced)
	http.HandleFunc("/buffered", buffered)
	http.HandleFunc("/inStruct", inStruct)
	http.HandleFunc("/templated", templated)
	http.HandleFunc("/stringer", stringer)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
