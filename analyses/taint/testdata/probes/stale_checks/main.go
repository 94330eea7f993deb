// A check is on another value than the one that is used, or no longer holds.
package main

import (
	"bytes"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var db, _ = sql.Open("postgres", "")

func must(s string) {
	if s != "a" {
		panic("not allowed")
	}
}

func deferredPastPanic(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	defer func() {
		db.Query(s) // taint: sql
	}()
	must(s)
}

func deferredAfterCheck(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	must(s)
	defer func() {
		db.Query(s) // clean
	}()
}

func flagOfEarlierTrip(w http.ResponseWriter, r *http.Request) {
	ok := false
	for _, s := range r.Form["a"] {
		if s == "a" {
			ok = true
		}
		if ok {
			db.Query(s) // taint: sql
		}
	}
}

func flagOfThisTrip(w http.ResponseWriter, r *http.Request) {
	for _, s := range r.Form["a"] {
		ok := false
		for _, allowed := range []string{"a", "b"} {
			if s == allowed {
				ok = true
			}
		}
		if ok {
			db.Query(s) // clean
		}
	}
}

func elementRewritten(w http.ResponseWriter, r *http.Request) {
	list := []string{r.FormValue("a")}
	if list[0] != "a" {
		return
	}
	db.Query(list[0]) // clean
	list[0] = r.FormValue("b")
	db.Query(list[0]) // taint: sql
}

func entryRewritten(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"k": r.FormValue("a")}
	if m["k"] != "a" {
		return
	}
	m["k"] = r.FormValue("b")
	db.Query(m["k"]) // taint: sql
}

func headerSet(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("X-Table") != "" {
		return
	}
	r.Header.Set("X-Table", r.FormValue("t"))
	db.Query(r.Header.Get("X-Table")) // taint: sql
}

func checkedAgain(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	if q.Get("a") == "" {
		q.Set("a", r.FormValue("b"))
	}
	if q.Get("a") != "x" {
		return
	}
	db.Query(q.Get("a")) // clean
}

type filter struct{ Column string }

func sortBy(f *filter) {
	db.Query(f.Column) // clean
}

func fieldOfFirst(w http.ResponseWriter, r *http.Request) {
	var list []*filter
	json.NewDecoder(r.Body).Decode(&list)
	if list[0].Column != "a" {
		return
	}
	sortBy(list[0])
	db.Query(list[1].Column) // taint: sql
}

func fieldOfEntry(w http.ResponseWriter, r *http.Request) {
	var m map[string]*filter
	json.NewDecoder(r.Body).Decode(&m)
	if m["a"].Column != "a" {
		return
	}
	db.Query(m["b"].Column) // taint: sql
}

func allButFirst(w http.ResponseWriter, r *http.Request) {
	words := strings.Fields(r.FormValue("s"))
	rest := words[1:]
	for _, s := range rest {
		if s != "a" {
			return
		}
	}
	db.Query(words[0])                // taint: sql
	db.Query(strings.Join(rest, ",")) // clean (false alarm: sql)
}

var encoded = regexp.MustCompile(`^[a-z0-9%]+$`)

func decodedAfterCheck(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	if !encoded.MatchString(s) {
		return
	}
	db.Query(s) // clean
	unescaped, _ := url.QueryUnescape(s)
	db.Query(unescaped) // taint: sql
	decoded, _ := hex.DecodeString(s)
	db.Query(string(decoded)) // taint: sql
}

func urlInQuery(w http.ResponseWriter, r *http.Request) {
	u, _ := url.Parse(r.FormValue("u"))
	if u.Hostname() != "a.example" {
		return
	}
	http.Get(u.String())            // clean
	http.Get(u.Query().Get("next")) // taint: ssrf
}

func underRoot(w http.ResponseWriter, r *http.Request) {
	p := filepath.Clean(r.FormValue("p"))
	if strings.HasPrefix(p, "/srv/") {
		os.Open(p) // clean
	} else if strings.HasPrefix(p, "/") {
		os.Open(p) // taint: path
	}
}

func ownLayout(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	if _, err := time.Parse(r.FormValue("layout"), s); err == nil {
		db.Query(s) // taint: sql
	}
}

func hostCutOff(w http.ResponseWriter, r *http.Request) {
	http.Get(strings.TrimPrefix("/proxy/"+r.FormValue("u"), "/proxy/")) // taint: ssrf
	var b bytes.Buffer
	b.WriteString("https://a.example/")
	b.Truncate(0)
	b.WriteString(r.FormValue("u"))
	http.Get(b.String()) // taint: ssrf (missed)
}

func eitherOverwritten(w http.ResponseWriter, r *http.Request) {
	a, b := []string{r.FormValue("a")}, []string{r.FormValue("b")}
	list := a
	if r.Method == "POST" {
		list = b
	}
	for i := range list {
		list[i] = "x"
	}
	db.Query(strings.Join(a, ",")) // taint: sql
}

func main() {
	http.HandleFunc("/deferredPastPanic", deferredPastPanic)
	http.HandleFunc("/deferredAfterCheck", deferredAfterCheck)
	http.HandleFunc("/flagOfEarlierTrip", flagOfEarlierTrip)
	http.HandleFunc("/flagOfThisTrip", flagOfThisTrip)
	http.HandleFunc("/elementRewritten", elementRewritten)
	http.HandleFunc("/entryRewritten", entryRewritten)
	http.HandleFunc("/headerSet", headerSet)
	http.HandleFunc("/checkedAgain", checkedAgain)
	http.HandleFunc("/fieldOfFirst", fieldOfFirst)
	http.HandleFunc("/fieldOfEntry", fieldOfEntry)
	http.HandleFunc("/allButFirst", allButFirst)
	http.HandleFunc("/decodedAfterCheck", decodedAfterCheck)
	http.HandleFunc("/urlInQuery", urlInQuery)
	http.HandleFunc("/underRoot", underRoot)
	http.HandleFunc("/ownLayout", ownLayout)
	http.HandleFunc("/hostCutOff", hostCutOff)
	http.HandleFunc("/eitherOverwritten", eitherOverwritten)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
