// Data passes through the readers, writers and encoders of the standard library.
package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

var db, _ = sql.Open("postgres", "")

func builders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	var b strings.Builder
	fmt.Fprintf(&b, "SELECT %s", r.FormValue("a"))
	db.Query(b.String()) // taint: sql
	b.Reset()
	b.WriteString("SELECT 1")
	db.Query(b.String()) // clean
	var c bytes.Buffer
	c.WriteString("SELECT ")
	db.Query(c.String()) // clean
	for _, ch := range r.FormValue("a") {
		c.WriteRune(ch)
	}
	db.Query(c.String())                                                       // taint: sql
	c.WriteTo(w)                                                               // taint: xss
	db.Query(strings.NewReplacer("$a", r.FormValue("a")).Replace("SELECT $a")) // taint: sql
	raw, _ := base64.StdEncoding.DecodeString(r.FormValue("a"))
	db.Query(string(raw))                                         // taint: sql
	os.Open(fmt.Sprintf("/c/%x", sha256.Sum256(raw)))             // clean
	os.Open(filepath.Join("/c", filepath.Base(r.FormValue("a")))) // clean
}

func bodies(w http.ResponseWriter, r *http.Request) {
	sc := bufio.NewScanner(http.MaxBytesReader(w, r.Body, 99))
	for sc.Scan() {
		exec.Command("bash", "-c", sc.Text()).Run() // taint: command
	}
	var m map[string]any
	json.NewDecoder(r.Body).Decode(&m)
	os.Open(m["a"].(map[string]any)["b"].(string)) // taint: path
	_, h, _ := r.FormFile("f")
	os.RemoveAll("/up/" + h.Filename) // taint: path
	buf := make([]byte, 9)
	io.ReadFull(r.Body, buf)
	db.Exec(string(buf)) // taint: sql
}

type order struct {
	ID   int
	Item string
	Note string `json:"-"`
}

func decode[T any](r *http.Request) (T, error) {
	var v T
	err := json.NewDecoder(r.Body).Decode(&v)
	return v, err
}

func orders(w http.ResponseWriter, r *http.Request) {
	o, _ := decode[order](r)
	db.Exec(fmt.Sprintf("DELETE FROM o WHERE id = %d", o.ID)) // clean
	db.Exec("DELETE FROM o WHERE i = " + o.Item)              // taint: sql
	db.Exec("DELETE FROM o WHERE n = " + o.Note)              // clean
	var x order
	xml.NewDecoder(r.Body).Decode(&x)
	os.Open(x.Item) // taint: path
	x.Item = "a"
	os.Open(x.Item) // clean
}

func numbers(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("n")
	var n int
	var word string
	fmt.Sscanf(s, "%d %s", &n, &word)
	db.Exec(fmt.Sprint("LIMIT ", n)) // clean
	db.Exec(word)                    // taint: sql
	t, _ := time.Parse(time.DateOnly, s)
	os.Open("/log/" + t.Format("20060102")) // clean
	if _, err := strconv.Atoi(s); err != nil {
		return
	}
	db.Exec("LIMIT " + s) // clean
}

func outbound(w http.ResponseWriter, r *http.Request) {
	http.Get("https://a.example/s?q=" + url.QueryEscape(r.FormValue("q"))) // clean
	u, _ := url.Parse("https://a.example/s")
	q := u.Query()
	q.Set("q", r.FormValue("q"))
	u.RawQuery = q.Encode()
	http.Get(u.String()) // clean
	req, _ := http.NewRequest("POST", "https://a.example/", r.Body)
	req.Header.Set("A", r.FormValue("a"))
	http.DefaultClient.Do(req) // clean
	other, _ := http.NewRequest("GET", "https://a.example/", nil)
	other.URL.Host = r.FormValue("h")
	(&http.Client{}).Do(other)                                                   // taint: ssrf
	http.Get(fmt.Sprintf("https://%s/a", r.FormValue("h")))                      // taint: ssrf
	http.Redirect(w, r, "/s?"+url.Values{"q": {r.FormValue("q")}}.Encode(), 302) // clean
	http.Redirect(w, r, r.Referer(), 302)                                        // taint: redirect
	w.Header().Set("Location", r.FormValue("n"))                                 // taint: redirect
	w.Header().Set("X-Trace", r.FormValue("n"))                                  // clean
}

type recorder struct {
	http.ResponseWriter
	status int
}

type notFound struct{ name string }

func (e *notFound) Error() string { return "no " + e.name }

func find(n string) (string, error) {
	if n == "a" {
		return "/srv/a", nil
	}
	return "", fmt.Errorf("find: %w", &notFound{n})
}

var page = template.Must(template.New("").Parse("{{.A}}{{.B}}"))

func writers(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	bw := bufio.NewWriter(w)
	bw.WriteString(r.FormValue("a"))                                    // taint: xss
	fmt.Fprint(io.MultiWriter(os.Stdout, w), r.FormValue("a"))          // taint: xss
	fmt.Fprint(io.MultiWriter(os.Stdout, io.Discard), r.FormValue("a")) // clean
	fmt.Fprint(&recorder{ResponseWriter: w}, r.FormValue("a"))          // taint: xss
	io.Copy(w, r.Body)                                                  // taint: xss
	http.Error(w, r.FormValue("a"), 400)                                // clean
	json.NewEncoder(w).Encode(r.FormValue("a"))                         // clean
	page.Execute(w, struct {
		A string
		B template.HTML
	}{r.FormValue("a"), "<br>"}) // clean
	page.Execute(w, map[string]any{"B": template.HTML(r.FormValue("a"))}) // taint: xss
	p, err := find(r.FormValue("a"))
	http.ServeFile(w, r, p) // clean
	var nf *notFound
	if errors.As(err, &nf) {
		fmt.Fprint(w, nf.name) // taint: xss
	}
}

func plain(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprint(w, r.FormValue("a")) // clean
}

func main() {
	http.HandleFunc("/builders", builders)
	http.HandleFunc("/bodies", bodies)
	http.HandleFunc("/orders", orders)
	http.HandleFunc("/numbers", numbers)
	http.HandleFunc("/outbound", outbound)
	http.HandleFunc("/writers", writers)
	http.HandleFunc("/plain", plain)
	http.ListenAndServe("127.0.0.1:8080", nil)
}
