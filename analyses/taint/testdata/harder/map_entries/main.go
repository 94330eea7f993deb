// Nested maps, maps of structs and of interfaces, and overwritten entries.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

const titleKey = "title"

func anys(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	data := map[string]any{titleKey: "Home", "who": r.FormValue("who")}
	fmt.Fprint(w, data[titleKey])         // clean
	fmt.Fprint(w, data["who"])            // taint: xss
	db.Query(data[titleKey].(string))     // clean
	fmt.Fprint(w, data[r.FormValue("k")]) // taint: xss
}

type entry struct{ file, owner string }

func structs(w http.ResponseWriter, r *http.Request) {
	m := map[int]*entry{1: {"/a", r.FormValue("o")}}
	for _, e := range m {
		os.Open(e.file)  // clean
		os.Open(e.owner) // taint: path
	}
}

func nested(w http.ResponseWriter, r *http.Request) {
	m := map[string]map[string]string{"a": {}}
	m["a"]["url"] = r.FormValue("u")
	http.Get(m["a"]["url"]) // taint: ssrf
}

func unknownKey(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"cmd": "id"}
	m[r.FormValue("k")] = r.FormValue("v")
	exec.Command("sh", "-c", m["cmd"]).Run() // taint: command
}

func replaced(w http.ResponseWriter, r *http.Request) {
	m := map[string]string{"q": r.FormValue("q")}
	m["q"] = "SELECT 1"
	db.Query(m["q"]) // clean
}

func copied(w http.ResponseWriter, r *http.Request) {
	src, dst := map[string]string{"q": r.FormValue("q")}, map[string]string{}
	maps.Copy(dst, src)
	db.Query(dst["q"]) // taint: sql
	for k, vs := range r.Header {
		db.Query(k)     // taint: sql
		db.Query(vs[0]) // taint: sql
	}
}

func main() {
	http.HandleFunc("/anys", anys)
	http.HandleFunc("/structs", structs)
	http.HandleFunc("/nested", nested)
	http.HandleFunc("/unknownKey", unknownKey)
	http.HandleFunc("/replaced", replaced)
	http.HandleFunc("/copied", copied)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
