// Data waits in the library's own containers and pipes.
package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"container/list"
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"sort"
	"sync"
	"time"
)

var db, _ = sql.Open("postgres", "")

func linked(w http.ResponseWriter, r *http.Request) {
	a, b := list.New(), list.New()
	a.PushBack(r.FormValue("f"))
	b.PushBack("/a")
	os.Open(a.Front().Value.(string)) // taint: path
	os.Open(b.Front().Value.(string)) // clean
}

func piped(w http.ResponseWriter, r *http.Request) {
	pr, pw := io.Pipe()
	go io.WriteString(pw, r.FormValue("q"))
	q, _ := io.ReadAll(pr)
	db.Query(string(q)) // taint: sql
}

func ranged(w http.ResponseWriter, r *http.Request) {
	var m sync.Map
	m.Store("k", r.FormValue("f"))
	m.Range(func(k, v any) bool {
		os.Open(v.(string)) // taint: path
		return true
	})
}

func tasks(w http.ResponseWriter, r *http.Request) {
	var m sync.Map
	m.Store("run", func(s string) {
		exec.Command("sh", "-c", s).Run() // taint: command
	})
	f, _ := m.Load("run")
	f.(func(string))(r.FormValue("l"))
}

func lazy(w http.ResponseWriter, r *http.Request) {
	get := sync.OnceValue(func() string { return r.FormValue("f") })
	os.Open(get()) // taint: path
	time.AfterFunc(time.Second, func() {
		os.Remove(r.FormValue("f")) // taint: path
	})
}

var pool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func pooled(w http.ResponseWriter, r *http.Request) {
	b := pool.Get().(*bytes.Buffer)
	defer pool.Put(b)
	b.Reset()
	b.WriteString(r.FormValue("s"))
	w.Write(b.Bytes()) // taint: xss
}

func sorted(w http.ResponseWriter, r *http.Request) {
	var keys []string
	for k := range r.URL.Query() {
		keys = append(keys, k)
	}
	sort.Strings(keys)
	db.Query(keys[0]) // taint: sql
}

func matched(w http.ResponseWriter, r *http.Request) {
	m := regexp.MustCompile(`/(.*)`).FindStringSubmatch(r.URL.Path)
	os.Open(m[1])                     // taint: path
	os.Open(string([]rune(m[1])[1:])) // taint: path
}

func zipped(w http.ResponseWriter, r *http.Request) {
	z, _ := gzip.NewReader(r.Body)
	line, _ := bufio.NewReader(z).ReadString('\n')
	db.Query(line) // taint: sql
	r.ParseMultipartForm(1 << 20)
	os.RemoveAll(r.MultipartForm.File["f"][0].Filename) // taint: path
	parts, _ := r.MultipartReader()
	part, _ := parts.NextPart()
	db.Query(part.FormName()) // taint: sql
}

func roundTrip(w http.ResponseWriter, r *http.Request) {
	type msg struct{ Q string }
	data, _ := json.Marshal(msg{r.FormValue("q")})
	var back msg
	json.Unmarshal(data, &back)
	db.Query(back.Q)      // taint: sql
	fmt.Fprint(w, back.Q) // taint: xss
}

func proxied(w http.ResponseWriter, r *http.Request) {
	target, _ := url.Parse(r.FormValue("u"))
	httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r) // taint: ssrf
}

func command(w http.ResponseWriter, r *http.Request) {
	cmd := exec.Command("sh", "-c", "cat")
	cmd.Stdin = r.Body
	out, _ := cmd.Output()
	db.Query("SELECT 1 WHERE a = $1", out) // clean
}

type safeHTML string

func (s safeHTML) String() string { return html.EscapeString(string(s)) }

func printed(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "<p>%s</p>", safeHTML(r.FormValue("s")))         // clean
	fmt.Fprintf(w, "<p>%s</p>", string(safeHTML(r.FormValue("s")))) // taint: xss
}

type ident string

func (i *ident) UnmarshalJSON(b []byte) error {
	*i = ident(b)
	return nil
}

type envelope struct {
	ident
	Meta map[string]struct{ Path *string }
}

func custom(w http.ResponseWriter, r *http.Request) {
	var batch []envelope
	json.NewDecoder(r.Body).Decode(&batch)
	for _, e := range batch {
		db.Query(string(e.ident))  // taint: sql
		os.Open(*e.Meta["a"].Path) // taint: path
	}
}

type secret struct{ text string }

func (s *secret) UnmarshalText(b []byte) error {
	s.text = string(b)
	return nil
}

func unexported(w http.ResponseWriter, r *http.Request) {
	var in struct{ Key secret }
	json.NewDecoder(r.Body).Decode(&in)
	db.Query(in.Key.text) // taint: sql
}

func main() {
	http.HandleFunc("/linked", linked)
	http.HandleFunc("/piped", piped)
	http.HandleFunc("/ranged", ranged)
	http.HandleFunc("/tasks", tasks)
	http.HandleFunc("/lazy", lazy)
	http.HandleFunc("/pooled", pooled)
	http.HandleFunc("/sorted", sorted)
	http.HandleFunc("/matched", matched)
	http.HandleFunc("/zipped", zipped)
	http.HandleFunc("/roundTrip", roundTrip)
	http.HandleFunc("/proxied", proxied)
	http.HandleFunc("/command", command)
	http.HandleFunc("/printed", printed)
	http.HandleFunc("/custom", custom)
	http.HandleFunc("/unexported", unexported)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
