// Shared maps, lists, singletons and concurrent containers.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
)

var db, _ = sql.Open("postgres", "")

var (
	recent  []string
	aliases = map[string]string{}
	cache   sync.Map
	presets sync.Map
	current atomic.Pointer[site]
	once    sync.Once
	only    *site
)

type site struct{ home, root string }

func instance() *site {
	once.Do(func() { only = &site{"/", "/srv"} })
	return only
}

func save(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	recent = append(recent, s)
	aliases[s] = "/fixed"
	cache.Store("last", s)
	presets.Store(s, "SELECT 1")
	current.Store(&site{home: s, root: "/srv"})
	instance().home = s
}

func show(w http.ResponseWriter, r *http.Request) {
	for _, s := range recent {
		fmt.Fprint(w, s) // taint: xss
	}
	http.Redirect(w, r, aliases[r.FormValue("a")], http.StatusFound) // clean
	if v, ok := cache.Load("last"); ok {
		db.Query(v.(string)) // taint: sql
	}
	if v, ok := presets.Load(r.FormValue("p")); ok {
		db.Query(v.(string)) // clean
	}
	http.Get(current.Load().home) // taint: ssrf
	os.Open(current.Load().root)  // clean
	http.Get(instance().home)     // taint: ssrf
	os.Open(instance().root)      // clean
}

func main() {
	http.HandleFunc("/save", save)
	http.HandleFunc("/show", show)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
