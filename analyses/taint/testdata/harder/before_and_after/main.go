// One container is used before and after request data goes in.
package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func slice(w http.ResponseWriter, r *http.Request) {
	args := []string{"-c", "ls"}
	exec.Command("sh", args...).Run() // clean
	args = append(args, r.FormValue("d"))
	exec.Command("sh", args...).Run() // taint: command
}

func element(w http.ResponseWriter, r *http.Request) {
	files := make([]string, 2)
	files[0] = "/a"
	os.Open(files[0]) // clean
	files[0] = r.FormValue("f")
	os.Open(files[0]) // taint: path
}

func entry(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"q": "SELECT 1"}
	db.Query(m["q"]) // clean
	m["q"] = r.FormValue("q")
	db.Query(m["q"]) // taint: sql
}

type inner struct{ file string }
type holder struct{ in *inner }

func (h *holder) set(s string) { h.in.file = s }

func deep(w http.ResponseWriter, r *http.Request) {
	h := &holder{&inner{"/a"}}
	os.Open(h.in.file) // clean
	h.set(r.FormValue("f"))
	os.Open(h.in.file) // taint: path
	h.in.file = "/b"
	os.Open(h.in.file) // clean
}

func deepReset(w http.ResponseWriter, r *http.Request) {
	h := &holder{&inner{r.FormValue("f")}}
	h.set("/a")
	os.Open(h.in.file) // clean
}

func decodedLater(w http.ResponseWriter, r *http.Request) {
	in := struct{ File string }{"/a"}
	os.Open(in.File) // clean
	json.NewDecoder(r.Body).Decode(&in)
	os.Open(in.File) // taint: path
	in.File = "/b"
	os.Open(in.File) // clean
}

func boxed(w http.ResponseWriter, r *http.Request) {
	var v any = "SELECT 1"
	db.Query(v.(string)) // clean
	v = r.FormValue("q")
	db.Query(v.(string)) // taint: sql
	v = "SELECT 2"
	db.Query(fmt.Sprint(v)) // clean
}

func builder(w http.ResponseWriter, r *http.Request) {
	b := new(strings.Builder)
	fmt.Fprintf(b, "SELECT %d", 1)
	first := b.String()
	fmt.Fprintf(b, " FROM %s", r.FormValue("t"))
	db.Query(first)      // clean
	db.Query(b.String()) // taint: sql
}

var scratch string

func global(w http.ResponseWriter, r *http.Request) {
	scratch = r.FormValue("f")
	scratch = "/a"
	os.Open(scratch) // clean
}

func function(w http.ResponseWriter, r *http.Request) {
	f := func(s string) string { return s }
	f = func(string) string { return "/a" }
	os.Open(f(r.FormValue("f"))) // clean
}

func cut(w http.ResponseWriter, r *http.Request) {
	base := []string{"/a", "/b"}
	_ = append(base[:1], r.FormValue("f"))
	os.Open(base[1]) // taint: path
}

func positions(w http.ResponseWriter, r *http.Request) {
	pair := []string{"/a", r.FormValue("f")}
	os.Open(pair[0]) // clean
	os.Open(pair[1]) // taint: path
	arr := [2]string{r.FormValue("f"), "/a"}
	os.Open(arr[0]) // taint: path
	os.Open(arr[1]) // clean
}

func values(w http.ResponseWriter, r *http.Request) {
	v := url.Values{}
	v.Set("mine", "/a")
	v.Set("theirs", r.FormValue("f"))
	os.Open(v.Get("mine"))   // clean (false alarm: path)
	os.Open(v.Get("theirs")) // taint: path
}

func rebuilt(w http.ResponseWriter, r *http.Request) {
	parts := []string{r.FormValue("f")}
	parts = []string{"/a"}
	os.Open(parts[0]) // clean
	b := []byte(r.FormValue("f"))
	b = []byte("/a")
	os.Open(string(b)) // clean
}

func main() {
	http.HandleFunc("/slice", slice)
	http.HandleFunc("/element", element)
	http.HandleFunc("/entry", entry)
	http.HandleFunc("/deep", deep)
	http.HandleFunc("/deepReset", deepReset)
	http.HandleFunc("/decodedLater", decodedLater)
	http.HandleFunc("/boxed", boxed)
	http.HandleFunc("/builder", builder)
	http.HandleFunc("/global", global)
	http.HandleFunc("/function", function)
	http.HandleFunc("/cut", cut)
	http.HandleFunc("/positions", positions)
	http.HandleFunc("/values", values)
	http.HandleFunc("/rebuilt", rebuilt)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
