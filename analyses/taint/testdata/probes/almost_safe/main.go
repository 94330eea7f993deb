// Each of these looks like a way to make data harmless, and is not.
package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"unicode"
)

var db, _ = sql.Open("postgres", "")

type inner struct{ file string }
type outer struct{ in *inner }

func fresh(s string) *outer   { return &outer{&inner{s}} }
func (o *outer) set(s string) { o.in.file = s }
func (o *outer) setIf(ok bool) {
	if ok {
		o.set("/a")
	}
}

func stores(w http.ResponseWriter, r *http.Request) {
	a := fresh(r.FormValue("f"))
	a.setIf(r.Method == "GET")
	os.Open(a.in.file) // taint: path
	b := fresh("/a")
	b.set("/b")
	b.set(r.FormValue("f"))
	os.Open(b.in.file) // taint: path
	c := fresh(r.FormValue("f"))
	defer c.set("/a")
	os.Open(c.in.file) // taint: path
	d := fresh("/a")
	d.set("/b")
	for range 2 {
		os.Open(d.in.file) // taint: path
		d.set(r.FormValue("f"))
	}
	var all []*outer
	for _, f := range r.Form["f"] {
		all = append(all, fresh(f))
	}
	all[0].set("/a")
	os.Open(all[1].in.file) // taint: path
	e := fresh(r.FormValue("f"))
	go e.set("/a")
	os.Open(e.in.file) // taint: path
	g := fresh(r.FormValue("f"))
	before := g.in.file
	g.set("/a")
	os.Open(before) // taint: path
}

func chain(n int, s string) *outer {
	o := fresh(s)
	if n > 0 {
		older := chain(n-1, s)
		o.set("/a")
		os.Open(older.in.file) // taint: path
	}
	return o
}

func recursive(w http.ResponseWriter, r *http.Request) { chain(2, r.FormValue("f")) }

var known = map[string]bool{"a": true}

func must(s string) {
	if !known[s] {
		panic("unknown")
	}
}

func swallow(s string) {
	defer func() { recover() }()
	must(s)
}

func warn(ok bool) {
	if !ok {
		log.Print("odd")
	}
}

func fail(err error) {
	if err != nil {
		panic(err)
	}
}

func panics(w http.ResponseWriter, r *http.Request) {
	a, b, c, d := r.FormValue("a"), r.FormValue("b"), r.FormValue("c"), r.FormValue("d")
	db.Exec(a) // taint: sql
	must(a)
	db.Exec(b) // taint: sql
	swallow(b)
	db.Exec(b) // taint: sql
	defer must(c)
	db.Exec(c) // taint: sql
	warn(known[d])
	db.Exec(d) // taint: sql
	_, err := strconv.Atoi(d)
	fail(err)
	db.Exec(d) // clean
}

func getters(w http.ResponseWriter, r *http.Request) {
	if known[r.URL.Query().Get("a")] {
		db.Exec(r.URL.Query().Get("a")) // clean
		db.Exec(r.Header.Get("a"))      // taint: sql
		db.Exec(r.PostFormValue("a"))   // taint: sql
	}
}

func startsWell(s string) bool {
	for _, c := range s {
		return c >= 'a' && c <= 'z'
	}
	return false
}

func someLetters(s string) bool {
	for i, c := range s {
		if i < 3 && !unicode.IsLetter(c) {
			return false
		}
	}
	return true
}

