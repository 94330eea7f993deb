// Two instances of one service are wired to different stores.
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os/exec"
	"strconv"
	"strings"

	"probes/layers/app"
	"probes/layers/domain"
	"probes/layers/repo"
)

type hook struct{}

func (hook) Notify(target, text string) {
	http.Post(target, "text/plain", strings.NewReader(text)) // clean
	exec.Command("sh", "-c", "logger "+text).Run()           // taint: command
}

type server struct{ live, archive *app.Albums }

func (s *server) browse(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(r.FormValue("n"))
	err := s.live.Browse(r.Context(), domain.Filter{Owner: r.PathValue("owner"), Sort: r.FormValue("sort"), Limit: n})
	var nf *domain.NotFound
	if errors.As(err, &nf) {
		fmt.Fprintf(w, "<p>no such %s</p>", nf.Kind) // clean (false alarm: xss)
		fmt.Fprintf(w, "<p>%s</p>", nf.Name)         // taint: xss
		return
	}
	if err != nil {
		http.Error(w, err.Error(), 500) // clean
	}
}

func (s *server) size(w http.ResponseWriter, r *http.Request) {
	s.archive.Size(r.Context(), r.PathValue("owner"))
	s.live.Size(r.Context(), "root")
}

func main() {
	conn, _ := sql.Open("postgres", "")
	s := &server{live: app.New(repo.Logged{Repo: repo.SQL{DB: conn}}, hook{}), archive: app.New(repo.Files{Dir: "/srv"}, hook{})}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{owner}", s.browse)
	mux.HandleFunc("GET /{owner}/size", s.size)
	log.Fatal((&http.Server{Addr: "127.0.0.1:8080", Handler: mux}).ListenAndServe())
}
