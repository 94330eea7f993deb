// Bodies are decoded through helpers into layered types.
package main

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

var db, _ = sql.Open("postgres", "")

type meta struct{ Owner string }
type upload struct {
	meta
	Name  string
	Size  int64
	Tags  map[string]string
	Parts []*struct{ Path string }
	When  time.Time
	dir   string
}

func decode[T any](r *http.Request) (*T, error) {
	v := new(T)
	return v, json.NewDecoder(r.Body).Decode(v)
}

func bind(src io.Reader, dst any) error {
	data, err := io.ReadAll(src)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, dst)
}

func generic(w http.ResponseWriter, r *http.Request) {
	u, err := decode[upload](r)
	if err != nil {
		return
	}
	u.dir = "/srv"
	os.Open(u.dir)                        // clean
	os.Open(u.Owner)                      // taint: path
	os.Open(u.Parts[0].Path)              // taint: path
	os.Open(u.When.Format(time.DateOnly)) // clean
	for k := range u.Tags {
		db.Exec("SET " + k) // taint: sql
	}
	u.Name = filepath.Base(u.Name)
	os.Open(u.Name)          // clean
	fmt.Fprint(w, u.Size)    // clean
	fmt.Fprintf(w, "%+v", u) // taint: xss
}

func bound(w http.ResponseWriter, r *http.Request) {
	var asked, stock upload
	os.Open(asked.Name) // clean
	bind(r.Body, &asked)
	f, _ := os.Open("/etc/stock.json")
	bind(f, &stock)
	os.Open(asked.Name) // taint: path
	os.Open(stock.Name) // clean
	asked.Owner = "system"
	db.Exec(asked.Owner) // clean
}

func untyped(w http.ResponseWriter, r *http.Request) {
	var v any
	bind(r.Body, &v)
	for _, item := range v.(map[string]any)["items"].([]any) {
		switch item := item.(type) {
		case string:
			db.Exec(item) // taint: sql
		case float64:
			db.Exec(fmt.Sprint(item)) // clean
		}
	}
}

type command struct{ Action, Arg string }

var actions = map[string]func(string){
	"open": func(s string) {
		os.Open(s) // taint: path
	},
	"count": func(s string) {
		db.Exec("SELECT " + strconv.Itoa(len(s))) // clean
	},
}

func batch(w http.ResponseWriter, r *http.Request) {
	dec := json.NewDecoder(bufio.NewReader(r.Body))
	for dec.More() {
		var c command
		dec.Decode(&c)
		if act, ok := actions[c.Action]; ok {
			db.Exec("CALL " + c.Action) // clean
			act(c.Arg)
		}
	}
}

func roundTrip(w http.ResponseWriter, r *http.Request) {
	data, _ := json.Marshal(command{"a", r.FormValue("a")})
	var c command
	json.Unmarshal(data, &c)
	fmt.Fprint(w, c.Arg) // taint: xss
	var buf bytes.Buffer
	json.NewEncoder(&buf).Encode(c)
	var d command
	json.NewDecoder(&buf).Decode(&d)
	fmt.Fprint(w, d.Arg) // taint: xss
	r.ParseMultipartForm(1 << 20)
	for _, hs := range r.MultipartForm.File {
		os.Create("/srv/" + hs[0].Header.Get("X-Name")) // taint: path
	}
}

type status struct {
	code        int
	msg, detail string
}

func (s status) Error() string { return s.msg }

func lookup(name string) (string, error) {
	if len(name) > 9 {
		return "", status{404, "not found", name}
	}
	return "/srv/a", nil
}

func failures(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	p, err := lookup(r.FormValue("n"))
	os.Open(p)                                   // clean
	fmt.Fprint(w, err.Error())                   // clean
	fmt.Fprint(w, fmt.Errorf("lookup: %w", err)) // clean
	if s, ok := errors.AsType[status](err); ok {
		fmt.Fprint(w, s.detail) // taint: xss
		fmt.Fprint(w, s.msg)    // clean
	}
	if _, err := url.Parse(r.FormValue("n")); err != nil {
		fmt.Fprint(w, errors.Unwrap(fmt.Errorf("a: %w", err))) // taint: xss
	}
}

func main() {
	http.HandleFunc("/generic", generic)
	http.HandleFunc("/bound", bound)
	http.HandleFunc("/untyped", untyped)
	http.HandleFunc("/batch", batch)
	http.HandleFunc("/roundTrip", roundTrip)
	http.HandleFunc("/failures", failures)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