func printable(s string) bool {
	for i := 0; i < len(s); i++ {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

func digits(s string) bool {
	for i := 0; i < len(s); i++ {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

func everyOther(s string) bool {
	for i := 0; i < len(s); i += 2 {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

func characters(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	if startsWell(s) {
		db.Exec(s) // taint: sql
	}
	if someLetters(s) {
		db.Exec(s) // taint: sql
	}
	if printable(s) {
		db.Exec(s) // taint: sql
	}
	if digits(s) {
		db.Exec(s) // clean
	}
	if everyOther(s) {
		db.Exec(s) // taint: sql
	}
	if !strings.ContainsFunc(s, func(c rune) bool { return c == '/' || c == '\\' }) {
		os.Open("/srv/" + s) // clean
		db.Exec(s)           // taint: sql
	}
	if strings.ContainsFunc(s, unicode.IsLetter) {
		db.Exec(s) // taint: sql
	}
	db.Exec(strings.Map(func(c rune) rune { return c + 1 }, s)) // taint: sql
}

func elements(w http.ResponseWriter, r *http.Request) {
	a := strings.Split(r.FormValue("a"), ",")
	for i := range a {
		if i > 0 {
			a[i] = html.EscapeString(a[i])
		}
	}
	fmt.Fprint(w, a) // taint: xss
	b := strings.Split(r.FormValue("b"), ",")
	for i := range b {
		b[i] = html.EscapeString(b[i])
	}
	b[0] = r.FormValue("c")
	fmt.Fprint(w, b) // taint: xss
	c := strings.Split(r.FormValue("c"), ",")
	for i := range c {
		c[i] = html.EscapeString(c[i])
	}
	c = append(c, r.FormValue("d"))
	fmt.Fprint(w, c) // taint: xss
	d := strings.Split(r.FormValue("d"), ",")
	head := d[:1]
	for i := range head {
		head[i] = html.EscapeString(head[i])
	}
	fmt.Fprint(w, d) // taint: xss
	var arr [2]string
	view := arr[:]
	view[1] = r.FormValue("e")
	db.Exec(arr[1]) // taint: sql
	grid := [][]string{{"a"}, {"b"}}
	grid[len(d)][0] = r.FormValue("f")
	db.Exec(grid[0][0]) // taint: sql
	rows := []inner{{"a"}, {r.FormValue("g")}}
	rows[0], rows[1] = rows[1], rows[0]
	db.Exec(rows[0].file) // taint: sql
}

func builders(w http.ResponseWriter, r *http.Request) {
	var b strings.Builder
	b.WriteString("https://")
	b.WriteString(r.FormValue("h"))
	b.WriteString("/a/b")
	http.Get(b.String()) // taint: ssrf
	var c strings.Builder
	if r.Method == "GET" {
		c.WriteString("https://a.example/")
	}
	c.WriteString(r.FormValue("h"))
	http.Get(c.String()) // taint: ssrf
	var d bytes.Buffer
	d.WriteString("https://a.example/")
	d.Reset()
	d.WriteString(r.FormValue("h"))
	http.Get(d.String()) // taint: ssrf
}

type verbatim string

func (v *verbatim) UnmarshalJSON(b []byte) error { *v = verbatim(b); return nil }

type forXML string

func (v *forXML) UnmarshalXML(*xml.Decoder, xml.StartElement) error { *v = "a"; return nil }

type aliased struct{ Name string }

func (a *aliased) UnmarshalJSON(b []byte) error {
	type plain aliased
	return json.Unmarshal(b, (*plain)(a))
}

func decoders(w http.ResponseWriter, r *http.Request) {
	var in struct {
		A verbatim
		B forXML
		C aliased
		D []aliased
	}
	json.NewDecoder(r.Body).Decode(&in)
	db.Exec(string(in.A)) // taint: sql
	db.Exec(string(in.B)) // taint: sql
	db.Exec(in.C.Name)    // taint: sql
	db.Exec(in.D[0].Name) // taint: sql
	var top aliased
	json.NewDecoder(r.Body).Decode(&top)
	db.Exec(top.Name) // taint: sql
}

func maybeReset(r *http.Request) (s string) {
	defer func() {
		if r.Method == "GET" {
			s = "a"
		}
	}()
	defer func() { s = r.FormValue("a") }()
	return "b"
}

func deferred(w http.ResponseWriter, r *http.Request) {
	db.Exec(maybeReset(r)) // taint: sql
}

func main() {
	http.HandleFunc("/stores", stores)
	http.HandleFunc("/recursive", recursive)
	http.HandleFunc("/panics", panics)
	http.HandleFunc("/getters", getters)
	http.HandleFunc("/characters", characters)
	http.HandleFunc("/elements", elements)
	http.HandleFunc("/builders", builders)
	http.HandleFunc("/decoders", decoders)
	http.HandleFunc("/deferred", deferred)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
