// Other things than integers are parsed, and text is checked by parsing.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"
)

var db, _ = sql.Open("postgres", "")

func others(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	f, _ := strconv.ParseFloat(s, 64)
	b, _ := strconv.ParseBool(s)
	t, _ := time.Parse(time.DateOnly, s)
	d, _ := time.ParseDuration(s)
	db.Query(fmt.Sprintf("SELECT %f, %t, '%s', '%s'", f, b, t.Format(time.DateOnly), d)) // clean
	u, _ := strconv.Unquote(s)
	db.Query(u) // taint: sql
}

func scanned(w http.ResponseWriter, r *http.Request) {
	var n int32
	var unit string
	fmt.Sscanf(r.FormValue("s"), "%d%s", &n, &unit)
	db.Query(fmt.Sprint("SELECT ", n))    // clean
	db.Query(fmt.Sprint("SELECT ", unit)) // taint: sql
}

func checked(w http.ResponseWriter, r *http.Request) {
	id := r.FormValue("id")
	if _, err := strconv.Atoi(id); err != nil {
		return
	}
	os.Open("/srv/" + id) // clean
}

func characters(w http.ResponseWriter, r *http.Request) {
	var out []byte
	s := r.FormValue("s")
	for i := range len(s) {
		out = append(out, s[i])
	}
	db.Query(string(out)) // taint: sql
	line := ""
	for _, c := range s {
		line += string(c)
	}
	db.Query(line)                             // taint: sql
	db.Query("SELECT " + strconv.Itoa(len(s))) // clean
}

func main() {
	http.HandleFunc("/others", others)
	http.HandleFunc("/scanned", scanned)
	http.HandleFunc("/checked", checked)
	http.HandleFunc("/characters", characters)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
