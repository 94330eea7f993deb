// Deferred methods, several defers, and recovered panics.
package main

import (
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
)

var db, _ = sql.Open("postgres", "")

type scratch struct{ dir string }

func (s *scratch) remove() {
	os.RemoveAll(s.dir) // taint: path
}

func (s scratch) list() {
	os.ReadDir(s.dir) // clean
}

func receivers(w http.ResponseWriter, r *http.Request) {
	s := scratch{"/tmp/job"}
	defer s.remove()
	defer s.list()
	s.dir = r.FormValue("dir")
}

func recovered(w http.ResponseWriter, r *http.Request) {
	defer func() {
		if p := recover(); p != nil {
			fmt.Fprintf(w, "<p>%v</p>", p) // taint: xss
		}
	}()
	panic("no page " + r.URL.Path)
}

func resetFirst(w http.ResponseWriter, r *http.Request) {
	q := r.FormValue("q")
	defer func() {
		db.Exec(q) // clean
	}()
	q = "COMMIT"
}

func wrapErr(r *http.Request) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", r.URL.Path, err)
		}
	}()
	_, err = os.Stat("/srv")
	return err
}

func wrapped(w http.ResponseWriter, r *http.Request) {
	if err := wrapErr(r); err != nil {
		io.WriteString(w, err.Error()) // taint: xss
	}
}

func looped(w http.ResponseWriter, r *http.Request) {
	for _, f := range r.URL.Query()["f"] {
		defer func(name, log string) {
			os.Remove(name) // taint: path
			os.Remove(log)  // clean
		}(f, "/tmp/log")
	}
}

func main() {
	http.HandleFunc("/receivers", receivers)
	http.HandleFunc("/recovered", recovered)
	http.HandleFunc("/resetFirst", resetFirst)
	http.HandleFunc("/wrapped", wrapped)
	http.HandleFunc("/looped", looped)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
