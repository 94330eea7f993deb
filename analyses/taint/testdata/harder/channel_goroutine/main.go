// Pipelines, selects, reply channels and wait groups.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
)

var db, _ = sql.Open("postgres", "")

func stage(in <-chan string) <-chan string {
	out := make(chan string)
	go func() {
		defer close(out)
		for s := range in {
			out <- strings.ToUpper(s)
		}
	}()
	return out
}

func emit(items ...string) <-chan string {
	out := make(chan string, len(items))
	for _, it := range items {
		out <- it
	}
	close(out)
	return out
}

func pipeline(w http.ResponseWriter, r *http.Request) {
	db.Exec(<-stage(stage(emit(r.FormValue("q"))))) // taint: sql
	db.Exec(<-stage(stage(emit("vacuum"))))         // clean
}

func selected(w http.ResponseWriter, r *http.Request) {
	a, b := emit(r.FormValue("f")), emit("/tmp/x")
	select {
	case f := <-a:
		os.Remove(f) // taint: path
	case f, ok := <-b:
		if ok {
			os.Remove(f) // clean
		}
	}
}

type ask struct {
	host  string
	reply chan string
}

var asks = make(chan *ask)

func init() {
	go func() {
		for a := range asks {
			a.reply <- "https://" + a.host
		}
	}()
}

func replied(w http.ResponseWriter, r *http.Request) {
	a := &ask{r.FormValue("host"), make(chan string)}
	asks <- a
	http.Get(<-a.reply) // taint: ssrf
}

func waited(w http.ResponseWriter, r *http.Request) {
	var wg sync.WaitGroup
	var theirs, ours string
	wg.Go(func() { theirs = r.FormValue("line") })
	wg.Go(func() { ours = "date" })
	wg.Wait()
	exec.Command("sh", "-c", theirs).Run() // taint: command
	exec.Command("sh", "-c", ours).Run()   // clean
}

func main() {
	http.HandleFunc("/pipeline", pipeline)
	http.HandleFunc("/selected", selected)
	http.HandleFunc("/replied", replied)
	http.HandleFunc("/waited", waited)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
