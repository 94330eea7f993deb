// Each sanitiser protects its own kind of sink.
package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"html"
	"html/template"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	texttemplate "text/template"
)

var db, _ = sql.Open("postgres", "")

func escaped(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	s := r.FormValue("s")
	q := url.QueryEscape(s)
	http.Get("https://a.example/?q=" + q)  // clean
	http.Redirect(w, r, "/find?q="+q, 302) // clean
	h := template.HTMLEscapeString(s)
	fmt.Fprint(w, h)                          // clean
	exec.Command("sh", "-c", "echo "+h).Run() // taint: command
	os.Open(h)                                // taint: path
	http.Redirect(w, r, h, 302)               // taint: redirect
	b := path.Base(s)
	os.Open("/srv/" + b)                                  // clean
	fmt.Fprint(w, b)                                      // taint: xss
	db.Exec("DROP TABLE " + b)                            // taint: sql
	fmt.Fprint(w, strconv.Quote(s))                       // taint: xss
	os.Open(strings.ReplaceAll(s, "../", ""))             // taint: path
	os.Open(filepath.Join("/srv", filepath.Clean("/"+s))) // clean
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;")
var tidier = strings.NewReplacer("\n", "<br>")

func byHand(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, escaper.Replace(r.FormValue("s"))) // clean
	fmt.Fprint(w, tidier.Replace(r.FormValue("s")))  // taint: xss
}

func sometimes(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	if len(s) > 10 {
		s = html.EscapeString(s)
	}
	fmt.Fprint(w, s) // taint: xss
	t := r.FormValue("t")
	html.EscapeString(t)
	fmt.Fprint(w, t) // taint: xss
	items := r.Form["item"]
	safe := make([]string, len(items))
	for i := range items {
		safe[i] = html.EscapeString(items[i])
	}
	fmt.Fprint(w, safe) // clean
}

var safePage = template.Must(template.New("").Parse("{{.Title}}{{.Body}}"))
var rawPage = texttemplate.Must(texttemplate.New("").Parse("{{.}}"))

func templates(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	rawPage.Execute(w, s)          // taint: xss
	rawPage.Execute(io.Discard, s) // clean
	var buf bytes.Buffer
	safePage.Execute(&buf, map[string]any{"Title": s, "Body": template.HTML("<hr>")}) // clean
	w.Write(buf.Bytes())                                                              // clean
	var q strings.Builder
	rawPage.Execute(&q, s)
	db.Exec(q.String()) // taint: sql
}

func outgoing(w http.ResponseWriter, r *http.Request) {
	v := url.Values{}
	v.Set("q", r.FormValue("q"))
	v.Set("mirror", "https://b.example")
	u := url.URL{Scheme: "https", Host: "a.example", RawQuery: v.Encode()}
	http.Get(u.String())                                                   // clean
	http.Get(v.Get("mirror"))                                              // clean (false alarm: ssrf)
	http.Get(v.Get("q"))                                                   // taint: ssrf
	http.Get(fmt.Sprintf("https://a.example/users/%s", r.FormValue("id"))) // clean
	http.Get(fmt.Sprintf("https://%s.a.example/", r.FormValue("id")))      // taint: ssrf
	req, _ := http.NewRequest("GET", "https://a.example/", nil)
	req.Header.Set("X-From", r.Referer())
	http.DefaultClient.Do(req) // clean
	req.URL.Host = r.Header.Get("X-Upstream")
	http.DefaultClient.Do(req) // taint: ssrf
}

func commands(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	exec.Command("wc", "-l", "--", s).Run() // clean
	args := []string{"-c"}
	args = append(args, "ls "+s)
	exec.CommandContext(r.Context(), "/bin/bash", args...).Run() // taint: command
	c := exec.Command("sh", "-c", "cat")
	c.Stdin = strings.NewReader(s)
	c.Run() // clean
	f := strings.Fields(s)
	exec.Command(f[0], f[1:]...).Run() // taint: command
}

func main() {
	http.HandleFunc("/escaped", escaped)
	http.HandleFunc("/byHand", byHand)
	http.HandleFunc("/sometimes", sometimes)
	http.HandleFunc("/templates", templates)
	http.HandleFunc("/outgoing", outgoing)
	http.HandleFunc("/commands", commands)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
