package released

import (
	"encoding/hex"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"

	"released/lib"
)

// That data flows says nothing of what stands around it afterwards.
func Flows(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	io.WriteString(w, lib.Render("Hello "+s))      // taint: xss
	exec.Command("git", "log", lib.Last("ref:"+s)) // taint: command
	os.Open("/d/" + lib.Slash(path.Clean("/"+s)))  // taint: path
	http.Get(lib.Render("https://a.example/" + s)) // clean
}

func Sanitisers(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	io.WriteString(w, "<p>"+html.EscapeString(s))            // clean
	io.WriteString(w, lib.Decode(url.QueryEscape(s)))        // taint: xss
	os.Open("/d/" + lib.Decode(url.QueryEscape(s)) + ".txt") // clean
	lib.Own(s)                                               // taint: own
	lib.Own(hex.EncodeToString([]byte(s)))                   // clean
	if net.ParseIP(s) != nil {
		lib.Own(s) // clean
	}
}

// A sink of the user's counts whatever the status is.
func Created(w http.ResponseWriter, r *http.Request) {
	lib.Send("refresh", r.FormValue("s")) // taint: redirect
	w.WriteHeader(http.StatusCreated)
}
