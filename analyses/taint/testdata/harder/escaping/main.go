// Escapes on one path only, for the wrong sink, or too early.
package main

import (
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
)

var db, _ = sql.Open("postgres", "")

func onePath(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	if len(s) > 3 {
		s = html.EscapeString(s)
	}
	fmt.Fprint(w, s) // taint: xss
}

func partly(w http.ResponseWriter, r *http.Request) {
	a, b := template.HTMLEscapeString(r.FormValue("a")), r.FormValue("b")
	fmt.Fprintf(w, "<p>%s</p>", a)            // clean
	fmt.Fprintf(w, "<p>%s%s</p>", a, b)       // taint: xss
	exec.Command("sh", "-c", "echo "+a).Run() // taint: command
}

func discarded(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	_ = html.EscapeString(s)
	fmt.Fprint(w, s) // taint: xss
}

func eachItem(w http.ResponseWriter, r *http.Request) {
	var items []string
	for _, s := range r.URL.Query()["s"] {
		items = append(items, html.EscapeString(s))
	}
	fmt.Fprint(w, strings.Join(items, "<br>")) // clean
}

type note struct{ Title, Body string }

func inPlace(w http.ResponseWriter, r *http.Request) {
	var n note
	json.NewDecoder(r.Body).Decode(&n)
	n.Title = html.EscapeString(n.Title)
	fmt.Fprint(w, n.Title) // clean
	fmt.Fprint(w, n.Body)  // taint: xss
}

func paths(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	os.Open(filepath.Join("/srv", filepath.Base(name)))          // clean
	db.Query(filepath.Base(name))                                // taint: sql
	os.Open(fmt.Sprintf("/srv/%x", sha256.Sum256([]byte(name)))) // clean
	if filepath.IsLocal(name) {
		os.Open(filepath.Join("/srv", name)) // clean
	}
	raw, _ := base64.StdEncoding.DecodeString(name)
	os.Open(string(raw)) // taint: path
}

func asValue(w http.ResponseWriter, r *http.Request) {
	escape := html.EscapeString
	fmt.Fprint(w, escape(r.FormValue("s"))) // clean
}

func main() {
	http.HandleFunc("/onePath", onePath)
	http.HandleFunc("/partly", partly)
	http.HandleFunc("/discarded", discarded)
	http.HandleFunc("/eachItem", eachItem)
	http.HandleFunc("/inPlace", inPlace)
	http.HandleFunc("/paths", paths)
	http.HandleFunc("/asValue", asValue)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
