// Handlers are wrapped, adapted and registered in many ways.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
)

var db, _ = sql.Open("postgres", "")

type appHandler func(http.ResponseWriter, *http.Request) error

func (h appHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h(w, r); err != nil {
		fmt.Fprintf(w, "<p>%s</p>", err) // taint: xss
	}
}

func failing(w http.ResponseWriter, r *http.Request) error {
	return fmt.Errorf("no %q", r.URL.Path)
}

func typed[In any](f func(context.Context, In) (string, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		json.NewDecoder(r.Body).Decode(&in)
		out, _ := f(r.Context(), in)
		io.WriteString(w, out) // clean
	}
}

type rename struct{ From, To string }

func doRename(_ context.Context, in rename) (string, error) {
	return "ok", os.Rename(in.From, "/srv/x") // taint: path
}

type route struct {
	pattern string
	handle  func(*server, http.ResponseWriter, *http.Request)
}

type server struct {
	root  string
	table string
}

func (s *server) file(w http.ResponseWriter, r *http.Request) {
	data, _ := os.ReadFile(filepath.Join(s.root, r.PathValue("f"))) // taint: path
	w.Write(data)                                                   // clean
	db.Query("SELECT 1 FROM " + s.table)                            // clean
}

func chain(h http.Handler, mw ...func(http.Handler) http.Handler) http.Handler {
	for _, m := range mw {
		h = m(h)
	}
	return h
}

type recorder struct {
	http.ResponseWriter
	n int
}

func (c *recorder) WriteHeader(n int) { c.n = n }

func logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(&recorder{ResponseWriter: w}, r)
		log.Println(r.URL)
	})
}

type session struct {
	user  string
	store interface{ find(string) }
}

type users struct{}

func (users) find(name string) {
	db.Query("SELECT " + name) // taint: sql
}

var sessionKey = new(int)

func withSession(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s := &session{store: users{}}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), sessionKey, s)))
	})
}

func login(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Context().Value(sessionKey).(*session).user = r.FormValue("u")
		next.ServeHTTP(w, r)
	})
}

func hello(w http.ResponseWriter, r *http.Request) {
	s := r.Context().Value(sessionKey).(*session)
	fmt.Fprint(w, s.user) // taint: xss
	s.store.find(r.FormValue("n"))
}

func init() {
	mux, s := http.NewServeMux(), &server{"/srv", "t"}
	mux.Handle("/fail", appHandler(failing))
	mux.Handle("/rename", typed(doRename))
	mux.Handle("/hello", chain(http.HandlerFunc(hello), login, withSession, logged))
	for _, rt := range []route{{"/f/{f}", (*server).file}} {
		mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, r *http.Request) { rt.handle(s, w, r) })
	}
	go (&http.Server{Handler: mux}).ListenAndServe()
}

func main() {
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
