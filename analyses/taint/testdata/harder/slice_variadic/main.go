// Spread arguments, arrays, grids and filled slices.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
)

var db, _ = sql.Open("postgres", "")

func spread(w http.ResponseWriter, r *http.Request) {
	args := append([]string{"-c"}, r.Form["l"]...)
	exec.Command("sh", args...).Run()                 // taint: command
	exec.Command("sh", []string{"-c", "id"}...).Run() // clean
}

func arrays(w http.ResponseWriter, r *http.Request) {
	a := [2]string{"/a", "/b"}
	before := a
	a[1] = r.FormValue("f")
	os.Open(a[1])      // taint: path
	os.Open(before[1]) // clean
}

func grid(w http.ResponseWriter, r *http.Request) {
	g := [][]string{{"a"}, make([]string, 1)}
	copy(g[1], strings.Fields(r.FormValue("q")))
	db.Query(g[1][0]) // taint: sql
}

func fill(dst []string, s string) {
	for i := range dst {
		dst[i] = s
	}
}

func filled(w http.ResponseWriter, r *http.Request) {
	a, b := make([]string, 2), make([]string, 2)
	fill(a, r.FormValue("u"))
	fill(b, "https://a.example")
	http.Get(a[0]) // taint: ssrf
	http.Get(b[0]) // clean
}

func sprintf(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func forwarded(w http.ResponseWriter, r *http.Request) {
	db.Query(sprintf("SELECT %s", r.FormValue("c")))                    // taint: sql
	db.Query(sprintf("SELECT %d", len(r.FormValue("c"))))               // clean
	db.Query([]string{"SELECT 1", "SELECT 2"}[len(r.FormValue("c"))%2]) // clean
}

func extended(w http.ResponseWriter, r *http.Request) {
	base := []string{"id"}
	more := append(base, r.FormValue("c"))
	db.Query(strings.Join(more, ",")) // taint: sql
	db.Query(strings.Join(base, ",")) // clean
}

func main() {
	http.HandleFunc("/spread", spread)
	http.HandleFunc("/arrays", arrays)
	http.HandleFunc("/grid", grid)
	http.HandleFunc("/filled", filled)
	http.HandleFunc("/forwarded", forwarded)
	http.HandleFunc("/extended", extended)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
