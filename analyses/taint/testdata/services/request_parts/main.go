// Less common parts of a request reach less common sinks.
package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

var db, _ = sql.Open("postgres", "")

func parts(w http.ResponseWriter, r *http.Request) {
	u, _, _ := r.BasicAuth()
	db.Exec(u)                                               // taint: sql
	fmt.Fprint(w, r.UserAgent())                             // taint: xss
	http.Redirect(w, r, "https://"+r.Host+r.RequestURI, 301) // clean
	http.Redirect(w, r, "/"+r.FormValue("n"), 302)           // taint: redirect
	http.ServeFile(w, r, "/srv"+r.URL.RawQuery)              // taint: path
	db.Exec(fmt.Sprint(r.ContentLength))                     // clean
	mr, _ := r.MultipartReader()
	p, _ := mr.NextPart()
	os.Create(p.FileName()) // taint: path
	for _, c := range r.Cookies() {
		db.Exec(c.Value) // taint: sql
	}
	w.Header()["Location"] = []string{r.FormValue("n")} // taint: redirect
	cmd := exec.Command("sh")
	cmd.Args = append(cmd.Args, "-c", r.FormValue("a")) // taint: command
}

func numbers(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.ParseInt(r.FormValue("n"), 10, 32)
	db.Exec(fmt.Sprintf("LIMIT %d", int32(n))) // clean
	var in struct {
		Page  int32
		Level uint8
		Raw   json.RawMessage
		Tags  []*string
	}
	json.NewDecoder(r.Body).Decode(&in)
	db.Exec(fmt.Sprintf("LIMIT %d", in.Page))  // clean
	db.Exec(fmt.Sprintf("LIMIT %v", in.Level)) // clean
	db.Exec(string(in.Raw))                    // taint: sql
	db.Exec(*in.Tags[0])                       // taint: sql
	db.Exec(strconv.Quote(r.FormValue("a")))   // taint: sql
	b := []byte(r.FormValue("a"))
	for i := range b {
		b[i] ^= 1
	}
	db.Exec(string(b)) // taint: sql
	d, _ := time.ParseDuration(r.FormValue("d"))
	db.Exec(d.String())                                                 // clean
	db.Exec(string(strconv.AppendInt([]byte(r.FormValue("a")), n, 10))) // taint: sql
}

type client struct {
	base string
	hc   *http.Client
}

func (c *client) get(p string) {
	req, _ := http.NewRequest("GET", fmt.Sprintf("%s/items/%s", c.base, p), nil)
	c.hc.Do(req) // clean
}

var api = &client{"https://api.example", http.DefaultClient}

func outgoing(w http.ResponseWriter, r *http.Request) {
	api.get(r.FormValue("id"))
	out := r.Clone(r.Context())
	out.URL, _ = url.Parse("https://backend.example/")
	http.DefaultClient.Do(out) // clean
	base, _ := url.Parse("https://a.example/")
	ref, _ := url.Parse(r.FormValue("u"))
	http.Get(base.ResolveReference(ref).String()) // taint: ssrf
	ref.Scheme, ref.Host = "https", "a.example"
	http.Get(ref.String()) // clean
	var sb strings.Builder
	sb.WriteString("https://a.example/items/")
	sb.WriteString(url.PathEscape(r.FormValue("a")))
	http.Get(sb.String()) // clean
	resp, _ := http.Get("https://a.example/")
	io.Copy(w, resp.Body) // clean
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"v":%q}`, v) // clean
}

func responses(w http.ResponseWriter, r *http.Request) {
	t, _ := template.New("").Parse("<p>" + r.FormValue("a"))
	t.Execute(w, nil) // taint: xss
	var buf bytes.Buffer
	template.Must(template.New("").Parse("{{.}}")).Execute(&buf, r.FormValue("a"))
	w.Write(buf.Bytes()) // clean
	pr, pw := io.Pipe()
	go func() { io.WriteString(pw, r.FormValue("a")); pw.Close() }()
	io.Copy(w, pr)                                           // taint: xss
	fmt.Fprint(w, errors.Join(errors.New(r.FormValue("a")))) // taint: xss
	var name string
	db.QueryRow("SELECT n FROM u WHERE id = ?", r.FormValue("id")).Scan(&name)                                                        // clean
	fmt.Fprint(w, name)                                                                                                               // clean
	fmt.Fprint(w, strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;", `"`, "&quot;", "'", "&#39;").Replace(r.FormValue("a"))) // clean
}

func asJSON(w http.ResponseWriter, r *http.Request) { writeJSON(w, r.FormValue("a")) }

func main() {
	http.HandleFunc("/parts", parts)
	http.HandleFunc("/numbers", numbers)
	http.HandleFunc("/outgoing", outgoing)
	http.HandleFunc("/responses", responses)
	http.HandleFunc("/asJSON", asJSON)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
