// Writers wrap writers, and the content type decides.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"text/template"
)

type counting struct {
	http.ResponseWriter
	status int
}

func wrapped(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(&counting{ResponseWriter: w}, r.FormValue("s")) // taint: xss
	bw := bufio.NewWriter(w)
	bw.WriteString(r.FormValue("s")) // taint: xss
	bl := bufio.NewWriter(os.Stdout)
	bl.WriteString(r.FormValue("s"))                           // clean
	fmt.Fprint(io.MultiWriter(os.Stderr, w), r.FormValue("s")) // taint: xss
	fmt.Fprint(io.Discard, r.FormValue("s"))                   // clean
}

func asText(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprint(w, r.FormValue("s")) // clean
}

func asHTML(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprint(w, r.FormValue("s")) // taint: xss
}

func encoded(w http.ResponseWriter, r *http.Request) {
	json.NewEncoder(w).Encode(r.FormValue("s")) // clean
}

var page = template.Must(template.New("").Parse("<p>{{.Name}}</p>"))

func textTemplate(w http.ResponseWriter, r *http.Request) {
	page.Execute(w, struct{ Name string }{r.FormValue("s")})         // taint: xss
	page.Execute(os.Stdout, struct{ Name string }{r.FormValue("s")}) // clean
}

type shell struct{}

func (shell) Write(p []byte) (int, error) {
	return len(p), exec.Command("sh", "-c", string(p)).Run() // taint: command
}

func own(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(shell{}, "echo %s", r.FormValue("s")) }

func later(w http.ResponseWriter, r *http.Request) {
	var b bytes.Buffer
	fmt.Fprint(&b, r.FormValue("s")) // clean
	b.WriteTo(w)                     // taint: xss
}

func main() {
	http.HandleFunc("/wrapped", wrapped)
	http.HandleFunc("/asText", asText)
	http.HandleFunc("/asHTML", asHTML)
	http.HandleFunc("/encoded", encoded)
	http.HandleFunc("/textTemplate", textTemplate)
	http.HandleFunc("/own", own)
	http.HandleFunc("/later", later)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
