// Less common sources and sinks.
package main

import (
	"database/sql"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
)

var db, _ = sql.Open("postgres", "")

func sources(w http.ResponseWriter, r *http.Request) {
	if c, err := r.Cookie("theme"); err == nil {
		os.ReadFile(c.Value) // taint: path
	}
	name, _, _ := r.BasicAuth()
	db.QueryRow("SELECT 1 FROM users WHERE name = '" + name + "'") // taint: sql
	http.Redirect(w, r, r.Referer(), http.StatusFound)             // taint: redirect
	fmt.Fprintln(w, r.UserAgent())                                 // taint: xss
	fmt.Fprintln(w, r.RequestURI)                                  // taint: xss
	fmt.Fprintln(w, r.ContentLength)                               // clean
	r.ParseForm()
	db.Exec(r.Form["q"][0])      // taint: sql
	db.Exec(r.PostForm.Get("q")) // taint: sql
	if _, h, err := r.FormFile("upload"); err == nil {
		os.RemoveAll("/srv/" + h.Filename) // taint: path
	}
}

func sinks(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	http.ServeFile(w, r, s)                                                // taint: path
	os.Rename("/tmp/a", s)                                                 // taint: path
	w.Header().Set("Location", s)                                          // taint: redirect
	w.Header().Set("X-Echo", s)                                            // clean
	exec.CommandContext(r.Context(), "bash", "-c", s).Run()                // taint: command
	http.Error(w, s, http.StatusBadRequest)                                // clean
	log.Println(s)                                                         // clean
	io.Copy(w, r.Body)                                                     // taint: xss
	http.Redirect(w, r, "/search?q="+url.QueryEscape(s), http.StatusFound) // clean
}

func main() {
	http.HandleFunc("/sources", sources)
	http.HandleFunc("/sinks", sinks)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
