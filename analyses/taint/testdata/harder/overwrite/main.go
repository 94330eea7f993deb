// Fields, whole structs and buffers are overwritten.
package main

import (
	"bytes"
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

type task struct{ line, dir string }

func (t *task) reset() { t.line = "true" }

func fields(w http.ResponseWriter, r *http.Request) {
	t := &task{r.FormValue("l"), r.FormValue("d")}
	t.reset()
	exec.Command("sh", "-c", t.line).Run() // clean
	os.Chdir(t.dir)                        // taint: path
	*t = task{}
	os.Chdir(t.dir) // clean
}

func bothArms(w http.ResponseWriter, r *http.Request) {
	t := &task{dir: r.FormValue("d")}
	if len(t.dir) > 4 {
		t.dir = "/a"
	} else {
		t.dir = "/b"
	}
	os.Chdir(t.dir) // clean
}

func nextRound(w http.ResponseWriter, r *http.Request) {
	q := "SELECT 1"
	for range 2 {
		db.Query(q) // taint: sql
		q = r.FormValue("q")
	}
}

func maybe(p *string) {
	if len(*p) > 9 {
		*p = "/"
	}
}

func sometimes(w http.ResponseWriter, r *http.Request) {
	to := r.FormValue("to")
	maybe(&to)
	http.Redirect(w, r, to, http.StatusFound) // taint: redirect
}

func buffer(w http.ResponseWriter, r *http.Request) {
	var b bytes.Buffer
	b.WriteString(r.FormValue("s"))
	w.Write(b.Bytes()) // taint: xss
	b.Reset()
	b.WriteString("done")
	w.Write(b.Bytes()) // clean
}

func oneElement(w http.ResponseWriter, r *http.Request) {
	qs := []string{r.FormValue("a"), r.FormValue("b")}
	qs[0] = "SELECT 1"
	db.Query(qs[1]) // taint: sql
}

func main() {
	http.HandleFunc("/fields", fields)
	http.HandleFunc("/bothArms", bothArms)
	http.HandleFunc("/nextRound", nextRound)
	http.HandleFunc("/sometimes", sometimes)
	http.HandleFunc("/buffer", buffer)
	http.HandleFunc("/oneElement", oneElement)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
