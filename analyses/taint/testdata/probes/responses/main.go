// What is written matters only where a browser renders it.
package main

import (
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

var db, _ = sql.Open("postgres", "")

type view struct {
	out io.Writer
	err error
}

func (v *view) printf(format string, a ...any) {
	_, v.err = fmt.Fprintf(v.out, format, a...) // taint: xss
}

func (v *view) debugf(format string, a ...any) {
	_, v.err = fmt.Fprintf(v.out, format, a...) // clean
}

func views(w http.ResponseWriter, r *http.Request) {
	(&view{out: w}).printf("<p>%s</p>", r.FormValue("a"))
	(&view{out: os.Stdout}).debugf("%s", r.FormValue("a"))
	(&view{out: w}).debugf("%d", len(r.FormValue("a")))
	fmt.Fprint(io.MultiWriter(os.Stdout, w), r.FormValue("a"))          // taint: xss
	fmt.Fprint(io.MultiWriter(os.Stdout, io.Discard), r.FormValue("a")) // clean
	gz := gzip.NewWriter(w)
	gz.Write([]byte(r.FormValue("a")))                // taint: xss
	log.New(os.Stderr, "", 0).Print(r.FormValue("a")) // clean
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(v) // clean
}

func respond(w http.ResponseWriter, kind, body string) {
	w.Header().Set("Content-Type", kind)
	io.WriteString(w, body) // clean
}

func types(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, 200, map[string]string{"a": r.FormValue("a")})
	respond(w, "text/plain", r.FormValue("a"))
}

func changed(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	if r.FormValue("f") == "html" {
		w.Header().Set("Content-Type", "text/html")
	}
	io.WriteString(w, r.FormValue("a")) // taint: xss
}

func tooLate(w http.ResponseWriter, r *http.Request) {
	io.WriteString(w, "<html>")
	w.Header().Set("Content-Type", "text/plain")
	io.WriteString(w, r.FormValue("a")) // taint: xss
}

func plain(next http.HandlerFunc) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "text/plain")
		next(rw, r)
	}
}

func init() {
	http.Handle("/plain", plain(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, r.FormValue("a")) // clean
	}))
}

type page struct {
	Title string
	Body  template.HTML
}

func pages(w http.ResponseWriter, r *http.Request) {
	t := template.Must(template.New("").Parse("{{.Title}}{{.Body}}"))
	t.Execute(w, page{r.FormValue("t"), template.HTML(html.EscapeString(r.FormValue("b")))}) // clean
	body := template.HTML("<i>" + r.FormValue("b") + "</i>")                                 // taint: xss
	t.Execute(w, page{Body: body})                                                           // clean
	own, _ := template.New("").Parse(r.FormValue("t"))
	own.Execute(w, nil) // taint: xss
}

func proxied(w http.ResponseWriter, r *http.Request) {
	resp, err := http.Get("https://a.example/?q=" + url.QueryEscape(r.FormValue("q"))) // clean
	if err != nil {
		return
	}
	io.Copy(w, resp.Body) // clean
	base, _ := url.Parse("https://a.example/")
	ref, _ := url.Parse(r.FormValue("ref"))
	http.Get(base.ResolveReference(ref).String()) // taint: ssrf
	u := *base
	u.Path = r.FormValue("p")
	http.Get(u.String()) // clean
	q := base.Query()
	q.Set("q", r.FormValue("q"))
	base.RawQuery = q.Encode()
	http.Redirect(w, r, base.String(), 302) // clean
	out := r.Clone(r.Context())
	out.URL, _ = url.Parse("https://b.example/")
	http.DefaultClient.Do(out) // clean
	var b strings.Builder
	b.WriteString("https://a.example/items/")
	b.WriteString(r.FormValue("id"))
	http.Get(b.String())                                      // clean
	net.Dial("tcp", net.JoinHostPort(r.FormValue("h"), "80")) // taint: ssrf
}

const api = "https://a.example"

func formats(w http.ResponseWriter, r *http.Request) {
	id := r.FormValue("id")
	http.Get(fmt.Sprintf("%s/items/%s", api, id))                     // clean
	http.Get(api + id)                                                // taint: ssrf
	http.Get(strings.Join([]string{api, "items", id}, "/"))           // clean
	db.Exec(strings.Replace("SELECT {c}", "{c}", id, 1))              // taint: sql
	db.Exec("SELECT " + strings.Repeat("?,", strings.Count(id, ","))) // clean
	db.Exec(os.Expand("SELECT $c", r.FormValue))                      // taint: sql
	db.Exec(string(fmt.Appendf(nil, "SELECT %s", id)))                // taint: sql
	on, _ := strconv.ParseBool(id)
	d, _ := time.ParseDuration(id)
	db.Exec(fmt.Sprint(on, d)) // clean
}

func main() {
	http.HandleFunc("/views", views)
	http.HandleFunc("/types", types)
	http.HandleFunc("/changed", changed)
	http.HandleFunc("/tooLate", tooLate)
	http.HandleFunc("/pages", pages)
	http.HandleFunc("/proxied", proxied)
	http.HandleFunc("/formats", formats)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
